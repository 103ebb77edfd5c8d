// Deltas: the changes to a world, as bytes for a save game or for the clients of a server.
import * as check from './check.js';
import type { LongCall } from './core.js';
import * as abi from './generated/abi.js';
import type { Rect } from './geometry.js';
import type { Host, Work } from './host.js';
import { camelCase } from './options.js';
import type { Terrain } from './terrain.js';
import type { World } from './world.js';

export interface DeltaOptions {
    /** Includes only what changed after the world had this `revision`. By default, all changes since its base. */
    since?: number;
    /** Includes only the chunks that overlap this part of the world. */
    area?: Rect;
    /**
     * For a client that predicts: the client's own `revision` after the last of its edits that this world has carried
     * out or turned down. The client goes on showing its later edits. By default all its edits count as answered.
     */
    answered?: number;
}

export interface Delta {
    /** What `World.applyDelta` takes. The bytes carry a checksum, and are the same on every machine. */
    bytes: Uint8Array<ArrayBuffer>;
    /** Pass this as `since` when making the next delta for the same receiver. */
    revision: number;
    /** How many chunks the delta holds. */
    chunks: number;
}

export type DeltaBytes = ArrayBuffer | ArrayBufferView;

/** Something that was changed both by a delta and by the later version of the world that it was merged into. */
export interface Conflict {
    /** Null if the terrain no longer exists. */
    terrain: Terrain | null;
    /**
     * `'added'`: the delta's difference was added to this world's heights. `'replaced'`: the delta has won.
     * `'dropped'`: this world no longer has what the delta changes.
     */
    outcome: 'added' | 'replaced' | 'dropped';
    /** A channel such as "height" or "paint", a property such as "look.seaLevel", or "terrain". */
    what: string;
    /** For a channel, how many samples of one chunk are in conflict. Otherwise 0. */
    samples: number;
    /** The bounds of those samples in the world, or null if there are none. */
    bounds: Rect | null;
}

/** A terrain or biome region of a delta that was renumbered, because this world had used its id for something else. */
export interface NewId {
    /** For a biome region, its terrain. Null if a terrain itself was renumbered. */
    terrain: Terrain | null;
    /** The id in the delta. */
    sent: number;
    /** The id in this world. */
    given: number;
}

/** The report of `World.mergeDelta`. */
export interface Merge {
    conflicts: Conflict[];
    newIds: NewId[];
}

export function createDeltaCall(host: Host, { since, area, answered, ...rest }: DeltaOptions): Work<LongCall<Delta>> {
    return host.unlessBusy((scope, world) => {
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

function loadDeltaCall<T>(
    host: Host,
    delta: DeltaBytes,
    load: abi.Functions['loam_delta_apply'],
    finish: (result: number) => T,
): Work<LongCall<T>> {
    return host.withWriteLock((scope, world) => {
        const bytes = check.bytes(delta, 'the delta');
        const at = scope.putArray(Uint8Array, bytes);
        return { call: () => load(world, at, bytes.length, scope.error), finish };
    });
}

export function applyDeltaCall(host: Host, delta: DeltaBytes): Work<LongCall<void>> {
    return loadDeltaCall(host, delta, host.core.c.loam_delta_apply, () => {});
}

export function mergeDeltaCall(world: World, delta: DeltaBytes): Work<LongCall<Merge>> {
    const { c, heap } = world.host.core;
    const terrainOf = (id: number) => (id ? world.terrainWithId(id) : null);
    return loadDeltaCall(world.host, delta, c.loam_delta_merge, (at) => {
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
