// Collision shapes for any physics engine, kept current while the ground is edited and streamed.
import * as check from './check.js';
import * as abi from './generated/abi.js';
import type { Quaternion, Transform, Vec2, Vec3 } from './geometry.js';
import type { Capsule } from './ground.js';
import type { ChunkKey } from './facts.js';
import type { Terrain } from './terrain.js';
import type { World } from './world.js';

/** One static body. Its arrays are copies, and it never changes. */
interface Body {
    /** Ids count from 0, and are used again once dropped. */
    id: number;
    terrain: Terrain;
    key: ChunkKey;
    /** These take the shape from its own frame to the world. */
    position: Vec3;
    rotation: Quaternion;
    physics: { friction: number; restitution: number; collisionGroup: number; collisionMask: number };
}

/** They run anticlockwise seen from the air. */
interface Triangles {
    positions: Float32Array<ArrayBuffer>;
    indices: Uint32Array<ArrayBuffer>;
}

/**
 * The ground of a heightfield. Sample (i, j) lies at (i * cell.x, heights[j * samples.x + i], j * cell.z), and each
 * cell is split from (i + 1, j) to (i, j + 1). The same ground as triangles, less its holes, is made on first use.
 */
export interface GridCollider extends Body, Readonly<Triangles> {
    shape: 'grid';
    samples: Vec2;
    cell: Vec2;
    heights: Float32Array<ArrayBuffer>;
    /** For each cell: 1 where it has no ground. Null where all have. */
    holes: Uint8Array<ArrayBuffer> | null;
    /** For each cell: its layer, as a place in `layerNames`. */
    layers: Uint8Array<ArrayBuffer> | null;
}

/** The ground of a volume or of caves. */
export interface TrianglesCollider extends Body, Triangles {
    shape: 'triangles';
    /** For each triangle. */
    layers: Uint8Array<ArrayBuffer> | null;
}

/** The trunks and rocks that stand on one chunk, each with the id of its `Instance`. */
export interface CapsulesCollider extends Body {
    shape: 'capsules';
    capsules: (Capsule & { instance: string })[];
}

export type Collider = GridCollider | TrianglesCollider | CapsulesCollider;

/** A ball within which collision is wanted. A radius of Infinity takes all of a bounded terrain. */
export interface Interest {
    position: Vec3;
    radius: number;
}

/** Remove the first, and then add the second. A collider that has changed is in both. */
export interface ColliderChanges {
    removed: number[];
    added: Collider[];
}

export interface CollidersOptions {
    /** An update that asks for more chunks is refused. The default is 16,384. */
    maxChunks?: number;
    /** Whether colliders have layers, as they do by default. Those are most of the work. */
    layers?: boolean;
}

function toQuaternion({ xAxis, yAxis, zAxis }: Transform): Quaternion {
    // Each row is the quaternion times one of its own members. The one of the largest member is the most exact.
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

/** One collider for each chunk near some points. */
export class Colliders implements Disposable {
    readonly #world: World;
    readonly #free: () => void;
    /** Those that the caller has been given. */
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

    /** Builds what the interests lack, rebuilds what was edited and drops what is out of reach. Call it each step. */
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

    /** Whether the last update left all collision within a ball built. Hold a body still where it is not. */
    areReady(ball: Interest): boolean {
        const { host } = this.#world;
        return host.read((scope) => {
            const set = check.alive(this.#address, 'the set of colliders');
            return host.core.c.loam_colliders_are_ready(set, scope.put(abi.Interest, ball, 'the ball')) !== 0;
        });
    }

    dispose(): void {
        this.#free();
    }

    [Symbol.dispose](): void {
        this.dispose();
    }
}
