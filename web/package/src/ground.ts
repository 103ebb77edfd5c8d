// Queries of the ground: heights, layers, ray casts and sweeps. Terrain and World both inherit them.
import * as check from './check.js';
import { LoamError } from './errors.js';
import * as abi from './generated/abi.js';
import type { Vec2, Vec3 } from './geometry.js';
import type { Struct } from './heap.js';
import type { Host } from './host.js';
import { type Layer, layerNames } from './layers.js';
import type { Terrain } from './terrain.js';
import { Walker, type WalkerOptions } from './walker.js';

interface QueryResult {
    terrain: Terrain;
    point: Vec3;
    normal: Vec3;
    /** False if the answer comes from a coarser level of detail, which happens only while `World.waits` is false. */
    exact: boolean;
}

/** A point on the ground. Its normal is the smooth one, interpolated between samples. */
export interface GroundPoint extends QueryResult {
    /** 1 - normal.y, which is 0 on level ground and 1 on a wall. */
    slope: number;
}

/** Where a ray meets the ground. The normal is that of the triangle's upper face, whichever side was hit. */
export interface Hit extends QueryResult {
    distance: number;
}

/** Where a moving shape meets the ground. The point is on the ground, and the normal points from there to the shape. */
export interface Contact extends QueryResult {
    /** The share of the motion that the shape can make before it touches, from 0 to 1. */
    fraction: number;
    /** The penetration depth in metres. It is above 0 if the shape overlaps the ground before it moves. */
    depth: number;
}

export interface Ray {
    origin: Vec3;
    /** It need not be normalised, but must not be zero. */
    direction: Vec3;
    /**
     * The ray's length in metres. Without it, a ray over a torus or endless land is followed for 65,536 cells within
     * the range of the ground's heights.
     */
    maxDistance?: number;
}

/** All points within `radius` of a segment. */
export interface Capsule {
    from: Vec3;
    to: Vec3;
    radius: number;
}

/** The rectangle that a building covers. */
export interface Footprint {
    centre: Vec2;
    size: Vec2;
    /** The rectangle's rotation about y, in degrees. */
    turn?: number;
}

/** The range of the ground's heights under a footprint. */
export interface Foundation {
    lowest: number;
    highest: number;
    /** `highest - lowest`: how deep a base the building needs to stand level. */
    relief: number;
}

export interface WaterSample extends Pick<QueryResult, 'exact'> {
    depth: number;
}

export interface DensitySample extends Pick<QueryResult, 'exact'> {
    density: number;
}

/**
 * The result of a line-of-sight test. It is `'unknown'` if the line is too long to follow to its end, or passes through
 * voxels that have not been streamed in yet.
 */
export type Sight = 'clear' | 'blocked' | 'unknown';

function checkPoint(point: Vec3, name: string): Vec3 {
    check.object(point, name);
    if (!Number.isFinite(point.x) || !Number.isFinite(point.y) || !Number.isFinite(point.z)) {
        throw new LoamError('argument', `${name} must have a finite x, y and z`);
    }
    return point;
}

function checkRay({ origin, direction, maxDistance = Infinity }: Ray): abi.Ray {
    const { x, y, z } = checkPoint(direction, 'direction');
    if ((x === 0 && y === 0 && z === 0) || !(maxDistance >= 0)) {
        throw new LoamError('argument', 'a ray needs a direction that is not zero, and a maxDistance of 0 or more');
    }
    return { origin: checkPoint(origin, 'origin'), direction, maxDistance };
}

/**
 * The queries of a `Terrain` or a `World`. A terrain answers for itself, and a world with the highest ground or the
 * nearest hit of all its terrains. Positions are in world coordinates, and answers are exact on the triangles that are
 * drawn.
 */
export abstract class Ground {
    /** @internal */
    readonly host: Host;
    readonly #handle: number;

    /** @internal */
    constructor(host: Host, handle: number) {
        this.host = host;
        this.#handle = handle;
    }

    /** @internal */
    abstract terrainWithId(id: number): Terrain;

