// What the parts of a TerrainObject have in common.
import { type BufferGeometry, type Material, Mesh, type Object3D, type Vector3 } from 'three';
import { LoamError, isPending } from '../errors.js';
import type { Terrain } from '../terrain.js';
import type { Vec3 } from '../geometry.js';
import type { TerrainInfo } from '../facts.js';

/** What a part is told at each update. */
export interface View {
    info: TerrainInfo;
    /** The camera's place in the terrain's world, and in the terrain's own space. */
    eye: Vector3;
    localEye: Vector3;
    /** Metres beyond which nothing is needed. */
    distance: number;
    /** The `performance.now()` after which it starts no more work. */
    deadline: number;
}

export interface Part {
    readonly root: Object3D;
    /** Returns whether it has nothing left to do. */
    update(view: View): boolean;
    /** The ground has been edited since the world had this revision. */
    groundChanged(since: number, info: TerrainInfo): void;
    /** Something has changed that all of it depends on. */
    lookChanged(): void;
    dispose(): void;
}

export function place(geometry: BufferGeometry, material: Material, { x, y, z }: Vec3, castShadow: boolean): Mesh {
    const mesh = new Mesh(geometry, material);
    mesh.position.set(x, y, z);
    mesh.updateMatrix();
    return Object.assign(mesh, { castShadow, receiveShadow: true, matrixAutoUpdate: false });
}

/** The result of work that reads ground, or undefined while that is being downloaded. */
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

/** Whether an error says that some ground is lost or damaged. */
export const isUnreadable = (error: unknown): error is LoamError =>
    error instanceof LoamError && ['file', 'missing', 'damaged'].includes(error.code);

/**
 * The result of work that reads ground, undefined while that ground is on its way, or null where it is lost.
 * `isReady` asks streaming for it.
 */
export function whenThere<T>({ world, host }: Terrain, isReady: () => boolean, work: () => T): T | null | undefined {
    try {
        // Ground whose file is missing is never ready, and only reading it says so.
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
export const outside = (value: number, least: number, most: number) => Math.max(least - value, value - most, 0);
