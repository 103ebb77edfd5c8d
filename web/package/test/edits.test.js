// Tools, undo, deltas and disposal.
import assert from 'node:assert/strict';
import test from 'node:test';
import { SMALL, loam, newWorld, refusal } from './support.js';

const RAISE = { tool: 'raise', brush: [0, 0, 8], amount: 2 };

test('undo and redo retrace the hashes, and say when there is no step', (t) => {
    const land = newWorld(t).generate(SMALL);
    const { world } = land;
    world.clearHistory();
    const hashes = [land.hash()];
    for (const edit of [
        RAISE,
        { tool: 'road', points: [[-50, -50], { x: 0, z: 10 }, { x: 60, y: 12, z: 40 }] },
        [
            { tool: 'stamp', rect: [10, 10, 30, 30], heights: new Float32Array([1, 2, 3, 4]) },
            { tool: 'erode', restAngle: 30 },
        ],
    ]) {
        land.apply(edit);
        hashes.push(land.hash());
    }
    assert.equal(new Set(hashes).size, 4);
    assert.deepEqual(
        [3, 2, 1, 0].map(() => world.undo() && land.hash()),
        [hashes[2], hashes[1], hashes[0], false],
    );
    assert.deepEqual(
        [0, 1, 2, 3].map(() => world.redo() && land.hash()),
        [...hashes.slice(1), false],
    );
});

test('a list of edits with one bad edit changes nothing', (t) => {
    const land = newWorld(t).generate(SMALL);
    const hash = land.hash();
    for (const [edit, message] of [
        [{ tool: 'rase' }, /edit 2.*did you mean 'raise'/],
        [{ ...RAISE, amount: NaN }, /amount must be a finite number, not NaN/],
        [{ ...RAISE, brush: [900, 0, 8] }, /misses/],
        [{ tool: 'erode', restAngel: 3 }, /did you mean 'restAngle'/],
        [7, /an edit must be an object/],
    ]) {
        assert.throws(() => land.apply([RAISE, edit]), refusal('argument', message));
    }
    assert.throws(() => land.apply({ ...RAISE, brush: [0, 0, 80] }, { limit: 1000 }), refusal('argument', /1000/));
    assert.deepEqual(land.reach(RAISE).bounds, [-8, -8, 8, 8]);
    assert.equal(land.hash(), hash);
});

test("a world's edits name their terrains, and changed chunks are listed", (t) => {
    const world = newWorld(t);
    const [one, other] = ['one', 'other'].map((name) =>
        world.createHeightfield({ samples: 129, corner: [-32, -32], name }),
    );
    const { revision } = world;
    world.apply([
        { ...RAISE, terrain: one },
        { ...RAISE, amount: 5, terrain: 'other' },
    ]);
    assert.deepEqual([one.heightAt(0, 0), other.heightAt(0, 0), world.groundAt(0, 0).terrain], [2, 5, other]);
    assert.deepEqual(one.changedChunks(revision), [{ x: 0, y: 0, z: 0, level: 0 }]);
    assert.throws(() => world.apply(RAISE), refusal('argument', /say which/));
});

test('a stroke is one step, and is the same however finely it is dragged', (t) => {
    const hashes = [1, 16].map((moves) => {
        const land = newWorld(t).generate(SMALL);
        const stroke = land.stroke({ tool: 'flatten', brush: [-32, 0, 8], height: null, strength: 0.5 });
        Array.from({ length: moves }, (_, i) => stroke.moveTo({ x: -32 + (64 * (i + 1)) / moves, z: 0 }));
        stroke.dispose();
        assert.throws(() => stroke.moveTo({ x: 0, z: 0 }), refusal('disposed'));
        assert.equal(land.world.history().undoSteps, 2);
        return land.hash();
    });
    assert.equal(hashes[0], hashes[1]);
    assert.notEqual(hashes[0], newWorld(t).generate(SMALL).hash());
});

test('a change made without undo outlasts the undoing of an earlier one', (t) => {
    const land = newWorld(t).createHeightfield({ samples: 65 });
    land.apply(RAISE);
    land.world.withoutUndo(() => land.writeHeights({ x: 0, z: 0, width: 2, depth: 1 }, [7, 8]));
    land.world.undo();
    assert.deepEqual([land.heightAt(0, 0), land.heightAt(-31, -32)], [0, 8]);
});

test('deltas bring a late joiner up to date, and damaged ones are refused', (t) => {
    const [server, player] = [newWorld(t).generate(SMALL), newWorld(t).generateOnDemand(SMALL)];
    server.apply(RAISE);
    const first = server.world.createDelta();
    server.apply({ tool: 'lower', brush: [-70, 70, 5] });
    const second = server.world.createDelta({ since: first.revision });
    assert.equal(second.chunks, 1);
    assert.throws(() => player.world.applyDelta(first.bytes.subarray(0, -1)), refusal('damaged'));
    [first.bytes, second.bytes.buffer].forEach((bytes) => player.world.applyDelta(bytes));
    assert.deepEqual(player.readHeights(), server.readHeights());
});

test('after disposal every call says so, and the memory is used again', () => {
    const cycle = () => {
        const world = loam.createWorld();
        const land = world.generate({ ...SMALL, after: (y) => y, properties: { physics: { enabled: true } } });
        const [stroke, colliders] = [land.stroke(RAISE), world.createColliders()];
        colliders.update({ position: { x: 0, y: 0, z: 0 }, radius: 50 });
        [land.mesh(), land.export('raw'), land.waters(), land.collider(), world.createDelta(), world.toBytes()];
        world[Symbol.dispose]();
        return { world, land, stroke, colliders };
    };
    const { world, land, stroke, colliders } = cycle();
    for (const call of [
        () => land.heightAt(0, 0),
        () => world.generate(),
        () => stroke.moveTo(RAISE),
        () => colliders.update([]),
    ]) {
        assert.throws(call, refusal('disposed'));
    }
    [world, stroke, colliders].forEach((thing) => thing.dispose());
    // If memory had leaked, a large block would no longer be allocated at the same address.
    const { malloc, free } = world.host.core.c;
    const nextBlock = () => {
        const block = malloc(30e6);
        free(block);
        return block;
    };
    const before = nextBlock();
    Array.from({ length: 10 }, cycle);
    assert.ok(nextBlock() <= before + 50_000);
});
