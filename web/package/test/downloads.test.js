// Worlds on a web host that is slow, fails and republishes.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { host, sendIndexPage, sendStatus } from './host.js';
import {
    SMALL,
    assertNear,
    command,
    hurry,
    loam,
    newFolder,
    newWorld,
    openWorld,
    refusal,
    whileWaiting,
} from './support.js';

const folder = newFolder();
const at = (name) => join(folder, name);
command('generate', at('wide.loam'), '--size', '1500x600', '--shape', 'hills', '--erosion', 0);
const truth = await loam.openWorld(at('wide.loam'));

const VIEWER = { position: { x: 600, y: 0, z: 200 }, radius: 20, horizon: 0 };
const nextTurn = () => new Promise(setImmediate);

test('a world on the web is coarse at once and exact once loaded, though each request fails at first', async (t) => {
    const { url, requests } = await host(t, folder, (_, response, times) => times === 1 && sendStatus(response, 503));
    const world = await openWorld(t, `${url}wide.loam/?key=1`);
    assert.equal(world.groundAt(600, 200).exact, false);
    assertNear(world.heightAt(600, 200), truth.heightAt(600, 200), 20);
    assert.throws(() => world.apply({ tool: 'raise', brush: [-600, -200, 5] }), refusal('pending'));
    await world.load({ position: { x: 600, y: 0, z: 200 }, radius: 50, horizon: 0 });
    assert.deepEqual([world.groundAt(600, 200).exact, world.heightAt(600, 200)], [true, truth.heightAt(600, 200)]);
    assert.ok(new Set(requests).size < readdirSync(at('wide.loam/data')).length);
    assert.ok(requests.every((path) => path.endsWith('?key=1')));

    await world.applyAsync({ tool: 'raise', brush: [-600, 250, 5], amount: 2 });
    const copy = await openWorld(t, await world.toBytesAsync());
    assert.deepEqual(
        [copy.heightAt(-600, 250), copy.heightAt(0, 0)],
        [truth.heightAt(-600, 250) + 2, truth.heightAt(0, 0)],
    );
});

test('a host that stays down is reported, and streaming recovers when it is back', async (t) => {
    let isDown = false;
    const { url } = await host(t, folder, (_, response) => isDown && sendStatus(response, 503));
    await assert.rejects(loam.openWorld(`${url}x`), refusal('missing', /world\.json does not exist/));
    const heard = [];
    const world = await openWorld(t, `${url}wide.loam`, { onLog: (message) => heard.push(message) });
    const viewer = { position: { x: 600, y: 0, z: 200 }, radius: 20, horizon: 0 };
    isDown = true;
    await assert.rejects(world.load(viewer), refusal('file', /cannot download .*HTTP 503/));
    assert.equal(world.groundAt(600, 200).exact, false);
    isDown = false;
    while (!world.stream(viewer) || !world.isReadyAt(600, 200)) {
        await new Promise((resolve) => setTimeout(resolve, 50));
    }
    assert.equal(world.heightAt(600, 200), truth.heightAt(600, 200));
    assert.match(heard.join(), /HTTP 503/);
});

for (const [answer, send] of [
    ['404', (response) => sendStatus(response, 404)],
    ['index.html', sendIndexPage],
]) {
    test(`a region that is answered with ${answer} once is asked for again`, async (t) => {
        const { url } = await host(
            t,
            folder,
            (path, response, times) => path.endsWith('.region') && times === 1 && send(response),
        );
        const heard = [];
        const world = await openWorld(t, `${url}wide.loam`, { onLog: (message) => heard.push(message) });
        await world.load(VIEWER);
        assert.deepEqual([world.heightAt(600, 200), heard], [truth.heightAt(600, 200), []]);
    });
}

test('a region that stays missing is reported, and streamed when it is back', async (t) => {
    let isGone = false;
    const { url } = await host(t, folder, (_, response) => isGone && sendStatus(response, 404));
    const world = await openWorld(t, `${url}wide.loam`, { onLog() {} });
    await world.load({ ...VIEWER, position: { x: -600, y: 0, z: 200 } });
    isGone = true;
    await assert.rejects(world.load(VIEWER), refusal('missing', /\.region does not exist/));
    isGone = false;
    while (!world.stream(VIEWER)) {
        await new Promise((resolve) => setTimeout(resolve, 50));
    }
    assert.deepEqual([world.groundAt(600, 200).exact, world.heightAt(600, 200)], [true, truth.heightAt(600, 200)]);
});

test('a host that answers every path with its index.html has no world', async (t) => {
    const { url } = await host(t, folder, (_, response) => sendIndexPage(response));
    for (const address of [`${url}land.loam`, `${url}land.tar`]) {
        await assert.rejects(loam.openWorld(address), refusal('missing', /there is no world at/));
        const world = await openWorld(t, address, { fallback: SMALL });
        assert.equal(world.terrains[0].hash(), newWorld(t).generateOnDemand(SMALL).hash());
    }
});

