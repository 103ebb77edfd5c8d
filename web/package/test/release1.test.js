// The snippets and the example of release 1.0.0, kept unchanged in release1/, must still type-check and run.
import RAPIER from '@dimforge/rapier3d-compat';
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test, { after } from 'node:test';
import { pathToFileURL } from 'node:url';
import { startChromium, watchErrors } from '../../support/chromium.js';
import { serve } from '../../support/server.js';
import { DOWN, SMALL, assertNear, inProject, install, loam, newWorld } from './support.js';

const stored = (name) => readFileSync(inProject(`web/package/test/release1/${name}`), 'utf8');

/** The code blocks of a stored page, under the names that are given for them in order. */
function snippetsOf(page, names) {
    const blocks = [...stored(page).matchAll(/```js\n(.*?)```/gs)];
    assert.equal(blocks.length, names.length);
    return Object.fromEntries(names.map((name, i) => [name, blocks[i][1]]));
}

const snippets = {
    ...snippetsOf('readme.md', ['readmeStart', 'readmeThree']),
    ...snippetsOf('manual.md', ['start', 'functions', 'voxels', 'editing', 'async', 'streaming', 'physics', 'three']),
};

const folder = install('three', '@types', '@dimforge');
const server = await serve({ '/': folder });
const browser = await startChromium();
after(() => Promise.all([browser.close(), server.close()]));

// The example finds the package and three.js by relative paths, so it has to be one folder down in the package.
const example = 'node_modules/loam-terrain/release1';
mkdirSync(join(folder, example));
writeFileSync(join(folder, example, 'index.html'), stored('example.html'));

/** Writes a snippet as a module that also exports some of its variables, and returns the file's name. */
function writeModule(name, exported = '') {
    writeFileSync(join(folder, `${name}.js`), `${snippets[name]}\nexport { ${exported} };`);
    return `${name}.js`;
}

/** Runs a snippet in Node. `given` has the variables that the text round the snippet takes for granted. */
function run(t, name, given, exported) {
    Object.assign(globalThis, given);
    t.after(() => Object.keys(given).forEach((key) => delete globalThis[key]));
    return import(pathToFileURL(join(folder, writeModule(name, exported))));
}

async function openPage(t, path) {
    const page = await browser.newPage({ viewport: { width: 192, height: 128 } });
    const errors = watchErrors(page);
    t.after(() => page.close());
    // Frames are drawn only on request, since drawing in software would fall far behind an animation loop.
    await page.addInitScript(() => (window.requestAnimationFrame = (callback) => void (window.drawFrame = callback)));
    await page.goto(server.url + path);
    return { page, errors };
}

/** Opens a page that has the example's import map, and none of its code. */
function openBlankPage(t) {
    writeFileSync(join(folder, example, 'blank.html'), stored('example.html').split('<script type="module">')[0]);
    return openPage(t, `${example}/blank.html`);
}

/** Finds the TerrainObject that a page draws, keeps it as `window.object`, and checks that it shows green land. */
async function assertDrawsLand(page) {
    await page.waitForFunction(() => window.drawFrame, null, { timeout: 120_000, polling: 100 });
    const greenShare = await page.evaluate(async () => {
        const { prototype } = (await import('loam-terrain/three')).TerrainObject;
        const { update } = prototype;
        prototype.update = function (camera) {
            window.object = this;
            update.call(this, camera);
        };
        window.drawFrame(0);
        await window.object.settle();
        window.drawFrame(1);
        const canvas = document.querySelector('canvas');
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
        copy.drawImage(canvas, 0, 0);
        const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
        const green = data.filter((value, at) => at % 4 === 1 && value > data[at - 1] + 8 && value > data[at + 1] + 15);
        return green.length / (canvas.width * canvas.height);
    });
    assert.ok(greenShare > 0.05, `${greenShare} of the picture is green`);
}

test('the snippets and the example type-check', () => {
    writeFileSync(
        join(folder, 'given.d.ts'),
        `declare const loam: import('loam-terrain').Loam, world: import('loam-terrain').World;
        declare const land: import('loam-terrain').Terrain, hit: import('loam-terrain').Hit;
        declare const x: number, y: number, z: number, signal: AbortSignal, bar: HTMLProgressElement;
        declare const scene: import('three').Scene, camera: import('three').PerspectiveCamera;
        declare const renderer: import('three').WebGLRenderer, spawn: import('three').Vector3;
        declare const RAPIER: typeof import('@dimforge/rapier3d-compat');
        declare const physics: import('@dimforge/rapier3d-compat').World;`,
    );
    const [, script] = /<script type="module">(.*?)<\/script>/s.exec(stored('example.html'));
    // Two things in the example concern only three's own types: it imports an add-on by its path, and it passes a plain
    // object as a Vector2.
    const typed = script
        .replace('../../three/examples/jsm/', 'three/addons/')
        .replace('raycaster.setFromCamera', '// @ts-expect-error\n$&');
    writeFileSync(join(folder, 'example.js'), typed);
    const files = ['given.d.ts', 'example.js', ...Object.keys(snippets).map((name) => writeModule(name))];
    const flags = '--strict --noImplicitAny false --checkJs --noEmit --target esnext --module nodenext --skipLibCheck';
    const { status, stdout } = spawnSync(inProject('web/node_modules/.bin/tsc'), [...flags.split(' '), ...files], {
        cwd: folder,
        encoding: 'utf8',
    });
    assert.deepEqual([status, stdout], [0, '']);
});

