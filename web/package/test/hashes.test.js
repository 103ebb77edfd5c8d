// The worlds of tests/platforms/hashes.c, made through the package, must give the hashes that are stored beside it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import test from 'node:test';
import { inProject, newWorld, openWorld } from './support.js';

const source = readFileSync(inProject('tests/platforms/hashes.c'), 'utf8');
const stored = readFileSync(inProject('tests/platforms/hashes.txt'), 'utf8').split('\n');
const storedLine = (name) => stored.find((line) => line.startsWith(`${name} `)).replace(/ +/, ' ');

/** The JSON that adjacent C strings spell. */
const joined = (strings) =>
    JSON.parse(
        strings
            .match(/"(\\.|[^"])*"/g)
            .map((text) => JSON.parse(text))
            .join(''),
    );
const recipes = [.../recipes\[\] = \{(.*?)\n\};/s.exec(source)[1].matchAll(/\{"([\w-]+)", (.*?")\},/gs)];
const edits = joined(/ edits\[\] =(.*?");/s.exec(source)[1]);

const SIDE = 96;
const hex = (hash) => hash.toString(16).padStart(16, '0');

function fnv(...arrays) {
    let hash = 0n;
    for (const byte of arrays.flatMap(({ buffer }) => [...new Uint8Array(buffer)])) {
        hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
    }
    return hash;
}

function describe(land) {
    const isEndless = land.info().domain === 'endless';
    const first = isEndless ? -1e9 : 0;
    const samples = (level) => {
        const window = { x: first / 2 ** level, z: first / 2 ** level, width: SIDE, depth: SIDE };
        return fnv(
            ...['height', 'water', 'flow', 'sediment'].map((channel) => land.readSamples(channel, window, level)),
        );
    };
    const { rivers, lakes } = land.waters(isEndless ? [first, first, first + SIDE, first + SIDE] : undefined);
    const waters = [
        ...rivers.flat().flatMap(({ point, width }) => [point.x, point.y, point.z, width]),
        ...lakes.flatMap(({ outline }) => outline).flatMap(({ x, y, z }) => [x, y, z]),
    ];
    const origin = { x: first + 3.3, y: 200, z: first - 1.7 };
    const answers = [
        land.heightAt(origin.x, origin.z),
        land.castRay({ origin, direction: { x: 0.1, y: -1, z: 0.07 } }).distance,
    ];
    const [ofWaters, ofAnswers] = [waters, answers].map((numbers) => hex(fnv(new Float64Array(numbers))));
    return `terrain ${land.hash()} samples ${hex(samples(0) ^ samples(1))} waters ${ofWaters} answers ${ofAnswers}`;
}

test('the stored hashes hold, through a save and every tool', async (t) => {
    const made = newWorld(t);
    assert.ok(recipes.length >= 6);
    for (const [, name, settings] of recipes) {
        await made.generateAsync({ ...joined(settings), version: 1, name });
    }
    const world = await openWorld(t, made.toBytes());
    for (const [, name] of recipes) {
        assert.equal(`${name} ${describe(world.find(name))}`, storedLine(name));
    }
    const [land] = world.terrains;
    await land.applyAsync(edits);
    const layers = land.readSamples('layers', { x: 100, z: 80, width: SIDE, depth: SIDE });
    assert.equal(`edits terrain ${land.hash()} layers ${hex(fnv(layers))}`, storedLine('edits'));
});
