// LOD selection for a heightfield, which is drawn as a quadtree of tiles. A tile stays on show until all the children
// that replace it are built.
import { type BufferGeometry, Group, type Material, type Mesh } from 'three';
import type { Vec2 } from '../geometry.js';
import type { ChunkKey, TerrainInfo } from '../terrain_info.js';
import type { Terrain } from '../terrain.js';
import type { GroundLook } from './ground_look.js';
import { type Part, type View, distanceOutside, createStaticMesh, spansNear, readIfLoaded } from './part.js';
import { TILE_CELLS, type TilePlace, cellsAlong, buildTileGeometry, placeOf } from './tile_geometry.js';
import type { Water } from './water.js';

/**
 * A tile that has been split stays split out to this multiple of its distance, so that a jittering camera rebuilds
 * nothing.
 */
const HYSTERESIS = 1.15;
const MAX_TORUS_COPIES = 6;
const ENDLESS_REACH_CELLS = 32768;

interface BuiltTile {
    key: ChunkKey;
    place: TilePlace;
    ground: BufferGeometry;
    water: BufferGeometry | null;
    isStale: boolean;
    /** The tile's meshes, for each copy of a torus that shows it. Other terrains have one copy. */
    meshes: Map<string, Mesh[]>;
}

/** The result of one traversal of the quadtree. */
interface Selection {
    kept: Set<BuiltTile>;
    shown: Set<Mesh>;
    split: Set<string>;
    /**
     * The tiles to build, lowest `priority` first. It is the distance in cells of the tile's level, or negative for a
     * tile that an edit has made stale.
     */
    wanted: Map<string, { key: ChunkKey; priority: number }>;
}

export interface HeightfieldSetup {
    material: Material;
    look: GroundLook;
    water: Water | null;
    /** The distance out to which each level is used, in cells of that level. */
    detail: number;
}

const nameOf = ({ x, z, level }: ChunkKey) => `${level},${x},${z}`;

export class Heightfield implements Part {
    readonly root = new Group();
    readonly #terrain: Terrain;
    readonly #setup: HeightfieldSetup;
    readonly #tiles = new Map<string, BuiltTile>();
    /** The tiles whose ground cannot be read. Their parents are drawn instead. */
    readonly #unreadable = new Set<string>();
    #split = new Set<string>();

    constructor(terrain: Terrain, setup: HeightfieldSetup) {
        this.#terrain = terrain;
        this.#setup = setup;
    }

    update(view: View): boolean {
        let selection = this.#select(view);
        while (this.#buildSome(selection, view)) {
            selection = this.#select(view);
            if (performance.now() > view.deadline) {
                break;
            }
        }
        this.#show(selection);
        return selection.wanted.size === 0;
    }

    groundChanged(since: number): void {
        this.#tiles.forEach((tile) => (tile.isStale ||= this.#terrain.tileHasChanged(tile.key, since)));
    }

    lookChanged(): void {
        this.#unreadable.clear();
        this.#tiles.forEach((tile) => (tile.isStale = true));
    }

    dispose(): void {
        this.#show({ kept: new Set(), shown: new Set(), split: new Set(), wanted: new Map() });
    }

