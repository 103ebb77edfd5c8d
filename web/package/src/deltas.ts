// What has changed in a world, as bytes for a save game or for the clients of a server.
import * as check from './check.js';
import type { LongCall } from './core.js';
import * as abi from './generated/abi.js';
import type { Rect } from './geometry.js';
import type { Host, Work } from './host.js';
import { camelCase } from './options.js';
import type { Terrain } from './terrain.js';
import type { World } from './world.js';

export interface DeltaOptions {
    /** Only what changed after the world had this revision. By default, all that differs from its base. */
    since?: number;
    /** Only the chunks that reach into this part of the world. */
    area?: Rect;
    /**
     * The receiver's own `revision` after the last of its predictions that this world has carried out or turned down.
     * The receiver goes on showing the later ones. By default all are answered.
     */
    answered?: number;
}

export interface Delta {
    /** Checksummed, and the same on every machine. */
    bytes: Uint8Array<ArrayBuffer>;
    /** The `since` of the next delta for the same receiver. */
    revision: number;
    chunks: number;
}

export type DeltaBytes = ArrayBuffer | ArrayBufferView;

/** Something that both a delta and the later version of its world have changed. */
export interface Conflict {
    /** Null where it is gone. */
    terrain: Terrain | null;
    /**
     * `'added'`: the delta's difference was added to this world's heights. `'replaced'`: the delta has won.
     * `'dropped'`: this world no longer has what the delta changes.
     */
    outcome: 'added' | 'replaced' | 'dropped';
    /** A channel such as "height" or "paint", a property such as "look.seaLevel", or "terrain". */
    what: string;
    /** For a channel, how many there are in this chunk. Otherwise 0. */
    samples: number;
    /** Of those samples, in the world. Null where there are none. */
    bounds: Rect | null;
}

/** An id that both sides had given out, and what the delta's terrain or biome region has here instead. */
export interface NewId {
    /** The biome region's terrain. Null where the id is a terrain's own. */
    terrain: Terrain | null;
    sent: number;
    given: number;
}

export interface Merge {
    conflicts: Conflict[];
    newIds: NewId[];
}

export function creatingDelta(host: Host, { since, area, answered, ...rest }: DeltaOptions): Work<LongCall<Delta>> {
    return host.briefly((scope, world) => {
        check.nothingElse(rest);
        const { c, heap } = host.core;
        const desc = scope.put(abi.DeltaDesc, {
            since,
            answered,
            area: area && scope.put(abi.Rect, check.rect(area, 'area')),
        });
        return {
            call: () => c.loam_delta_create(world, desc, scope.error),
            finish(at) {
                scope.defer(() => c.loam_delta_destroy(at));
                const { bytes, size, revision, chunks } = abi.Delta.read(heap, at);
                return { bytes: heap.copy(Uint8Array, bytes, size), revision, chunks };
            },
        };
    });
}

function loading<T>(
    host: Host,
    delta: DeltaBytes,
    load: abi.Functions['loam_delta_apply'],
    finish: (result: number) => T,
): Work<LongCall<T>> {
    return host.writing((scope, world) => {
        const bytes = check.bytes(delta, 'the delta');
        const at = scope.putArray(Uint8Array, bytes);
        return { call: () => load(world, at, bytes.length, scope.error), finish };
    });
}

export function applyingDelta(host: Host, delta: DeltaBytes): Work<LongCall<void>> {
    return loading(host, delta, host.core.c.loam_delta_apply, () => {});
}

export function mergingDelta(world: World, delta: DeltaBytes): Work<LongCall<Merge>> {
    const { c, heap } = world.host.core;
    const terrainOf = (id: number) => (id ? world.terrainWithId(id) : null);
    return loading(world.host, delta, c.loam_delta_merge, (at) => {
        const merge = abi.Merge.read(heap, at);
        const conflicts = heap.list(abi.Conflict, merge.conflicts, merge.conflictCount);
        const newIds = heap.list(abi.NewId, merge.newIds, merge.newIdCount);
        c.loam_merge_destroy(at);
        return {
            conflicts: conflicts.map(({ terrain, outcome, what, samples, bounds: { min, max } }) => ({
                terrain: terrainOf(terrain),
                outcome,
                what: camelCase(what),
                samples,
                bounds: min.x <= max.x ? [min.x, min.z, max.x, max.z] : null,
            })),
            newIds: newIds.map(({ terrain, sent, given }) => ({ terrain: terrainOf(terrain), sent, given })),
        };
    });
}