test('the first lines of the README and of the manual run', async (t) => {
    for (const name of ['readmeStart', 'start']) {
        const { land } = await run(t, name, {}, 'land');
        assert.equal(land.exists, false, 'the last line disposes of the world');
    }
});

test('land is made from functions', async (t) => {
    const world = newWorld(t);
    await run(t, 'functions', { loam, world });
    assert.ok(world.terrains[0].readHeights().every((y) => y % 4 === 0));
});

test('a volume is dug, and a cave is excavated', async (t) => {
    const land = newWorld(t).generate(SMALL);
    const [x, y, z] = [3, land.heightAt(3, 5) - 1, 5];
    const { bead } = await run(t, 'voxels', { world: land.world, land, x, y, z }, 'bead');
    assert.ok(bead.densityAt({ x: 12, y: 14, z: 0 }) > 0 && bead.densityAt({ x: -12, y: 0, z: 0 }) < 0);
    assert.ok(land.densityAt({ x, y, z }) > 0);
});

test('edits are applied and undone, and a stroke raises the ground', async (t) => {
    const land = newWorld(t).generate({ ...SMALL, size: 512 });
    const before = [land.heightAt(110, 100), land.heightAt(0, 80)];
    const hit = land.castRay({ origin: { x: 120, y: 500, z: 100 }, direction: DOWN });
    await run(t, 'editing', { world: land.world, land, hit, x: 100, z: 100 });
    assert.ok(land.heightAt(110, 100) > before[0]);
    assert.equal(land.heightAt(0, 80), before[1]);
});

test('land is generated in slices, with progress', async (t) => {
    const bar = { value: 0 };
    const { land } = await run(t, 'async', { world: newWorld(t), bar, signal: new AbortController().signal }, 'land');
    assert.deepEqual([land.info().size.x, bar.value > 0], [4096, true]);
});

test('Rapier gets the ground', async (t) => {
    await RAPIER.init();
    const land = newWorld(t).generate({ ...SMALL, properties: { physics: { enabled: true, scatter: true } } });
    const physics = new RAPIER.World(DOWN);
    t.after(() => physics.free());
    const { followGround } = await run(t, 'physics', { world: land.world, RAPIER, physics }, 'followGround');
    const origin = { x: 3.3, y: 100, z: 5.1 };
    for (const amount of [1, 2]) {
        land.apply({ tool: 'raise', amount });
        followGround({ position: origin, radius: 200 });
        physics.step();
        const { timeOfImpact } = physics.castRay(new RAPIER.Ray(origin, DOWN), 1000, true);
        assertNear(origin.y - timeOfImpact, land.heightAt(origin.x, origin.z), 1e-3);
    }
});

test('a page streams a world from its host', async (t) => {
    const land = newWorld(t).generate(SMALL);
    mkdirSync(join(folder, example, 'worlds'));
    land.world.save(join(folder, example, 'worlds/range.loam'));
    const { page, errors } = await openBlankPage(t);
    const height = await page.evaluate(
        async (file) => {
            const loam = await (await import('loam-terrain')).loadLoam();
            const spawn = { x: 0, y: 20, z: 0 };
            Object.assign(window, { loam, spawn, camera: { position: spawn } });
            return (await import(`/${file}`)).world.heightAt(3.3, 5.1);
        },
        writeModule('streaming', 'world'),
    );
    assert.deepEqual([height, errors], [land.heightAt(3.3, 5.1), []]);
});

for (const [name, source] of [
    ['readmeThree', 'README'],
    ['three', 'manual'],
]) {
    test(`the ${source}'s lines for three.js draw the land`, async (t) => {
        const { page, errors } = await openBlankPage(t);
        await page.evaluate(
            async ([file, options]) => {
                const [THREE, { loadLoam }] = await Promise.all([import('three'), import('loam-terrain')]);
                const land = (await loadLoam()).createWorld().generate(options);
                const renderer = new THREE.WebGLRenderer();
                renderer.setSize(innerWidth, innerHeight);
                document.body.append(renderer.domElement);
                const camera = new THREE.PerspectiveCamera(50, innerWidth / innerHeight, 1, 2000);
                camera.position.set(0, 120, 120);
                camera.lookAt(0, 0, 0);
                const scene = new THREE.Scene().add(new THREE.AmbientLight('white', 2));
                Object.assign(window, { land, renderer, camera, scene });
                await import(`/${file}`);
                renderer.setAnimationLoop(() => renderer.render(scene, camera));
            },
            [writeModule(name), SMALL],
        );
        await assertDrawsLand(page);
        assert.deepEqual(errors, []);
    });
}

test('the example draws the land, and a double click edits it', async (t) => {
    const { page, errors } = await openPage(t, `${example}/`);
    await assertDrawsLand(page);
    const hash = () => page.evaluate(() => window.object.terrain.hash());
    const before = await hash();
    await page.mouse.dblclick(96, 64);
    assert.notEqual(await hash(), before);
    assert.deepEqual(errors, []);
});
