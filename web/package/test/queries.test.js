// Queries whose answers may be estimates or unknown, and how their arguments reach the core.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import test from 'node:test';
import { host } from './host.js';
import { SMALL, assertNear, newFolder, inProject, newWorld, openWorld } from './support.js';

test('a distant wall is seen from both sides, and a line too long to follow is never clear', (t) => {
    const shape = (x) => Number(Math.abs(x - 6900) < 2);
    const land = newWorld(t).generate({ endless: true, cell: 0.1, shape, height: 50, base: 0, erosion: 0 });
    const at = (x) => ({ x, y: 10, z: 0 });
    assert.deepEqual(
        [land.sightLine(at(0), at(7000)), land.sightLine(at(7000), at(0)), land.sightLine(at(0), at(50))],
        ['blocked', 'blocked', 'clear'],
    );
    assert.deepEqual([land.sightLine(at(0), at(-1e6)), land.canSee(at(0), at(-1e6))], ['unknown', false]);
});

test('a depth and a density say whether they are estimates', async (t) => {
    const folder = newFolder();
    const truth = newWorld(t).generate({
        ...SMALL,
        size: [1100, 200],
        erosion: 0,
        properties: { look: { seaLevel: 40 } },
    });
    truth.world.save(join(folder, 'sea.loam'));
    const world = await openWorld(t, `${(await host(t, folder)).url}sea.loam`);
    const point = { x: 500, y: 0, z: 7 };
    const samples = (ground) => [ground.waterSampleAt(point.x, point.z), ground.densitySampleAt(point)];
    assert.deepEqual(
        samples(world).map(({ exact }) => exact),
        [false, false],
    );
    await world.load({ position: point, radius: 20 });
    assert.deepEqual(samples(world), samples(truth));
    assert.deepEqual(samples(world), [
        { depth: truth.waterDepthAt(point.x, point.z), exact: true },
        { density: truth.densityAt(point), exact: true },
    ]);
    assertNear(truth.waterDepthAt(point.x, point.z), 40 - truth.heightAt(point.x, point.z), 1e-4);
    assert.deepEqual([world.waterSampleAt(9000, 0), world.densitySampleAt({ ...point, x: 9000 })], [null, null]);
});

test('a density function that states its slope or its bounds is called sparingly', (t) => {
    for (const known of [{ slope: 1 }, { bottom: 4, top: 6 }]) {
        let calls = 0;
        const density = { type: 'function', function: (x, y) => (calls++, y - 5), ...known };
        const land = newWorld(t).createVolume({ endless: true, density });
        assertNear(land.heightAt(3, 4), 5, 1e-3);
        assert.ok(calls < 1000, `${calls} calls with ${JSON.stringify(known)}`);
    }
});

test('a flattened pad leaves a foundation with no relief', (t) => {
    for (const turn of [0, 30]) {
        const land = newWorld(t).generate({ ...SMALL, cell: 2 });
        land.apply({ tool: 'flatten', rect: [-8.5, -5.5, 9.5, 6.5], rectTurn: turn, pad: true });
        assert.equal(land.foundation({ centre: { x: 0.5, z: 0.5 }, size: { x: 18, z: 12 }, turn }).relief, 0);
    }
});

test('the reserved members of structs that go to the core in a list are zero', async (t) => {
    const abi = await import(inProject('build/web/loam-terrain/dist/generated/abi.js'));
    const { core } = newWorld(t).host;
    const { size } = abi.Function;
    // The block that is freed here is the one that the list gets.
    core.use((scope) => scope.putArray(Uint8Array, new Uint8Array(2 * size).fill(0xff)));
    const empty = { name: 0, height: 0, after: 0, density: 0, context: 0 };
    const bytes = core.use((scope) =>
        core.heap.copy(Uint8Array, scope.putList(abi.Function, [empty, empty], ''), 2 * size),
    );
    assert.deepEqual(bytes, new Uint8Array(2 * size));
});
