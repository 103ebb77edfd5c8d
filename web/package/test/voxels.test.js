// Volumes and caves.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import test from 'node:test';
import { DOWN, assertNear, command, hashesAt, loam, newFolder, newWorld, openWorld, refusal } from './support.js';

const above = (x, z) => ({ origin: { x, y: 100, z }, direction: DOWN });

/** The volume that closed meshes hold, which is positive where they face outwards. */
function volumeOf(meshes) {
    let sum = 0;
    for (const { positions, indices, origin } of meshes) {
        const corner = (at) =>
            [origin.x, origin.y, origin.z].map((start, axis) => start + positions[3 * indices[at] + axis]);
        for (let at = 0; at < indices.length; at += 3) {
            const [a, b, c] = [at, at + 1, at + 2].map(corner);
            sum += [0, 1, 2].reduce(
                (dot, i) => dot + a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3]),
                0,
            );
        }
    }
    return sum / 6;
}

const ballOf = (radius) => (4 / 3) * Math.PI * radius ** 3;

test('a solid made of parts and a function has their shape, and needs the function again', async (t) => {
    const shaft = (x, y, z) => Math.hypot(x, z) - 5;
    const bead = newWorld(t).createVolume({
        size: [64, 64, 64],
        density: { type: 'subtract', first: { type: 'sphere', radius: 20 }, second: shaft },
    });
    assertNear(bead.castRay(above(12, 0)).point.y, 16, 0.05);
    assert.equal(bead.castRay(above(1, 1)), null);
    assert.ok(bead.densityAt({ x: 12, y: 0, z: 0 }) < 0 && bead.densityAt({ x: 0, y: 0, z: 0 }) > 0);
    const bytes = bead.world.toBytes();
    await assert.rejects(loam.openWorld(bytes), refusal('missing', /'shaft'/));
    assert.equal((await openWorld(t, bytes, { functions: { shaft } })).heightAt(12, 0), bead.heightAt(12, 0));

    const loop = { type: 'roughen' };
    for (const density of [{ radius: 3 }, { type: 'union', first: shaft }, Object.assign(loop, { first: loop })]) {
        assert.throws(() => bead.world.createVolume({ density }), refusal('argument'));
    }
});

test('streamed meshes hold the volume of a ball, and lose what is dug', (t) => {
    const ball = newWorld(t).createVolume({ size: [64, 64, 64], density: { type: 'sphere', radius: 20 } });
    const stream = ball.createVoxelStream({ milliseconds: 0 });
    const meshes = new Map();
    const follow = () => {
        const { removed, added, isSettled } = stream.update({ x: 0, y: 25, z: 0 });
        removed.forEach((id) => assert.ok(meshes.delete(id)));
        added.forEach(({ id, mesh }) => meshes.set(id, mesh));
        return isSettled ? volumeOf(meshes.values()) : follow();
    };
    const whole = follow();
    assertNear(whole / ballOf(20), 1, 0.01);
    ball.apply({ tool: 'dig', brush: [3, 2, 1, 8] });
    assertNear((whole - follow()) / ballOf(8), 1, 0.03);
});

test('marching cubes takes a plain grid', () => {
    const densities = Array.from({ length: 24 ** 3 }, (_, at) =>
        Math.hypot((at % 24) - 12, Math.floor(at / 576) - 12, (Math.floor(at / 24) % 24) - 12),
    );
    const mesh = loam.marchCubes({ densities, width: 24, height: 24, depth: 24, step: 2, surface: 10 });
    assertNear(volumeOf([mesh]) / ballOf(20), 1, 0.02);
});

test('caves and presets have the hashes that the command line gives', async (t) => {
    const [hills, arches] = ['hills', 'arches'].map((name) => join(newFolder(), `${name}.loam`));
    command('generate', hills, '--size', 128, '--shape', 'hills');
    const land = newWorld(t).generate({ size: 128, shape: 'hills' });
    const y = land.heightAt(5, 5);
    command('apply', hills, 'excavate', '--brush', `5,${y},5,6`);
    await land.applyAsync({ tool: 'excavate', brush: [5, y, 5, 6] });
    assert.deepEqual([land.world.terrains, land.caves.parent], [[land], land]);
    assertNear(land.castRay({ origin: { x: 5, y, z: 5 }, direction: DOWN }).distance, 6, 0.2);
    land.world.save(`${hills}.tar`);
    assert.deepEqual(hashesAt(`${hills}.tar`), hashesAt(hills));

    command('generate', arches, '--kind', 'voxel', '--shape', 'arches', '--seed', 4);
    command('apply', arches, 'build', '--box', '0,0,0,9,30,9');
    const volume = newWorld(t).createVolume({ shape: 'arches', seed: 4 });
    volume.apply({ tool: 'build', box: [0, 0, 0, 9, 30, 9] });
    assert.deepEqual([volume.hash()], hashesAt(arches));
});
