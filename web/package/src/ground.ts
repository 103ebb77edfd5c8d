// Questions about the ground, which a terrain answers for itself and a world for all of its terrains.
import * as check from './check.js';
import { LoamError } from './errors.js';
import * as abi from './generated/abi.js';
import type { Vec2, Vec3 } from './geometry.js';
import type { Struct } from './heap.js';
import type { Host } from './host.js';
import { type Layer, layerNames } from './layers.js';
import type { Terrain } from './terrain.js';
import { Walker, type WalkerOptions } from './walker.js';

interface Answer {
    terrain: Terrain;
    point: Vec3;
    normal: Vec3;
    /** False where a world that never waits has answered from a coarser level. */
    exact: boolean;
}

/** Its normal is smooth. */
export interface GroundPoint extends Answer {
    /** 1 - normal.y */
    slope: number;
}

/** Its normal is that of the triangle's upper face, whichever side was hit. */
export interface Hit extends Answer {
    distance: number;
}

/** Its point is on the ground, and its normal leads from there towards the shape. */
export interface Contact extends Answer {
    /** The share of the motion that is free, from 0 to 1. */
    fraction: number;
    /** Above 0 where the shape overlaps the ground before it moves. */
    depth: number;
}

export interface Ray {
    origin: Vec3;
    /** Of any length but zero. */
    direction: Vec3;
    /** Without it, a ray over a torus or endless land is followed for 65,536 cells among the ground's heights. */
    maxDistance?: number;
}

/** All points within `radius` of a segment. */
export interface Capsule {
    from: Vec3;
    to: Vec3;
    radius: number;
}

export interface Footprint {
    centre: Vec2;
    size: Vec2;
    /** Degrees about y. */
    turn?: number;
}

export interface Foundation {
    lowest: number;
    highest: number;
    /** Their difference: the depth of a base on which a building stands upright. */
    relief: number;
}

export interface WaterSample extends Pick<Answer, 'exact'> {
    depth: number;
}

export interface DensitySample extends Pick<Answer, 'exact'> {
    density: number;
}

/** `'unknown'`: the line is too long to follow to its end, or passes voxels that have not been streamed in yet. */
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