test('only files that are named by their content may come from a cache', async (t) => {
    cpSync(at('wide.loam'), at('data'), { recursive: true });
    newWorld(t).generate(SMALL).world.save(at('data/0123456789abcdef.tar'));
    const { url } = await host(t, folder);
    const cached = {};
    const spy = (address, init) => {
        cached[address.replace(/.*\./, '')] = init.cache === 'default';
        return fetch(address, init);
    };
    await openWorld(t, `${url}data`, { fetch: spy });
    await openWorld(t, `${url}data/0123456789abcdef.tar`, { fetch: spy });
    assert.deepEqual(cached, { json: false, index: true, region: true, tar: false });
});

/** Opens one file from a host that sends only what the test tells it to, under a clock that only the test moves. */
async function openSlowly(t) {
    const land = newWorld(t).generate(SMALL);
    const responses = [];
    const { url } = await host(t, folder, (_, response) => responses.push(response));
    let received = 0;
    const count = new TransformStream({
        transform: (piece, next) => ((received += piece.length), next.enqueue(piece)),
    });
    const counting = async (address, init) => {
        const response = await fetch(address, init);
        return count.readable.locked ? response : new Response(response.body.pipeThrough(count));
    };
    const until = async (holds) => {
        do {
            await nextTurn();
        } while (!holds(received));
        await nextTurn();
    };
    t.mock.timers.enable({ apis: ['setTimeout'] });
    const hash = openWorld(t, `${url}slow.tar`, { fetch: counting }).then((world) => world.terrains[0].hash());
    await until(() => responses.length === 1);
    return { bytes: land.world.toBytes(), responses, until, isOpened: hash.then((found) => found === land.hash()) };
}

test('a download of five minutes is not given up while bytes keep coming', { timeout: 60_000 }, async (t) => {
    const { bytes, responses, until, isOpened } = await openSlowly(t);
    const step = Math.ceil(bytes.length / 15);
    for (let sent = 0; sent < bytes.length; sent += step) {
        t.mock.timers.tick(20_000);
        responses[0].write(bytes.subarray(sent, sent + step));
        await until((received) => received >= Math.min(sent + step, bytes.length));
    }
    responses[0].end();
    assert.deepEqual([await isOpened, responses.length], [true, 1]);
});

for (const sent of [0, 1000]) {
    test(`a host that falls silent after ${sent} bytes is asked again`, { timeout: 60_000 }, async (t) => {
        const { bytes, responses, until, isOpened } = await openSlowly(t);
        if (sent) {
            responses[0].write(bytes.subarray(0, sent));
            await until((received) => received === sent);
        }
        t.mock.timers.tick(30_000);
        await until(() => responses[0].destroyed);
        t.mock.timers.tick(100);
        await until(() => responses.length === 2);
        responses[1].end(bytes);
        assert.ok(await isOpened);
    });
}

test('each Async form waits for the files that it needs, assets and the way from the base among them', async (t) => {
    const server = await openWorld(t, at('wide.loam'));
    command('export', at('wide.loam'), at('cliff.png'), '--map', 'colour', '--rect', '0,0,9,9');
    server.setServing(true);
    server.terrains[0].set({
        materials: { rock: { texture: server.addAsset('cliff.png', readFileSync(at('cliff.png'))) } },
    });
    server.apply({ tool: 'lower', brush: [-600, 0, 9] });
    server.apply({ tool: 'excavate', brush: [600, truth.heightAt(600, 0), 0, 4] });
    server.save(at('served.loam'));
    const player = await openWorld(t, at('wide.loam'));
    player.apply([-600, 600].map((x) => ({ tool: 'raise', brush: [x, 2, 6] })));
    const { bytes } = player.createDelta();

    const { url } = await host(t, folder);
    hurry(t);
    const rect = [-700, -20, 700, 20];
    const hashes = (world) => world.terrains.map((land) => land.hash());
    for (const use of [
        (world) => world.createDeltaAsync().then((delta) => delta.bytes),
        (world) => world.toBytesAsync(),
        (world) => world.saveAsync(join(newFolder(), 'copy.loam')).then(() => hashes(world)),
        (world) => world.applyDeltaAsync(bytes).then(() => hashes(world)),
        (world) => world.mergeDeltaAsync(bytes).then(({ conflicts }) => [conflicts.length, hashes(world)]),
        (world) => world.applyAsync({ tool: 'excavate', brush: [604, 0, 4] }).then(() => hashes(world)),
        (world) =>
            world
                .applyAsync({
                    tool: 'road',
                    points: [
                        [-650, 0],
                        [-500, 10],
                    ],
                })
                .then(() => hashes(world)),
        (world) => world.terrains[0].exportAsync('r32', { rect }),
    ]) {
        const [near, far] = [await openWorld(t, at('served.loam')), await openWorld(t, `${url}served.loam`)];
        assert.deepEqual(await use(far), await use(near), String(use));
    }
});

test('a world on the web takes edits while a save waits for its files', async (t) => {
    const { url } = await host(t, folder);
    const world = await openWorld(t, `${url}wide.loam`);
    const raise = { tool: 'raise', brush: [600, 200, 4], amount: 1 };
    await world.applyAsync(raise);
    hurry(t);
    const hashes = [world.terrains[0].hash()];
    const { result } = await whileWaiting(world.toBytesAsync(), () => {
        world.apply(raise);
        hashes.push(world.terrains[0].hash());
    });
    assert.ok(hashes.slice(0, -1).includes((await openWorld(t, result)).terrains[0].hash()));
});
