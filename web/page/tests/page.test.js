// The page in a real Chromium. Drawing in software is slow, so the windows are small and each visit runs one scenario.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { startChromium } from '../../support/chromium.js';
import { serve } from '../../support/server.js';
import { finestFiles } from './host.js';
import {
    ACROSS,
    assertNoErrors,
    assertRaised,
    assertShowsLand,
    inScratch,
    nativeHeights,
    PLACES,
    scratch,
    scenario,
} from './scenario.js';
import { DESKTOP, loam, PHONE, SITE, Visit } from './visit.js';

describe('with a mouse, on a host that allows threads', () => {
    const fetched = new Set();
    const intercept = ({ url }) => void fetched.add(url.replace(/\?.*/, 'index.html'));
    const shared = scenario(DESKTOP, { isolated: true, intercept });
    let made, sculpted;

    test('the address gives the land that the command line makes', async () => {
        const { visit, server } = shared;
        await visit.open(`${server.url}?seed=42&shape=hills&size=256&height=40&from=a-link`);
        assert.ok(await visit.page.evaluate(() => globalThis.loam.threads > 1));
        await assertShowsLand(visit);
        loam('generate', inScratch('same.loam'), '--seed=42', '--shape=hills', '--size=256', '--height=40');
        made = await visit.heights(PLACES);
        assert.deepEqual(made, nativeHeights(inScratch('same.loam')));
    });

    test('the first download is at most 1.5 MB compressed', (context) => {
        const bytes = [...fetched].reduce((sum, name) => sum + gzipSync(readFileSync(join(SITE, name))).length, 0);
        context.diagnostic(`${bytes} bytes in ${fetched.size} files`);
        assert.ok(fetched.has('/editor-threads.wasm') && bytes <= 1.5e6);
    });

    test('a drag raises the ground, and can be undone and redone', async () => {
        const { visit } = shared;
        await visit.openTool('raise');
        await visit.drag(ACROSS);
        sculpted = await visit.heights(PLACES);
        assertRaised(sculpted, made);
        await visit.page.keyboard.press('Control+z');
        await visit.settle();
        assert.deepEqual(await visit.heights(PLACES), made);
        await visit.press('Edit', 'Redo');
    });

    test('a reload keeps the change, even straight after it', async () => {
        await shared.visit.reload();
        assert.deepEqual(await shared.visit.heights(PLACES), sculpted);
    });

    test('a lost context is rebuilt', async () => {
        const { visit } = shared;
        await visit.page.evaluate(() => {
            globalThis.loser = document.querySelector('canvas').getContext('webgl2').getExtension('WEBGL_lose_context');
            globalThis.loser.loseContext();
        });
        await visit.until(() => document.body.dataset.state === 'lost');
        await visit.page.evaluate(() => globalThis.loser.restoreContext());
        await visit.until(() => document.body.dataset.state !== 'lost');
        await visit.settle();
        await assertShowsLand(visit);
    });

    test('the download is one file that the command line opens and edits, and the page opens again', async () => {
        const { visit } = shared;
        const file = await visit.download(scratch);
        loam('check', file);
        assert.deepEqual(nativeHeights(file), sculpted);

        loam('apply', file, 'lower', '--brush=0,0,30', '--amount=9');
        const [chooser] = await Promise.all([visit.page.waitForEvent('filechooser'), visit.press('File', 'Open')]);
        await chooser.setFiles(file);
        await visit.until((height) => globalThis.loam.heightAt(0, 0) < height, sculpted[112] - 1);
        assert.deepEqual(await visit.heights(PLACES), nativeHeights(file));
    });

    test('a drag digs into the land, and the cave is in the download', async () => {
        const { visit } = shared;
        const whole = await visit.heights(PLACES);
        await visit.openTool('excavate');
        await visit.page.keyboard.type(']]]]]]');
        await visit.drag(ACROSS);
        assert.ok((await visit.heights(PLACES)).some((height, i) => height < whole[i] - 2));
        await assertShowsLand(visit);
        assert.match(loam('info', await visit.download(scratch)), /voxel/);
    });

    test('Ctrl+Shift+S downloads too, since the page has no Save as', async () => {
        const { visit } = shared;
        loam('check', await visit.download(scratch, () => visit.page.keyboard.press('Control+Shift+S')));
    });

    test('the console has no errors', () => assert.deepEqual(shared.visit.errors, []));
});

