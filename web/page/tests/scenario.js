// What the page's tests share: one browser and one scratch folder for each file, and checks on the land.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before } from 'node:test';
import { startChromium } from '../../support/chromium.js';
import { serve } from '../../support/server.js';
import { queryHeights, SITE, Visit } from './visit.js';

export const scratch = mkdtempSync(join(tmpdir(), 'loam-page-'));
/** @type {(name: string) => string} */
export const inScratch = (name) => join(scratch, name);

/** Places 8 m apart round the middle of the land, where a drag across the middle of the view falls. */
export const PLACES = Array.from({ length: 15 * 15 }, (_, i) => [8 * ((i % 15) - 7), 8 * (Math.floor(i / 15) - 7)]);
/** That drag, as [x, y, to x, to y] in the window. */
export const ACROSS = [500, 236, 550, 236];
const VIEWPORT = { x: 340, y: 40, width: 370, height: 330 };

/** @type {(world: string) => number[]} */
export const nativeHeights = (world) => queryHeights(world, PLACES);

/** @type {(heights: number[], former: number[]) => void} */
export function assertRaised(heights, former) {
    assert.ok(
        heights.some((height, i) => height > former[i] + 0.1),
        'some ground is higher',
    );
    assert.ok(
        heights.every((height, i) => height >= former[i]),
        'none is lower',
    );
}

/** @param {Visit} visit */
export async function assertShowsLand(visit) {
    const pixels = await visit.pixels(VIEWPORT);
    const share = (isKind) => pixels.filter(isKind).length / pixels.length;
    assert.ok(share(([red, green, blue]) => green > red && green > blue + 10) > 0.02, 'there is grass');
    assert.ok(share(([red, , blue]) => blue > red + 20) > 0.05, 'there is sky or sea');
}

/**
 * Checks that the console has no errors other than failed requests.
 * @param {Visit} visit
 */
export function assertNoErrors(visit) {
    assert.deepEqual(
        visit.errors.filter((error) => !error.startsWith('Failed to load resource')),
        [],
    );
}

let browser;
before(async () => (browser = await startChromium()));
after(async () => {
    await browser.close();
    rmSync(scratch, { recursive: true });
});

/**
 * Starts a server and a visit that the tests of one `describe` share. Each test continues from the one before.
 * @param {object} device
 * @param {object} [options] For `serve`.
 * @returns {{ server: { url: string }, visit: Visit }} Filled in before the first test.
 */
export function scenario(device, options) {
    const shared = {};
    before(async () => {
        shared.server = await serve({ '/': SITE, '/worlds/': scratch }, options);
        shared.visit = await Visit.begin(browser, device);
    });
    after(async () => {
        await shared.visit.page.context().close();
        await shared.server.close();
    });
    return shared;
}

/**
 * Stores a record under the address itself, as release 1.0.0 did.
 * @type {(visit: object, key: string, work: object) => Promise<void>}
 */
export function storeOldRecord(visit, key, work) {
    return visit.page.evaluate(
        async (given) => {
            const opening = indexedDB.open('loam', 1);
            opening.onupgradeneeded = () => opening.result.createObjectStore('work');
            await new Promise((resolve) => (opening.onsuccess = resolve));
            const transaction = opening.result.transaction('work', 'readwrite');
            transaction.objectStore('work').put({ ...given.work, bytes: Uint8Array.from(given.work.bytes) }, given.key);
            await new Promise((resolve) => (transaction.oncomplete = resolve));
        },
        { key, work: { ...work, bytes: [...work.bytes] } },
    );
}
