import * as check from './check.js';
import { Colliders, type CollidersOptions } from './colliders.js';
import type { AsyncOptions, LongCall } from './core.js';
import {
    type GenerateOptions,
    type HeightfieldOptions,
    type ImportOptions,
    type ImportSource,
    creatingHeightfield,
    generating,
    importing,
} from './creation.js';
import { type ApplyOptions, type Edit, type Reach, applying, reachOf } from './edits.js';
import { LoamError } from './errors.js';
import { locate, nodeFiles } from './files.js';
import * as abi from './generated/abi.js';
import type { Rect } from './geometry.js';
import { Ground } from './ground.js';
import { type Host, IN_MEMORY, WHOLE_WORLD, type Work } from './host.js';
import type { Loam } from './loam.js';
import { Streaming, type Viewer } from './streaming.js';
import { Terrain } from './terrain.js';
import { type VolumeOptions, creatingVolume } from './voxels.js';

export interface History {
    undoSteps: number;
    redoSteps: number;
    /** Counted against the history budget. */
    bytes: number;
}

export interface WorldStats {
    residentChunks: number;
    residentBytes: number;
    /** From files, since the world was made or opened. */
    bytesRead: number;
    /** That streaming has been asked for, and has not yet loaded. */
    waitingChunks: number;
}

export interface DeltaOptions {
    /** Only what changed after the world had this revision. By default, all since it was generated or opened. */
    since?: number;
    /** Only the chunks that reach into this part of the world. */
    area?: Rect;
}

export interface Delta {
    /** Checksummed, and the same on every machine. */
    bytes: Uint8Array<ArrayBuffer>;
    /** The `since` of the next delta for the same receiver. */
    revision: number;
    chunks: number;
}

const ASSET_NAME_BYTES = 128;

/** Any number of terrains, with their history. Its queries give the highest ground, or the nearest hit, of them all. */
export class World extends Ground implements Disposable {
    readonly loam: Loam;
    /** @internal */
    readonly streaming: Streaming;
    readonly #terrains = new Map<number, Terrain>();

    /** @internal */
    constructor(loam: Loam, host: Host) {
        super(host, WHOLE_WORLD);
        this.loam = loam;
        this.streaming = new Streaming(host);
    }

    /** @internal */
    terrainWithId(id: number): Terrain {
        if (!this.#terrains.has(id)) {
            this.#terrains.set(id, new Terrain(this, id));
        }
        return this.#terrains.get(id)!;
    }