describe('with fingers, on a phone and a host that allows no threads', () => {
    const shared = scenario(PHONE);

    test('large land gets at most 2049 samples a side', async () => {
        const { visit, server } = shared;
        await visit.page.goto(`${server.url}?shape=flat&size=4096`);
        await visit.find('Cells are 2 m');
        assert.equal(await visit.page.evaluate(() => globalThis.loam.threads), 1);
    });

    test('one finger looks round, and two move and zoom', async () => {
        const { visit, server } = shared;
        await visit.open(`${server.url}?seed=3&shape=dunes&size=256&height=20`);
        const first = await visit.view();
        await visit.drag([160, 200, 200, 200]);
        const turned = await visit.view();
        assert.ok(turned.heading > first.heading + 5);
        await visit.drag([150, 200, 130, 200], [210, 200, 230, 200]);
        const nearer = await visit.view();
        assert.ok(nearer.distance < 0.8 * turned.distance);
        await visit.drag([150, 200, 160, 200], [210, 200, 220, 200]);
        const moved = await visit.view();
        assert.ok(moved.eye[0] < nearer.eye[0] - 3);
        assert.deepEqual([moved.heading, moved.distance], [turned.heading, nearer.distance]);
    });

    test('with a tool one finger sculpts, and two still only move', async () => {
        const { visit } = shared;
        const made = await visit.heights(PLACES);
        await visit.drag([100, 600, 100, 520]);
        await visit.press('Raise');
        await visit.drag([160, 200, 150, 200], [220, 200, 210, 200]);
        assert.deepEqual(await visit.heights(PLACES), made);
        await visit.drag([160, 200, 200, 200]);
        assertRaised(await visit.heights(PLACES), made);
        await visit.press('Undo');
        await visit.settle();
        assert.deepEqual(await visit.heights(PLACES), made);
    });

    test('a dropped file that is no heightmap is refused, and a PNG is imported', async () => {
        const { visit } = shared;
        await visit.press('Back', 'Remove');
        const name = '<img src=x> "%s" ##.png';
        await visit.drop(name, Buffer.from('These are no heights.'));
        assert.ok((await visit.find('Importing failed')).label.includes(name), 'its name is shown as plain text');
        assert.equal(await visit.page.locator('img[src=x]').count(), 0);
        loam('generate', inScratch('source.loam'), '--size=128', '--shape=mountains');
        loam('export', inScratch('source.loam'), inScratch('peak.png'));
        loam('import', inScratch('peak.png'), inScratch('imported.loam'));
        await visit.drop('peak.png', readFileSync(inScratch('peak.png')));
        assert.deepEqual(await visit.heights(PLACES), nativeHeights(inScratch('imported.loam')));
    });

    test('the console has no errors', () => assert.deepEqual(shared.visit.errors, []));
});

describe('a world on a host that fails', () => {
    const tries = new Map();
    let withheld = new Set();
    // Each file fails once with an error and once halfway through, and the finest ground until it is let go.
    const intercept = (request, response) => {
        const name = request.url.split('/').at(-1);
        if (!request.url.startsWith('/worlds/far.loam/')) {
            return false;
        }
        tries.set(name, (tries.get(name) ?? 0) + 1);
        if (tries.get(name) === 2) {
            response.writeHead(200, { 'Content-Length': 1000 }).write('cut', () => response.destroy());
        } else if (tries.get(name) === 1 || withheld.has(name)) {
            response.writeHead(503).end();
        } else {
            return false;
        }
        return true;
    };
    const shared = scenario(DESKTOP, { intercept });
    const world = inScratch('far.loam');

    test('shows coarse land while its finest files fail, and then all of it', async () => {
        const { visit, server } = shared;
        loam('generate', world, '--shape=hills', '--size=256', '--height=40');
        loam('export', world, inScratch('grey.png'));
        loam('set', world, 'scatter.mode=off', `materials.rock.texture=${inScratch('grey.png')}`);
        withheld = finestFiles(world);
        await visit.page.goto(`${server.url}?world=worlds/far.loam`);
        await visit.find('Properties');
        await visit.until(() => Number.isNaN(globalThis.loam?.heightAt(0, 0)));
        await visit.find('127.0.0.1');
        await assertShowsLand(visit);
        withheld.clear();
        assert.deepEqual(await visit.heights(PLACES), nativeHeights(world));
    });

    test('is downloaded whole, with its texture', async () => {
        const file = await shared.visit.download(scratch);
        loam('check', file);
        assert.equal(loam('info', file, '--json'), loam('info', world, '--json'));
    });

    test('keeps its edits across a reload, until the user starts again', async () => {
        const { visit } = shared;
        await visit.press('Raise');
        await visit.drag(ACROSS);
        const sculpted = await visit.heights(PLACES);
        assertRaised(sculpted, nativeHeights(world));
        await visit.reload();
        assert.deepEqual(await visit.heights(PLACES), sculpted);
        await visit.press('File', 'Start again');
        await visit.reloadBy(() => visit.press('Discard'));
        assert.deepEqual(await visit.heights(PLACES), nativeHeights(world));
    });

    test('an address with no world at it says so', async () => {
        await shared.visit.page.goto(`${shared.server.url}?world=worlds/absent.loam`);
        assert.match((await shared.visit.find('Opening failed')).label, /no world/);
    });

    test('the console has only the failed requests', () => assertNoErrors(shared.visit));
});

test('a browser with no WebGL2 gets a plain message', async (context) => {
    const [server, bare] = [await serve({ '/': SITE }), await startChromium(['--disable-webgl2'])];
    context.after(() => Promise.all([bare.close(), server.close()]));
    const visit = await Visit.begin(bare, DESKTOP);
    await visit.open(server.url);
    assert.match(await visit.page.innerText('#notice'), /needs WebGL2/);
    assert.deepEqual(visit.errors, []);
});
