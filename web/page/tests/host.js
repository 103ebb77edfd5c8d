// A host for worlds that can be made slow, or to fail, and on which a world can be republished.
import { readFileSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { loam as library } from '../../package/test/support.js';
import { inScratch } from './scenario.js';
import { loam } from './visit.js';

/**
 * Returns a truthy value if it has answered the request.
 * @typedef {(url: string, response: import('node:http').ServerResponse) => unknown} Fault
 */

export class Host {
    /** @type {Fault | undefined} What happens to each request for a part of a world. */
    fault;
    /** @type {string[]} */
    requests = [];

    /** For `serve`. */
    intercept = async (request, response) => {
        if (!request.url.startsWith('/worlds/')) {
            return false;
        }
        this.requests.push(request.url);
        return Boolean(await this.fault?.(request.url, response));
    };
}

/** @type {(status: number, isAffected?: (url: string) => boolean) => Fault} */
export const failing =
    (status, isAffected = () => true) =>
    (url, response) =>
        isAffected(url) && response.writeHead(status).end();

/**
 * Each file comes late, and only at the second try.
 * @returns {Fault}
 */
export function slowAndFailing() {
    const tried = new Set();
    return async (url, response) => {
        await sleep(100);
        return !tried.has(url) && tried.add(url) && response.writeHead(503).end();
    };
}

/**
 * Puts new hills at a path of the host, in place of what was there.
 * @type {(name: string, seed?: number) => string}
 */
export function publish(name, seed = 1) {
    const world = inScratch(name);
    rmSync(world, { recursive: true, force: true });
    loam('generate', world, '--shape=hills', '--size=256', '--height=40', `--seed=${seed}`);
    loam('set', world, 'scatter.mode=off');
    return world;
}

/**
 * Changes a published world in ways that the command line cannot.
 * @type {(path: string, change: Function) => Promise<void>}
 */
export async function revise(path, change) {
    const world = await library.openWorld(path);
    change(world);
    world.save(path);
    world.dispose();
}

/**
 * The names of the files that hold a terrain's full detail.
 * @type {(world: string, terrain?: number) => Set<string>}
 */
export function finestFiles(world, terrain = 0) {
    // An index record is 56 bytes, with the level at 12 and the file's name at 24.
    const { index } = JSON.parse(readFileSync(`${world}/world.json`)).terrains[terrain];
    const records = readFileSync(`${world}/data/${index[0].file}.index`);
    const starts = Array.from({ length: records.length / 56 }, (_, i) => 56 * i);
    const nameAt = (start) =>
        `${records
            .readBigUInt64LE(start + 24)
            .toString(16)
            .padStart(16, '0')}.region`;
    return new Set(starts.filter((start) => records.readInt32LE(start + 12) === 0).map(nameAt));
}
