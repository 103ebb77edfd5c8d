// Streaming: loading the ground round some viewers before queries ask for it.
import * as check from './check.js';
import { yieldToEventLoop } from './core.js';
import * as abi from './generated/abi.js';
import type { Vec3 } from './geometry.js';
import type { Host } from './host.js';

/** A camera or a player, round which ground is kept in memory. */
export interface Viewer {
    position: Vec3;
    /** Metres within which full detail is kept. Each coarser level reaches twice as far. The default is 256. */
    radius?: number;
    /**
     * Metres beyond which no ground is loaded, even coarsely. The default is no limit. For a server's players use 0,
     * which loads only full detail within `radius`.
     */
    horizon?: number;
}

const LOADING_SLICE_MILLISECONDS = 8;

export class Streaming {
    readonly #host: Host;
    /**
     * The viewers of each owner, such as the world or a TerrainObject. Every update passes all of them to the core, so
     * that one owner does not cancel another's.
     */
    readonly #viewers = new Map<object, abi.StreamViewer[]>();

    constructor(host: Host) {
        this.#host = host;
    }

    /** Sets an owner's viewers and loads for a while. Returns whether nothing is left to load. */
    update(owner: object, viewers: Viewer | readonly Viewer[], milliseconds: number): boolean {
        const host = this.#host;
        const own = [viewers].flat().map((viewer) => {
            const { position, radius = 256, horizon = Infinity } = check.object(viewer, 'a viewer');
            const { x, y, z } = check.object(position, 'position');
            return { position: { x, y, z }, radius, horizon };
        });
        const all = [...new Map(this.#viewers).set(owner, own).values()].flat();
        host.read((scope, world) => {
            const { c } = host.core;
            host.isStreaming = true;
            scope.defer(() => (host.isStreaming = false));
            const list = scope.putList(abi.StreamViewer, all, 'a viewer');
            c.loam_stream_update(
                world,
                list,
                all.length,
                check.finite(milliseconds, 'milliseconds') / 1000,
                scope.error,
            );
        });
        this.#viewers.set(owner, own);
        return this.waitingChunks === 0 && !host.downloads.isBusy;
    }

    /** As `update`, but it also returns false if ground that the viewers need has failed to download. */
    follow(owner: object, viewers: Viewer | readonly Viewer[], milliseconds: number): boolean {
        return this.update(owner, viewers, milliseconds) && !this.#lacksFailedGround(owner, viewers);
    }

    forget(owner: object): void {
        this.#viewers.delete(owner);
    }

    get waitingChunks(): number {
        const { c } = this.#host.core;
        return this.#host.read((scope, world) => scope.get(abi.StreamStats, (at) => c.loam_stream_get_stats(at, world)))
            .waitingChunks;
    }

    async load(viewers: Viewer | readonly Viewer[], given?: AbortSignal): Promise<void> {
        const { downloads } = this.#host;
        const signal = this.#host.signalWith(given);
        const owner = {};
        try {
            this.#dropPlan();
            // A file may arrive between two slices of one pass, so loading is over only when a whole pass finds nothing
            // new.
            for (let seen = -1; ;) {
                signal.throwIfAborted();
                const isDone = this.update(owner, viewers, LOADING_SLICE_MILLISECONDS);
                if (downloads.failure) {
                    throw downloads.failure;
                }
                if (isDone && seen === downloads.arrivals) {
                    const { absence } = downloads;
                    if (absence && this.#lacksFailedGround(owner, viewers)) {
                        throw absence;
                    }
                    return;
                }
                seen = isDone ? downloads.arrivals : -1;
                await (this.waitingChunks === 0 && !isDone ? downloads.arrival(undefined, signal) : yieldToEventLoop());
            }
        } finally {
            this.forget(owner);
        }
    }

    /**
     * Makes the core plan its loading again, by giving it no viewers. Otherwise it replans only when the viewers
     * change, or some time after a failure.
     */
    #dropPlan(): void {
        const { core, world } = this.#host;
        core.c.loam_stream_update(world, 0, 0, 0, 0);
    }

    /**
     * Whether the viewers lack ground because a download failed. A failure alone does not show that: the file may not
     * be needed here, or may hold a coarse level that the core has rebuilt from a finer one.
     */
    #lacksFailedGround(owner: object, viewers: Viewer | readonly Viewer[]): boolean {
        if (!this.#host.downloads.hasFailures) {
            return false;
        }
        this.#dropPlan();
        return !this.update(owner, viewers, 0);
    }
}