    #select(view: View): Selection {
        const selection: Selection = { kept: new Set(), shown: new Set(), split: new Set(), wanted: new Map() };
        const { info, localEye } = view;
        const { domain, cell, corner, size } = info;
        const visit = (x: number, z: number, level: number, shift: Vec2) => {
            const tile = this.#obtain({ x, y: 0, z, level }, selection, 0);
            if (tile) {
                this.#visit(tile, shift, view, selection);
            }
        };
        if (domain === 'endless') {
            const reach = Math.min(view.distance, ENDLESS_REACH_CELLS * cell.x);
            const level = Math.min(
                Math.max(Math.ceil(Math.log2(reach / cell.x / (3 * TILE_CELLS))), 0),
                info.levels - 1,
            );
            const near = (axis: 'x' | 'z') =>
                spansNear(localEye[axis] - corner[axis], reach, TILE_CELLS * 2 ** level * cell[axis]);
            near('z').forEach((z) => near('x').forEach((x) => visit(x, z, level, { x: 0, z: 0 })));
        } else {
            const copies = (axis: 'x' | 'z') =>
                domain === 'torus'
                    ? spansNear(
                          localEye[axis] - corner[axis],
                          Math.min(view.distance, MAX_TORUS_COPIES * size[axis]),
                          size[axis],
                      )
                    : [0];
            copies('z').forEach((z) =>
                copies('x').forEach((x) => visit(0, 0, info.levels - 1, { x: x * size.x, z: z * size.z })),
            );
        }
        return selection;
    }

    /**
     * Returns a tile if it has been built, even if it is stale. Otherwise it adds the tile to those that are wanted.
     */
    #obtain(key: ChunkKey, selection: Selection, priority: number): BuiltTile | undefined {
        const name = nameOf(key);
        const tile = this.#tiles.get(name);
        if (tile) {
            selection.kept.add(tile);
        } else if (!this.#unreadable.has(name) && priority < (selection.wanted.get(name)?.priority ?? Infinity)) {
            selection.wanted.set(name, { key, priority });
        }
        return tile;
    }

    #visit(tile: BuiltTile, shift: Vec2, view: View, selection: Selection): void {
        const { key, place: where } = tile;
        const { min, max } = tile.ground.boundingBox!;
        const { x, y, z } = view.localEye;
        const across = Math.hypot(
            distanceOutside(x - shift.x - where.origin.x, 0, where.columns[TILE_CELLS]),
            distanceOutside(z - shift.z - where.origin.z, 0, where.rows[TILE_CELLS]),
        );
        if (across > view.distance) {
            return;
        }
        const cells =
            Math.hypot(across, distanceOutside(y, min.y, max.y)) /
            (Math.min(view.info.cell.x, view.info.cell.z) * 2 ** (key.level - 1));
        const copy = `${shift.x},${shift.z}`;
        const name = `${nameOf(key)},${copy}`;
        if (key.level > 0 && cells < this.#setup.detail * (this.#split.has(name) ? HYSTERESIS : 1)) {
            selection.split.add(name);
            const children = childrenOf(key, view.info).map((child) => this.#obtain(child, selection, cells));
            if (children.every((child) => child !== undefined)) {
                return children.forEach((child) => this.#visit(child, shift, view, selection));
            }
        }
        // Stale tiles get a negative priority, so that an edit shows before any more detail does.
        if (tile.isStale) {
            selection.wanted.set(nameOf(key), { key, priority: -1 / (1 + cells * 2 ** key.level) });
        }
        this.#meshesOf(tile, copy, shift).forEach((mesh) => selection.shown.add(mesh));
    }

    #meshesOf({ place: { origin }, ground, water, meshes }: BuiltTile, copy: string, shift: Vec2): Mesh[] {
        if (!meshes.has(copy)) {
            const at = { x: origin.x + shift.x, y: 0, z: origin.z + shift.z };
            const wet = water ? [createStaticMesh(water, this.#setup.water!.material, at, false)] : [];
            meshes.set(copy, [createStaticMesh(ground, this.#setup.material, at, true), ...wet]);
        }
        return meshes.get(copy)!;
    }

    /** Builds wanted tiles in order until the deadline, and at least one if it can. Returns whether it built any. */
    #buildSome({ wanted }: Selection, { info, deadline }: View): boolean {
        const { look, water } = this.#setup;
        let count = 0;
        for (const { key, priority } of [...wanted.values()].sort((a, b) => a.priority - b.priority)) {
            // A brush may touch four tiles, and they are rebuilt in the same frame so that no crack shows between them.
            if (count >= (priority < 0 ? 4 : 1) && performance.now() > deadline) {
                break;
            }
            const tile = readIfLoaded(
                this.#terrain,
                () => this.#terrain.hasTile(key),
                () => this.#terrain.tile(key),
            );
            if (tile === null) {
                this.#unreadable.add(nameOf(key));
                this.#drop(nameOf(key));
                count++;
            } else if (tile) {
                const where = placeOf(info, key);
                const ground = buildTileGeometry(tile, where, key.level, look);
                this.#drop(nameOf(key));
                this.#tiles.set(nameOf(key), {
                    key,
                    place: where,
                    ground,
                    water: water?.buildOverTile(tile, where) ?? null,
                    isStale: false,
                    meshes: new Map(),
                });
                count++;
            }
        }
        return count > 0;
    }

    #show({ kept, shown, split }: Selection): void {
        this.root.remove(...this.root.children.filter((mesh) => !shown.has(mesh as Mesh)));
        shown.forEach((mesh) => mesh.parent || this.root.add(mesh));
        this.#split = split;
        for (const [name, tile] of this.#tiles) {
            tile.meshes.forEach(([ground], copy) => shown.has(ground) || tile.meshes.delete(copy));
            if (!kept.has(tile)) {
                this.#drop(name);
            }
        }
    }

    #drop(name: string): void {
        this.#tiles.get(name)?.ground.dispose();
        this.#tiles.get(name)?.water?.dispose();
        this.#tiles.delete(name);
    }
}

function childrenOf({ x, z, level }: ChunkKey, info: TerrainInfo): ChunkKey[] {
    const side = TILE_CELLS * 2 ** (level - 1);
    return [0, 1, 2, 3]
        .map((i) => ({ x: 2 * x + (i & 1), y: 0, z: 2 * z + (i >> 1), level: level - 1 }))
        .filter((child) => child.x * side < cellsAlong(info, 'x') && child.z * side < cellsAlong(info, 'z'));
}
