// For `./run bench web`: generating in WebAssembly beside native code, and the page's time from its link to a walk.
// Usage: node bench.js [ROUNDS]
import { execFileSync } from 'node:child_process';
import { startChromium } from '../../support/chromium.js';
import { serve } from '../../support/server.js';
import { BUILD, DESKTOP, SITE, Visit } from './visit.js';

const ROUNDS = Number(process.argv[2] ?? 3);

function best(rounds) {
    return Object.fromEntries(Object.keys(rounds[0]).map((key) => [key, Math.min(...rounds.map((next) => next[key]))]));
}

const generate = (program, ...words) => JSON.parse(execFileSync(program, words, { encoding: 'utf8' }));

// Runs in the page.
function isWalkable() {
    const { gait, eye } = globalThis.loam?.view() ?? {};
    const heightAt = (x, z) => globalThis.loam.heightAt(eye[0] + x, eye[2] + z);
    const steps = [-90, -45, 0, 45, 90];
    const isThere = gait === 'walk' && !steps.flatMap((x) => steps.map((z) => heightAt(x, z))).some(Number.isNaN);
    return isThere && performance.now() / 1000;
}

// The processor time of the page's own thread leaves out the driver, which with no GPU takes most of the time.
async function walk(browser, isolated) {
    const server = await serve({ '/': SITE }, { isolated });
    const visit = await Visit.begin(browser, DESKTOP);
    await visit.session.send('Performance.enable', { timeDomain: 'threadTicks' });
    await visit.page.goto(`${server.url}?size=4096&walk`);
    const page = await (await visit.until(isWalkable)).jsonValue();
    const { metrics } = await visit.session.send('Performance.getMetrics');
    await visit.page.close();
    await server.close();
    return { page, own: metrics.find(({ name }) => name === 'ThreadTime').value };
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
row('Processor time of its thread', alone.own, [wasm.whole, 'the whole']);
row('The page with threads', threads.page, [wasm.whole, 'the whole']);
