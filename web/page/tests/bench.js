// For `./run bench web`: generating in WebAssembly beside native code, and the page's time from its link to a walk.
import { execFileSync } from 'node:child_process';
import { startChromium } from '../../support/chromium.js';
import { serve } from '../../support/server.js';
import { BUILD, DESKTOP, SITE, Visit } from './visit.js';

const ROUNDS = 3;

function best(rounds) {
    return Object.fromEntries(Object.keys(rounds[0]).map((key) => [key, Math.min(...rounds.map((next) => next[key]))]));
}

const generate = (program, ...words) => JSON.parse(execFileSync(program, words, { encoding: 'utf8' }));

// Runs in the page. Time inside WebGL is counted apart, since with no GPU it is most of the time.
function watchTheWalk() {
    let drawing = 0;
    for (const name of ['getError', 'getParameter', 'getShaderParameter', 'getProgramParameter']) {
        const call = WebGL2RenderingContext.prototype[name];
        WebGL2RenderingContext.prototype[name] = function (...values) {
            const start = performance.now();
            const result = call.apply(this, values);
            drawing += performance.now() - start;
            return result;
        };
    }
    const timer = setInterval(() => {
        const { gait, eye } = globalThis.loam?.view() ?? {};
        const heightAt = (x, z) => globalThis.loam.heightAt(eye[0] + x, eye[2] + z);
        const steps = [-90, -45, 0, 45, 90];
        if (gait === 'walk' && !steps.flatMap((x) => steps.map((z) => heightAt(x, z))).some(Number.isNaN)) {
            globalThis.walk = { page: performance.now() / 1000, own: (performance.now() - drawing) / 1000 };
            clearInterval(timer);
        }
    }, 20);
}

async function walk(browser, isolated) {
    const server = await serve({ '/': SITE }, { isolated });
    const visit = await Visit.begin(browser, DESKTOP);
    await visit.page.addInitScript(watchTheWalk);
    await visit.page.goto(`${server.url}?size=4096&walk`);
    const times = await (await visit.until(() => globalThis.walk)).jsonValue();
    await visit.page.close();
    await server.close();
    return times;
}

const rounds = { native: [], wasm: [], alone: [], threads: [] };
for (let i = 0; i < ROUNDS; i++) {
    rounds.native.push(generate(`${BUILD}loam-web-bench`));
    rounds.wasm.push(generate(process.execPath, `${BUILD}web/wasm/page/loam-web-bench.js`));
}
const browser = await startChromium();
for (let i = 0; i < ROUNDS; i++) {
    rounds.alone.push(await walk(browser, false));
    rounds.threads.push(await walk(browser, true));
}
await browser.close();

const [native, wasm, alone, threads] = Object.values(rounds).map(best);
const row = (work, seconds, beside) =>
    console.log(
        `${work.padEnd(56)}${seconds.toFixed(2).padStart(6)} s${beside ? `  ${(seconds / beside[0]).toFixed(2)} of ${beside[1]}` : ''}`,
    );
row('A whole 4 km island, native', native.whole);
row('The same in WebAssembly', wasm.whole, [native.whole, 'native']);
row('What a walker needs of it, on demand', wasm.walkable, [wasm.whole, 'the whole']);
row('The longest step of that', wasm.step);
row('The page, from its link to a walk, with no threads', alone.page, [wasm.whole, 'the whole']);
row('The same, less its waits for WebGL', alone.own, [wasm.whole, 'the whole']);
row('The page with threads', threads.page, [wasm.whole, 'the whole']);
row('The same, less its waits for WebGL', threads.own, [wasm.whole, 'the whole']);
