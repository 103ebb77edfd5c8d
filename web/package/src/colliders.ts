// Collision shapes for any physics engine, kept current while the ground is edited and streamed.
import * as check from './check.js';
import * as abi from './generated/abi.js';
import type { Quaternion, Transform, Vec2, Vec3 } from './geometry.js';
import type { Capsule } from './ground.js';
import type { ChunkKey } from './terrain_info.js';
import type { Terrain } from './terrain.js';
import type { World } from './world.js';

/** What all colliders have. A collider is one static body. Its arrays are copies, and it never changes. */
interface Body {
    /** Identifies it within its set. Ids count from 0, and the id of a removed collider is used again. */
    id: number;
    terrain: Terrain;
    key: ChunkKey;
    /** The position and the rotation take the shape from its own space to the world. */
    position: Vec3;
    rotation: Quaternion;
    physics: { friction: number; restitution: number; collisionGroup: number; collisionMask: number };
}

/** A triangle mesh, wound anticlockwise as seen from the air. */
interface Triangles {
    positions: Float32Array<ArrayBuffer>;
    indices: Uint32Array<ArrayBuffer>;
}

/**
 * A piece of a heightfield. Sample (i, j) lies at (i * cell.x, heights[j * samples.x + i], j * cell.z), and each cell
 * is split along the diagonal from (i + 1, j) to (i, j + 1). `positions` and `indices` give the same ground as
 * triangles, without its holes, and are computed when they are first read.
 */
export interface GridCollider extends Body, Readonly<Triangles> {
    shape: 'grid';
    samples: Vec2;
    cell: Vec2;
    heights: Float32Array<ArrayBuffer>;
    /** One byte a cell, which is 1 where the cell is a hole. Null if there are no holes. */
    holes: Uint8Array<ArrayBuffer> | null;
    /** The ground layer of each cell, as an index into `layerNames`. Null if layers are turned off. */
    layers: Uint8Array<ArrayBuffer> | null;
}

/** A piece of a volume, or of a heightfield's caves. */
export interface TrianglesCollider extends Body, Triangles {
    shape: 'triangles';
    /** The ground layer of each triangle, as an index into `layerNames`. Null if layers are turned off. */
    layers: Uint8Array<ArrayBuffer> | null;
}

/** The trunks and rocks that stand on one chunk, each with the id of its `Instance`. */
export interface CapsulesCollider extends Body {
    shape: 'capsules';
    capsules: (Capsule & { instance: string })[];
}

export type Collider = GridCollider | TrianglesCollider | CapsulesCollider;

/** A sphere within which colliders are needed. A radius of Infinity covers all of a bounded terrain. */
export interface Interest {
    position: Vec3;
    radius: number;
}

/**
 * What to do in the physics engine: first remove the bodies with the ids in `removed`, and then add those in `added`. A
 * collider that has changed is in both lists.
 */
export interface ColliderChanges {
    removed: number[];
    added: Collider[];
}

export interface CollidersOptions {
    /** An update that needs more chunks than this is refused. The default is 16,384. */
    maxChunks?: number;
    /** Whether colliders carry ground layers. The default is true, but the layers take most of the time to build. */
    layers?: boolean;
}

function toQuaternion({ xAxis, yAxis, zAxis }: Transform): Quaternion {
    // Each row is the quaternion scaled by one of its own components. The row of a large component is the most exact.
    const [xy, xz, yz] = [xAxis.y + yAxis.x, xAxis.z + zAxis.x, yAxis.z + zAxis.y];
    const [xw, yw, zw] = [yAxis.z - zAxis.y, zAxis.x - xAxis.z, xAxis.y - yAxis.x];
    const rows = [
        [1 + xAxis.x - yAxis.y - zAxis.z, xy, xz, xw],
        [xy, 1 - xAxis.x + yAxis.y - zAxis.z, yz, yw],
        [xz, yz, 1 - xAxis.x - yAxis.y + zAxis.z, zw],
        [xw, yw, zw, 1 + xAxis.x + yAxis.y + zAxis.z],
    ];
    const best = rows.find((row, index) => row[index] >= 1 - 1e-9)!;
    const [x, y, z, w] = best.map((member) => member / Math.hypot(...best));
    return { x, y, z, w };
}

function triangulate({ samples, cell, heights, holes }: GridCollider): Triangles {
    const positions = new Float32Array(3 * heights.length);
    const indices = new Uint32Array(6 * (samples.x - 1) * (samples.z - 1));
    let count = 0;
    for (let at = 0; at < heights.length; at++) {
        const [i, j] = [at % samples.x, Math.floor(at / samples.x)];
        positions.set([i * cell.x, heights[at], j * cell.z], 3 * at);
        if (i < samples.x - 1 && j < samples.z - 1 && !holes?.[at - j]) {
            indices.set([at, at + samples.x, at + 1, at + 1, at + samples.x, at + samples.x + 1], count);
            count += 6;
        }
    }
    return { positions, indices: indices.slice(0, count) };
}

