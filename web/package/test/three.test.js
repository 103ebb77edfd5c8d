// What a TerrainObject puts in a scene, asked with three's own ray caster. browser.test.js draws it.
import assert from 'node:assert/strict';
import { readdirSync, renameSync, statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import test from 'node:test';
import { join } from 'node:path';
import { BoxGeometry, Matrix4, Mesh, PerspectiveCamera, Raycaster, Vector3 } from 'three';
import { serve } from '../../support/server.js';
import { DOWN, SMALL, assertNear, install, newFolder, randomNumbers } from './support.js';

const folder = install('three');
const load = (path) => import(pathToFileURL(join(folder, 'node_modules/loam-terrain/dist', path)));
const [{ loadLoam }, { TerrainObject }] = await Promise.all(['index.js', 'three/index.js'].map(load));
const loam = await loadLoam();

async function show(t, land, [x, y, z], options) {
    const camera = new PerspectiveCamera(50, 1, 1, 1500);
    camera.position.set(x, y, z);
    const object = new TerrainObject(land, { camera, renderer: {}, detail: 64, scatterDistance: 0, ...options });
    t.after(() => [object, land.world].forEach((own) => own.dispose()));
    await object.settle();
    return object;
}

const rayDown = (x, z, y = 1000) => new Raycaster(new Vector3(x, y, z), new Vector3().copy(DOWN));

function meshesOf(object, material) {
    const meshes = [];
    object.traverseVisible((mesh) => mesh.material === material && meshes.push(mesh));
    return meshes;
}

const drawnHeight = (object, x, z, material = object.groundMaterial) =>
    rayDown(x, z).intersectObjects(meshesOf(object, material))[0]?.point.y ?? NaN;

function assertDrawnExactly(object, reach = 20) {
    const random = randomNumbers(reach);
    for (let i = 0; i < 25; i++) {
        const [x, z] = [object.camera.position.x + random(), object.camera.position.z + random()];
        const [drawn, wanted] = [drawnHeight(object, x, z), object.terrain.world.heightAt(x, z)];
        assert.ok(Math.abs(drawn - wanted) < 1e-3 || Object.is(drawn, wanted), `${drawn} is drawn, not ${wanted}`);
    }
}

for (const [name, options, x] of [
    ['bounded land of an odd size', { size: [700, 333] }, 340],
    ['a torus, across a far seam', { size: [300, 200], wrap: true }, 3150],
    ['endless land, 10,000 km out', { endless: true, erosion: 0 }, 1e7],
]) {
    test(`${name} is exact near the camera and has no gaps beyond, through an edit and a move`, async (t) => {
        const land = loam.createWorld().generate({ ...SMALL, ...options });
        const object = await show(t, land, [x, land.heightAt(x, 0) + 2, 0]);
        assertDrawnExactly(object);
        land.apply([
            { tool: 'raise', brush: [x - 3, 0, 15], amount: 6 },
            { tool: 'hole', brush: [x, 8, 6] },
        ]);
        await object.settle();
        assertDrawnExactly(object);
        for (let back = 30; back < 650; back += 31) {
            assertNear(drawnHeight(object, x - back, 0.2 * back), land.heightAt(x - back, 0.2 * back), 3);
        }
        const count = meshesOf(object, object.groundMaterial).length;
        object.camera.position.x -= 600;
        await object.settle();
        assertDrawnExactly(object);
        assert.ok(meshesOf(object, object.groundMaterial).length < 2 * count);
    });
}

test('a volume and a cave are drawn where queries find them', async (t) => {
    const volume = loam.createWorld().createVolume({ size: [64, 64, 64], shape: 'sphere' });
    const ball = await show(t, volume, [0, 30, 0], { detail: 192 });
    volume.apply({ tool: 'dig', brush: [0, 0, 9] });
    await ball.settle();
    assertDrawnExactly(ball, 12);

    const land = loam.createWorld().generate(SMALL);
    const object = await show(t, land, [0, 30, 0]);
    for (const change of [() => land.apply({ tool: 'excavate', brush: [0, 0, 7] }), () => land.world.undo()]) {
        change();
        await object.settle();
        assertDrawnExactly(object, 4);
    }
});

test('it follows its terrain when that is moved, hidden, removed and brought back', async (t) => {
    const land = loam.createWorld().generate(SMALL);
    const object = await show(t, land, [0, 30, 0]);
    for (const [change, isShown] of [
        [() => land.set({ position: [5, -3, 9], rotation: [0, 30, 0] }), true],
        [() => land.set({ display: { hidden: true } }), false],
        [() => land.world.undo(), true],
        [() => land.remove(), false],
        [() => land.world.undo(), true],
    ]) {
        change();
        await object.settle();
        assert.equal(rayDown(1, 2).intersectObject(object).length, Number(isShown));
        assert.equal(meshesOf(object, object.groundMaterial).length > 0, isShown);
    }
    assertDrawnExactly(object);
    object.position.set(0, 7, 0);
    object.updateMatrixWorld();
    const [{ point, distance }] = rayDown(1, 2).intersectObject(object);
    assertNear(point.y, land.heightAt(1, 2) + 7, 1e-9);
    assertNear(distance, 1000 - point.y, 1e-9);
    assert.deepEqual(Object.assign(rayDown(1, 2), { far: 900 }).intersectObject(object), []);
});

test('water lies at the level of its lake or of the sea, and trees stand where the scatter says', async (t) => {
    const scatter = {
        mode: 'on',
        conifers: { cover: 1 },
        broadleaves: { density: 0 },
        bushes: { density: 0 },
        rocks: { density: 0 },
    };
    const land = loam
        .createWorld()
        .createHeightfield({ samples: 129, heights: (x) => Math.min(x / 2 + 20, 10), properties: { scatter } });
    land.apply([
        { tool: 'lower', rect: [20, 20, 40, 40], amount: 3 },
        { tool: 'water', rect: [19, 19, 41, 41], level: 9 },
    ]);
    const conifer = new Mesh(new BoxGeometry());
    const object = await show(t, land, [0, 20, 0], { scatterDistance: 300, models: { conifer } });
    const levels = [
        [30, 30.5],
        [-55, 0.5],
        [-900, 0.5],
        [5, 0.5],
    ].map(([x, z]) => drawnHeight(object, x, z, object.waterMaterial));
    assert.deepEqual(levels.map(Math.round).map(Math.abs), [9, 0, 0, NaN]);

    const rounded = ({ x, y, z }) => [x, y, z].map((metres) => metres.toFixed(1)).join();
    for (const change of [
        () => {},
        () => land.fell(land.scatter('conifers')[0]),
        () => land.apply({ tool: 'raise', amount: 1 }),
    ]) {
        change();
        await object.settle();
        const [trees] = meshesOf(object, conifer.material);
        const drawn = Array.from({ length: trees.count }, (_, i) =>
            trees.localToWorld(new Vector3().setFromMatrixPosition(trees.getMatrixAt(i, new Matrix4()))),
        );
        assert.ok(drawn.length > 50);
        assert.deepEqual(
            drawn.map(rounded).sort(),
            land
                .scatter('conifers')
                .map(({ position }) => rounded(position))
                .sort(),
        );
    }
});

for (const [name, make, rotation] of [
    ['tilted land', (world) => world.createHeightfield({ samples: 129 }), [20, 30, 0]],
    ['upside-down land', (world) => world.createHeightfield({ samples: 129 }), [160, 0, 10]],
    ['turned land', (world) => world.createHeightfield({ samples: 129 }), [0, 30, 0]],
    ['a volume', (world) => world.createVolume({ size: [32, 32, 32], shape: 'sphere' }), [0, 0, 0]],
]) {
    test(`the sea of ${name} is level, and reaches as far as info() says`, async (t) => {
        const land = make(loam.createWorld());
        land.set({ position: [5, -3, 9], rotation, look: { seaLevel: 2 } });
        const object = await show(t, land, [0, 30, 0]);
        const { transform, corner, size, kind } = land.info();
        const isWithinEdges = (x, z) =>
            ['x', 'z'].every((axis) => {
                const along = new Vector3(x, 2, z).sub(transform.position).dot(transform[`${axis}Axis`]) - corner[axis];
                return along > 0 && along < size[axis];
            });
        assert.equal(land.info().sea, kind === 'heightfield' && transform.yAxis.y === 1 ? 'horizon' : 'none');
        for (const sea of ['horizon', 'edge', 'none']) {
            land.set({ water: { sea } });
            await object.settle();
            assert.equal(land.info().sea, sea);
            const random = randomNumbers(size.x);
            for (const [x, z] of [
                [5.3, 9.1],
                [-9000.3, 70.1],
                ...Array.from({ length: 40 }, () => [random(), random()]),
            ]) {
                const isWet = sea === 'horizon' || (sea === 'edge' && isWithinEdges(x, z));
                const drawn = drawnHeight(object, x, z, object.waterMaterial);
                assert.ok(isWet ? Math.abs(drawn - 2) < 1e-3 : Number.isNaN(drawn), `${sea}: ${drawn} at ${x}, ${z}`);
            }
        }
    });
}

test('trees are meshes out to the distance that scatterInfo gives, and impostors beyond', async (t) => {
    const off = { density: 0 };
    const scatter = { mode: 'on', conifers: { cover: 1, cardDistance: 30 }, broadleaves: off, bushes: off, rocks: off };
    const land = loam.createWorld().createHeightfield({ samples: 129, heights: () => 10, properties: { scatter } });
    const object = await show(t, land, [0, 12, 0], { scatterDistance: 300 });
    const countImpostors = () => {
        let count = 0;
        // An impostor is three quads.
        object.traverseVisible(
            (mesh) => mesh.isInstancedMesh && mesh.geometry.attributes.position.count === 12 && (count += mesh.count),
        );
        return count;
    };
    const far = land.scatter('conifers').filter(({ position }) => object.camera.position.distanceTo(position) >= 30);
    assert.ok(far.length > 20);
    assert.equal(countImpostors(), far.length);
    land.set({ scatter: { conifers: { align: 0.5 } } });
    await object.settle();
    assert.equal(countImpostors(), 0);
});

test('a world on the web is drawn with no streaming of its own, and as far as its files are there', async (t) => {
    const saved = newFolder();
    const made = loam.createWorld();
    made.generate({ ...SMALL, size: [1100, 200], erosion: 0 });
    made.save(join(saved, 'land.loam'));
    const server = await serve({ '/': saved });
    t.after(server.close);
    const world = await loam.openWorld(`${server.url}land.loam`);
    const object = await show(t, world.terrains[0], [500, 30, 0]);
    assertNear(drawnHeight(object, 503.3, 4.1), made.heightAt(503.3, 4.1), 1e-3);

    // With the full detail gone from the host, coarser ground stays in its place.
    const data = join(saved, 'land.loam/data');
    const [largest] = readdirSync(data).sort((a, b) => statSync(join(data, b)).size - statSync(join(data, a)).size);
    renameSync(join(data, largest), join(saved, largest));
    const heard = [];
    const torn = await loam.openWorld(`${server.url}land.loam`, { onLog: (message) => heard.push(message) });
    const rest = await show(t, torn.terrains[0], [-38, 30, 0]);
    [-60.5, -20.5].forEach((x) => assertNear(drawnHeight(rest, x, 4.1), made.heightAt(x, 4.1), 1));
    assert.match(heard.join(), new RegExp(`${largest} does not exist`));

    renameSync(join(saved, largest), join(data, largest));
    const isExact = (x) => Math.abs(drawnHeight(rest, x, 4.1) - made.heightAt(x, 4.1)) < 1e-3;
    assert.ok(![-60.5, -20.5].every(isExact));
    while (![-60.5, -20.5].every(isExact)) {
        await new Promise((resolve) => setTimeout(resolve, 100));
        await rest.settle();
    }
    made.dispose();
});