    /**
     * The height of the ground, or NaN where there is none. Beyond its edge a terrain gives the height of that edge,
     * and a world gives NaN.
     */
    heightAt(x: number, z: number): number {
        const { core, world } = this.host;
        const y = core.c.loam_height_at(world, this.#handle, check.finite(x, 'x'), check.finite(z, 'z'));
        return Number.isNaN(y) || core.hasFault ? this.#throwIfFailed(x, z, NaN) : y;
    }

    /** `heightAt` for many points, given as x, z, x, z and so on. */
    heightsAt(points: ArrayLike<number>): Float64Array {
        const count = check.numbers(points, 'points', { width: 2 }).length / 2;
        const heights = this.host.read((scope, world) =>
            scope.getArray(Float64Array, count, (at) =>
                this.host.core.c.loam_heights_at(world, this.#handle, scope.putArray(Float64Array, points), count, at),
            ),
        );
        const first = heights.findIndex(Number.isNaN);
        return first < 0 ? heights : this.#throwIfFailed(points[2 * first], points[2 * first + 1], heights);
    }

    /** The smooth unit normal, or null where `heightAt` is NaN. */
    normalAt(x: number, z: number): Vec3 | null {
        const normal = this.#queryAt(abi.Vec3, this.host.core.c.loam_normal_at, x, z);
        return Number.isNaN(normal.y) ? this.#throwIfFailed(x, z, null) : normal;
    }

    /** The steepness as 1 - normal.y, which is 0 on level ground and 1 on a wall. NaN where `heightAt` is NaN. */
    slopeAt(x: number, z: number): number {
        return 1 - (this.normalAt(x, z)?.y ?? NaN);
    }

    /** The ground's point, normal, slope and terrain at x and z. Null in a hole and beyond the edge. */
    groundAt(x: number, z: number): GroundPoint | null {
        return this.#toResult(this.#queryAt(abi.Ground, this.host.core.c.loam_ground_at, x, z));
    }

    /** The dominant ground layer, for instance to choose footsteps or a tyre's grip. Null where there is no ground. */
    layerAt(x: number, z: number): Layer | null {
        const { status, dominant } = this.#queryAt(abi.Layers, this.host.core.c.loam_layers_at, x, z);
        return this.#found(status) ? layerNames[dominant] : null;
    }

    /** The weight of each ground layer that is present. The weights add up to 1. Null where there is no ground. */
    layersAt(x: number, z: number): Partial<Record<Layer, number>> | null {
        const { status, weights } = this.#queryAt(abi.Layers, this.host.core.c.loam_layers_at, x, z);
        const present = layerNames.map((name, layer) => [name, weights[layer]] as const).filter(([, weight]) => weight);
        return this.#found(status) ? Object.fromEntries(present) : null;
    }

    /** Metres of sea, river or lake over the ground, or 0. NaN where there is no ground. */
    waterDepthAt(x: number, z: number): number {
        return this.waterSampleAt(x, z)?.depth ?? NaN;
    }

    /** As `waterDepthAt`, but also says whether the depth is exact. Null where there is no ground. */
    waterSampleAt(x: number, z: number): WaterSample | null {
        return this.#sample(this.#queryAt(abi.WaterSample, this.host.core.c.loam_water_sample_at, x, z));
    }

    /**
     * The signed distance (SDF) at a point: roughly the metres to the surface, and negative inside rock. NaN where a
     * heightfield has no ground.
     */
    densityAt(point: Vec3): number {
        return this.densitySampleAt(point)?.density ?? NaN;
    }

    /** As `densityAt`, but also says whether the density is exact. Null where a heightfield has no ground. */
    densitySampleAt(point: Vec3): DensitySample | null {
        const sample = this.host.read((scope, world) => {
            const given = scope.put(abi.Vec3, checkPoint(point, 'point'));
            return scope.get(abi.DensitySample, (at) =>
                this.host.core.c.loam_density_sample_at(at, world, this.#handle, given),
            );
        });
        return this.#sample(sample);
    }

    /** The lowest and highest ground under a building. Null if any part of the footprint has no ground. */
    foundation({ centre, size, turn = 0 }: Footprint): Foundation | null {
        const { status, ...foundation } = this.host.read((scope, world) => {
            const footprint = scope.put(abi.Footprint, { centre, size, turn });
            return scope.get(abi.Foundation, (at) =>
                this.host.core.c.loam_foundation_at(at, world, this.#handle, footprint),
            );
        });
        return this.#found(status) ? foundation : null;
    }

    /** The first ground that a ray hits, from above or below, or null if it misses. A `Ray` of three.js will do. */
    castRay(ray: Ray): Hit | null {
        return this.castRays([ray])[0];
    }

    /** `castRay` for many rays in one call. */
    castRays(rays: readonly Ray[]): (Hit | null)[] {
        return this.host.read((scope, world) => {
            const { c, heap } = this.host.core;
            const hits = scope.allocate(rays.length * abi.Hit.size);
            const given = scope.putList(abi.Ray, rays.map(checkRay), 'ray');
            scope.check(c.loam_cast_rays(world, this.#handle, given, rays.length, hits));
            return heap.list(abi.Hit, hits, rays.length).map((hit) => this.#toResult(hit));
        });
    }

    /**
     * Whether no ground lies between two points. Either point may rest on the ground. False if the answer is unknown.
     */
    canSee(from: Vec3, to: Vec3): boolean {
        return this.sightLine(from, to) === 'clear';
    }

    /** As `canSee`, but tells a line that is blocked from one whose answer is unknown. */
    sightLine(from: Vec3, to: Vec3): Sight {
        const [index] = this.host.read((scope, world) => {
            const line = scope.put(abi.Segment, { from: checkPoint(from, 'from'), to: checkPoint(to, 'to') });
            return scope.getArray(Int32Array, 1, (at) =>
                this.host.core.c.loam_sight_lines(world, this.#handle, line, 1, at),
            );
        });
        const status = abi.Status[index];
        if (this.#found(status)) {
            return 'blocked';
        }
        return status === 'failed' || status === 'gave-up' ? 'unknown' : 'clear';
    }

    /**
     * Where a capsule first touches the ground as it moves by `motion`, or null if it never does. A motion of zero
     * tests for overlap.
     */
    sweepCapsule(capsule: Capsule, motion: Vec3): Contact | null {
        const contact = this.host.read((scope, world) => {
            const [shape, by] = [scope.put(abi.Capsule, capsule, 'capsule'), scope.put(abi.Vec3, motion, 'motion')];
            return scope.get(abi.Contact, (at) =>
                this.host.core.c.loam_sweep_capsule(at, world, this.#handle, shape, by),
            );
        });
        return this.#toResult(contact);
    }

    /** As `sweepCapsule`, for a sphere. */
    sweepSphere(centre: Vec3, radius: number, motion: Vec3): Contact | null {
        return this.sweepCapsule({ from: centre, to: centre, radius }, motion);
    }

    /** Makes a character controller that walks on this ground, and needs no physics engine. */
    createWalker(options: WalkerOptions = {}): Walker {
        return new Walker(this.host, this.#handle, options);
    }

    /** Whether a query at x and z would be exact without waiting. If not, that ground is queued for streaming. */
    isReadyAt(x: number, z: number): boolean {
        const { core, world } = this.host;
        return core.c.loam_ground_is_ready(world, this.#handle, check.finite(x, 'x'), check.finite(z, 'z')) !== 0;
    }

    #queryAt<T>(struct: Struct<T, never>, query: (...values: number[]) => void, x: number, z: number): T {
        return this.host.read((scope, world) =>
            scope.get(struct, (at) => query(at, world, this.#handle, check.finite(x, 'x'), check.finite(z, 'z'))),
        );
    }

    /**
     * Handles a NaN from a query that has no status, where it may mean either no ground or a failure. `groundAt` tells
     * the two apart, and throws for a failure.
     */
    #throwIfFailed<T>(x: number, z: number, answer: T): T {
        this.host.core.throwFault();
        this.groundAt(x, z);
        return answer;
    }

    #found(status: abi.Status): boolean {
        if (status === 'failed') {
            this.host.explainFailure(this.#handle);
        }
        return status === 'exact' || status === 'coarse';
    }

    #sample<T extends { status: abi.Status }>({ status, ...rest }: T) {
        return this.#found(status) ? { ...rest, exact: status === 'exact' } : null;
    }

    #toResult<T extends { status: abi.Status; terrain: number }>({ status, terrain, ...rest }: T) {
        const sample = this.#sample({ status });
        return sample && { ...rest, terrain: this.terrainWithId(terrain), ...sample };
    }
}
