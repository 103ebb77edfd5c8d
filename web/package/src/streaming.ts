// Getting ground into memory before it is asked for.
import * as check from './check.js';
import { breathe } from './core.js';
import * as abi from './generated/abi.js';
import type { Vec3 } from './geometry.js';
import type { Host } from './host.js';

export interface Viewer {
    position: Vec3;
    /** Metres within which full detail is kept. Each coarser level reaches twice as far. The default is 256. */
    radius?: number;
    /** Metres beyond which no level is needed. The default is no limit; give a server's players 0. */
    horizon?: number;
}

const LOADING_SLICE_MILLISECONDS = 8;

export class Streaming {
    readonly #host: Host;
    /** The viewers of each owner. They all count in every update, so that none undoes another's. */
    readonly #viewers = new Map<object, abi.StreamViewer[]>();

    constructor(host: Host) {
        this.#host = host;
    }

    /** Returns whether all that the viewers need is in memory. */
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

    /** As `update`, but ground that has failed to come counts as not there. */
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
            // A file may arrive between two slices of one pass, so it is over only when a pass finds nothing new.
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
                await (this.waitingChunks === 0 && !isDone ? downloads.arrival(undefined, signal) : breathe());
            }
        } finally {
            this.forget(owner);
        }
    }

    /** The core plans afresh when its viewers change, and otherwise only a while after a failure. */
    #dropPlan(): void {
        const { core, world } = this.#host;
        core.c.loam_stream_update(world, 0, 0, 0, 0);
    }

    /** A file that has failed may not be needed here, or be of a coarse level that the core has built from beneath. */
    #lacksFailedGround(owner: object, viewers: Viewer | readonly Viewer[]): boolean {
        if (!this.#host.downloads.hasFailures) {
            return false;
        }
        this.#dropPlan();
        return !this.update(owner, viewers, 0);
    }
}
