// Autosave: with two tabs, with storage that fails, and with the records of release 1.0.0.
import assert from 'node:assert/strict';
import { copyFileSync, readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import {
    ACROSS,
    assertNoErrors,
    assertRaised,
    inScratch,
    nativeHeights,
    PLACES,
    storeOldRecord,
    scratch,
    scenario,
} from './scenario.js';
import { DESKTOP } from './visit.js';

const LAND = '?height=20&shape=hills&size=128';
const NEARER = [500, 260, 550, 260];
const OTHER_WORK = 'also holds other work';

describe('two tabs at one address', () => {
    const shared = scenario(DESKTOP);
    let second, made, raised, lowered;
    const heldHeights = async (visit) =>
        nativeHeights(await visit.download(scratch, () => visit.answer(OTHER_WORK, 'Download')));

    test('File, New in an untouched tab leaves the work of the other', async () => {
        const { visit, server } = shared;
        await visit.open(server.url + LAND);
        second = await visit.newTab();
        made = await visit.heights(PLACES);
        await visit.openTool('raise');
        await visit.drag(ACROSS);
        raised = await visit.heights(PLACES);
        assertRaised(raised, made);
        await second.press('File', 'New');
        await second.find('Another seed');
        await second.settle();
        assert.deepEqual(await heldHeights(second), raised);
    });

    test('each keeps its own across a reload, and offers that of the other', async () => {
        const { visit } = shared;
        await second.reload();
        assert.deepEqual(await second.heights(PLACES), made);
        await second.openTool('lower');
        await second.drag(NEARER);
        lowered = await second.heights(PLACES);
        assertRaised(made, lowered);
        await visit.reload();
        assert.deepEqual(await visit.heights(PLACES), raised);
        assert.deepEqual(await heldHeights(visit), lowered);
    });

    test('work that is on the screen is kept again when another tab discards it', async () => {
        const { visit } = shared;
        await visit.row(OTHER_WORK).getByText('Discard').dblclick();
        await visit.answer('cannot be brought back', 'Discard it');
        assert.deepEqual(await heldHeights(visit), lowered);
    });

    test('the work of a closed tab outlasts Start again, and can be opened', async () => {
        const { visit } = shared;
        await second.page.close();
        await visit.press('File', 'Start again');
        await visit.reloadBy(() => visit.press('Discard'));
        assert.deepEqual(await visit.heights(PLACES), made);
        await visit.reloadBy(() => visit.answer(OTHER_WORK, 'Open'));
        assert.deepEqual(await visit.heights(PLACES), lowered);
        assert.equal(await visit.row(OTHER_WORK).count(), 0);
    });

    test('the browser had nothing to ask, and the console has no errors', () => {
        assert.equal(shared.visit.questions + second.questions, 0);
        assert.deepEqual([...shared.visit.errors, ...second.errors], []);
    });
});

describe('storage that fails', () => {
    const shared = scenario(DESKTOP);
    let raised;
    const setQuota = (quotaSize) =>
        shared.visit.session.send('Storage.overrideQuotaForOrigin', {
            origin: new URL(shared.server.url).origin,
            quotaSize,
        });

    test('when it is full the page says so, and asks before it is left', async () => {
        const { visit, server } = shared;
        await visit.page.goto(`${server.url}icon.svg`);
        await setQuota(1);
        await visit.open(server.url + LAND);
        await visit.openTool('raise');
        await visit.drag(ACROSS);
        raised = await visit.heights(PLACES);
        await visit.row("not being kept: this browser's storage is full").waitFor();
        await visit.tryToLeave();
    });

    test('once there is room, the work is kept and nothing is asked', async () => {
        const { visit } = shared;
        await setQuota(undefined);
        await visit.answer('not being kept', 'Try again');
        await visit.row('not being kept').waitFor({ state: 'detached' });
        await visit.settle();
        await visit.page.addInitScript(() => {
            globalThis.IDBObjectStore.prototype.add = () => {
                throw new DOMException('The user has denied permission.', 'SecurityError');
            };
        });
        await visit.reload();
        assert.equal(visit.questions, 1);
        assert.deepEqual(await visit.heights(PLACES), raised);
    });

    test('when it is refused the page says so until the work is downloaded, and the former work stays', async () => {
        const { visit } = shared;
        const former = raised;
        await visit.openTool('raise');
        await visit.drag(NEARER);
        raised = await visit.heights(PLACES);
        await visit.row('not being kept: this browser refuses').waitFor();
        await visit.tryToLeave();
        const file = await visit.download(scratch, () => visit.answer('not being kept', 'Download'));
        assert.deepEqual(nativeHeights(file), raised);
        await visit.row('not being kept').waitFor({ state: 'detached' });
        await visit.reload();
        assert.equal(visit.questions, 2);
        assert.deepEqual(await visit.heights(PLACES), former);
        assertNoErrors(visit);
    });
});

// The page of release 1.0.0 stored these records and gave these heights. The delta is from the world of the first.
describe('work that release 1.0.0 kept', () => {
    const shared = scenario(DESKTOP);
    const stored = (name) => new URL(`release1/${name}`, import.meta.url);
    const records = JSON.parse(readFileSync(stored('records.json')));
    const workOf = ({ file, fields }) => ({ ...fields, bytes: readFileSync(stored(file)) });

    for (const record of records) {
        test(`${record.file} opens whole, and can be carried on with`, async () => {
            const { visit, server } = shared;
            copyFileSync(stored('world.tar'), inScratch('world.tar'));
            await visit.page.goto(`${server.url}icon.svg`);
            await storeOldRecord(visit, record.key, workOf(record));
            await visit.open(server.url + record.key.slice(1));
            assert.deepEqual(await visit.heights(PLACES), record.heights.map(Math.fround));
            assert.deepEqual(await visit.view(), JSON.parse(record.fields.view));
            await visit.openTool('raise');
            await visit.drag(NEARER);
            const raised = await visit.heights(PLACES);
            assertRaised(raised, record.heights.map(Math.fround));
            await visit.reload();
            assert.deepEqual(await visit.heights(PLACES), raised);
            assert.equal(await visit.row(OTHER_WORK).count(), 0);
        });
    }

    test('a record that is damaged is held, and is downloaded as it was', async () => {
        const { visit, server } = shared;
        const work = workOf(records[0]);
        work.bytes = work.bytes.subarray(0, 3000);
        await storeOldRecord(visit, `/${LAND}`, work);
        await visit.open(server.url + LAND);
        await visit.openTool('raise');
        await visit.drag(ACROSS);
        const file = await visit.download(scratch, () => visit.answer('could not be restored', 'Download'));
        assert.deepEqual(readFileSync(file), work.bytes);
        assertNoErrors(visit);
    });
});
