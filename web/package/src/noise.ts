// The generator's noise, at points and on grids.
import * as check from './check.js';
import type { Core } from './core.js';
import * as abi from './generated/abi.js';
import type { NoiseFields } from './generated/fields.js';
import type { Vec3 } from './geometry.js';

export type NoiseOptions = NoiseFields;

/**
 * A grid of points. Point (i, j, k) lies at origin + (i, j, k) * step, and its value is at index (j * depth + k) *
 * width + i.
 */
export interface NoiseGrid {
    origin?: Vec3;
    step?: number | Vec3;
    width: number;
    depth: number;
    /** How many points there are along y. Without it the noise is two-dimensional. */
    height?: number;
}

/** Seeded gradient noise, the same on every machine. It needs no disposal. */
export class Noise {
    readonly #core: Core;
    /** A copy of its `loam_noise_desc`, kept outside the module so that there is nothing to free. */
    readonly #desc: Uint8Array;

    /** @internal */
    constructor(core: Core, options: NoiseOptions) {
        this.#core = core;
        this.#desc = core.use((scope) =>
            core.heap.copy(Uint8Array, scope.putOptions(abi.NoiseDesc, options), abi.NoiseDesc.size),
        );
    }

    /** The noise at a point in two or three dimensions. It runs from -1 to 1, or for ridged noise from 0 to 1. */
    at(x: number, z: number): number;
    at(x: number, y: number, z: number): number;
    at(a: number, b: number, c?: number): number {
        const functions = this.#core.c;
        return this.#core.use((scope) => {
            const desc = scope.putArray(Uint8Array, this.#desc);
            return c === undefined ? functions.loam_noise_2d(desc, a, b) : functions.loam_noise_3d(desc, a, b, c);
        });
    }

    /** The noise at all points of a grid. This is many times faster than calling `at` for each. */
    grid({
        origin = { x: 0, y: 0, z: 0 },
        step = 1,
        width,
        depth,
        height,
        ...rest
    }: NoiseGrid): Float32Array<ArrayBuffer> {
        check.nothingElse(rest);
        const { c } = this.#core;
        const steps = typeof step === 'number' ? { x: step, y: step, z: step } : step;
        return this.#core.use((scope) => {
            const grid = scope.put(abi.NoiseGrid, { origin, step: steps, width, height: height ?? 1, depth });
            const fill = height === undefined ? c.loam_noise_grid_2d : c.loam_noise_grid_3d;
            return scope.getArray(Float32Array, width * depth * (height ?? 1), (at) =>
                fill(scope.putArray(Uint8Array, this.#desc), grid, at, scope.error),
            );
        });
    }
}
