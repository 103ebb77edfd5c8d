import * as check from './check.js';
import { Colliders, type CollidersOptions } from './colliders.js';
import type { AsyncOptions } from './core.js';
import {
    type GenerateOptions,
    type HeightfieldOptions,
    type ImportOptions,
    type ImportSource,
    creatingHeightfield,
    generating,
    importing,
} from './creation.js';
import {
    type Delta,
    type DeltaBytes,
    type DeltaOptions,
    type Merge,
    applyingDelta,
    creatingDelta,
    mergingDelta,
} from './deltas.js';
import { type ApplyOptions, type Edit, type Reach, applying, reachOf } from './edits.js';
import * as abi from './generated/abi.js';
import { Ground } from './ground.js';
import { type Host, type Modes, WHOLE_WORLD } from './host.js';
import type { Loam } from './loam.js';
import { packing, saving, watch } from './saving.js';
import { Streaming, type Viewer } from './streaming.js';
import { Terrain } from './terrain.js';
import { type VolumeOptions, creatingVolume } from './voxels.js';

export interface History {
    /** The present author's. */
    undoSteps: number;
    redoSteps: number;
    /** Of all authors' steps, counted against the history budget. */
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
                ...scope.getItems(Uint32Array.BYTES_PER_ELEMENT, (at, room) =>
                    this.#c.loam_terrain_list(world, at, room),
                ),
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

    /** Takes back the author's last step, and returns whether there was one. Making a terrain is a step too. */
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

    /** Forgets the steps of all authors, as after building a level that players must not be able to undo. */
    clearHistory(): void {
        this.host.change((_, world) => this.#c.loam_history_clear(world));
    }

    /**
     * Whose steps are made, undone, redone and counted. It starts as 0. A server sets a player's number before it acts
     * for them. Undo never erases what another author has done since.
     */
    get author(): number {
        return this.host.modes.author;
    }

    set author(author: number) {
        this.#setModes({ author: check.count(author, 'author') });
    }

    /** Makes changes that are no undo steps and outlast the undoing of earlier ones, such as an earthquake. */
    withoutUndo<T>(change: () => T): T {
        const { isRecording } = this.host.modes;
        this.#setModes({ isRecording: false });
        try {
            return change();
        } finally {
            this.#setModes({ isRecording });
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

    /** What has changed, as bytes for a save game or for a server's clients. */
    createDelta(options: DeltaOptions = {}): Delta {
        return this.host.run(creatingDelta(this.host, options));
    }

    /** For a world on the web, whose delta may need files that have not come yet. Changes may go on meanwhile. */
    createDeltaAsync({ signal, ...options }: DeltaOptions & Pick<AsyncOptions, 'signal'> = {}): Promise<Delta> {
        return this.host.runFromSnapshot(creatingDelta(this.host, options), { signal });
    }

    /**
     * Applies all of a delta or none. It is no undo step. A whole delta also loads on a later version of its world, and
     * `onLog` then hears where both had changed the same thing.
     */
    applyDelta(delta: DeltaBytes): void {
        this.host.run(applyingDelta(this.host, delta));
    }

    applyDeltaAsync(delta: DeltaBytes, options?: AsyncOptions): Promise<void> {
        return this.host.runAsync(applyingDelta(this.host, delta), options);
    }

    /** As `applyDelta`, but it returns the conflicts and new ids in place of logging them. */
    mergeDelta(delta: DeltaBytes): Merge {
        return this.host.run(mergingDelta(this, delta));
    }

    mergeDeltaAsync(delta: DeltaBytes, options?: AsyncOptions): Promise<Merge> {
        return this.host.runAsync(mergingDelta(this, delta), options);
    }

    /**
     * Measures deltas from the world as it is now, and clears its history. Call it after building a level in code, so
     * that save games hold only what players did, and still load after that code is patched.
     */
    setBase(): void {
        this.host.change((scope, world) => this.#c.loam_delta_set_base(world, scope.error));
    }

    /**
     * Client-side prediction. It starts false. A change that is made while it is true stays on top of each delta that
     * arrives, until one has `answered` it; from then on only the server's version is left.
     */
    get predicting(): boolean {
        return this.host.modes.isPredicting;
    }

    set predicting(predicting: boolean) {
        this.#setModes({ isPredicting: check.flag(predicting, 'predicting') });
    }

    /**
     * Says whether the world has clients. The saves of one that has also keep the way from its base, so that a server
     * can restart from them. Until this is called, a world is taken to have clients once it has made a delta.
     */
    setServing(hasClients: boolean): void {
        const flag = Number(check.flag(hasClients, 'hasClients'));
        this.host.change((_, world) => this.#c.loam_delta_set_serving(world, flag));
    }

    /** The world as one file. `Loam.openWorld` takes it, and so does the command line under a name that ends in .tar. */
    toBytes(): Uint8Array<ArrayBuffer> {
        return this.host.run(packing(this.host));
    }

    /** Works from a snapshot, so changes may go on meanwhile. */
    toBytesAsync(options?: AsyncOptions): Promise<Uint8Array<ArrayBuffer>> {
        return this.host.runFromSnapshot(packing(this.host), options);
    }

    /**
     * In Node: saves to a folder, or as one file if the path ends in .tar. A failure leaves what was there, whole. It
     * throws `busy` while another program saves there, or if one has since this world opened, saved or watched it.
     */
    save(path: string | URL): void {
        this.host.run(saving(this.host, path));
    }

    /** Works from a snapshot, so changes may go on meanwhile. */
    saveAsync(path: string | URL, options?: AsyncOptions): Promise<void> {
        return this.host.runFromSnapshot(saving(this.host, path), options);
    }

    /** In Node: notes what is at a path now, be that a world or nothing. A later save replaces that, and nothing newer. */
    watch(path: string | URL): void {
        watch(this.host, path);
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
        return this.streaming.follow(this, viewers, milliseconds);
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
                scope.allocate(abi.ASSET_NAME_SIZE),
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

    #setModes(changes: Partial<Modes>): void {
        this.host.modes = { ...this.host.modes, ...changes };
    }
}
