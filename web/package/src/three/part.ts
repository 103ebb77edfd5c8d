// The interface and helpers that the parts of a TerrainObject share. The parts are the heightfield, the volume, the
// scatter and the sea.
import { type BufferGeometry, type Material, Mesh, type Object3D, type Vector3 } from 'three';
import { LoamError, isPending } from '../errors.js';
import type { Terrain } from '../terrain.js';
import type { Vec3 } from '../geometry.js';
import type { TerrainInfo } from '../terrain_info.js';

/** What a part is told at each update. */
export interface View {
    info: TerrainInfo;
    /** The camera's position in the terrain's world, and in the terrain's own space. */
    eye: Vector3;
    localEye: Vector3;
    /** Metres beyond which nothing is needed. */
    distance: number;
    /** The value of `performance.now()` after which a part starts no more work. */
    deadline: number;
}

export interface Part {
    readonly root: Object3D;
    /** Does some work for the view. Returns whether the part has nothing left to do. */
    update(view: View): boolean;
    /** Tells the part that the world has changed since it had the revision `since`. */
    groundChanged(since: number, info: TerrainInfo): void;
    /** Tells the part to rebuild everything, because a property that all of it depends on has changed. */
    lookChanged(): void;
    dispose(): void;
}

/** Makes a mesh that never moves, and that receives shadows. */
export function createStaticMesh(
    geometry: BufferGeometry,
    material: Material,
    { x, y, z }: Vec3,
    castShadow: boolean,
): Mesh {
    const mesh = new Mesh(geometry, material);
    mesh.position.set(x, y, z);
    mesh.updateMatrix();
    return Object.assign(mesh, { castShadow, receiveShadow: true, matrixAutoUpdate: false });
}

/** Runs work that reads ground. Returns undefined if that ground is still being downloaded. */
export function unlessPending<T>(work: () => T): T | undefined {
    try {
        return work();
    } catch (error) {
        if (isPending(error)) {
            return undefined;
        }
        throw error;
    }
}

/** Whether an error says that a file of ground is missing, damaged or cannot be read. */
export const isUnreadable = (error: unknown): error is LoamError =>
    error instanceof LoamError && ['file', 'missing', 'damaged'].includes(error.code);

/**
 * Runs work that reads ground, if that needs no waiting. Returns undefined while the ground is still loading, and null
 * if it cannot be read. `isReady` says whether the ground is in memory, and queues it for streaming if not.
 */
export function readIfLoaded<T>({ world, host }: Terrain, isReady: () => boolean, work: () => T): T | null | undefined {
    try {
        // Ground whose file is missing never becomes ready, and only an attempt to read it reveals that.
        return world.waits || isReady() || host.downloads.hasFailures ? unlessPending(work) : undefined;
    } catch (error) {
        if (!isUnreadable(error)) {
            throw error;
        }
        if (host.downloads.failure) {
            return undefined;
        }
        host.log(error.message, 'warning');
        return null;
    }
}

/** The whole numbers n for which the span from n * step to (n + 1) * step comes within `reach` of `centre`. */
export function spansNear(centre: number, reach: number, step: number): number[] {
    const first = Math.floor((centre - reach) / step);
    return Array.from({ length: Math.floor((centre + reach) / step) - first + 1 }, (_, i) => first + i);
}

/** How far a number lies outside a range. */
export const distanceOutside = (value: number, least: number, most: number) => Math.max(least - value, value - most, 0);
