// Making terrains, asking about them, and what is derived from them.
import assert from 'node:assert/strict';
import test from 'node:test';
import { DOWN, SMALL, assertNear, layerNames, loam, newWorld, openWorld, randomNumbers, refusal } from './support.js';

const slope = (x, z) => 0.25 * x - 0.125 * z + 40;
const ramp = (t, more) => newWorld(t).createHeightfield({ samples: [65, 33], cell: 2, heights: slope, ...more });

test('queries on a plane give what its equation does', (t) => {
    const land = ramp(t);
    const random = randomNumbers(30);
    const points = Array.from({ length: 200 }, random);
    land.heightsAt(points).forEach((y, i) => assertNear(y, slope(points[2 * i], points[2 * i + 1]), 1e-4));
    assert.equal(land.heightAt(4, 8), slope(4, 8));
    const upness = 1 / Math.hypot(0.25, 1, 0.125);
    assertNear(land.normalAt(3, 3).x, -0.25 * upness, 1e-5);
    assertNear(land.slopeAt(3, 3), 1 - upness, 1e-5);
    const hit = land.world.castRay({ origin: { x: 4, y: 100, z: 8 }, direction: DOWN });
    assert.deepEqual([hit.distance, hit.terrain, hit.exact], [100 - slope(4, 8), land, true]);
    assert.equal(land.castRay({ origin: { x: 4, y: 100, z: 8 }, direction: DOWN, maxDistance: 50 }), null);
    assert.deepEqual(land.foundation({ centre: { x: 0, z: 0 }, size: { x: 8, z: 8 } }), {
        lowest: 38.5,
        highest: 41.5,
        relief: 3,
    });
    assertNear(
        land.sweepSphere({ x: 0, y: 50, z: 0 }, 1, { x: 0, y: -20, z: 0 }).fraction,
        (10 - 1 / upness) / 20,
        1e-4,
    );
    assert.ok(land.canSee({ x: -20, y: 50, z: 0 }, { x: 20, y: 50, z: 0 }));
    assert.ok(!land.canSee({ x: -20, y: 40, z: 0 }, { x: 20, y: 40, z: 0 }));
    assert.deepEqual(land.extremes().highest, { x: 64, y: 60, z: -32 });
});

test('no ground is null or NaN, and a bad question is thrown', (t) => {
    const land = ramp(t);
    land.apply({ tool: 'hole', brush: [0, 0, 5] });
    assert.deepEqual(
        [land.heightAt(0, 0), land.normalAt(0, 0), land.groundAt(0, 0), land.layerAt(0, 0)],
        [NaN, null, null, null],
    );
    assert.deepEqual(
        [land.groundAt(500, 0), land.world.heightAt(500, 0), land.heightAt(500, 0)],
        [null, NaN, slope(64, 0)],
    );
    assert.throws(() => land.heightAt(1), refusal('argument', 'z must be a finite number, not undefined'));
    assert.throws(() => land.heightsAt([1, 2, 3]), refusal('argument', /multiple of 2/));
    assert.throws(() => land.castRay({ origin: { x: 0, z: 0 }, direction: DOWN }), refusal('argument', /origin/));
    assert.throws(
        () => land.castRay({ origin: DOWN, direction: { x: 0, y: 0, z: 0 } }),
        refusal('argument', /not zero/),
    );
    assert.throws(() => land.sweepSphere(DOWN, -1, DOWN), refusal('query', /radius/));
    land.remove();
    for (const ask of [() => land.heightAt(9, 9), () => land.layerAt(9, 9), () => land.info(), () => land.hash()]) {
        assert.throws(ask, refusal('terrain'));
    }
    land.world.undo();
    assert.equal(land.heightAt(16, 8), slope(16, 8));
});

test('bad options are refused under their JavaScript names, and nothing is added', (t) => {
    const world = newWorld(t);
    for (const [options, message] of [
        [{ featureSise: 100 }, /did you mean 'featureSize'/],
        [{ featureSize: -1 }, /^featureSize must be from/],
        [{ shape: 'mountain' }, /did you mean 'mountains'/],
        [{ size: Infinity }, /size must be a finite number, not Infinity/],
        [{ seed: '7' }, /seed must be a number/],
        [{ after: 3 }, /must be a function/],
        [{ properties: { look: { seaLevel: 'high' } } }, /look: seaLevel must be a number/],
        [null, /options must be an object/],
    ]) {
        assert.throws(() => world.generate(options), refusal('argument', message));
    }
    assert.throws(
        () => world.createHeightfield({ samples: 3, heights: [1, 2] }),
        refusal('argument', /9 numbers, not 2/),
    );
    assert.throws(() => loam.createWorld({ memory: 1 }), refusal('argument', /'memory' is unknown/));
    assert.deepEqual(world.terrains, []);
});

