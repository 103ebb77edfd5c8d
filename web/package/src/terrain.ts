import * as check from './check.js';
import { type GridCollider, wholeCollider } from './colliders.js';
import { type ColormapOptions, baking } from './colormaps.js';
import type { AsyncOptions } from './core.js';
import type { TerrainDocument } from './creation.js';
import { type ApplyOptions, type Edit, type Reach, Stroke, applying, reachOf } from './edits.js';
import { type ExportFormat, type ExportOptions, type Exported, exporting } from './exporting.js';
import type { Channels, ChunkInfo, ChunkKey, TerrainInfo } from './facts.js';
import { Biomes, type Instance, type ScatterInfo, type ScatterRule, type Waters, listWaters } from './features.js';
import * as abi from './generated/abi.js';
import { type GenerateValues, type PropertiesFields, type PropertiesValues, scatterRules } from './generated/fields.js';
import type { Picture, Rect, SampleWindow, Vec2, Vec3 } from './geometry.js';
import { Ground } from './ground.js';
import { decoder } from './heap.js';
import { type Mesh, type MeshOptions, meshing } from './meshes.js';
import type { Scope } from './scope.js';
import { type Tile, hasChanged, makeTile } from './tiles.js';
import { type VoxelMeshOptions, VoxelStream, type VoxelStreamOptions, meshChunk } from './voxels.js';
import type { World } from './world.js';

/** A heightfield or a volume. It belongs to its world, and goes when that is disposed of. */
export class Terrain extends Ground {
    readonly world: World;
    /** It is saved with the world, and never used twice in it. */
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

    /** False once it is removed, until that is undone. */
    get exists(): boolean {
        return !this.host.isDisposed && this.#c.loam_terrain_exists(this.host.world, this.id) !== 0;
    }

    get name(): string {
        return this.properties().name;
    }

    set name(name: string) {
        this.set({ name });
    }

    /** The volume that `excavate` has given this heightfield. Queries of the heightfield ask it too. */
    get caves(): Terrain | null {
        const { caves } = this.#info();
        return caves ? this.terrainWithId(caves) : null;
    }

    /** The heightfield whose caves this is. */
    get parent(): Terrain | null {
        const { parent } = this.#info();
        return parent ? this.terrainWithId(parent) : null;
    }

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

    /** Of the ground and nothing else: what `loam info` prints, on any machine, after the same steps. */
    hash(): string {
        return this.#info().hash;
    }

    /** A copy of all that can be changed without touching the ground. */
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

    /** The settings that it was generated from, or null if it was made another way. */
    generator(): GenerateValues | null {
        return this.host.read((scope, world) => {
            const desc = scope.make(abi.GenerateDesc);
            const found = this.#info() && this.#c.loam_terrain_get_generator(world, this.id, desc, 0);
            return found ? (scope.getOptions(abi.GenerateDesc, desc) as GenerateValues) : null;
        });
    }

