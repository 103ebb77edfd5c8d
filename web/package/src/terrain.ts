// The Terrain class. Its queries are inherited from ground.ts.
import * as check from './check.js';
import { type GridCollider, wholeCollider } from './colliders.js';
import { type ColormapOptions, colormapCall } from './colormaps.js';
import type { AsyncOptions } from './core.js';
import type { TerrainDocument } from './creation.js';
import { type ApplyOptions, type Edit, type Reach, Stroke, applyCall, reachOf } from './edits.js';
import { type ExportFormat, type ExportOptions, type Exported, exportCall } from './exporting.js';
import type { Channels, ChunkInfo, ChunkKey, TerrainInfo } from './terrain_info.js';
import { Biomes, type Instance, type ScatterInfo, type ScatterRule, type Waters, listWaters } from './features.js';
import * as abi from './generated/abi.js';
import { type GenerateValues, type PropertiesFields, type PropertiesValues, scatterRules } from './generated/fields.js';
import type { Picture, Rect, SampleWindow, Vec2, Vec3 } from './geometry.js';
import { Ground } from './ground.js';
import { decoder } from './heap.js';
import { type Mesh, type MeshOptions, meshCall } from './meshes.js';
import type { Scope } from './scope.js';
import { type Tile, hasChanged, makeTile } from './tiles.js';
import { type VoxelMeshOptions, VoxelStream, type VoxelStreamOptions, meshChunk } from './voxels.js';
import type { World } from './world.js';

/** A heightfield or a volume (voxel terrain). It belongs to its world, and is freed when the world is disposed of. */
export class Terrain extends Ground {
    readonly world: World;
    /** The terrain's number. It is saved with the world, which never gives it to another terrain. */
    readonly id: number;
    readonly biomes: Biomes;

    /** @internal */
    constructor(world: World, id: number) {
        super(world.host, id);
        this.world = world;
        this.id = id;
        this.biomes = new Biomes(world.host, id);
    }

    /** @internal */
    terrainWithId(id: number): Terrain {
        return this.world.terrainWithId(id);
    }

    /** False after the terrain is removed, unless that is undone, and after its world is disposed of. */
    get exists(): boolean {
        return !this.host.isDisposed && this.#c.loam_terrain_exists(this.host.world, this.id) !== 0;
    }

    get name(): string {
        return this.properties().name;
    }

    set name(name: string) {
        this.set({ name });
    }

    /**
     * The volume that holds the caves which `excavate` dug in this heightfield, or null. Queries of the heightfield
     * include its caves.
     */
    get caves(): Terrain | null {
        const { caves } = this.#info();
        return caves ? this.terrainWithId(caves) : null;
    }

    /** If this volume holds the caves of a heightfield, that heightfield. Otherwise null. */
    get parent(): Terrain | null {
        const { parent } = this.#info();
        return parent ? this.terrainWithId(parent) : null;
    }

    /** The terrain's kind, size, placement, range of heights and sea. */
    info(): TerrainInfo {
        const info = this.#info();
        const { kind, domain, levels, chunkCells, transform, low, high, bounds, holes, revision } = info;
        const lift = ({ x, z }: Vec2, y: number) => ({ x, y, z });
        return {
            ...{ kind, domain, levels, chunkCells, transform, low, high, bounds, holes, revision },
            samples: lift(info.samples, info.samplesY),
            cell: lift(info.cell, info.cellY),
            size: lift(info.size, info.sizeY),
            corner: lift(info.corner, info.cornerY),
            sea: info.sea as TerrainInfo['sea'],
        };
    }

    /** A hash of the ground alone. It equals the hash that `loam info` prints after the same steps, on any machine. */
    hash(): string {
        return this.#info().hash;
    }

