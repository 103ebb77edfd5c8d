// Saving, opening, importing and streaming, beside the command line.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { pathToFileURL } from 'node:url';
import {
    SMALL,
    assertNear,
    command,
    hashesAt,
    loadLoam,
    loam,
    newFolder,
    newWorld,
    openWorld,
    refusal,
} from './support.js';

const folder = newFolder();
const at = (name) => join(folder, name);
command('generate', at('wide.loam'), '--size', '1500x600', '--shape', 'hills', '--erosion', 0);
const truth = await loam.openWorld(at('wide.loam'));

test('folders and single files go to the command line and come back', async (t) => {
    const land = newWorld(t).generate(SMALL);
    land.world.save(at('small.loam'));
    writeFileSync(at('small.loam.tar'), land.world.toBytes());
    for (const path of [at('small.loam'), at('small.loam.tar')]) {
        assert.deepEqual(hashesAt(path), [land.hash()]);
        command('check', path);
        command('apply', path, 'raise', '--brush', '0,0,8');
    }
    assert.throws(() => land.world.save(at('small.loam')), refusal('busy'));
    land.apply({ tool: 'raise', brush: [0, 0, 8] });
    for (const source of [at('small.loam'), pathToFileURL(at('small.loam.tar')), readFileSync(at('small.loam.tar'))]) {
        assert.deepEqual((await openWorld(t, source)).terrains[0].readHeights(), land.readHeights());
    }
});

test('what is missing, damaged or not ours is refused', async (t) => {
    await assert.rejects(loam.openWorld(at('nothing.loam')), refusal('missing', /nothing\.loam/));
    await assert.rejects(loam.openWorld(new Uint8Array(2000).fill(7)), refusal('damaged'));
    await assert.rejects(loam.openWorld(7), refusal('argument'));
    await assert.rejects(loadLoam({ wasm: at('nothing.wasm') }), refusal('file', /nothing\.wasm/));
    await assert.rejects(loadLoam({ wasm: new Uint8Array(9) }), refusal('unsupported'));
    mkdirSync(at('mine'));
    writeFileSync(at('mine/notes.txt'), 'keep');
    assert.throws(() => newWorld(t).save(at('mine')), refusal('file', /notes\.txt/));
    assert.deepEqual(readdirSync(at('mine')), ['notes.txt']);

    const land = newWorld(t).generate(SMALL);
    land.world.save(at('cut.loam'));
    const world = await openWorld(t, at('cut.loam'));
    readdirSync(at('cut.loam/data')).forEach((name) => writeFileSync(at(`cut.loam/data/${name}`), 'x'));
    [1, 2].forEach(() => assert.throws(() => world.heightAt(0, 0), refusal('query', /\.region is cut short/)));
    assert.equal((await openWorld(t, at('nothing.loam'), { fallback: SMALL })).heightAt(5, 5), land.heightAt(5, 5));
});

test('edits beyond the memory budget are kept', (t) => {
    const [tight, roomy] = [1 << 20, undefined].map((memoryBudget) =>
        newWorld(t, { memoryBudget }).createHeightfield({ samples: 1025 }),
    );
    [tight, roomy].forEach((land) => land.apply({ tool: 'noise', octaves: 2 }));
    assert.ok(tight.world.stats().residentBytes < 2 << 20);
    assert.deepEqual(tight.readHeights(), roomy.readHeights());
});

test('heightmaps import as they do on the command line, and export as it does', (t) => {
    const world = newWorld(t);
    for (const format of ['png', 'raw', 'r32']) {
        const file = at(`map.${format}`);
        command('export', at('wide.loam'), file, '--rect', '0,0,100,100', '--range', '0,300');
        command('import', file, at(`${format}.loam`), '--range', '0,300', '--cell', 2);
        const land = world.import(readFileSync(file), { format, range: [0, 300], cell: 2 });
        assert.deepEqual([land.hash()], hashesAt(at(`${format}.loam`)));
        if (format !== 'png') {
            const { bytes } = truth.terrains[0].export(format, { rect: [0, 0, 100, 100], range: [0, 300] });
            assert.deepEqual(Buffer.from(bytes), readFileSync(file));
        }
    }
    const png = readFileSync(at('map.png'));
    assertNear(world.import(png, { corner: [0, 0] }).heightAt(30, 40), truth.heightAt(30, 40), 0.01);
    assert.throws(() => world.import(png.subarray(0, 900)), refusal('damaged', /cut short/));
    assert.throws(
        () => world.import(new Uint16Array(505 * 222), { format: 'raw' }),
        refusal('argument', /give samples .*505x222/),
    );
    assert.throws(() => world.import(Buffer.from('II*\0 and so on')), refusal('unsupported', /TIFF/));
    assert.throws(() => world.import(Buffer.from('ncols 2')), refusal('unsupported', /ASCII grid/));
});

test('the terrain document keeps heights and regions, and assets are saved', async (t) => {
    const land = newWorld(t).generate({ ...SMALL, size: 64 });
    land.biomes.add({ biome: 'forest', centre: [4, 5], radius: 10 });
    const document = land.toDocument();
    assert.deepEqual(document.regions, [{ biome: 'forest', x: 4, z: 5, radius: 10 }]);
    for (const copy of [document, JSON.stringify(document)].map((source) => newWorld(t).import(source))) {
        assert.deepEqual([copy.readHeights(), copy.biomes.weightAt('forest', 4, 5)], [land.readHeights(), 1]);
    }
    command('export', at('wide.loam'), at('cliff.png'), '--map', 'colour', '--rect', '0,0,9,9');
    const bytes = new Uint8Array(readFileSync(at('cliff.png')));
    land.set({ materials: { rock: { texture: land.world.addAsset('cliff.png', bytes) } } });
    const world = await openWorld(t, land.world.toBytes());
    assert.deepEqual(world.readAsset(world.terrains[0].properties().materials.rock.texture), bytes);
});
