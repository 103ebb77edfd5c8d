// Volumes (voxel terrain): describing their shapes, meshing them, and streaming the meshes.
import * as check from './check.js';
import type { Core, LongCall } from './core.js';
import { type HeightFunction, type Named, type TerrainOptions, putFunction, putProperties } from './creation.js';
import * as abi from './generated/abi.js';
import type { DensityFields, VoxelFields } from './generated/fields.js';
import type { Vec3 } from './geometry.js';
import type { Host, Work } from './host.js';
import { type Mesh, readMesh, takeMesh } from './meshes.js';
import type { Scope } from './scope.js';
import type { ChunkKey } from './terrain_info.js';

/**
 * A signed distance function (SDF) in the terrain's own space. It returns roughly the metres to the surface, negative
 * inside rock. It must be pure.
 */
export type DensityFunction = (x: number, y: number, z: number) => number;

/**
 * A shape built by constructive solid geometry (CSG), such as `{ type: 'subtract', first: { type: 'sphere', radius: 20
 * }, second: { type: 'caves' } }`.
 */
export interface Solid extends DensityFields {
    type: NonNullable<DensityFields['type']>;
    /** `first` and `second` are the operands of `union`, `intersect` and `subtract`. `roughen` takes only `first`. */
    first?: Solid | DensityFunction;
    second?: Solid | DensityFunction;
    /** For the type `function`, the density. For the type `ground`, a height from -1 to 1 that replaces the noise. */
    function?: Named<DensityFunction> | Named<HeightFunction>;
}

export interface VolumeOptions extends VoxelFields, TerrainOptions {
    /** A shape of your own, in place of the preset that `shape` names. */
    density?: Solid | DensityFunction;
}

export interface VoxelMeshOptions {
    /** Flat shading: each triangle has three vertices of its own, with its normal. By default vertices are shared. */
    flat?: boolean;
    /** Adds texture coordinates in metres, projected along the axis that is nearest to the normal. */
    uvs?: boolean;
    /** Adds `layers` and `depths` to the mesh. */
    layers?: boolean;
}

/**
 * A grid of densities. Sample (i, j, k) lies at (i, j, k) * step, and its density is at index (j * depth + k) * width +
 * i.
 */
export interface DensityGrid {
    densities: ArrayLike<number>;
    width: number;
    height: number;
    depth: number;
    step?: number | Vec3;
    /** The isovalue: densities below it are rock. The default is 0. */
    surface?: number;
}

export interface VoxelStreamOptions extends VoxelMeshOptions {
    /**
     * Metres out to which each level of detail is used. By default the first reaches 64 voxels, and each other twice as
     * far as the one before.
     */
    distances?: number[];
    /** Metres within which chunks are meshed. The default is 1000. */
    loadRadius?: number;
    /** Metres beyond which meshes are dropped. The default is a quarter more than `loadRadius`. */
    unloadRadius?: number;
    /** The most chunks to mesh in one update. */
    builds?: number;
    /** The time after which an update starts to mesh no more chunks. The default is 4, and 0 is no limit. */
    milliseconds?: number;
}

/** One mesh of a `VoxelStream`. */
export interface VoxelPiece {
    /** Identifies the piece in `VoxelChanges.removed`. A stream never uses an id twice. */
    id: number;
    key: ChunkKey;
    mesh: Mesh;
}

/** The ids of the pieces to stop drawing, and the new pieces to draw. */
export interface VoxelChanges {
    removed: number[];
    added: VoxelPiece[];
    /** Whether the pieces are now up to date with the ground and the viewers. */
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

export function createVolumeCall(host: Host, options: VolumeOptions): Work<LongCall<number>> {
    return host.unlessBusy((scope, world) => {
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

/**
 * The meshes of a volume round some viewers, with more detail nearer to them. After every update the meshes fit
 * together without cracks. Get one from `Terrain.createVoxelStream`.
 */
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

    /** Call it once a frame, with the viewers' positions in the world. Edited chunks are meshed first. */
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

    /** Frees the stream. The meshes that it has returned stay valid. */
    dispose(): void {
        this.#free();
    }

    [Symbol.dispose](): void {
        this.dispose();
    }
}