test('shape and after functions make the land, and what they throw comes back', (t) => {
    const world = newWorld(t);
    const noise = loam.createNoise({ wavelength: 40 });
    const options = { size: 64, base: 0, functionInMetres: true, shape: (x, z) => 10 + 8 * noise.at(x, z) };
    const land = world.generate({ ...options, after: (y, x) => y + x / 4 });
    assertNear(land.heightAt(12, -7), 13 + 8 * noise.at(12, -7), 0.02);
    const mistake = new RangeError('mine');
    const failing = () => {
        throw mistake;
    };
    assert.throws(
        () => world.generate({ ...options, after: failing }),
        (thrown) => thrown === mistake,
    );
    assert.throws(
        () => world.generate({ ...options, shape: () => {} }),
        refusal('argument', /result must be a finite/),
    );
    assert.throws(() => world.generate({ ...options, shape: () => world.undo() }), refusal('busy'));
    assert.deepEqual(world.terrains, [land]);
});

test('endless land from a function needs it again by name', async (t) => {
    const waves = (x) => 0.5 + 0.4 * Math.sin(x / 30);
    const land = newWorld(t).generate({ endless: true, shape: waves, height: 20 });
    const bytes = land.world.toBytes();
    await assert.rejects(loam.openWorld(bytes), refusal('missing', /'waves'; supply it in the option functions/));
    const world = await openWorld(t, bytes, { functions: { waves } });
    assert.equal(world.heightAt(70_000, 5), land.heightAt(70_000, 5));
});

test('land on demand is the land that is generated whole', (t) => {
    const [whole, lazy] = [newWorld(t).generate(SMALL), newWorld(t).generateOnDemand(SMALL)];
    assert.equal(lazy.world.stats().residentChunks, 0);
    assert.deepEqual(lazy.readHeights(), whole.readHeights());
    assert.deepEqual([lazy.generator().shape, ramp(t).generator()], ['hills', null]);
});

test('properties change in part, and move the ground', (t) => {
    const land = ramp(t, { name: 'ramp', properties: { look: { dirt: 0.5 } } });
    land.set({ position: { x: 100, y: 5, z: 0 }, look: { seaLevel: 3 }, materials: { dryGrass: { repeat: 2 } } });
    const { look, position, materials } = land.properties();
    assert.deepEqual([look.dirt, look.seaLevel, position, materials.dryGrass.repeat], [0.5, 3, [100, 5, 0], 2]);
    assert.equal(land.world.find('ramp').heightAt(100, 0), 45);
    land.name = 'slope "é": 1';
    land.set(land.properties());
    assert.equal(land.name, 'slope "é": 1');
});

test('a mesh has the triangles that queries use', (t) => {
    const land = newWorld(t).generate(SMALL);
    const { positions, indices } = land.mesh({ window: { x: 64, z: 32, width: 17, depth: 9 } });
    assert.equal(indices.length, 16 * 8 * 6);
    for (let at = 0; at < indices.length; at += 3) {
        const [x, y, z] = [0, 1, 2].map((axis) =>
            [0, 1, 2].reduce((sum, i) => sum + positions[3 * indices[at + i] + axis] / 3, 0),
        );
        assertNear(y, land.heightAt(x, z), 1e-3);
    }
    assert.ok(land.mesh({ maxError: 0.5 }).indices.length < 192 * 192);
    assert.throws(() => land.mesh({ strides: 2 }), refusal('argument', /'strides' is unknown/));
});

test('a colormap takes bands and a paint function', (t) => {
    const paint = ({ x, z }) => (x > 0 ? (z > 0 ? 'blue' : [0, 1, 0]) : undefined);
    const { data, width, height } = ramp(t).colormap({
        resolution: [8, 4],
        bands: [{ height: 0, colour: '#f00' }],
        paint,
    });
    const pixel = (x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 4)];
    assert.deepEqual([width, height, pixel(7, 0), pixel(7, 3)], [8, 4, [0, 255, 0, 255], [0, 0, 255, 255]]);
    assert.ok(pixel(0, 0)[0] > 200 && pixel(0, 0)[2] < 30);
    assert.throws(() => ramp(t).colormap({ resolution: 2, paint: () => 'blurple' }), refusal('argument', /blurple/));
});

