// A world with caves, which are loaded later than the ground above them.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { describe, test } from 'node:test';
import { failing, finestFiles, Host } from './host.js';
import { assertNoErrors, assertShowsLand, inScratch, storeOldRecord, scenario } from './scenario.js';
import { DESKTOP, loam, queryHeights } from './visit.js';

describe('a world with a cave under its trees', () => {
    const host = new Host();
    const shared = scenario(DESKTOP, { intercept: host.intercept });

    /** Returns the height of the ground over a closed chamber, which has an open pit beside it. */
    function dig(world) {
        loam('generate', world, '--shape=hills', '--size=256', '--height=40');
        const [top] = queryHeights(world, [[0, 0]]);
        loam('apply', world, 'excavate', `--brush=0,${top - 12},0,6`);
        loam('apply', world, 'excavate', '--brush=40,40,14');
        return top;
    }

    async function assertNoComplaint(visit) {
        const labels = await visit.page.evaluate(() => globalThis.loam.widgets().map(({ label }) => label));
        assert.deepEqual(
            labels.filter((label) => label.includes('cannot')),
            [],
        );
    }

    test('a walker who was in the cave is still there', async () => {
        const { visit, server } = shared;
        const top = dig(inScratch('dug.tar'));
        const view = { gait: 'walk', eye: [0, top - 16.2, 0], heading: 30, pitch: 0, distance: 60 };
        const work = { path: '/kept/world.tar', name: 'dug.tar', isUnsaved: true, view: JSON.stringify(view) };
        await visit.page.goto(`${server.url}icon.svg`);
        await storeOldRecord(visit, '/?', { ...work, bytes: readFileSync(inScratch('dug.tar')) });
        await visit.open(server.url);
        const { gait, eye } = await visit.view();
        assert.equal(gait, 'walk');
        assert.ok(Math.hypot(eye[0], eye[1] - view.eye[1], eye[2]) < 0.5, `the eye is at ${eye}`);
        await assertNoComplaint(visit);
    });

    test('a reload shows the land from where the user last stood, though nothing was changed there', async () => {
        const { visit } = shared;
        await visit.page.keyboard.type('f');
        await visit.drag([500, 236, 520, 236]);
        const view = await visit.view();
        await visit.reload();
        assert.deepEqual(await visit.view(), view);
        await assertNoComplaint(visit);
        await assertShowsLand(visit);
    });

    test('the land is drawn while the host withholds the cave', async () => {
        const { visit, server } = shared;
        const world = inScratch('dug.loam');
        dig(world);
        host.fault = failing(503, (url) => finestFiles(world, 1).has(basename(url)));
        await visit.page.goto(`${server.url}?world=worlds/dug.loam`);
        await visit.find('127.0.0.1');
        await assertNoComplaint(visit);
        await assertShowsLand(visit);
        host.fault = undefined;
        assert.deepEqual(await visit.heights([[40, 40]]), queryHeights(world, [[40, 40]]));
        assertNoErrors(visit);
    });
});