function readCollider(world: World, at: number, id: number): Collider {
    const { heap } = world.host.core;
    const { shape, terrain, key, transform, physics, grid, triangles, capsules } = abi.Collider.read(heap, at);
    const { friction, restitution, collisionGroup, collisionMask } = physics;
    const body: Body = {
        ...{ id, terrain: world.terrainWithId(terrain), key },
        ...{ position: transform.position, rotation: toQuaternion(transform) },
        physics: { friction, restitution, collisionGroup, collisionMask },
    };
    const bytes = (from: number, count: number) => (from ? heap.copy(Uint8Array, from, count) : null);
    if (shape === 'capsules') {
        const ids = heap.borrow(BigUint64Array, capsules.instances, capsules.count);
        const items = heap.list(abi.Capsule, capsules.items, capsules.count);
        return {
            ...body,
            shape,
            capsules: items.map((item, i) => ({ ...item, instance: ids[i].toString(16).padStart(16, '0') })),
        };
    }
    if (shape === 'triangles') {
        const positions = heap.copy(Float32Array, triangles.positions, 3 * triangles.vertexCount);
        const indices = heap.copy(Uint32Array, triangles.indices, 3 * triangles.triangleCount);
        return { ...body, shape, positions, indices, layers: bytes(triangles.layers, triangles.triangleCount) };
    }
    const { samples, cell } = grid;
    const cells = (samples.x - 1) * (samples.z - 1);
    let made: Triangles | undefined;
    const collider: GridCollider = {
        ...{ ...body, shape, samples, cell },
        heights: heap.copy(Float32Array, grid.heights, samples.x * samples.z),
        holes: bytes(grid.holes, cells),
        layers: bytes(grid.layers, cells),
        get positions() {
            return (made ??= triangulate(collider)).positions;
        },
        get indices() {
            return (made ??= triangulate(collider)).indices;
        },
    };
    return collider;
}

export function wholeCollider(terrain: Terrain): GridCollider {
    const { host, world, id } = terrain;
    const { c } = host.core;
    return host.read((scope, address) => {
        const at = scope.check(c.loam_collider_create_whole(address, id, scope.error));
        scope.defer(() => c.loam_collider_destroy(at));
        return readCollider(world, at, 0) as GridCollider;
    });
}

/** A set with one collider for each chunk near some points of interest. Get it from `World.createColliders`. */
export class Colliders implements Disposable {
    readonly #world: World;
    readonly #free: () => void;
    /** The ids of the colliders that the caller holds. */
    readonly #known = new Set<number>();
    #address: number;
    #revision = 0n;

    /** @internal */
    constructor(world: World, { maxChunks, layers, ...rest }: CollidersOptions) {
        check.nothingElse(rest);
        const { c } = world.host.core;
        this.#world = world;
        this.#address = world.host.read((scope, address) =>
            c.loam_colliders_create(address, scope.put(abi.CollidersDesc, { maxChunks, layers }), scope.error),
        );
        this.#free = world.host.own(() => {
            c.loam_colliders_destroy(this.#address);
            this.#address = 0;
        });
    }

    /**
     * Builds the colliders that the interests lack, rebuilds those whose ground was edited, and drops those that are
     * out of reach. Call it before each step of the physics.
     */
    update(interests: Interest | readonly Interest[]): ColliderChanges {
        const { host } = this.#world;
        const { c } = host.core;
        const list = [interests].flat();
        return host.read((scope) => {
            const set = check.alive(this.#address, 'the set of colliders');
            scope.check(
                c.loam_colliders_update(
                    set,
                    scope.putList(abi.Interest, list, 'an interest'),
                    list.length,
                    scope.error,
                ),
            );
            const changes = scope.getList(abi.ColliderChange, (at, room) =>
                c.loam_colliders_list_changes(set, this.#revision, at, room),
            );
            this.#revision = c.loam_colliders_get_revision(set);
            const removed = changes.map(({ id }) => id).filter((id) => this.#known.delete(id));
            const added = changes.filter(({ event }) => event !== 'dropped').map(({ id }) => id);
            added.forEach((id) => this.#known.add(id));
            return { removed, added: added.map((id) => readCollider(this.#world, c.loam_colliders_get(set, id), id)) };
        });
    }

    /**
     * Whether the last update built all colliders within a sphere. Where it did not, hold bodies still, or they may
     * fall through the ground.
     */
    areReady(ball: Interest): boolean {
        const { host } = this.#world;
        return host.read((scope) => {
            const set = check.alive(this.#address, 'the set of colliders');
            return host.core.c.loam_colliders_are_ready(set, scope.put(abi.Interest, ball, 'the ball')) !== 0;
        });
    }

    /** Frees the set. The colliders that it has returned stay valid. */
    dispose(): void {
        this.#free();
    }

    [Symbol.dispose](): void {
        this.dispose();
    }
}