test('scatter stands on the ground, keeps to its biome, and can be felled', (t) => {
    const scatter = { mode: 'on', conifers: { cover: 1, biome: 'forest', sink: 0 } };
    const land = ramp(t, { properties: { scatter } });
    assert.deepEqual(land.scatter('conifers'), []);
    const id = land.biomes.add({ biome: 'forest', centre: [20, 0], radius: 25, feather: 0 });
    assert.deepEqual([land.biomes.weightAt('forest', 20, 0), land.biomes.list()[0].id], [1, id]);
    const trees = land.scatter('conifers');
    assert.ok(trees.length > 10);
    for (const { position } of trees) {
        assert.ok(Math.hypot(position.x - 20, position.z) <= 25);
        assertNear(position.y, slope(position.x, position.z), 1e-3);
    }
    land.fell(trees[0]);
    assert.deepEqual(land.scatter('conifers'), trees.slice(1));
    land.biomes.remove(id);
    assert.deepEqual(land.scatter('conifers'), []);
});

test('water and paint reach queries, meshes and tiles alike', (t) => {
    const land = newWorld(t).createHeightfield({ samples: 65, corner: [0, 0], heights: () => 10 });
    land.apply([
        { tool: 'lower', rect: [10, 10, 20, 20], amount: 3 },
        { tool: 'water', rect: [9, 9, 21, 21], level: 9 },
        { tool: 'paint', rect: [40, 40, 50, 50], layer: 'mud' },
    ]);
    assert.deepEqual([land.waterDepthAt(15, 15), land.layerAt(45, 45), land.layersAt(45, 45)], [2, 'mud', { mud: 1 }]);
    assert.ok(land.waterMesh().positions.every((y, at) => at % 3 !== 1 || y === 9));
    const { heights, depths, weights, normals } = land.tile({ x: 0, y: 0, z: 0, level: 0 });
    const [pond, mud] = [15 * 65 + 15, 45 * 65 + 45];
    assert.deepEqual([heights[pond], depths[pond], normals[3 * pond + 1]], [7, 2, 1]);
    assert.equal(weights[1][4 * mud + layerNames.indexOf('mud') - 4], 255);
});

test('a walker lands, follows a slope and jumps', (t) => {
    const walker = ramp(t).createWalker({ position: [0, 42, 0] });
    const { position } = walker;
    const walk = (steps, x) => Array.from({ length: steps }, () => walker.move({ x, z: 0 }, 1 / 60));
    walk(60, 0);
    walk(120, 3);
    assert.ok(walker.onGround && position.x > 5 && walker.position === position);
    assertNear(position.y, slope(position.x, position.z), 0.05);
    walker.jump(5);
    walk(30, 0);
    assertNear(position.y - slope(position.x, position.z), 5 ** 2 / 2 / 9.81, 0.1);
});

test('noise on a grid is the noise at its points', () => {
    const noise = loam.createNoise({ seed: 5, octaves: 3 });
    assert.equal(noise.grid({ width: 4, depth: 3, step: 7 })[2 * 4 + 1], noise.at(7, 14));
    assert.equal(noise.grid({ width: 4, height: 2, depth: 3, step: 7 })[(3 + 2) * 4 + 1], noise.at(7, 7, 14));
});

test("scatterInfo applies a rule's defaults", (t) => {
    const land = ramp(t);
    assert.equal(land.scatterInfo('conifers').isOn, false);
    land.set({
        scatter: {
            mode: 'on',
            conifers: { radius: 300, cardDistance: null },
            bushes: { model: 'birch', cover: 0, cardDistance: 0 },
        },
    });
    assert.deepEqual(land.scatterInfo('conifers'), { isOn: true, model: 'conifer', cardDistance: 90 });
    assert.deepEqual(land.scatterInfo('bushes'), { isOn: false, model: 'birch', cardDistance: Infinity });
    assert.equal(land.scatterInfo('rule9').model, 'rock');
    assert.throws(() => land.scatterInfo('trees'), refusal('argument', /rule must be one of/));
    land.remove();
    assert.throws(() => land.scatterInfo('conifers'), refusal('terrain'));
});
