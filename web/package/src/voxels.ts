// Voxel terrain: describing solids, and meshing them.
import * as check from './check.js';
import type { Core, LongCall } from './core.js';
import { type HeightFunction, type Named, type TerrainOptions, putFunction, putProperties } from './creation.js';
import * as abi from './generated/abi.js';
import type { DensityFields, VoxelFields } from './generated/fields.js';
import type { Vec3 } from './geometry.js';
import type { Host, Work } from './host.js';
import { type Mesh, readMesh, takeMesh } from './meshes.js';
import type { Scope } from './scope.js';
import type { ChunkKey } from './facts.js';

/** Negative in rock, and about the metres to the surface, at a point of the terrain's own space. It must be pure. */
export type DensityFunction = (x: number, y: number, z: number) => number;

/** A solid, such as `{ type: 'subtract', first: { type: 'sphere', radius: 20 }, second: { type: 'caves' } }`. */
export interface Solid extends DensityFields {
    type: NonNullable<DensityFields['type']>;
    /** What `union`, `intersect` and `subtract` join. `roughen` takes only the first. */
    first?: Solid | DensityFunction;
    second?: Solid | DensityFunction;
    /** For `function`, the density; for `ground`, a height from -1 to 1 in place of the noise. */
    function?: Named<DensityFunction> | Named<HeightFunction>;
}

export interface VolumeOptions extends VoxelFields, TerrainOptions {
    /** In place of `shape`. */
    density?: Solid | DensityFunction;
}

export interface VoxelMeshOptions {
    /** Each triangle has three vertices of its own, with its normal. By default they are shared. */
    flat?: boolean;
    /** Metres, projected along the axis nearest to the normal. */
    uvs?: boolean;
    /** With `depths`. */
    layers?: boolean;
}

/** Sample (i, j, k) lies at (i, j, k) * step, and its density at index (j * depth + k) * width + i. */
export interface DensityGrid {
    densities: ArrayLike<number>;
    width: number;
    height: number;
    depth: number;
    step?: number | Vec3;
    /** Densities under this are rock. The default is 0. */
    surface?: number;
}

export interface VoxelStreamOptions extends VoxelMeshOptions {
    /** Metres out to which each level is used. By default 64 voxels, and then twice the last. */
    distances?: number[];
    /** Metres within which chunks are meshed. The default is 1000. */
    loadRadius?: number;
    /** Beyond it they are dropped. The default is a quarter more. */
    unloadRadius?: number;
    /** The most chunks to mesh in one update. */
    builds?: number;
    /** After which an update starts no more of them. The default is 4, and 0 is no limit. */
    milliseconds?: number;
}

export interface VoxelPiece {
    /** Never used again by this stream. */
    id: number;
    key: ChunkKey;
    mesh: Mesh;
}

export interface VoxelChanges {
    removed: number[];
    added: VoxelPiece[];
    /** Whether the pieces now show the ground as it is, for these viewers. */
    isSettled: boolean;
}

function putSolid(host: Host, scope: Scope, root: Solid | DensityFunction): number {
    let parts = 0;
    const put = (given: Solid | DensityFunction): number => {
        const solid: Solid = typeof given === 'function' ? { type: 'function', function: given } : given;
        const { first, second, function: own, ...fields } = check.object(solid, 'a solid');
        if (++parts > abi.MAX_DENSITY_PARTS) {
            check.refuse('a solid', `of at most ${abi.MAX_DENSITY_PARTS} parts`, root);
        }
        const use = check.text(fields.type, "a solid's type") === 'ground' ? 'height' : 'density';
        return scope.putOptions(abi.Density, fields, {
            first: first && put(first),
            second: second && put(second),
            function: own && putFunction(host, scope, own, use, true),
        });
    };
    return put(root);
}

export function creatingVolume(host: Host, options: VolumeOptions): Work<LongCall<number>> {
    return host.briefly((scope, world) => {
        const { density, name, properties, ...fields } = check.object(options, 'options');
        const desc = scope.putOptions(abi.VoxelDesc, fields, {
            density: density && putSolid(host, scope, density),
            properties: putProperties(scope, { name, properties }),
        });
        return { call: () => host.core.c.loam_voxel_create(world, desc, scope.error), finish: (id) => id };
    });
}

