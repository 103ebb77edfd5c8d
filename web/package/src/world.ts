// The World class. Its queries are inherited from ground.ts.
import * as check from './check.js';
import { Colliders, type CollidersOptions } from './colliders.js';
import type { AsyncOptions } from './core.js';
import {
    type GenerateOptions,
    type HeightfieldOptions,
    type ImportOptions,
    type ImportSource,
    createHeightfieldCall,
    generateCall,
    importCall,
} from './creation.js';
import {
    type Delta,
    type DeltaBytes,
    type DeltaOptions,
    type Merge,
    applyDeltaCall,
    createDeltaCall,
    mergeDeltaCall,
} from './deltas.js';
import { type ApplyOptions, type Edit, type Reach, applyCall, reachOf } from './edits.js';
import * as abi from './generated/abi.js';
import { Ground } from './ground.js';
import { type Host, type Modes, WHOLE_WORLD } from './host.js';
import type { Loam } from './loam.js';
import { toBytesCall, saveCall, watch } from './saving.js';
import { Streaming, type Viewer } from './streaming.js';
import { Terrain } from './terrain.js';
import { type VolumeOptions, createVolumeCall } from './voxels.js';

/** The state of the undo history. */
export interface History {
    /** `undoSteps` and `redoSteps` count only the steps of the current `World.author`. */
    undoSteps: number;
    redoSteps: number;
    /** The memory that all authors' steps take. It counts against `historyBudget`. */
    bytes: number;
}

export interface WorldStats {
    /** How many chunks are in memory. `residentBytes` is their size. */
    residentChunks: number;
    residentBytes: number;
    /** Bytes read from files since the world was created or opened. */
    bytesRead: number;
    /** Chunks that are queued for streaming and not yet loaded. */
    waitingChunks: number;
}