    /**
     * A copy of the terrain's properties: its name, position, look, scatter and all else that is not the ground itself.
     */
    properties(): PropertiesValues {
        return this.host.read((scope) => scope.getOptions(abi.Properties, this.#properties(scope))) as PropertiesValues;
    }

    /** Changes the properties that are named, at any depth, as one undo step: `set({ look: { seaLevel: 4 } })`. */
    set(properties: PropertiesFields): void {
        this.host.change((scope, world) => {
            const changed = scope.setOptions(abi.Properties, this.#properties(scope), properties);
            this.#c.loam_terrain_set_properties(world, this.id, changed, scope.error);
        });
    }

    /** The settings that the terrain was generated from, or null if it was made another way. */
    generator(): GenerateValues | null {
        return this.host.read((scope, world) => {
            const desc = scope.make(abi.GenerateDesc);
            const found = this.#info() && this.#c.loam_terrain_get_generator(world, this.id, desc, 0);
            return found ? (scope.getOptions(abi.GenerateDesc, desc) as GenerateValues) : null;
        });
    }

    /** Removes the terrain from its world, as an undo step. */
    remove(): void {
        this.host.change((scope, world) => this.#c.loam_terrain_remove(world, this.id, scope.error));
    }

    /**
     * Applies edits in order, as one undo step. If any fails, none is applied. An edit that misses the terrain is an
     * error.
     */
    apply(edits: Edit | readonly Edit[], options: ApplyOptions = {}): void {
        this.host.run(applyCall(this.host, this.id, edits, options));
    }

    /**
     * As `apply`, in time slices. Until it ends, queries see the old ground and other changes to the world throw
     * `busy`.
     */
    applyAsync(edits: Edit | readonly Edit[], { limit, ...options }: ApplyOptions & AsyncOptions = {}): Promise<void> {
        return this.host.runAsync(applyCall(this.host, this.id, edits, { limit }), options);
    }

    /** Validates edits without applying them, and says how much ground they would reach. */
    reach(edits: Edit | readonly Edit[]): Reach {
        return reachOf(this.host, this.id, edits);
    }

    /** Starts a brush stroke with its first dab. `spacing` is the distance between dabs, in brush radii. */
    stroke(edit: Edit, { spacing = 0.25 } = {}): Stroke {
        return new Stroke(this.host, this.id, edit, spacing);
    }

    /**
     * Reads a heightfield's heights in its own space, row by row. Where the window passes the edge, bounded land
     * repeats that edge and a torus wraps.
     */
    readHeights(window: SampleWindow = this.#whole()): Float32Array<ArrayBuffer> {
        return this.readSamples('height', window);
    }

    /** Replaces the heights in a window, given row by row, as one undo step. */
    writeHeights(window: SampleWindow, heights: ArrayLike<number>): void {
        this.host.change((scope, world) => {
            const place = scope.put(abi.Window, window, 'window');
            const given = scope.putArray(
                Float32Array,
                check.numbers(heights, 'heights', { length: window.width * window.depth }),
            );
            this.#c.loam_write_heights(world, this.id, place, given, scope.error);
        });
    }

    /**
     * As `readHeights`, for any channel and level of detail. The window is in samples of `level`, which has every
     * 2^level-th sample.
     */
    readSamples<Channel extends keyof Channels>(
        channel: Channel,
        window: SampleWindow = this.#whole(),
        level = 0,
    ): Channels[Channel] {
        return this.host.read((scope, world) => {
            const place = scope.put(abi.Window, window, 'window');
            const index = channel === 'layers' ? -1 : check.choice(abi.Channel, channel, 'channel');
            const count = Math.max(window.width, 0) * Math.max(window.depth, 0);
            const read = (at: number) =>
                index < 0
                    ? this.#c.loam_read_layers(world, this.id, check.whole(level, 'level'), place, at, scope.error)
                    : this.#c.loam_read_samples(
                          world,
                          this.id,
                          index,
                          check.whole(level, 'level'),
                          place,
                          at,
                          scope.error,
                      );
            if (channel === 'cleared') {
                return scope.getArray(Uint32Array, count, read);
            }
            return channel === 'height' || channel === 'water'
                ? scope.getArray(Float32Array, count, read)
                : scope.getArray(
                      Uint8Array,
                      count * (channel === 'paint' || channel === 'layers' ? abi.LayerMix.size : 1),
                      read,
                  );
        }) as Channels[Channel];
    }

    /** Whether `readSamples` could read a window without waiting. If not, that ground is queued for streaming. */
    hasSamples(window: SampleWindow, level = 0): boolean {
        return this.host.read(
            (scope, world) =>
                this.#c.loam_window_is_ready(world, this.id, level, scope.put(abi.Window, window, 'window')) !== 0,
        );
    }

    /** The range of heights and the revision of a chunk. It does not need to load the chunk. */
    chunkInfo(key: ChunkKey): ChunkInfo {
        const { low, high, revision } = this.host.read((scope, world) =>
            scope.get(abi.ChunkInfo, (at) =>
                this.#c.loam_chunk_get_info(world, this.id, scope.put(abi.ChunkKey, key, 'key'), at, scope.error),
            ),
        );
        return { low, high, revision };
    }

    /** The full-detail chunks that have changed since `world.revision` was `since`. */
    changedChunks(since: number): ChunkKey[] {
        const revision = BigInt(check.count(since, 'since', 8));
        return this.host.read((scope, world) =>
            scope.getList(abi.ChunkKey, (at, room) =>
                this.#c.loam_chunk_list_changed(world, this.id, revision, at, BigInt(room), scope.error),
            ),
        );
    }

    /** The positions in the world of the lowest and the highest sample. */
    extremes(): { lowest: Vec3; highest: Vec3 } {
        return this.host.read((scope, world) => {
            const at = scope.allocate(2 * abi.Vec3.size);
            scope.check(this.#c.loam_terrain_get_extremes(world, this.id, at, at + abi.Vec3.size, scope.error));
            const [lowest, highest] = this.host.core.heap.list(abi.Vec3, at, 2);
            return { lowest, highest };
        });
    }

    /**
     * On a torus, moves a point to the same place within the first period. Other terrains return the point unchanged.
     */
    wrap(point: Vec3): Vec3 {
        return this.host.read((scope, world) =>
            scope.get(abi.Vec3, (at) =>
                this.#c.loam_terrain_wrap(at, world, this.id, scope.put(abi.Vec3, point, 'point')),
            ),
        );
    }

    /** Makes a triangle mesh of a heightfield, or of a window of it. */
    mesh(options: MeshOptions = {}): Mesh {
        return this.host.run(meshCall(this.host, this.id, options));
    }

    /** As `mesh`, in time slices. */
    meshAsync({ signal, onProgress, ...options }: MeshOptions & AsyncOptions = {}): Promise<Mesh> {
        return this.host.runAsync(meshCall(this.host, this.id, options), { signal, onProgress });
    }

    /** Makes a mesh of the rivers and lakes. It extends under the shore, so that the depth test draws the waterline. */
    waterMesh(options: Omit<MeshOptions, 'maxError' | 'skirt'> = {}): Mesh {
        return this.host.run(meshCall(this.host, this.id, options, this.#c.loam_water_mesh_create));
    }

    /**
     * Makes the mesh of one chunk of a volume. It joins its neighbours of the same level without cracks. At level 0 its
     * triangles are those that queries use.
     */
    voxelMesh(key: ChunkKey, options: VoxelMeshOptions = {}): Mesh {
        return meshChunk(this.host, this.id, key, options);
    }

    /**
     * Creates a stream of a volume's meshes, whose level of detail follows some viewers, and which follows each edit.
     */
    createVoxelStream(options: VoxelStreamOptions = {}): VoxelStream {
        return new VoxelStream(this.host, this.id, options);
    }

    /** Bakes what a renderer needs of one chunk of a heightfield, at any level of detail. */
    tile(key: ChunkKey): Tile {
        return makeTile(this.host, this.id, key);
    }

    /** Whether `tile` could run without waiting for ground. If not, that ground is queued for streaming. */
    hasTile(key: ChunkKey): boolean {
        return this.host.read(
            (scope, world) => this.#c.loam_tile_is_ready(world, this.id, scope.put(abi.ChunkKey, key, 'key')) !== 0,
        );
    }

    /** Whether edits have reached a tile since `world.revision` was `since`. */
    tileHasChanged(key: ChunkKey, since: number): boolean {
        return hasChanged(this.host, this.id, key, since);
    }

    /** Makes one collider of a whole bounded heightfield. It does not follow edits, as `World.createColliders` does. */
    collider(): GridCollider {
        return wholeCollider(this);
    }

    /** Bakes the ground's colours into one picture, with north (-z) at the top. */
    colormap(options: ColormapOptions = {}): Picture {
        return this.host.run(colormapCall(this.host, this.id, options));
    }

    /** As `colormap`, in time slices. */
    colormapAsync({ signal, onProgress, ...options }: ColormapOptions & AsyncOptions = {}): Promise<Picture> {
        return this.host.runAsync(colormapCall(this.host, this.id, options), { signal, onProgress });
    }

    /**
     * Lists the trees, bushes or rocks that a scatter rule places in an area, by default on the whole terrain. The area
     * is in the terrain's own x and z, and excludes its edges at x1 and z1.
     */
    scatter(rule: ScatterRule, area: Rect = [-Infinity, -Infinity, Infinity, Infinity]): Instance[] {
        const index = check.choice(scatterRules, rule, 'rule');
        return this.host.read((scope, world) => {
            const within = scope.put(abi.Rect, check.rect(area, 'area'));
            const size = scope.put(abi.Vec2, { x: area[2] - area[0], z: area[3] - area[1] });
            const most = Math.min(Number(this.#c.loam_scatter_bound(world, this.id, index, size)), 1 << 16);
            const list = (at: number, room: number) =>
                this.#c.loam_scatter_list(world, this.id, index, within, at, BigInt(room), scope.error);
            return scope.getList(abi.Instance, list, most);
        });
    }

    /** Says whether a scatter rule is on, which model it places, and from what distance that is an impostor. */
    scatterInfo(rule: ScatterRule): ScatterInfo {
        const index = check.choice(scatterRules, rule, 'rule');
        return this.host.read((scope, world) => {
            const properties = this.#properties(scope);
            return {
                // The bound is 0 for a rule that is off, and otherwise above 0 for an area of any size.
                isOn: this.#c.loam_scatter_bound(world, this.id, index, scope.put(abi.Vec2, { x: 1, z: 1 })) > 0,
                model: this.host.core.heap.text(this.#c.loam_bridge_scatter_model(properties, index)),
                cardDistance: this.#c.loam_bridge_scatter_card_distance(properties, index),
            };
        });
    }

    /** Whether `scatter` could list an area without waiting for ground. If not, that ground is queued for streaming. */
    hasScatter(area: Rect): boolean {
        return this.host.read(
            (scope, world) =>
                this.#c.loam_scatter_is_ready(world, this.id, scope.put(abi.Rect, check.rect(area, 'area'))) !== 0,
        );
    }

    /** Removes one tree, bush or rock, as an undo step. It takes an instance from `scatter`, or the instance's id. */
    fell(instance: Instance | string): void {
        const id = typeof instance === 'object' ? instance?.id : instance;
        if (!/^[\da-f]{16}$/.test(id)) {
            check.refuse("an instance's id", 'as scatter() gave it', id);
        }
        this.host.change((scope, world) => this.#c.loam_scatter_fell(world, this.id, BigInt(`0x${id}`), scope.error));
    }

    /**
     * Lists the generated rivers and lakes, within an area of the world if one is given. Endless land needs the area.
     */
    waters(area?: Rect): Waters {
        return listWaters(this.host, this.id, area);
    }

    /** Lists the level discs that the generator's option `arenas` made, within an area if one is given. */
    arenas(area?: Rect): { centre: Vec3; radius: number }[] {
        return this.host.read((scope, world) => {
            const within = area ? scope.put(abi.Rect, check.rect(area, 'area')) : 0;
            return scope.getList(abi.Arena, (at, room) =>
                this.#c.loam_arena_list(world, this.id, within, at, room, scope.error),
            );
        });
    }

    /** Exports a heightmap or another map, as the bytes of a file. */
    export(format: ExportFormat, options: ExportOptions = {}): Exported {
        return this.host.run(exportCall(this.host, this.id, format, options));
    }

    /** As `export`, in time slices. */
    exportAsync(
        format: ExportFormat,
        { signal, onProgress, ...options }: ExportOptions & AsyncOptions = {},
    ): Promise<Exported> {
        return this.host.runAsync(exportCall(this.host, this.id, format, options), { signal, onProgress });
    }

    /** The terrain's heights and biome regions as plain JSON, which `World.import` takes. */
    toDocument(options: Pick<ExportOptions, 'rect' | 'local'> = {}): TerrainDocument {
        return JSON.parse(decoder.decode(this.export('json', options).bytes)) as TerrainDocument;
    }

    get #c(): abi.Functions {
        return this.host.core.c;
    }

    #info(): abi.TerrainInfo {
        return this.host.read((scope, world) =>
            scope.get(abi.TerrainInfo, (at) => this.#c.loam_terrain_get_info(world, this.id, at, scope.error)),
        );
    }

    #properties(scope: Scope): number {
        const at = scope.make(abi.Properties);
        scope.check(this.#c.loam_terrain_get_properties(this.host.world, this.id, at, scope.error));
        return at;
    }

    #whole(): SampleWindow {
        const { samples, domain } = this.#info();
        return domain === 'endless'
            ? check.refuse('on endless land the window', 'given', undefined)
            : { x: 0, z: 0, width: samples.x, depth: samples.z };
    }
}