function putMeshDesc(scope: Scope, { flat, uvs, layers, ...rest }: VoxelMeshOptions): number {
    check.nothingElse(rest);
    return scope.put(abi.VoxelMeshDesc, { flat, uvs, layers });
}

export function meshChunk(host: Host, terrain: number, key: ChunkKey, options: VoxelMeshOptions): Mesh {
    return host.read((scope, world) => {
        const [chunk, desc] = [scope.put(abi.ChunkKey, key, 'key'), putMeshDesc(scope, options)];
        return takeMesh(
            host.core,
            scope.check(host.core.c.loam_voxel_mesh_create(world, terrain, chunk, desc, scope.error)),
        );
    });
}

export function marchCubes(
    core: Core,
    { densities, width, height, depth, step = 1, surface = 0 }: DensityGrid,
    options: VoxelMeshOptions,
): Mesh {
    return core.use((scope) => {
        const grid = scope.put(abi.DensityGrid, {
            ...{ width, height, depth, surface },
            densities: scope.putArray(
                Float32Array,
                check.numbers(densities, 'densities', { length: width * height * depth }),
            ),
            step: typeof step === 'number' ? { x: step, y: step, z: step } : step,
        });
        return takeMesh(core, scope.check(core.c.loam_march_cubes(0, grid, putMeshDesc(scope, options), scope.error)));
    });
}

/** The meshes of a volume round some viewers, finer where they are nearer. Together they are closed after every update. */
export class VoxelStream implements Disposable {
    readonly #host: Host;
    readonly #free: () => void;
    #known = new Set<number>();
    #address: number;

    /** @internal */
    constructor(
        host: Host,
        terrain: number,
        { distances, loadRadius, unloadRadius, builds, milliseconds, ...mesh }: VoxelStreamOptions,
    ) {
        const { c } = host.core;
        this.#host = host;
        this.#address = host.read((scope, world) => {
            const desc = scope.put(abi.VoxelStreamDesc, {
                distances,
                loadRadius,
                unloadRadius,
                builds,
                seconds: milliseconds === undefined ? undefined : check.finite(milliseconds, 'milliseconds') / 1000,
                mesh: putMeshDesc(scope, mesh),
            });
            return c.loam_voxel_stream_create(world, terrain, desc, scope.error);
        });
        this.#free = host.own(() => {
            c.loam_voxel_stream_destroy(this.#address);
            this.#address = 0;
        });
    }

    /** Call it once a frame, with the viewers' places in the world. Edits are meshed first. */
    update(eyes: Vec3 | readonly Vec3[]): VoxelChanges {
        const { core } = this.#host;
        const list = [eyes].flat();
        return this.#host.read((scope) => {
            const stream = check.alive(this.#address, 'the stream');
            scope.check(
                core.c.loam_voxel_stream_update(
                    stream,
                    scope.putList(abi.Vec3, list, 'an eye'),
                    list.length,
                    scope.error,
                ),
            );
            const { pieces, count, isSettled } = scope.get(abi.VoxelPieces, (at) =>
                core.c.loam_voxel_stream_get_pieces(at, stream),
            );
            const [before, added] = [this.#known, [] as VoxelPiece[]];
            this.#known = new Set();
            for (let at = pieces; at < pieces + count * abi.VoxelPiece.size; at += abi.VoxelPiece.size) {
                const id = Number(core.heap.view.getBigUint64(at + abi.VoxelPiece.offsets.id, true));
                this.#known.add(id);
                if (!before.delete(id)) {
                    const { key, mesh } = abi.VoxelPiece.read(core.heap, at);
                    added.push({ id, key, mesh: readMesh(core, mesh) });
                }
            }
            return { removed: [...before], added, isSettled };
        });
    }

    dispose(): void {
        this.#free();
    }

    [Symbol.dispose](): void {
        this.dispose();
    }
}
