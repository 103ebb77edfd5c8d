// Long calls that give way to the event loop.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import {
    SMALL,
    command,
    hashesAt,
    hurry,
    loam,
    newFolder,
    newWorld,
    openWorld,
    refusal,
    whileWaiting,
} from './support.js';

const LARGE = { size: 768, shape: 'mountains' };

test('every Async form gives what its plain form does, when it is set aside at each chance', async (t) => {
    const [plain, world] = [newWorld(t), newWorld(t)];
    const land = plain.generate(SMALL);
    hurry(t);
    const compare = async (promise, wanted, read = (result) => result) => {
        const { result, turns } = await whileWaiting(promise, () => world.heightAt(1, 2) + land.heightAt(1, 2));
        assert.ok(turns > 0);
        assert.deepEqual(read(result), read(wanted));
        return result;
    };
    const hash = (terrain) => terrain.hash();
    const twin = await compare(world.generateAsync(SMALL), land, hash);
    const edits = [{ tool: 'erode', passes: 2 }, { tool: 'landform', brush: [0, 0, 60] }, { tool: 'smooth' }];
    await compare(twin.applyAsync(edits), land.apply(edits));
    assert.equal(twin.hash(), land.hash());
    await compare(twin.colormapAsync({ resolution: 200 }), land.colormap({ resolution: 200 }));
    await compare(twin.meshAsync({ maxError: 0.1 }), land.mesh({ maxError: 0.1 }));
    await compare(world.toBytesAsync(), plain.toBytes());
    for (const format of ['raw', 'r32', 'json']) {
        const { bytes } = await compare(twin.exportAsync(format), land.export(format));
        await compare(world.importAsync(bytes, { format }), plain.import(bytes, { format }), hash);
    }
    const map = join(newFolder(), 'map.png');
    plain.save(`${map}.tar`);
    command('export', `${map}.tar`, map, '--terrain', land.id);
    await compare(world.importAsync(readFileSync(map)), plain.import(readFileSync(map)), hash);
    const waves = { samples: 200, heights: Math.atan2 };
    await compare(world.createHeightfieldAsync(waves), plain.createHeightfield(waves), hash);
    const path = join(newFolder(), 'saved.loam');
    await compare(world.saveAsync(path));
    assert.deepEqual(hashesAt(path), plain.terrains.map(hash));
});

test('other land can be edited while some is generated, and progress rises to 1', async (t) => {
    const world = newWorld(t);
    const land = world.createHeightfield({ samples: 33 });
    const reports = [];
    const generating = world.generateAsync({ ...LARGE, onProgress: (done) => reports.push(done) });
    const { result, turns } = await whileWaiting(generating, () => land.apply({ tool: 'raise', amount: 1 }));
    assert.equal(land.heightAt(0, 0), turns);
    assert.equal(result.hash(), newWorld(t).generate(LARGE).hash());
    assert.deepEqual(reports, [0, 0.25, 0.5, 0.75, 1]);
});

test('during an edit queries see the old ground, and other changes are refused', async (t) => {
    const land = newWorld(t).generate(SMALL);
    const before = land.heightAt(3, 4);
    hurry(t);
    const { turns } = await whileWaiting(
        land.applyAsync([
            { tool: 'raise', amount: 5 },
            { tool: 'erode', passes: 2 },
        ]),
        () => {
            assert.equal(land.heightAt(3, 4), before);
            assert.throws(() => land.world.undo(), refusal('busy'));
            assert.throws(() => land.apply({ tool: 'flat' }), refusal('busy'));
        },
    );
    assert.ok(turns > 0 && land.heightAt(3, 4) > before + 4);
});

for (const form of ['a folder', 'a .tar', 'bytes']) {
    test(`a save to ${form} takes every edit that arrives meanwhile, and holds the world of one moment`, async (t) => {
        const land = newWorld(t).generate({ ...SMALL, size: [1100, 200], erosion: 0 });
        const { world } = land;
        const path = join(newFolder(), form === 'a .tar' ? 'busy.tar' : 'busy.loam');
        const save = async () => (form === 'bytes' ? world.toBytesAsync() : (await world.saveAsync(path), path));
        const raise = () => land.apply([-500, 0, 500].map((x) => ({ tool: 'raise', brush: [x, 0, 4], amount: 1 })));
        raise();
        const hashes = [land.hash()];
        hurry(t);
        const { result } = await whileWaiting(save(), () => {
            raise();
            hashes.push(land.hash());
            assert.ok(world.createDelta().chunks > 0);
            assert.throws(() => world.toBytes(), refusal('busy', /being saved/));
        });
        const saved = (await openWorld(t, result)).terrains[0].hash();
        assert.ok(hashes.slice(0, -1).includes(saved), 'edits came after the snapshot');
        assert.equal(land.hash(), hashes.at(-1));
        assert.deepEqual((await openWorld(t, await save())).terrains[0].readHeights(), land.readHeights());
    });
}

test('an Async call keeps the author and the recording with which it was asked for', async (t) => {
    const land = newWorld(t).generate(SMALL);
    const { world } = land;
    world.clearHistory();
    hurry(t);
    const calls = [world.withoutUndo(() => land.applyAsync({ tool: 'erode', passes: 1 }))];
    world.author = 1;
    calls.push(world.generateAsync(SMALL), land.applyAsync({ tool: 'smooth' }));
    world.author = 2;
    await calls[0];
    await new Promise(setImmediate);
    land.set({ look: { seaLevel: 2 } });
    await Promise.all(calls);
    const steps = [0, 1, 2].map((author) => Object.assign(world, { author }).history().undoSteps);
    assert.deepEqual(steps, [0, 2, 1]);
});

test('calls take turns, and one that fails or is aborted leaves the rest alone', async (t) => {
    const world = newWorld(t);
    const stop = new AbortController();
    const results = await Promise.allSettled([
        world.generateAsync({ ...LARGE, signal: stop.signal, onProgress: (done) => done > 0 && stop.abort() }),
        world.generateAsync({ ...SMALL, name: 'first' }),
        world.generateAsync({ size: -1 }),
        world.generateAsync({ ...SMALL, onProgress: () => JSON.parse('') }),
        world.generateAsync({ ...SMALL, name: 'second' }),
    ]);
    const outcomes = results.map(({ value, reason }) => (value ?? reason).name);
    assert.deepEqual(outcomes, ['AbortError', 'first', 'LoamError', 'SyntaxError', 'second']);
    assert.equal(world.terrains.length, 2);
});

test('disposing of a world rejects its calls, running or waiting', async () => {
    const world = loam.createWorld();
    const calls = [world.generateAsync(LARGE), world.generateAsync(SMALL)];
    world.dispose();
    await Promise.all(calls.map((call) => assert.rejects(call, refusal('disposed'))));
});
