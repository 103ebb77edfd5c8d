// Save games and shared play.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { SMALL, assertNear, command, newFolder, newWorld, openWorld, refusal } from './support.js';

const raise = (x, z, amount) => ({ tool: 'raise', brush: [x, z, 6], amount });
const CRATER = { tool: 'lower', brush: [10, 10, 2], amount: 1 };

/** A level that is built in code, where `patch` is what a later version of the game adds. */
function buildLevel(t, patch = () => {}) {
    const land = newWorld(t).generate(SMALL);
    land.apply(raise(-50, -50, 4));
    patch(land);
    land.world.setBase();
    return land;
}

test('a save game loads on a patched world, and says where both had made changes', async (t) => {
    const played = buildLevel(t);
    assert.deepEqual([played.world.history().undoSteps, played.world.createDelta().chunks], [0, 0]);
    played.apply(CRATER);
    assert.ok(played.world.createDelta().bytes.length <= 600);
    played.set({ look: { seaLevel: 3 } });
    const hut = played.world.createHeightfield({ samples: 9, name: 'hut' });
    const { bytes } = played.world.createDelta();

    const patch = (land) => {
        land.apply([raise(10, 10, 5), raise(70, 70, 2)]);
        land.set({ look: { seaLevel: 1 } });
        land.world.createHeightfield({ samples: 17, name: 'island' });
    };
    for (const form of ['mergeDelta', 'mergeDeltaAsync']) {
        const land = buildLevel(t, patch);
        const [hill, far] = [land.heightAt(10, 10), land.heightAt(70, 70)];
        const { conflicts, newIds } = await land.world[form](bytes);
        assertNear(land.heightAt(10, 10), hill - 1, 1e-4);
        assert.deepEqual([land.heightAt(70, 70), land.properties().look.seaLevel], [far, 3]);
        assert.deepEqual(newIds, [{ terrain: null, sent: hut.id, given: land.world.find('hut').id }]);
        assert.ok(conflicts.every(({ terrain }) => terrain === land));
        assert.deepEqual(
            conflicts.map(({ what, outcome, samples, bounds }) => [what, outcome, samples, bounds]).sort(),
            [
                ['height', 'added', 9, [9, 9, 11, 11]],
                ['look.seaLevel', 'replaced', 0, null],
            ],
        );
    }
    const stranger = newWorld(t).generate({ ...SMALL, seed: 4 });
    assert.throws(() => stranger.world.mergeDelta(bytes), refusal('argument', /another world/));
});

test("a predicting client shows its edits at once, and ends at the server's ground", (t) => {
    const [server, client] = [buildLevel(t), buildLevel(t)];
    const rise = (
        (flat) => (x) =>
            Math.round(client.heightAt(x, 0) - flat.heightAt(x, 0))
    )(buildLevel(t));
    let since = server.world.createDelta().revision;
    const update = (answered) => {
        const delta = server.world.createDelta({ since, answered });
        since = delta.revision;
        client.world.applyDelta(delta.bytes);
    };
    client.world.predicting = true;
    const revisions = [-20, 0, 20].map((x) => (client.apply(raise(x, 0, 4)), client.world.revision));
    assert.deepEqual([-20, 0, 20].map(rise), [4, 4, 4]);

    // The server carries out the first, tones down the second, and turns down the third.
    server.apply([raise(-20, 0, 4), raise(20, 0, 1)]);
    update(revisions[0]);
    assert.deepEqual([-20, 0, 20].map(rise), [4, 4, 5]);
    server.apply(raise(0, 0, 2));
    update(revisions[1]);
    assert.deepEqual([-20, 0, 20].map(rise), [4, 2, 5]);
    update(revisions[2]);
    assert.equal(client.hash(), server.hash());
    assert.throws(() => (client.world.predicting = 1), refusal('argument', /true or false/));
    assert.throws(() => update(-1), refusal('argument', /answered/));
});

test("undo takes back its author's step, and leaves a later one of another's", (t) => {
    const [land, alone] = [buildLevel(t), buildLevel(t)];
    const { world } = land;
    world.author = 1;
    land.apply(raise(0, 0, 3));
    world.author = 2;
    [land, alone].forEach((each) => each.apply(raise(2, 0, -5)));
    world.author = 1;
    assert.deepEqual([world.undo(), world.undo(), world.author, land.hash()], [true, false, 1, alone.hash()]);
    world.author = 2;
    assert.deepEqual([world.undo(), land.hash()], [true, buildLevel(t).hash()]);
    assert.throws(() => (world.author = -1), refusal('argument', /author/));
});

test('a server that restarts from its save serves a client that has only the base', async (t) => {
    const server = buildLevel(t);
    server.world.setServing(true);
    server.apply(CRATER);
    const restarted = await openWorld(t, await server.world.toBytesAsync());
    restarted.apply(raise(0, 0, 1));
    const client = buildLevel(t);
    client.world.applyDelta(restarted.createDelta().bytes);
    assert.equal(client.hash(), restarted.terrains[0].hash());
});

test("a server's saves, with the deltas in them, have the bytes that the command line gives", async (t) => {
    const path = join(newFolder(), 'server.tar');
    const server = buildLevel(t);
    server.world.setServing(true);
    server.apply(CRATER);
    server.world.save(path);
    for (let radius = 1; radius <= 12; radius++) {
        const world = await openWorld(t, readFileSync(path));
        command('apply', path, 'lower', '--brush', `0,0,${radius}`, '--amount', 1);
        world.apply({ tool: 'lower', brush: [0, 0, radius], amount: 1 });
        assert.ok(readFileSync(path).equals(world.toBytes()), `they differ after a radius of ${radius}`);
    }
    assert.match(readFileSync(path, 'latin1'), /\.segment/);
});
