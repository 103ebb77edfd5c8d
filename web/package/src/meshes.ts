// Triangle meshes of the ground and of water, for a renderer of your own.
import * as check from './check.js';
import type { Core, LongCall } from './core.js';
import * as abi from './generated/abi.js';
import type { Rect, SampleWindow, Vec3 } from './geometry.js';
import type { Host, Work } from './host.js';

export interface MeshOptions {
    /** The samples that the mesh spans. Windows that overlap by one sample share that edge exactly. By default, all. */
    window?: SampleWindow;
    /** Cells from one vertex to the next. The default, 1, gives exactly the triangles that queries use. */
    stride?: number;
    /** Simplifies the mesh, keeping every point of it within this many metres of the ground. */
    maxError?: number;
    /** Hangs a skirt of this many metres from the mesh's edges, to hide cracks between different levels of detail. */
    skirt?: number;
    /** If false, there are no indices, and each three vertices make a triangle. */
    indexed?: boolean;
    /** Scales positions to the range from -0.5 to 0.5 along each axis. */
    unitBox?: boolean;
    /**
     * Measures positions from this point of the terrain's own space, which keeps floats precise far from the origin.
     */
    origin?: Vec3;
    /** The area, in the terrain's own x and z, over which UVs run from 0 to 1. By default, what a colormap covers. */
    uvRect?: Rect;
}

/** A triangle mesh, wound anticlockwise as seen from the air. The arrays are copies, and yours to keep or transfer. */
export interface Mesh {
    positions: Float32Array<ArrayBuffer>;
    normals: Float32Array<ArrayBuffer>;
    uvs: Float32Array<ArrayBuffer> | null;
    indices: Uint32Array<ArrayBuffer> | null;
    /** The point of the terrain's own space that positions are measured from. */
    origin: Vec3;
    /** `centre` and `size` give the bounding box of the vertices, in the terrain's own space. */
    centre: Vec3;
    size: Vec3;
    /**
     * For a voxel mesh made with `layers`, eight bytes a vertex: four indices into `layerNames`, and then their
     * weights.
     */
    layers: Uint8Array<ArrayBuffer> | null;
    /** For a voxel mesh made with `layers`, roughly how many metres each vertex lies under the open ground. */
    depths: Float32Array<ArrayBuffer> | null;
    /** For a water mesh, three numbers a vertex: the depth, and the current along x and z, where 1 is a torrent. */
    waters: Float32Array<ArrayBuffer> | null;
}

export function readMesh({ heap }: Core, at: number): Mesh {
    const mesh = abi.Mesh.read(heap, at);
    const { vertexCount, triangleCount, origin, centre, size } = mesh;
    return {
        positions: heap.copy(Float32Array, mesh.positions, 3 * vertexCount),
        normals: heap.copy(Float32Array, mesh.normals, 3 * vertexCount),
        uvs: mesh.uvs ? heap.copy(Float32Array, mesh.uvs, 2 * vertexCount) : null,
        indices: mesh.indices ? heap.copy(Uint32Array, mesh.indices, 3 * triangleCount) : null,
        layers: mesh.layers ? heap.copy(Uint8Array, mesh.layers, abi.LayerMix.size * vertexCount) : null,
        depths: mesh.depths ? heap.copy(Float32Array, mesh.depths, vertexCount) : null,
        waters: mesh.waters ? heap.copy(Float32Array, mesh.waters, 3 * vertexCount) : null,
        origin,
        centre,
        size,
    };
}

/** Copies a `loam_mesh` out of the module, and frees it. */
export function takeMesh(core: Core, at: number): Mesh {
    try {
        return readMesh(core, at);
    } finally {
        core.c.loam_mesh_destroy(at);
    }
}

export function meshCall(
    { core }: Host,
    terrain: number,
    options: MeshOptions,
    create = core.c.loam_mesh_create,
): Work<LongCall<Mesh>> {
    return (scope, world) => {
        const { window, stride, maxError, skirt, indexed, unitBox, origin, uvRect, ...rest } = options;
        check.nothingElse(rest);
        const desc = scope.put(abi.MeshDesc, {
            ...{ window, stride, maxError, skirt, indexed, unitBox, origin },
            uvRect: uvRect && check.rect(uvRect, 'uvRect'),
        });
        return { call: () => create(world, terrain, desc, scope.error), finish: (at) => takeMesh(core, at) };
    };
}
