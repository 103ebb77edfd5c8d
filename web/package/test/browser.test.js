// The installed package in Chromium.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test, { after } from 'node:test';
import { startChromium, watchErrors } from '../../support/chromium.js';
import { serve } from '../../support/server.js';
import { host } from './host.js';
import { SMALL, install, newFolder, newWorld } from './support.js';

const folder = install('three');
const example = 'node_modules/loam-terrain/example';
const server = await serve({ '/': folder });
const browser = await startChromium(['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader']);
after(() => Promise.all([browser.close(), server.close()]));

/** Opens the example with one of three's renderers. It is told when to draw, since software would fall far behind. */
async function openExample(t, renderer) {
    let text = readFileSync(join(folder, example, 'index.html'), 'utf8');
    if (renderer === 'WebGPURenderer') {
        const build = '"../../three/build/three.webgpu.js"';
        text = text
            .replace(/"three": .*/, `"three": ${build}, "three/webgpu": ${build}`)
            .replace('WebGLRenderer', renderer);
    }
    const pace = 'await renderer.init?.(); Object.assign(window, { THREE, renderer, scene, camera, land });';
    writeFileSync(join(folder, example, 'paced.html'), text.replace(/renderer\.setAnimationLoop.*/, pace));
    const page = await browser.newPage({ viewport: { width: 192, height: 128 } });
    t.after(() => page.close());
    const errors = watchErrors(page);
    await page.goto(`${server.url}${example}/paced.html`);
    await page.waitForFunction(() => window.land, null, { timeout: 120_000, polling: 100 });
    return { page, errors };
}

/** Draws one frame, and gives each pixel's red, green and blue. */
function draw(page) {
    return page.evaluate(async () => {
        const { renderer, scene, camera } = window;
        renderer.render(scene, camera);
        const { width, height } = renderer.domElement;
        const copy = new OffscreenCanvas(width, height).getContext('2d');
        copy.drawImage(renderer.domElement, 0, 0);
        const { data } = copy.getImageData(0, 0, width, height);
        return Array.from({ length: width * height }, (_, at) => [...data.subarray(4 * at, 4 * at + 3)]);
    });
}

const share = (pixels, holds) => pixels.filter(holds).length / pixels.length;
const differing = (one, other, by) =>
    share(one, (pixel, at) => pixel.some((value, i) => Math.abs(value - other[at][i]) > by));
const pictures = [];

for (const renderer of ['WebGLRenderer', 'WebGPURenderer']) {
    test(`under ${renderer} the example shows land, sea and shadows, and a double click raises the ground`, async (t) => {
        const { page, errors } = await openExample(t, renderer);
        t.diagnostic(await page.evaluate(() => (window.renderer.backend?.isWebGPUBackend ? 'on WebGPU' : 'on WebGL2')));
        await page.evaluate(() => window.scene.children[0].settle());
        const first = await draw(page);
        pictures.push(first);
        assert.ok(share(first, ([red, green, blue]) => green > red + 8 && green > blue + 15) > 0.05, 'grass and trees');
        assert.ok(share(first.slice(first.length / 2), ([red, , blue]) => blue > red + 35) > 0.05, 'sea');

        const hash = await page.evaluate(() => window.land.hash());
        await page.mouse.dblclick(96, 64);
        assert.notEqual(await page.evaluate(() => window.land.hash()), hash);
        const raised = await draw(page);
        assert.ok(differing(first, raised, 12) > 0.002 && differing(first, raised, 12) < 0.2);

        await page.evaluate(() => void (window.scene.children[1].sun.shadow.intensity = 0));
        assert.ok(differing(raised, await draw(page), 12) > 0.005, 'shadows');
        assert.deepEqual(errors, []);
    });
}

test('the two renderers draw nearly the same picture', () => {
    assert.ok(differing(...pictures, 40) < 0.05, `${differing(...pictures, 40)} of it differs`);
});

test('a worker opens a world by a relative address, and gets the bits that Node does', async (t) => {
    const land = newWorld(t).generate(SMALL);
    land.world.save(join(folder, 'small.loam'));
    land.apply({ tool: 'erode', passes: 3 });
    writeFileSync(join(folder, 'index.html'), '<link rel="icon" href="data:,">');
    writeFileSync(
        join(folder, 'worker.js'),
        `import { loadLoam } from './node_modules/loam-terrain/dist/index.js';
        const world = await (await loadLoam()).openWorld('small.loam');
        await world.applyAsync({ tool: 'erode', passes: 3 });
        postMessage(world.terrains[0].hash());`,
    );
    const page = await browser.newPage();
    await page.goto(server.url);
    const ask = () =>
        new Promise((onmessage, onerror) =>
            Object.assign(new Worker('worker.js', { type: 'module' }), { onmessage, onerror }),
        ).then(({ data }) => data);
    assert.equal(await page.evaluate(ask), land.hash());
});

test("a world under /data/ that is republished does not come from the browser's cache", async (t) => {
    const site = newFolder();
    mkdirSync(join(site, 'data'));
    const land = newWorld(t).generate(SMALL);
    const lasting = { 'Cache-Control': 'max-age=3600', 'Access-Control-Allow-Origin': '*' };
    const { url, requests } = await host(t, site, (path, response) =>
        response.writeHead(200, lasting).end(readFileSync(join(site, path))),
    );
    const page = await browser.newPage();
    await page.goto(`${server.url}node_modules/loam-terrain/package.json`);
    const hashInPage = async (address) => {
        const { loadLoam } = await import('/node_modules/loam-terrain/dist/index.js');
        return (await (await loadLoam()).openWorld(address)).terrains[0].hash();
    };
    for (const amount of [1, 2]) {
        land.apply({ tool: 'raise', amount });
        for (const name of ['data', 'data/land.tar']) {
            land.world.save(join(site, name));
            assert.equal(await page.evaluate(hashInPage, url + name), land.hash());
        }
    }
    const before = requests.length;
    await page.evaluate(hashInPage, `${url}data`);
    assert.deepEqual(requests.slice(before), ['/data/world.json']);
});