/**
 * A set of terrains with one undo history, which are saved together. Its queries give the highest ground, or the
 * nearest hit, among all of them.
 */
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

    /** The world's terrains, oldest first. The caves of a heightfield are not listed. */
    get terrains(): Terrain[] {
        const ids = this.host.read((scope, world) =>
            this.host.core.heap.copy(
                Uint32Array,
                ...scope.getItems(Uint32Array.BYTES_PER_ELEMENT, (at, room) =>
                    this.#c.loam_terrain_list(world, at, room),
                ),
            ),
        );
        return Array.from(ids, (id) => this.terrainWithId(id)).filter((terrain) => !terrain.parent);
    }

    /** Finds a terrain by its name. If several have the name, it returns the oldest. */
    find(name: string): Terrain | undefined {
        const id = this.host.read((scope, world) => this.#c.loam_terrain_find(world, scope.putText(name, 'name')));
        return id ? this.terrainWithId(id) : undefined;
    }

    /**
     * Adds a terrain that is generated from a seed. The same options give the same bits here, in C and on the command
     * line.
     */
    generate(options: GenerateOptions = {}): Terrain {
        return this.terrainWithId(this.host.run(generateCall(this.host, options)));
    }

    /** As `generate`, in time slices. */
    async generateAsync({ signal, onProgress, ...options }: GenerateOptions & AsyncOptions = {}): Promise<Terrain> {
        return this.terrainWithId(await this.host.runAsync(generateCall(this.host, options), { signal, onProgress }));
    }

    /**
     * Adds the land that `generate` would, but returns at once and generates the ground as it is needed. The terrain's
     * hash covers its settings and edits, and a save holds only those.
     */
    generateOnDemand(options: GenerateOptions = {}): Terrain {
        return this.terrainWithId(this.host.run(generateCall(this.host, options, this.#c.loam_generate_on_demand)));
    }

    /** Adds a heightfield that keeps your heights exactly. */
    createHeightfield(options: HeightfieldOptions): Terrain {
        return this.terrainWithId(this.host.run(createHeightfieldCall(this.host, options)));
    }

    /** As `createHeightfield`, in time slices. */
    async createHeightfieldAsync({
        signal,
        onProgress,
        ...options
    }: HeightfieldOptions & AsyncOptions): Promise<Terrain> {
        return this.terrainWithId(
            await this.host.runAsync(createHeightfieldCall(this.host, options), { signal, onProgress }),
        );
    }

    /** Adds a volume (voxel terrain). It returns at once, since chunks are made as they are needed. */
    createVolume(options: VolumeOptions = {}): Terrain {
        return this.terrainWithId(this.host.run(createVolumeCall(this.host, options)));
    }

    /** Adds a heightfield from the bytes of a heightmap, or from a terrain document as an object or as text. */
    import(source: ImportSource, options: ImportOptions = {}): Terrain {
        return this.terrainWithId(this.host.run(importCall(this.host, source, options)));
    }

    /** As `import`, in time slices. */
    async importAsync(
        source: ImportSource,
        { signal, onProgress, ...options }: ImportOptions & AsyncOptions = {},
    ): Promise<Terrain> {
        return this.terrainWithId(
            await this.host.runAsync(importCall(this.host, source, options), { signal, onProgress }),
        );
    }

    /** As `Terrain.apply`, but each edit may name its `terrain`. */
    apply(edits: Edit | readonly Edit[], options: ApplyOptions = {}): void {
        this.host.run(applyCall(this.host, 0, edits, options));
    }

    /** As `Terrain.applyAsync`, but each edit may name its `terrain`. */
    applyAsync(edits: Edit | readonly Edit[], { limit, ...options }: ApplyOptions & AsyncOptions = {}): Promise<void> {
        return this.host.runAsync(applyCall(this.host, 0, edits, { limit }), options);
    }

    /** As `Terrain.reach`, but each edit may name its `terrain`. */
    reach(edits: Edit | readonly Edit[]): Reach {
        return reachOf(this.host, 0, edits);
    }

    /** Undoes the current author's last step, and returns whether there was one. Adding a terrain is a step too. */
    undo(): boolean {
        return (
            this.history().undoSteps > 0 && !!this.host.change((scope, world) => this.#c.loam_undo(world, scope.error))
        );
    }

    /** Redoes the step that the current author last undid, and returns whether there was one. */
    redo(): boolean {
        return (
            this.history().redoSteps > 0 && !!this.host.change((scope, world) => this.#c.loam_redo(world, scope.error))
        );
    }

    /** How many steps can be undone and redone, and the memory that they take. */
    history(): History {
        return this.host.change((scope, world) =>
            scope.get(abi.HistoryInfo, (at) => this.#c.loam_history_get_info(at, world)),
        );
    }

    /** Forgets the steps of all authors, for instance after building a level that players must not be able to undo. */
    clearHistory(): void {
        this.host.change((_, world) => this.#c.loam_history_clear(world));
    }

    /**
     * The number of the author whose steps are made, undone, redone and counted. It starts as 0. A server sets it to a
     * player's number before acting for that player. Undo never erases what another author has done since.
     */
    get author(): number {
        return this.host.modes.author;
    }

    set author(author: number) {
        this.#setModes({ author: check.count(author, 'author') });
    }

    /**
     * Runs `change` without recording undo steps. What it does, such as an earthquake, stays when earlier steps are
     * undone.
     */
    withoutUndo<T>(change: () => T): T {
        const { isRecording } = this.host.modes;
        this.#setModes({ isRecording: false });
        try {
            return change();
        } finally {
            this.#setModes({ isRecording });
        }
    }

    /** A number that rises with each change to any terrain. */
    get revision(): number {
        return this.#stats().revision;
    }

    /** Figures on the world's memory and streaming. */
    stats(): WorldStats {
        const { residentChunks, residentBytes, bytesRead } = this.#stats();
        return { residentChunks, residentBytes, bytesRead, waitingChunks: this.streaming.waitingChunks };
    }

    /** Returns the world's changes as bytes, for a save game or for a server's clients. */
    createDelta(options: DeltaOptions = {}): Delta {
        return this.host.run(createDeltaCall(this.host, options));
    }

    /**
     * As `createDelta`, but it waits for any files that a world on the web has yet to download. Changes may go on
     * meanwhile.
     */
    createDeltaAsync({ signal, ...options }: DeltaOptions & Pick<AsyncOptions, 'signal'> = {}): Promise<Delta> {
        return this.host.runFromSnapshot(createDeltaCall(this.host, options), { signal });
    }

    /**
     * Applies a delta, wholly or not at all, without an undo step. A delta that was made without `since` also loads on
     * a later version of its world, and `onLog` is then told where both had changed the same thing.
     */
    applyDelta(delta: DeltaBytes): void {
        this.host.run(applyDeltaCall(this.host, delta));
    }

    /** As `applyDelta`, in time slices. */
    applyDeltaAsync(delta: DeltaBytes, options?: AsyncOptions): Promise<void> {
        return this.host.runAsync(applyDeltaCall(this.host, delta), options);
    }

    /** As `applyDelta`, but it returns the conflicts and new ids instead of logging them. */
    mergeDelta(delta: DeltaBytes): Merge {
        return this.host.run(mergeDeltaCall(this, delta));
    }

    /** As `mergeDelta`, in time slices. */
    mergeDeltaAsync(delta: DeltaBytes, options?: AsyncOptions): Promise<Merge> {
        return this.host.runAsync(mergeDeltaCall(this, delta), options);
    }

    /**
     * Makes the world as it is now the base from which deltas are measured, and clears the undo history. Call it after
     * building a level in code, so that save games hold only what players did, and still load after that code is
     * patched.
     */
    setBase(): void {
        this.host.change((scope, world) => this.#c.loam_delta_set_base(world, scope.error));
    }

    /**
     * Turns client-side prediction on. It starts false. A change that is made while it is true is applied again on top
     * of each delta that arrives, until a delta has `answered` it. From then on only the server's version is left.
     */
    get predicting(): boolean {
        return this.host.modes.isPredicting;
    }

    set predicting(predicting: boolean) {
        this.#setModes({ isPredicting: check.flag(predicting, 'predicting') });
    }

    /**
     * Says whether the world is a server with clients. A server's saves also keep its changes since its base, so that
     * it can restart from a save and go on serving. Until this is called, a world counts as a server once it has made a
     * delta.
     */
    setServing(hasClients: boolean): void {
        const flag = Number(check.flag(hasClients, 'hasClients'));
        this.host.change((_, world) => this.#c.loam_delta_set_serving(world, flag));
    }

    /**
     * Returns the world as one file. `Loam.openWorld` opens it, and so does the command line if its name ends in .tar.
     */
    toBytes(): Uint8Array<ArrayBuffer> {
        return this.host.run(toBytesCall(this.host));
    }

    /** As `toBytes`, in time slices. It works from a snapshot, so changes may go on meanwhile. */
    toBytesAsync(options?: AsyncOptions): Promise<Uint8Array<ArrayBuffer>> {
        return this.host.runFromSnapshot(toBytesCall(this.host), options);
    }

    /**
     * Saves the world to a folder, or as one file if the path ends in .tar. It works only in Node. A failed save leaves
     * the old world intact. It throws `busy` while another program is saving there, or if one has saved there since
     * this world last opened, saved or watched that path.
     */
    save(path: string | URL): void {
        this.host.run(saveCall(this.host, path));
    }

    /** As `save`, in time slices. It works from a snapshot, so changes may go on meanwhile. */
    saveAsync(path: string | URL, options?: AsyncOptions): Promise<void> {
        return this.host.runFromSnapshot(saveCall(this.host, path), options);
    }

    /**
     * Notes what is at a path now, whether a world or nothing. A later `save` there replaces just that, and throws
     * `busy` if another program has saved in between. It works only in Node.
     */
    watch(path: string | URL): void {
        watch(this.host, path);
    }

    /**
     * Whether queries may block to generate or read ground. If not, they answer from the best level of detail in
     * memory, and queue the rest for streaming. It starts true, except for a folder on the web.
     */
    get waits(): boolean {
        return this.#c.loam_stream_may_wait(this.host.world) !== 0;
    }

    set waits(waits: boolean) {
        this.host.read((_, world) => this.#c.loam_stream_set_waiting(world, Number(check.flag(waits, 'waits'))));
    }

    /**
     * Loads ground round the viewers for a few milliseconds, nearest first. Call it once a frame. Returns whether all
     * of that ground is loaded.
     */
    stream(viewers: Viewer | readonly Viewer[], { milliseconds = 4 } = {}): boolean {
        return this.streaming.follow(this, viewers, milliseconds);
    }

    /** Resolves once the ground round the viewers is in memory. Use it behind a loading screen. */
    load(viewers: Viewer | readonly Viewer[], { signal }: { signal?: AbortSignal } = {}): Promise<void> {
        return this.streaming.load(viewers, signal);
    }

    /**
     * Stores a PNG, JPEG or glTF file with the world. Returns the name by which a material or a scatter rule refers to
     * it.
     */
    addAsset(label: string, file: ArrayBuffer | ArrayBufferView): string {
        return this.host.read((scope, world) => {
            const bytes = check.bytes(file, 'the asset');
            const [text, data, name] = [
                scope.putText(label, 'label'),
                scope.putArray(Uint8Array, bytes),
                scope.allocate(abi.ASSET_NAME_SIZE),
            ];
            scope.check(this.#c.loam_asset_add(world, text, data, bytes.length, name, scope.error));
            return this.host.core.heap.text(name);
        });
    }

    /** Returns the bytes of a stored asset, given the name that a material or a scatter rule holds. */
    readAsset(name: string): Uint8Array<ArrayBuffer> {
        return this.host.read((scope, world) => {
            const read = (at: number, room: number) =>
                this.#c.loam_asset_read(world, scope.putText(name, 'name'), at, room, scope.error);
            return this.host.core.heap.copy(Uint8Array, ...scope.getItems(1, read));
        });
    }

    /**
     * Creates a set of collision shapes for any physics engine. It covers the terrains whose `physics.enabled` is set.
     */
    createColliders(options: CollidersOptions = {}): Colliders {
        return new Colliders(this, options);
    }

    /** Frees the world and all that was made from it, without saving. Any `Async` calls that are under way reject. */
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

    #setModes(changes: Partial<Modes>): void {
        this.host.modes = { ...this.host.modes, ...changes };
    }
}
