// Worlds on a host that is slow, fails and republishes them, and the work that is done on them.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { describe, test } from 'node:test';
import { failing, finestFiles, Host, publish, revise, slowAndFailing } from './host.js';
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
import { DESKTOP, loam, SITE } from './visit.js';

const UNRESTORED = 'could not be restored';

describe('work on a host that is slow and fails', () => {
    const host = new Host();
    const shared = scenario(DESKTOP, { intercept: host.intercept, isolated: true });

    test('a cave and a new terrain are kept, though the host has stopped answering', async () => {
        const { visit, server } = shared;
        const world = publish('slow.loam');
        host.fault = slowAndFailing();
        await visit.open(`${server.url}?world=worlds/slow.loam`);
        assert.deepEqual(await visit.heights(PLACES), nativeHeights(world));
        await visit.settle();
        host.fault = failing(503);
        await visit.openTool('excavate');
        await visit.page.keyboard.type(']]]]]]');
        await visit.drag(ACROSS);
        const dug = await visit.heights(PLACES);
        const whole = nativeHeights(world);
        assert.ok(dug.some((height, i) => height < whole[i] - 2));
        await visit.drop('pit.r32', new Float32Array(9).fill(-50).buffer);
        await visit.until(() => globalThis.loam.view().distance < 50);
        await visit.settle();

        host.fault = slowAndFailing();
        await visit.reload();
        assert.deepEqual(await visit.heights(PLACES), dug);
        assert.equal(visit.questions, 0);
    });

    test('its download has both, and nothing that only a server needs', async () => {
        const file = await shared.visit.download(scratch);
        loam('check', file);
        assert.match(loam('info', file), /voxel[^]*pit/);
        assert.ok(!readFileSync(file).includes('.segment'));
    });

    test('changes that cannot be written without the host are said not to be kept, until it answers', async () => {
        const { visit, server } = shared;
        // The deltas of a world that a server has saved need that save's segments.
        await revise(publish('served.loam'), (served) => {
            served.createDelta();
            served.terrains[0].apply({ tool: 'raise', brush: [100, 100, 10] });
        });
        host.fault = failing(503, (url) => url.endsWith('.segment'));
        await visit.open(`${server.url}?world=worlds/served.loam`);
        await visit.openTool('raise');
        await visit.stroke(ACROSS);
        await visit.row('not being kept: the host has not yet sent').waitFor();
        const raised = await visit.heights(PLACES);
        assertRaised(raised, nativeHeights(inScratch('served.loam')));
        await visit.tryToLeave();
        host.fault = undefined;
        await visit.row('not being kept').waitFor({ state: 'detached' });
        await visit.reload();
        assert.deepEqual(await visit.heights(PLACES), raised);
        assertNoErrors(visit);
    });
});