    /** Takes it out of its world, as an undo step. */
    remove(): void {
        this.host.change((scope, world) => this.#c.loam_terrain_remove(world, this.id, scope.error));
    }

    /** Applies edits in order, all or none, as one undo step. A target that misses the terrain is an error. */
    apply(edits: Edit | readonly Edit[], options: ApplyOptions = {}): void {
        this.host.run(applying(this.host, this.id, edits, options));
    }

    /** Until it settles, queries see the old ground and other changes to the world are refused. */
    applyAsync(edits: Edit | readonly Edit[], { limit, ...options }: ApplyOptions & AsyncOptions = {}): Promise<void> {
        return this.host.runAsync(applying(this.host, this.id, edits, { limit }), options);
    }

    /** Checks edits in full without applying them, and says where they would act. */
    reach(edits: Edit | readonly Edit[]): Reach {
        return reachOf(this.host, this.id, edits);
    }

    /** Makes the first dab of a brush that is then dragged. `spacing` is in radii. */
    stroke(edit: Edit, { spacing = 0.25 } = {}): Stroke {
        return new Stroke(this.host, this.id, edit, spacing);
    }

    /** A heightfield's own heights, row by row. Past its edge bounded land repeats that edge, and a torus wraps. */
    readHeights(window: SampleWindow = this.#whole()): Float32Array<ArrayBuffer> {
        return this.readSamples('height', window);
    }

    /** Replaces heights, all or none, as one undo step. */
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

    /** As `readHeights`, for any channel. The window counts the samples of `level`, which keeps every 2^level-th. */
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

    /** Whether those samples could be read without waiting. If not, streaming is asked for them. */
    hasSamples(window: SampleWindow, level = 0): boolean {
        return this.host.read(
            (scope, world) =>
                this.#c.loam_window_is_ready(world, this.id, level, scope.put(abi.Window, window, 'window')) !== 0,
        );
    }

    /** Describes a chunk without reading its ground. */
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

    /** The lowest and the highest sample, in the world. */
    extremes(): { lowest: Vec3; highest: Vec3 } {
        return this.host.read((scope, world) => {
            const at = scope.allocate(2 * abi.Vec3.size);
            scope.check(this.#c.loam_terrain_get_extremes(world, this.id, at, at + abi.Vec3.size, scope.error));
            const [lowest, highest] = this.host.core.heap.list(abi.Vec3, at, 2);
            return { lowest, highest };
        });
    }

    /** The same place within a torus's first period. Other terrains give the point back. */
    wrap(point: Vec3): Vec3 {
        return this.host.read((scope, world) =>
            scope.get(abi.Vec3, (at) =>
                this.#c.loam_terrain_wrap(at, world, this.id, scope.put(abi.Vec3, point, 'point')),
            ),
        );
    }

    /** Triangles of a heightfield, or of a window of it. */
    mesh(options: MeshOptions = {}): Mesh {
        return this.host.run(meshing(this.host, this.id, options));
    }

    meshAsync({ signal, onProgress, ...options }: MeshOptions & AsyncOptions = {}): Promise<Mesh> {
        return this.host.runAsync(meshing(this.host, this.id, options), { signal, onProgress });
    }

    /** The surface of the rivers and lakes. It runs on under the shore, so that a depth test draws the waterline. */
    waterMesh(options: Omit<MeshOptions, 'maxError' | 'skirt'> = {}): Mesh {
        return this.host.run(meshing(this.host, this.id, options, this.#c.loam_water_mesh_create));
    }

    /** One chunk of a volume. It joins its neighbours of the same level, and at level 0 is what queries use. */
    voxelMesh(key: ChunkKey, options: VoxelMeshOptions = {}): Mesh {
        return meshChunk(this.host, this.id, key, options);
    }

    /** Meshes of a volume that follow some viewers and each edit. */
    createVoxelStream(options: VoxelStreamOptions = {}): VoxelStream {
        return new VoxelStream(this.host, this.id, options);
    }

    /** All that drawing needs of one chunk of a heightfield, at any level. */
    tile(key: ChunkKey): Tile {
        return makeTile(this.host, this.id, key);
    }

    /** Whether `tile` would not have to wait for ground. If it would, streaming is asked for that. */
    hasTile(key: ChunkKey): boolean {
        return this.host.read(
            (scope, world) => this.#c.loam_tile_is_ready(world, this.id, scope.put(abi.ChunkKey, key, 'key')) !== 0,
        );
    }

    /** Whether edits have reached a tile since `world.revision` was `since`. */
    tileHasChanged(key: ChunkKey, since: number): boolean {
        return hasChanged(this.host, this.id, key, since);
    }

    /** All of a bounded heightfield as one grid, for a single body. `World.createColliders` follows edits instead. */
    collider(): GridCollider {
        return wholeCollider(this);
    }

    /** The ground's colours as one picture, with north at the top. */
    colormap(options: ColormapOptions = {}): Picture {
        return this.host.run(baking(this.host, this.id, options));
    }

    colormapAsync({ signal, onProgress, ...options }: ColormapOptions & AsyncOptions = {}): Promise<Picture> {
        return this.host.runAsync(baking(this.host, this.id, options), { signal, onProgress });
    }

    /** What a scatter rule places in an area of the terrain's own x and z, less its greater edges. By default, all. */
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

    /** Whether `scatter` would not have to wait for ground. If it would, streaming is asked for that. */
    hasScatter(area: Rect): boolean {
        return this.host.read(
            (scope, world) =>
                this.#c.loam_scatter_is_ready(world, this.id, scope.put(abi.Rect, check.rect(area, 'area'))) !== 0,
        );
    }

    /** Removes one tree, bush or rock, given it or its id, as an undo step. */
    fell(instance: Instance | string): void {
        const id = typeof instance === 'object' ? instance?.id : instance;
        if (!/^[\da-f]{16}$/.test(id)) {
            check.refuse("an instance's id", 'as scatter() gave it', id);
        }
        this.host.change((scope, world) => this.#c.loam_scatter_fell(world, this.id, BigInt(`0x${id}`), scope.error));
    }

    /** The generated rivers and lakes in an area of the world, which endless land needs. */
    waters(area?: Rect): Waters {
        return listWaters(this.host, this.id, area);
    }

    /** The discs that the generator's `arenas` made level. */
    arenas(area?: Rect): { centre: Vec3; radius: number }[] {
        return this.host.read((scope, world) => {
            const within = area ? scope.put(abi.Rect, check.rect(area, 'area')) : 0;
            return scope.getList(abi.Arena, (at, room) =>
                this.#c.loam_arena_list(world, this.id, within, at, room, scope.error),
            );
        });
    }

    /** A heightmap or another map, as the bytes of a file. */
    export(format: ExportFormat, options: ExportOptions = {}): Exported {
        return this.host.run(exporting(this.host, this.id, format, options));
    }

    exportAsync(
        format: ExportFormat,
        { signal, onProgress, ...options }: ExportOptions & AsyncOptions = {},
    ): Promise<Exported> {
        return this.host.runAsync(exporting(this.host, this.id, format, options), { signal, onProgress });
    }

    /** Its heights and biome regions as plain JSON, which `World.import` takes. */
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
