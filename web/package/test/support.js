// What the package's tests share.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const inProject = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

export const { loadLoam, LoamError, layerNames, tools } = await import(
    inProject('build/web/loam-terrain/dist/index.js')
);
export const loam = await loadLoam();

/** A world that is disposed of when the test ends. */
export function newWorld(t, options) {
    const world = loam.createWorld(options);
    t.after(() => world.dispose());
    return world;
}

export async function openWorld(t, source, options) {
    const world = await loam.openWorld(source, options);
    t.after(() => world.dispose());
    return world;
}

const scratch = mkdtempSync(join(tmpdir(), 'loam-package-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

export const newFolder = () => mkdtempSync(join(scratch, 'test-'));

/** Runs the native command line, and returns what it printed. */
export const command = (...words) =>
    execFileSync(inProject('build/loam'), [...words.map(String), '--quiet'], { encoding: 'utf8' });

export const hashesAt = (path) => JSON.parse(command('info', path, '--json')).terrains.map(({ hash }) => hash);

/** An empty folder into which the packed package has been installed, with links to some other packages. */
export function install(...others) {
    const folder = newFolder();
    const packed = readdirSync(inProject('build/web')).find((name) => name.endsWith('.tgz'));
    writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
    execFileSync('npm', ['install', '--silent', '--offline', '--no-audit', inProject(`build/web/${packed}`)], {
        cwd: folder,
    });
    others.forEach((name) => symlinkSync(inProject(`web/node_modules/${name}`), join(folder, 'node_modules', name)));
    return folder;
}

/** Calls `between` at each turn of the event loop until the promise settles, and counts those turns. */
export async function whileWaiting(promise, between = () => {}) {
    let [turns, isOver] = [0, false];
    const over = promise.finally(() => (isOver = true));
    over.catch(() => {});
    while (await new Promise((resolve) => setImmediate(() => resolve(!isOver)))) {
        between(turns++);
    }
    return { result: await over, turns };
}

/** Makes the clock leap at each reading, so that an Async call is suspended at every point where it can be. */
export function hurry(t) {
    let now = 0;
    t.mock.method(performance, 'now', () => (now += 100));
}

export function assertNear(found, wanted, tolerance, what = 'it') {
    assert.ok(
        Math.abs(found - wanted) <= tolerance,
        `${what} is ${found}, and should be within ${tolerance} of ${wanted}`,
    );
}

/** The LoamError to expect, for assert.throws and assert.rejects. */
export const refusal = (code, message = /./) => ({ name: 'LoamError', code, message });

/** Seeded numbers from -reach to reach. */
export function randomNumbers(reach, seed = 1) {
    return () => reach * (((seed = (seed * 48271) % 2147483647) / 2147483647) * 2 - 1);
}

export const SMALL = { size: 192, seed: 3, shape: 'hills', height: 20, base: 5 };
export const DOWN = { x: 0, y: -1, z: 0 };
