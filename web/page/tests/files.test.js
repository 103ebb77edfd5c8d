// Files that go into the page and come out of it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { describe, test } from 'node:test';
import { zip } from '../site/zip.js';
import { assertNoErrors, inScratch, nativeHeights, PLACES, scratch, scenario } from './scenario.js';
import { DESKTOP, loam } from './visit.js';

/** Runs Python's own reader of ZIP archives. @type {(...words: string[]) => string} */
const unzip = (...words) =>
    execFileSync('python3', ['-m', 'zipfile', ...words], { encoding: 'utf8', maxBuffer: Infinity });

describe('importing and exporting', () => {
    const shared = scenario({ viewport: { ...DESKTOP.viewport, height: 640 } });

    async function type(label, text) {
        await shared.visit.press(label);
        await shared.visit.page.keyboard.press('Control+a');
        await shared.visit.page.keyboard.type(text);
        await shared.visit.settle();
    }

    test('an export in tiles is one archive, with what the command line writes', async () => {
        const { visit, server } = shared;
        loam('generate', inScratch('hills.loam'), '--shape=hills', '--size=128', '--height=20');
        loam('set', inScratch('hills.loam'), 'scatter.mode=off');
        mkdirSync(inScratch('native'));
        loam('export', inScratch('hills.loam'), inScratch('native/terrain.png'), '--tile=17');
        await visit.open(`${server.url}?world=worlds/hills.loam`);
        await visit.press('File', 'Export');
        await type('##tile', '17');
        const archive = await visit.download(scratch, () => visit.press('Export to', 'Export##answer'));
        await visit.find('Exported terrain.png in 64 files');
        assert.equal(basename(archive), 'terrain.zip');
        unzip('--extract', archive, inScratch('unpacked'));
        const contents = (folder, isWanted = () => true) =>
            readdirSync(inScratch(folder))
                .filter(isWanted)
                .map((name) => [name, readFileSync(inScratch(`${folder}/${name}`))]);
        assert.equal(contents('unpacked').length, 64);
        assert.deepEqual(
            contents('unpacked'),
            contents('native', (name) => name.endsWith('.png')),
        );
    });

    test('the range that was typed for one file is not used for the next', async () => {
        const { visit } = shared;
        loam('export', inScratch('hills.loam'), inScratch('hills.png'));
        await visit.press('File', 'New');
        await visit.find('Another seed');
        await visit.press('Import');
        await type('##range', '0, 100');
        await visit.drop('hills.png', readFileSync(inScratch('hills.png')));
        loam('import', inScratch('hills.png'), inScratch('ranged.loam'), '--range=0,100');
        assert.deepEqual(await visit.heights(PLACES), nativeHeights(inScratch('ranged.loam')));
        await visit.press('Remove');
        await visit.drop('plain.asc', 'ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n7 7\n7 7\n');
        assert.deepEqual(await visit.heights([[0, 0]]), [7]);
    });

    test('a dropped delta is loaded and kept, and Start again can download it first', async () => {
        const { visit, server } = shared;
        const stored = (name) => readFileSync(new URL(`release1/${name}`, import.meta.url));
        const heights = JSON.parse(stored('records.json'))[1].heights.map(Math.fround);
        writeFileSync(inScratch('base.tar'), stored('world.tar'));
        await visit.open(`${server.url}?world=worlds/base.tar`);
        await visit.drop('changes.delta', stored('changes.delta'));
        await visit.find('Loaded changes.delta');
        await visit.reload();
        assert.deepEqual(await visit.heights(PLACES), heights);
        await visit.press('File', 'Start again');
        const file = await visit.download(scratch, () => visit.reloadBy(() => visit.press('Download##answer')));
        assert.deepEqual(nativeHeights(file), heights);
        assertNoErrors(visit);
    });
});

test('an archive holds more files than a count of 16 bits can', () => {
    const files = Array.from({ length: 66_000 }, (_, i) => ({ name: `é${i}`, bytes: Uint8Array.of(i) }));
    writeFileSync(inScratch('many.zip'), Buffer.concat(zip(files)));
    const names = unzip('--list', inScratch('many.zip')).match(/^é\d+/gm);
    assert.deepEqual([names.length, names.at(-1)], [66_000, 'é65999']);
});
