// Times the package beside the native command line, both on one thread, and prints Markdown.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { inPackage } from './headers.js';

const ROUNDS = 3;
const built = (path) => inPackage(`../../build/${path}`);
const { loadLoam } = await import(built('web/loam-terrain/dist/index.js'));
const loam = await loadLoam();
const folder = mkdtempSync(join(tmpdir(), 'loam-bench-'));

/** Seconds of processor time, which other programs disturb less than the clock. */
function timeHere(work) {
    const start = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1e6;
}

function timeNative(...words) {
    const script = 'TIMEFORMAT="%U %S"; { time "$@" >/dev/null; } 2>&1';
    const times = execFileSync('bash', ['-c', script, 'bash', built('loam'), ...words], { encoding: 'utf8' });
    return times.split(' ').reduce((sum, seconds) => sum + Number(seconds), 0);
}

function compare(shape, size) {
    const best = { wasm: Infinity, native: Infinity };
    for (let round = 0; round < ROUNDS; round++) {
        const [ours, theirs] = ['wasm', 'native'].map((name) => join(folder, `${name}-${shape}-${size}-${round}.loam`));
        const world = loam.createWorld();
        const flags = ['--shape', shape, '--size', String(size), '--threads', '1', '--quiet'];
        best.native = Math.min(best.native, timeNative('generate', theirs, ...flags));
        best.wasm = Math.min(
            best.wasm,
            timeHere(() => world.generate({ shape, size }) && world.save(ours)),
        );
        if (!execFileSync(built('loam'), ['info', theirs]).includes(world.terrains[0].hash())) {
            throw new Error(`the two worlds of ${shape} differ`);
        }
        world.dispose();
    }
    const figures = [
        `${best.wasm.toFixed(2)} s`,
        `${best.native.toFixed(2)} s`,
        `${(best.wasm / best.native).toFixed(1)}x`,
    ];
    console.log(`| Generating and saving \`${shape}\`, ${size + 1}² | ${figures.join(' | ')} |`);
}

function timeCalls(name, count, call) {
    const seconds = timeHere(() => {
        for (let i = 0; i < count; i++) {
            call(((i * 7.31) % 900) - 450, ((i * 3.17) % 900) - 450);
        }
    });
    console.log(`| ${name} | ${((1e6 * seconds) / count).toPrecision(2)} µs | | |`);
}

async function timePauses() {
    const world = loam.createWorld();
    const pauses = [];
    let last = performance.now();
    const timer = setInterval(() => pauses.push(-last + (last = performance.now())));
    await world.generateAsync({ shape: 'mountains', size: 4096 });
    clearInterval(timer);
    world.dispose();
    pauses.sort((a, b) => a - b);
    const [usual, longest] = [pauses[pauses.length >> 1], pauses.at(-1)].map(Math.round);
    console.log(`| Between timers during \`generateAsync\`, 4097² | ${usual} ms, and at most ${longest} | | |`);
}

console.log('| Work | WebAssembly | Native | Ratio |\n|---|---|---|---|');
compare('island', 4096);
compare('mountains', 4096);
rmSync(folder, { recursive: true });
await timePauses();
const land = loam.createWorld().generate({ shape: 'mountains', size: 1024 });
timeCalls('`heightAt`', 5e6, (x, z) => land.heightAt(x, z));
timeCalls('`castRay`', 3e5, (x, z) => land.castRay({ origin: { x, y: 300, z }, direction: { x: 0.4, y: -1, z: 0.3 } }));
const wasm = readFileSync(built('web/loam-terrain/dist/loam.wasm'));
console.log(`\nloam.wasm has ${wasm.length} bytes, and ${gzipSync(wasm, { level: 9 }).length} with gzip.`);
