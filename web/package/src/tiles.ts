// Tiles: what a renderer needs of a heightfield's chunk, unpacked from `loam_tile` into plain arrays.
import * as check from './check.js';
import * as abi from './generated/abi.js';
import type { Host } from './host.js';
import { type Layer, layerNames } from './layers.js';
import type { ChunkKey } from './terrain_info.js';

/**
 * The data for drawing one chunk of a heightfield: 65 x 65 samples, row by row, in the terrain's own space. Samples
 * beyond the terrain's edge repeat that edge.
 */
export interface Tile {
    heights: Float32Array<ArrayBuffer>;
    /** Unit normals, at three numbers a sample. */
    normals: Float32Array<ArrayBuffer>;
    /** The ground's curvature, from -1 on a crest to 1 in a pit. */
    hollows: Float32Array<ArrayBuffer>;
    /**
     * 1 where the cell that starts at the sample is a hole or, at level 0, the mouth of a cave. Null if there are none.
     */
    holes: Uint8Array<ArrayBuffer> | null;
    /**
     * The eight layers that `weights` refers to. A built-in layer is either at its own index in `layerNames`, or
     * absent.
     */
    palette: Layer[];
    /**
     * The weights of the palette's first four layers and of its last four, each at four bytes a sample. A sample's
     * eight weights add up to 255.
     */
    weights: [Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>];
    /** The depth in metres of rivers and lakes, which is negative on dry ground. Null if the whole tile is dry. */
    depths: Float32Array<ArrayBuffer> | null;
}

const SAMPLES = abi.TILE_TEXELS;

const tenBits = (bits: number) => ((bits & 1023) - 512) / 511;

function fromHalfFloat(bits: number): number {
    const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
    const size = exponent ? ((1024 + fraction) * (1 << (exponent - 1))) / 2 ** 24 : fraction / 2 ** 24;
    return bits & 0x8000 ? -size : size;
}

function unpackSurface(surface: Uint32Array) {
    const [normals, hollows] = [new Float32Array(3 * SAMPLES), new Float32Array(SAMPLES)];
    for (let i = 0; i < SAMPLES; i++) {
        const x = (normals[3 * i] = tenBits(surface[i]));
        const z = (normals[3 * i + 2] = tenBits(surface[i] >> 10));
        normals[3 * i + 1] = Math.sqrt(Math.max(1 - x * x - z * z, 0));
        hollows[i] = tenBits(surface[i] >> 20);
    }
    return { normals, hollows };
}

export function makeTile(host: Host, terrain: number, key: ChunkKey): Tile {
    const { c, heap } = host.core;
    const { size, offsets, sizes } = abi.Tile;
    return host.read((scope, world) => {
        const at = scope.allocate(size);
        scope.check(c.loam_tile_bake(world, terrain, scope.put(abi.ChunkKey, key, 'key'), at, scope.error));
        const { hasHoles, hasWater, palette } = abi.TileFacts.read(heap, at + offsets.facts);
        const surface = heap.borrow(Uint32Array, at + offsets.surface, SAMPLES);
        const halfSize = sizes.weights / 2;
        const weights = (half: number) => heap.copy(Uint8Array, at + offsets.weights + half * halfSize, halfSize);
        return {
            heights: heap.copy(Float32Array, at + offsets.heights, SAMPLES),
            ...unpackSurface(surface),
            holes: hasHoles ? Uint8Array.from(surface, (bits) => (bits >>> 30) & 1) : null,
            palette: palette.map((layer) => layerNames[layer]),
            weights: [weights(0), weights(1)],
            depths: hasWater
                ? Float32Array.from(heap.borrow(Uint16Array, at + offsets.depths, SAMPLES), fromHalfFloat)
                : null,
        };
    });
}

export function hasChanged(host: Host, terrain: number, key: ChunkKey, since: number): boolean {
    const revision = BigInt(check.count(since, 'since', 8));
    return host.read((scope, world) => {
        const chunk = scope.put(abi.ChunkKey, key, 'key');
        return (
            scope.get(abi.Window, (at) => host.core.c.loam_tile_stale_part(at, world, terrain, chunk, revision)).width >
            0
        );
    });
}