describe('a world that is republished', () => {
    const host = new Host();
    const shared = scenario(DESKTOP, { intercept: host.intercept });
    const world = inScratch('data/map.loam');
    const first = inScratch('first.loam');
    let raised, merged;

    // As hosts do, it lets browsers keep whatever it sends.
    function allowCaching(url, response) {
        try {
            const bytes = readFileSync(inScratch(url.slice('/worlds/'.length)));
            return response.writeHead(200, { 'Cache-Control': 'max-age=3600' }).end(bytes);
        } catch {
            return false;
        }
    }

    async function assertDeltaIsHeld(visit, words) {
        const file = await visit.download(scratch, () => visit.answer(words, 'Download'));
        assert.equal(basename(file), 'map.delta');
        const copy = inScratch('copy.loam');
        cpSync(first, copy, { recursive: true });
        loam('merge', copy, file);
        assert.deepEqual(nativeHeights(copy), raised);
    }

    test('under a path with /data/ in it comes anew, with the work carried over and the conflict told', async () => {
        const { visit, server } = shared;
        mkdirSync(inScratch('data'));
        publish('data/map.loam');
        cpSync(world, first, { recursive: true });
        host.fault = allowCaching;
        await visit.open(`${server.url}?world=worlds/data/map.loam`);
        await visit.openTool('raise');
        await visit.drag(ACROSS);
        raised = await visit.heights(PLACES);
        assertRaised(raised, nativeHeights(world));

        loam('apply', world, 'raise', '--amount=3');
        await visit.page.reload();
        assert.match((await visit.find('This world has been republished')).label, /changed height near .* added/);
        merged = await visit.heights(PLACES);
        assert.ok(merged.every((height, i) => Math.abs(height - raised[i] - 3) < 1e-3));
    });

    test('as another world leaves the work held through a stroke and Start again, to be downloaded', async () => {
        const { visit } = shared;
        cpSync(world, inScratch('second.loam'), { recursive: true });
        publish('data/map.loam', 2);
        await visit.reload();
        assert.match(await visit.row(UNRESTORED).innerText(), /another world/);
        assert.deepEqual(await visit.heights(PLACES), nativeHeights(world));
        await visit.openTool('raise');
        await visit.drag([500, 200, 550, 200]);
        assertRaised(await visit.heights(PLACES), nativeHeights(world));
        await visit.press('File', 'Start again');
        await visit.reloadBy(() => visit.press('Discard'));
        await assertDeltaIsHeld(visit, 'other work');
    });

    test('or is missing once, leaves the work held through Generate, to be opened when it is back', async () => {
        const { visit } = shared;
        cpSync(inScratch('second.loam'), world, { recursive: true });
        host.fault = failing(404);
        await visit.reloadBy(() => visit.answer('other work', 'Open'));
        assert.match(await visit.row(UNRESTORED).innerText(), /did not open/);
        await visit.press('Generate');
        await visit.find('Properties');
        await visit.until(() => document.title.includes('*'));
        await visit.settle();
        host.fault = undefined;
        await visit.reloadBy(() => visit.answer(UNRESTORED, 'Try again'));
        assert.deepEqual(await visit.heights(PLACES), merged);
        assert.equal(await visit.row('other work').count(), 1, 'what was generated is kept too');
    });

    test('without the terrain that was changed leaves the work held, and says why', async () => {
        const { visit, server } = shared;
        const pair = publish('pair.loam');
        await revise(pair, (opened) => opened.createHeightfield({ samples: 3 }));
        await visit.open(`${server.url}?world=worlds/pair.loam`);
        await visit.openTool('raise');
        await visit.drag(ACROSS);
        await revise(pair, (opened) => opened.terrains[0].remove());
        await visit.reload();
        const file = await visit.download(scratch, () => visit.answer('this world no longer has', 'Download'));
        assert.equal(basename(file), 'pair.delta');
        assertNoErrors(visit);
    });
});

describe('a host that lacks files', () => {
    const host = new Host();
    const shared = scenario(DESKTOP, { intercept: host.intercept });
    const sendPage = (url, response) =>
        response.writeHead(200, { 'Content-Type': 'text/html' }).end(readFileSync(`${SITE}/index.html`));

    test('is asked again for a region, after one 404 and after many web pages in its place', async () => {
        const { visit, server } = shared;
        const world = publish('gaps.loam');
        const isFinest = (url) => finestFiles(world).has(basename(url));
        const refuse = failing(404);
        host.fault = (url, response) =>
            isFinest(url) && (host.requests.filter(isFinest).length === 1 ? refuse : sendPage)(url, response);
        await visit.page.goto(`${server.url}?world=worlds/gaps.loam`);
        await visit.row('The host lacks part of this world').waitFor();
        await assertShowsLand(visit);
        host.fault = undefined;
        await visit.row('The host lacks part of this world').waitFor({ state: 'detached' });
        assert.deepEqual(await visit.heights(PLACES), nativeHeights(world));
    });

    test('and answers every path with its index.html has no world', async () => {
        const { visit, server } = shared;
        host.fault = sendPage;
        await visit.page.goto(`${server.url}?world=worlds/absent.loam`);
        assert.match((await visit.find('Opening failed')).label, /there is no world at/);
        assertNoErrors(visit);
    });
});
