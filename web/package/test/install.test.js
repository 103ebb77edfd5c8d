// The packed package, as a user gets it.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { gzipSync } from 'node:zlib';
import { command, hashesAt, inProject, install, tools } from './support.js';

const folder = install();
const installed = (path) => readFileSync(join(folder, 'node_modules/loam-terrain', path));

function runInNode(script) {
    writeFileSync(join(folder, 'main.js'), script);
    return execFileSync(process.execPath, ['main.js'], { cwd: folder, encoding: 'utf8' }).trim();
}

test("the README's first lines give the height and the hash that the command line gives", () => {
    const [, lines] = /```js\n(.*?)```/s.exec(installed('README.md').toString());
    const printed = runInNode(lines.replace(/^(land\.(?:heightAt|hash)\(.*?\));/gm, 'console.log($1);'));
    const world = join(folder, 'native.loam');
    command('generate', world, '--size', 1024, '--seed', 7, '--shape', 'mountains');
    const height = execFileSync(inProject('build/loam'), ['query', world, 'height'], { input: '10 -25\n' });
    command('apply', world, 'raise', '--brush', '0,0,8', '--amount', 2);
    assert.deepEqual(printed.split('\n'), [String(Number(height)), hashesAt(world)[0]]);
});

test("it runs in a worker of Node's, on a module that the main thread compiled", () => {
    const printed = runInNode(`
        import { readFileSync } from 'node:fs';
        import { Worker, isMainThread, workerData } from 'node:worker_threads';
        import { loadLoam } from 'loam-terrain';
        const wasm = workerData ?? await WebAssembly.compile(readFileSync(new URL(import.meta.resolve('loam-terrain/loam.wasm'))));
        console.log((await loadLoam({ wasm })).createWorld().generate({ size: 64 }).hash());
        if (isMainThread) new Worker(new URL(import.meta.url), { workerData: wasm });`);
    assert.match(printed, /^([0-9a-f]{16})\n\1$/);
});

test('the module is at most 442 KB compressed, and the example under 40 lines', () => {
    const size = gzipSync(installed('dist/loam.wasm'), { level: 9 }).length;
    assert.ok(size <= 442_000, `it has ${size} bytes`);
    assert.ok(installed('example/index.html').toString().trimEnd().split('\n').length < 40);
});

test('it has every tool that the command line has', () => {
    const listed = JSON.parse(command('tools', '--json'));
    assert.deepEqual(
        tools.map(({ name }) => name),
        (listed.tools ?? listed).map(({ name }) => name),
    );
});

test('its types take good options and refuse bad ones', () => {
    writeFileSync(
        join(folder, 'main.ts'),
        `import { type Edit, loadLoam } from 'loam-terrain';
        const point = { x: 0, y: 1, z: 0 };
        using world = (await loadLoam()).createWorld();
        const land = await world.generateAsync({ size: [512, 256], shape: (x, z) => x + z, featureSize: null });
        const edits: Edit[] = [{ tool: 'road', points: [[0, 0], point], layer: 'gravel' }];
        land.apply(edits);
        land.set({ position: point, scatter: { conifers: { density: 2 } } });
        const level: number = land.properties().look.seaLevel;
        // @ts-expect-error: no such shape
        world.generate({ shape: 'swamp' });
        // @ts-expect-error: another tool's parameter
        land.apply({ tool: 'smooth', amount: level });
        // @ts-expect-error: no such property
        land.set({ look: { seeLevel: 1 } });
        // @ts-expect-error: a ray may miss
        land.castRay({ origin: point, direction: point }).point;`,
    );
    const flags = ['--strict', '--noEmit', '--target', 'esnext', '--module', 'nodenext', '--skipDefaultLibCheck'];
    const { status, stdout } = spawnSync(inProject('web/node_modules/.bin/tsc'), [...flags, 'main.ts'], {
        cwd: folder,
        encoding: 'utf8',
    });
    assert.deepEqual([status, stdout], [0, '']);
});
