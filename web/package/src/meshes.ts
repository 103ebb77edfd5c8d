// Triangles, for a renderer of your own.
import * as check from './check.js';
import type { Core, LongCall } from './core.js';
import * as abi from './generated/abi.js';
import type { Rect, SampleWindow, Vec3 } from './geometry.js';
import type { Host, Work } from './host.js';

export interface MeshOptions {
    /** The samples to span. Windows that overlap by one sample share that edge exactly. By default, all. */
    window?: SampleWindow;
    /** Cells from one vertex to the next. The default, 1, gives the very triangles that queries use. */
    stride?: number;
    /** Simplifies it, keeping every point within so many metres of the ground. */
    maxError?: number;
    /** Metres of wall to hang from its edges, to hide gaps between unlike neighbours. */
    skirt?: number;
    /** If false, each three vertices are a triangle. */
    indexed?: boolean;
    /** Scales positions into -0.5 to 0.5 each way. */
    unitBox?: boolean;
    /** The point of the terrain's own space that positions are measured from, to keep floats exact far out. */
    origin?: Vec3;
    /** The terrain's own x and z over which UVs run from 0 to 1. By default, what a colormap covers. */
    uvRect?: Rect;
}

/** Triangles run anticlockwise seen from the air. The arrays are copies, and yours to keep or to transfer. */
export interface Mesh {
    positions: Float32Array<ArrayBuffer>;
    normals: Float32Array<ArrayBuffer>;
    uvs: Float32Array<ArrayBuffer> | null;
    indices: Uint32Array<ArrayBuffer> | null;
    /** The point of the terrain's own space that positions are measured from. */
    origin: Vec3;
    /** The box round the vertices, in the terrain's own space. */
    centre: Vec3;
    size: Vec3;
    /** Of voxels, on request: for each vertex four layers, as places in `layerNames`, and then their four weights. */
    layers: Uint8Array<ArrayBuffer> | null;
    /** With `layers`: about how many metres each vertex lies under the open ground. */
    depths: Float32Array<ArrayBuffer> | null;
    /** Of water, for each vertex: its depth, and the current along x and z, where 1 is a torrent. */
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

/** Copies a mesh out, and frees it. */
export function takeMesh(core: Core, at: number): Mesh {
    try {
        return readMesh(core, at);
    } finally {
        core.c.loam_mesh_destroy(at);
    }
}

export function meshing(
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
