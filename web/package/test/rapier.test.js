// Colliders in a real physics engine.
import RAPIER from '@dimforge/rapier3d-compat';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import test from 'node:test';
import { DOWN, SMALL, assertNear, inProject, newWorld, randomNumbers } from './support.js';

await RAPIER.init();

// The lines that the manual gives are the ones that are tested.
const [, lines] = /```js\n(const colliders = .*?)```/s.exec(readFileSync(inProject('docs/javascript.md'), 'utf8'));
const connect = new Function('RAPIER', 'world', 'physics', `${lines}; return followGround;`);

const EVERYWHERE = { position: { x: 0, y: 0, z: 0 }, radius: 100 };
const SOLID = { physics: { enabled: true }, scatter: { mode: 'off' } };

function start(t, land) {
    const physics = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
    t.after(() => physics.free());
    const followGround = connect(RAPIER, land.world, physics);
    const run = (steps) => {
        for (let step = 0; step < steps; step++) {
            followGround(EVERYWHERE);
            physics.step();
        }
    };
    const drop = (shape, x, y, z) => {
        const body = physics.createRigidBody(
            RAPIER.RigidBodyDesc.dynamic().setTranslation(x, y, z).setAngularDamping(2),
        );
        physics.createCollider(shape, body);
        return body;
    };
    return { physics, run, drop };
}

function assertRaysAgree(physics, land) {
    const random = randomNumbers(60);
    for (let i = 0; i < 1000; i++) {
        const origin = { x: random(), y: 150, z: random() };
        const ours = land.castRay({ origin, direction: DOWN });
        const theirs = physics.castRay(new RAPIER.Ray(origin, DOWN), 1000, true);
        assert.equal(!theirs, !ours);
        assertNear(theirs?.timeOfImpact ?? 0, ours?.distance ?? 0, 1e-3);
    }
}

test('bodies come to rest on edited ground, and follow it down when it is dug from under them', (t) => {
    const land = newWorld(t).generate({ ...SMALL, properties: SOLID });
    land.apply({ tool: 'flatten', rect: [-45, -45, 45, 45], height: 30 });
    const { run, drop } = start(t, land);
    const places = [-32, -10.3, 32].flatMap((x) => [-32, 7.7, 32].map((z) => [x, z]));
    const shapes = [() => RAPIER.ColliderDesc.ball(0.5), () => RAPIER.ColliderDesc.cuboid(0.5, 0.5, 0.5)];
    const bodies = places.map(([x, z], i) => drop(shapes[i % 2](), x, 33, z));
    for (const height of [30, 27]) {
        land.apply({ tool: 'flatten', rect: [-45, -45, 45, 45], height });
        run(300);
        for (const body of bodies) {
            assertNear(body.translation().y, height + 0.5, 0.02);
            assert.ok(body.isSleeping());
        }
    }
});

test("Rapier's rays and ours agree, with a hole and on a terrain that is turned and tilted", (t) => {
    const land = newWorld(t).generate({ ...SMALL, properties: SOLID });
    const { physics, run } = start(t, land);
    for (const change of [
        () =>
            land.apply([
                { tool: 'noise', wavelength: 3, amplitude: 1, mode: 'add' },
                { tool: 'hole', brush: [9, 9, 15] },
            ]),
        () => land.set({ position: [3, -4, 5], rotation: [10, 170, -5] }),
    ]) {
        change();
        run(1);
        assertRaysAgree(physics, land);
    }
    land.remove();
    run(1);
    assert.equal(physics.colliders.len(), 0);
});

test('a trunk stops a ray until it is felled', (t) => {
    const land = newWorld(t).generate({ ...SMALL, properties: { physics: { enabled: true, scatter: true } } });
    const { physics, run } = start(t, land);
    const [tree] = ['conifers', 'broadleaves'].flatMap((rule) => land.scatter(rule, [-70, -70, 70, 70]));
    const { x, y, z } = tree.position;
    const isSolid = () => (
        run(1),
        !!physics.castRay(new RAPIER.Ray({ x: x - 1, y: y + 2, z }, { x: 1, y: 0, z: 0 }), 1, true)
    );
    assert.ok(isSolid());
    land.fell(tree);
    assert.ok(!isSolid());
});
