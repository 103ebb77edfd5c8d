// No save replaces work that it has not seen, whoever the other writer is.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import test from 'node:test';
import { promisify } from 'node:util';
import { SMALL, command, hashesAt, inProject, loam, newFolder, newWorld, openWorld, refusal } from './support.js';

const WRITER = inProject('web/package/test/writer.js');
const RAISE = { tool: 'raise', amount: 1 };
const TIMES = 20;
const run = promisify(execFile);

/** As in a container that has Node and nothing else. */
const WITHOUT_FLOCK = { env: { ...process.env, PATH: newFolder() } };

function flatWorldAt(t, name) {
    const path = join(newFolder(), name);
    newWorld(t).createHeightfield({ samples: 65 }).world.save(path);
    return path;
}

const heightAt = async (t, path) => (await openWorld(t, path)).heightAt(0, 0);
const raiseNatively = (path) => command('apply', path, 'raise', '--amount', 1);

const raceInNode = async (path, options) =>
    Number((await run(process.execPath, [WRITER, 'raise', path, TIMES], options)).stdout);

/** It goes on for as long as its rivals do. */
async function raceNatively(path, rivals) {
    let [successes, isOver] = [0, false];
    rivals.finally(() => (isOver = true)).catch(() => {});
    while (!isOver) {
        await run(inProject('build/loam'), ['apply', path, 'raise', '--amount', 1]).then(
            () => successes++,
            ({ stderr }) => assert.match(stderr, /another program/),
        );
        await new Promise((resolve) => setTimeout(resolve, 30));
    }
    return successes;
}

async function holdInNode(t, path, options) {
    const holder = spawn(process.execPath, [WRITER, 'hold', path], {
        ...options,
        stdio: ['ignore', 'pipe', 'inherit'],
    });
    t.after(() => holder.kill('SIGKILL'));
    await once(holder.stdout, 'data');
    return () => (holder.kill('SIGKILL'), once(holder, 'exit'));
}

for (const name of ['flat.loam', 'flat.tar']) {
    test(`three Node processes and the command line raise ${name} by as many metres as they had successes`, async (t) => {
        const path = flatWorldAt(t, name);
        const inNode = Promise.all([1, 2, 3].map(() => raceInNode(path)));
        const successes = (await Promise.all([inNode, raceNatively(path, inNode)])).flat();
        t.diagnostic(`successes: ${successes.join(', ')}`);
        assert.equal(
            await heightAt(t, path),
            successes.reduce((sum, count) => sum + count),
        );
        command('check', path);
        assert.deepEqual(readdirSync(dirname(path)), [name]);
    });

    test(`a save of ${name} keeps other writers out until its process dies`, async (t) => {
        const path = flatWorldAt(t, name);
        const world = await openWorld(t, path);
        world.apply(RAISE);
        const kill = await holdInNode(t, path);
        assert.throws(() => world.save(path), refusal('busy', /another program is writing/));
        assert.throws(() => raiseNatively(path), /another program is writing/);
        await kill();
        world.save(path);
        raiseNatively(path);
        assert.equal(await heightAt(t, path), 2);
    });

    test(`with no flock program, a save of ${name} still keeps out other writers in Node`, async (t) => {
        const path = flatWorldAt(t, name);
        const kill = await holdInNode(t, path, WITHOUT_FLOCK);
        assert.equal(await raceInNode(path, WITHOUT_FLOCK), 0);
        await kill();
        assert.equal(await raceInNode(path, WITHOUT_FLOCK), TIMES);
        assert.equal(await heightAt(t, path), TIMES);
    });

    test(`what was saved to ${name} since it was opened, watched or found missing is kept`, async (t) => {
        const path = join(newFolder(), name);
        const alias = join(newFolder(), 'link');
        symlinkSync(dirname(path), alias);
        const generated = await openWorld(t, path, { fallback: SMALL });
        const watching = newWorld(t);
        watching.watch(path);
        newWorld(t).createHeightfield({ samples: 65 }).world.save(path);
        const moved = await openWorld(t, path);
        moved.save(join(newFolder(), name));
        raiseNatively(path);
        for (const world of [generated, watching, moved]) {
            for (const target of [path, join(alias, name)]) {
                assert.throws(() => world.save(target), refusal('busy', /another program has saved/));
            }
        }
        assert.equal(await heightAt(t, path), 1);
        generated.watch(path);
        generated.save(path);
        assert.deepEqual(hashesAt(path), [generated.terrains[0].hash()]);
    });
}

test('a .tar and a world.json keep their permissions', async (t) => {
    const [tar, folder] = ['flat.tar', 'flat.loam'].map((name) => flatWorldAt(t, name));
    for (const [path, file, mode] of [
        [tar, tar, 0o600],
        [folder, join(folder, 'world.json'), 0o664],
    ]) {
        chmodSync(file, mode);
        const world = await openWorld(t, path);
        world.apply(RAISE);
        world.save(path);
        assert.deepEqual([statSync(file).mode & 0o777, await heightAt(t, path)], [mode, 1]);
    }
});

const WIDE = { ...SMALL, size: [1100, 100], erosion: 0 };
const DAB = { ...RAISE, brush: [-500, 0, 5] };

test("a reader's files outlast another program's save", async (t) => {
    const land = newWorld(t).generate(WIDE);
    const path = join(newFolder(), 'wide.loam');
    command(
        'generate',
        path,
        '--size',
        '1100x100',
        '--seed',
        3,
        '--shape',
        'hills',
        '--height',
        20,
        '--base',
        5,
        '--erosion',
        0,
    );
    const reader = await openWorld(t, path);
    raiseNatively(path);
    await run(process.execPath, [WRITER, 'raise', path, 1]);
    assert.deepEqual(reader.terrains[0].readHeights(), land.readHeights());
});

test('a world whose folder is renamed is saved under its old name, its new one, or another', async (t) => {
    for (const target of ['old.loam', 'new.loam', 'other.tar']) {
        const at = (
            (folder) => (name) =>
                join(folder, name)
        )(newFolder());
        const land = newWorld(t).generate(WIDE);
        land.world.save(at('old.loam'));
        const world = await openWorld(t, at('old.loam'));
        [world, land].forEach((each) => each.apply(DAB));
        renameSync(at('old.loam'), at('new.loam'));
        world.save(at(target));
        command('check', at(target));
        assert.deepEqual(hashesAt(at(target)), [land.hash()], target);
    }
});

test('what another program saved to a renamed folder is kept', async (t) => {
    const path = flatWorldAt(t, 'flat.loam');
    const renamed = join(dirname(path), `new-${basename(path)}`);
    const world = await openWorld(t, path);
    renameSync(path, renamed);
    raiseNatively(renamed);
    assert.throws(() => world.save(renamed), refusal('busy', /another program has saved/));
});

test('a world that is disposed of leaves no descriptor open', async (t) => {
    const paths = ['flat.loam', 'flat.tar'].map((name) => flatWorldAt(t, name));
    const before = readdirSync('/dev/fd').length;
    const world = await loam.openWorld(paths[0]);
    [...paths, ...paths].forEach((path) => world.save(path));
    world.dispose();
    assert.ok(readdirSync('/dev/fd').length <= before);
});