/** All places are in world coordinates, and all answers are exact on the triangles that are drawn. */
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

    /** The height of the ground, or NaN where there is none. Beyond its edge, one terrain gives that of the edge. */
    heightAt(x: number, z: number): number {
        const { core, world } = this.host;
        const y = core.c.loam_height_at(world, this.#handle, check.finite(x, 'x'), check.finite(z, 'z'));
        return Number.isNaN(y) || core.hasFault ? this.#explain(x, z, NaN) : y;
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
        return first < 0 ? heights : this.#explain(points[2 * first], points[2 * first + 1], heights);
    }

    /** The smooth unit normal, or null where `heightAt` is NaN. */
    normalAt(x: number, z: number): Vec3 | null {
        const normal = this.#askAt(abi.Vec3, this.host.core.c.loam_normal_at, x, z);
        return Number.isNaN(normal.y) ? this.#explain(x, z, null) : normal;
    }

    /** 1 - normal.y: 0 on the level and 1 on a wall. NaN where `heightAt` is. */
    slopeAt(x: number, z: number): number {
        return 1 - (this.normalAt(x, z)?.y ?? NaN);
    }

    /** Everything about the ground at a place, or null in a hole and beyond the edge. */
    groundAt(x: number, z: number): GroundPoint | null {
        return this.#answer(this.#askAt(abi.Ground, this.host.core.c.loam_ground_at, x, z));
    }

    /** What most of the ground is made of there, for footsteps or the grip of a tyre. */
    layerAt(x: number, z: number): Layer | null {
        const { status, dominant } = this.#askAt(abi.Layers, this.host.core.c.loam_layers_at, x, z);
        return this.#found(status) ? layerNames[dominant] : null;
    }

    /** The weights of the layers there, which add up to 1. */
    layersAt(x: number, z: number): Partial<Record<Layer, number>> | null {
        const { status, weights } = this.#askAt(abi.Layers, this.host.core.c.loam_layers_at, x, z);
        const present = layerNames.map((name, layer) => [name, weights[layer]] as const).filter(([, weight]) => weight);
        return this.#found(status) ? Object.fromEntries(present) : null;
    }

    /** Metres of sea, river or lake over the ground, or 0. NaN where there is no ground. */
    waterDepthAt(x: number, z: number): number {
        return this.waterSampleAt(x, z)?.depth ?? NaN;
    }

    /** The same, with whether it is exact. Null where there is no ground. */
    waterSampleAt(x: number, z: number): WaterSample | null {
        return this.#sample(this.#askAt(abi.WaterSample, this.host.core.c.loam_water_sample_at, x, z));
    }

    /** Negative in rock, and about the metres to the surface. NaN where a heightfield has no ground. */
    densityAt(point: Vec3): number {
        return this.densitySampleAt(point)?.density ?? NaN;
    }

    /** The same, with whether it is exact. Null where a heightfield has no ground. */
    densitySampleAt(point: Vec3): DensitySample | null {
        const sample = this.host.read((scope, world) => {
            const given = scope.put(abi.Vec3, checkPoint(point, 'point'));
            return scope.get(abi.DensitySample, (at) =>
                this.host.core.c.loam_density_sample_at(at, world, this.#handle, given),
            );
        });
        return this.#sample(sample);
    }

    /** The ground under a building, or null where any of the footprint has none. */
    foundation({ centre, size, turn = 0 }: Footprint): Foundation | null {
        const { status, ...foundation } = this.host.read((scope, world) => {
            const footprint = scope.put(abi.Footprint, { centre, size, turn });
            return scope.get(abi.Foundation, (at) =>
                this.host.core.c.loam_foundation_at(at, world, this.#handle, footprint),
            );
        });
        return this.#found(status) ? foundation : null;
    }

    /** The first ground along a ray, from above or below. It takes a `Ray` of three.js. */
    castRay(ray: Ray): Hit | null {
        return this.castRays([ray])[0];
    }

    castRays(rays: readonly Ray[]): (Hit | null)[] {
        return this.host.read((scope, world) => {
            const { c, heap } = this.host.core;
            const hits = scope.allocate(rays.length * abi.Hit.size);
            const given = scope.putList(abi.Ray, rays.map(checkRay), 'ray');
            scope.check(c.loam_cast_rays(world, this.#handle, given, rays.length, hits));
            return heap.list(abi.Hit, hits, rays.length).map((hit) => this.#answer(hit));
        });
    }

    /** Whether no ground lies between two points. False where that is unknown. An end may rest on the ground. */
    canSee(from: Vec3, to: Vec3): boolean {
        return this.sightLine(from, to) === 'clear';
    }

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

    /** Where a capsule first touches the ground as it is moved by `motion` metres. No motion tests for overlap. */
    sweepCapsule(capsule: Capsule, motion: Vec3): Contact | null {
        const contact = this.host.read((scope, world) => {
            const [shape, by] = [scope.put(abi.Capsule, capsule, 'capsule'), scope.put(abi.Vec3, motion, 'motion')];
            return scope.get(abi.Contact, (at) =>
                this.host.core.c.loam_sweep_capsule(at, world, this.#handle, shape, by),
            );
        });
        return this.#answer(contact);
    }

    sweepSphere(centre: Vec3, radius: number, motion: Vec3): Contact | null {
        return this.sweepCapsule({ from: centre, to: centre, radius }, motion);
    }

    /** A character who walks on this ground, with no physics engine. */
    createWalker(options: WalkerOptions = {}): Walker {
        return new Walker(this.host, this.#handle, options);
    }

    /** Whether a query there would be exact without waiting. If not, streaming is asked for that ground. */
    isReadyAt(x: number, z: number): boolean {
        const { core, world } = this.host;
        return core.c.loam_ground_is_ready(world, this.#handle, check.finite(x, 'x'), check.finite(z, 'z')) !== 0;
    }

    #askAt<T>(struct: Struct<T, never>, query: (...values: number[]) => void, x: number, z: number): T {
        return this.host.read((scope, world) =>
            scope.get(struct, (at) => query(at, world, this.#handle, check.finite(x, 'x'), check.finite(z, 'z'))),
        );
    }

    /** Throws if a short query gave nothing because it failed, which only the full form tells. */
    #explain<T>(x: number, z: number, answer: T): T {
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

    #answer<T extends { status: abi.Status; terrain: number }>({ status, terrain, ...rest }: T) {
        const sample = this.#sample({ status });
        return sample && { ...rest, terrain: this.terrainWithId(terrain), ...sample };
    }
}
