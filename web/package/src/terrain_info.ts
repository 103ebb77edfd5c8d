// The types that describe a terrain, its chunks and its channels.
import type { Box, Transform, Vec3 } from './geometry.js';

/** The layout and the extent of a terrain, as `Terrain.info` returns them. */
export interface TerrainInfo {
    kind: 'heightfield' | 'voxel';
    domain: 'bounded' | 'torus' | 'endless';
    /** How many levels of detail (LOD) there are. Level n holds every 2^n-th sample. */
    levels: number;
    /** Cells along each side of a chunk. */
    chunkCells: number;
    /**
     * Samples along each axis, or zero on endless land. For a heightfield, y is 0 here and in `cell`, `size` and
     * `corner`.
     */
    samples: Vec3;
    /** Metres between samples. */
    cell: Vec3;
    /** Metres from the first sample to the last, or round a torus. Zero on endless land. */
    size: Vec3;
    /** The position of the first sample, in the terrain's own space. */
    corner: Vec3;
    /** Takes the terrain's own space to the world's. */
    transform: Transform;
    /**
     * `low` and `high` are the range of heights in the terrain's own space. On endless land they are limits that are
     * never passed.
     */
    low: number;
    high: number;
    /** The bounding box in the world. For a torus it covers one period. */
    bounds: Box;
    /** How many samples are holes. */
    holes: number;
    /** The world's revision when this terrain's ground or properties last changed. */
    revision: number;
    /**
     * The sea to draw with the terrain, at `look.seaLevel`: none, one that reaches the horizon, or one that ends at the
     * terrain's edge. This is the property `water.sea`, with `'auto'` decided from the terrain's heights and tilt.
     */
    sea: 'none' | 'horizon' | 'edge';
}

/** Identifies a chunk. Chunk (x, y, z) of a level starts at that level's sample `chunkCells` * (x, y, z). */
export interface ChunkKey extends Vec3 {
    level: number;
}

export interface ChunkInfo {
    /**
     * `low` and `high` bound the heights of all full-detail ground in the chunk's area. With no ground, `low` is above
     * `high`.
     */
    low: number;
    high: number;
    /** The world's revision when ground in that area last changed, or 0. */
    revision: number;
}

/** The channels that `Terrain.readSamples` can read, each with the type of its result. */
export interface Channels {
    height: Float32Array<ArrayBuffer>;
    /** Bit 0 is set at a hole, and bit 1 at the mouth of a cave. */
    hole: Uint8Array<ArrayBuffer>;
    /** The level of a river or lake, or less than -1e38 where it is dry. */
    water: Float32Array<ArrayBuffer>;
    /** The area of land that drains through the sample, as 8 log2(m²). */
    flow: Uint8Array<ArrayBuffer>;
    sediment: Uint8Array<ArrayBuffer>;
    /** Bit n is set where scatter rule n has been cleared. */
    cleared: Uint32Array<ArrayBuffer>;
    /** Painted layers, at eight bytes a sample: four indices into `layerNames`, and then their four weights. */
    paint: Uint8Array<ArrayBuffer>;
    /**
     * The layers that are drawn, from rules and paint together, in the same form as `paint`. The weights add up to 255.
     */
    layers: Uint8Array<ArrayBuffer>;
}