    /** Oldest first. The caves of a heightfield are not among them. */
    get terrains(): Terrain[] {
        const ids = this.host.read((scope, world) =>
            this.host.core.heap.copy(
                Uint32Array,
                ...scope.getItems(4, (at, room) => this.#c.loam_terrain_list(world, at, room)),
            ),
        );
        return Array.from(ids, (id) => this.terrainWithId(id)).filter((terrain) => !terrain.parent);
    }

    /** The oldest terrain of that name. */
    find(name: string): Terrain | undefined {
        const id = this.host.read((scope, world) => this.#c.loam_terrain_find(world, scope.putText(name, 'name')));
        return id ? this.terrainWithId(id) : undefined;
    }

    /** Adds land from a seed. The same options give the same bits here, in C and on the command line. */
    generate(options: GenerateOptions = {}): Terrain {
        return this.terrainWithId(this.host.run(generating(this.host, options)));
    }

    async generateAsync({ signal, onProgress, ...options }: GenerateOptions & AsyncOptions = {}): Promise<Terrain> {
        return this.terrainWithId(await this.host.runAsync(generating(this.host, options), { signal, onProgress }));
    }

    /**
     * Returns at once with the land that `generate` would give, whose ground is made as it is needed. Its hash is that
     * of its settings and edits, and a save holds only those.
     */
    generateOnDemand(options: GenerateOptions = {}): Terrain {
        return this.terrainWithId(this.host.run(generating(this.host, options, this.#c.loam_generate_on_demand)));
    }

    /** Adds a heightfield that keeps your heights exactly. */
    createHeightfield(options: HeightfieldOptions): Terrain {
        return this.terrainWithId(this.host.run(creatingHeightfield(this.host, options)));
    }

    async createHeightfieldAsync({
        signal,
        onProgress,
        ...options
    }: HeightfieldOptions & AsyncOptions): Promise<Terrain> {
        return this.terrainWithId(
            await this.host.runAsync(creatingHeightfield(this.host, options), { signal, onProgress }),
        );
    }

    /** Adds voxel terrain. It returns at once, since chunks are made as they are needed. */
    createVolume(options: VolumeOptions = {}): Terrain {
        return this.terrainWithId(this.host.run(creatingVolume(this.host, options)));
    }

    /** Adds a heightfield from the bytes of a heightmap, or from a terrain document as an object or as text. */
    import(source: ImportSource, options: ImportOptions = {}): Terrain {
        return this.terrainWithId(this.host.run(importing(this.host, source, options)));
    }

    async importAsync(
        source: ImportSource,
        { signal, onProgress, ...options }: ImportOptions & AsyncOptions = {},
    ): Promise<Terrain> {
        return this.terrainWithId(
            await this.host.runAsync(importing(this.host, source, options), { signal, onProgress }),
        );
    }

    /** As `Terrain.apply`, where each edit may name its `terrain`. */
    apply(edits: Edit | readonly Edit[], options: ApplyOptions = {}): void {
        this.host.run(applying(this.host, 0, edits, options));
    }

    applyAsync(edits: Edit | readonly Edit[], { limit, ...options }: ApplyOptions & AsyncOptions = {}): Promise<void> {
        return this.host.runAsync(applying(this.host, 0, edits, { limit }), options);
    }

    reach(edits: Edit | readonly Edit[]): Reach {
        return reachOf(this.host, 0, edits);
    }

    /** Takes back the last step, and returns whether there was one. Making a terrain is a step too. */
    undo(): boolean {
        return (
            this.history().undoSteps > 0 && !!this.host.change((scope, world) => this.#c.loam_undo(world, scope.error))
        );
    }

    redo(): boolean {
        return (
            this.history().redoSteps > 0 && !!this.host.change((scope, world) => this.#c.loam_redo(world, scope.error))
        );
    }

    history(): History {
        return this.host.change((scope, world) =>
            scope.get(abi.HistoryInfo, (at) => this.#c.loam_history_get_info(at, world)),
        );
    }

    /** Forgets all steps, as after building a level that players must not be able to undo. */
    clearHistory(): void {
        this.host.change((_, world) => this.#c.loam_history_clear(world));
    }

    /** Makes changes that are no undo steps and outlast the undoing of earlier ones, such as another player's. */
    withoutUndo<T>(change: () => T): T {
        const record = (on: number) => this.#c.loam_history_set_recording(this.host.world, on);
        const was = this.host.change(() => record(0));
        try {
            return change();
        } finally {
            if (!this.host.isDisposed) {
                record(was);
            }
        }
    }

    /** Rises with each change to any terrain. */
    get revision(): number {
        return this.#stats().revision;
    }

    stats(): WorldStats {
        const { residentChunks, residentBytes, bytesRead } = this.#stats();
        return { residentChunks, residentBytes, bytesRead, waitingChunks: this.streaming.waitingChunks };
    }

    /** What has changed, as bytes for a save game or for a player who joins late. */
    createDelta({ since, area, ...rest }: DeltaOptions = {}): Delta {
        check.nothingElse(rest);
        return this.host.change((scope, world) => {
            const desc = scope.put(abi.DeltaDesc, {
                since,
                area: area && scope.put(abi.Rect, check.rect(area, 'area')),
            });
            const at = scope.check(this.#c.loam_delta_create(world, desc, scope.error));
            scope.defer(() => this.#c.loam_delta_destroy(at));
            const { heap } = this.host.core;
            const { bytes, size, revision, chunks } = abi.Delta.read(heap, at);
            return { bytes: heap.copy(Uint8Array, bytes, size), revision, chunks };
        });
    }

    /** Applies all of a delta or none. It must be from a world that started as this one did. It is no undo step. */
    applyDelta(delta: ArrayBuffer | ArrayBufferView): void {
        this.host.run(this.#applyingDelta(delta));
    }

    applyDeltaAsync(delta: ArrayBuffer | ArrayBufferView, options?: AsyncOptions): Promise<void> {
        return this.host.runAsync(this.#applyingDelta(delta), options);
    }

    /** The world as one file. `Loam.openWorld` takes it, and so does the command line under a name that ends in .tar. */
    toBytes(): Uint8Array<ArrayBuffer> {
        return this.host.run(this.#packing());
    }

    toBytesAsync(options?: AsyncOptions): Promise<Uint8Array<ArrayBuffer>> {
        return this.host.runAsync(this.#packing(), options);
    }

    /** In Node: saves to a folder, or as one file if the path ends in .tar. A failure leaves what was there, whole. */
    save(path: string | URL): void {
        this.host.run(this.#saving(path));
    }

    saveAsync(path: string | URL, options?: AsyncOptions): Promise<void> {
        return this.host.runAsync(this.#saving(path), options);
    }

    /**
     * Whether queries may stop to generate or read ground. If not, they answer from the best level that is in memory,
     * and ask streaming for the rest. It starts true, but for a world from the web.
     */
    get waits(): boolean {
        return this.#c.loam_stream_may_wait(this.host.world) !== 0;
    }

    set waits(waits: boolean) {
        this.host.read((_, world) => this.#c.loam_stream_set_waiting(world, Number(check.flag(waits, 'waits'))));
    }

    /** Call it once a frame: loads ground round the viewers, nearest first. Returns whether all of it is there. */
    stream(viewers: Viewer | readonly Viewer[], { milliseconds = 4 } = {}): boolean {
        return this.streaming.update(this, viewers, milliseconds);
    }

    /** Resolves once the ground round the viewers is in memory, as behind a loading screen. */
    load(viewers: Viewer | readonly Viewer[], { signal }: { signal?: AbortSignal } = {}): Promise<void> {
        return this.streaming.load(viewers, signal);
    }

    /** Keeps a PNG, a JPEG or a glTF file with the world. Returns the name to give a material or a scatter rule. */
    addAsset(label: string, file: ArrayBuffer | ArrayBufferView): string {
        return this.host.read((scope, world) => {
            const bytes = check.bytes(file, 'the asset');
            const [text, data, name] = [
                scope.putText(label, 'label'),
                scope.putArray(Uint8Array, bytes),
                scope.allocate(ASSET_NAME_BYTES),
            ];
            scope.check(this.#c.loam_asset_add(world, text, data, bytes.length, name, scope.error));
            return this.host.core.heap.text(name);
        });
    }

    /** The file behind a name that a material or a scatter rule holds. */
    readAsset(name: string): Uint8Array<ArrayBuffer> {
        return this.host.read((scope, world) => {
            const read = (at: number, room: number) =>
                this.#c.loam_asset_read(world, scope.putText(name, 'name'), at, room, scope.error);
            return this.host.core.heap.copy(Uint8Array, ...scope.getItems(1, read));
        });
    }

    /** Collision shapes for any physics engine, of the terrains whose `physics.enabled` property is set. */
    createColliders(options: CollidersOptions = {}): Colliders {
        return new Colliders(this, options);
    }

    /** Frees the world and all that was made from it, without saving. Its `Async` calls reject. */
    dispose(): void {
        this.host.dispose();
    }

    [Symbol.dispose](): void {
        this.dispose();
    }

    get #c(): abi.Functions {
        return this.host.core.c;
    }

    #stats(): abi.WorldStats {
        return this.host.read((scope, world) =>
            scope.get(abi.WorldStats, (at) => this.#c.loam_world_get_stats(at, world)),
        );
    }

    #applyingDelta(delta: ArrayBuffer | ArrayBufferView): Work<LongCall<void>> {
        return this.host.writing((scope, world) => {
            const bytes = check.bytes(delta, 'the delta');
            const at = scope.putArray(Uint8Array, bytes);
            return { call: () => this.#c.loam_delta_apply(world, at, bytes.length, scope.error), finish() {} };
        });
    }

    #packing(): Work<LongCall<Uint8Array<ArrayBuffer>>> {
        return this.host.writing((scope, world) => {
            const { memory } = this.host;
            const path = `${IN_MEMORY}copy.tar`;
            const name = scope.putText(path);
            scope.defer(() => memory.remove(path));
            return {
                call: () => this.#c.loam_world_save_copy(world, name, scope.error),
                finish: () => memory.whole(path) as Uint8Array<ArrayBuffer>,
            };
        });
    }

    #saving(path: string | URL): Work<LongCall<void>> {
        return this.host.writing((scope, world) => {
            if (!nodeFiles) {
                throw new LoamError('unsupported', 'only Node has folders; toBytes() gives the world as one file');
            }
            const name = scope.putText(locate(path));
            return { call: () => this.#c.loam_world_save(world, name, scope.error), finish() {} };
        });
    }
}
