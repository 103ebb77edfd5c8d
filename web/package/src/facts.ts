// What a terrain says about itself and its chunks.
import type { Box, Transform, Vec3 } from './geometry.js';

export interface TerrainInfo {
    kind: 'heightfield' | 'voxel';
    domain: 'bounded' | 'torus' | 'endless';
    /** Level n holds every 2^n-th sample. */
    levels: number;
    /** Along a chunk's side. */
    chunkCells: number;
    /** Zero on endless land. Here and in the next three, a heightfield's y is 0. */
    samples: Vec3;
    /** Metres between samples. */
    cell: Vec3;
    /** Metres from the first sample to the last, or round a torus. Zero on endless land. */
    size: Vec3;
    /** Sample 0, in the terrain's own space. */
    corner: Vec3;
    /** From that space to the world's. */
    transform: Transform;
    /** The range of its own heights. On endless land, limits that are never passed. */
    low: number;
    high: number;
    /** In the world; one period of a torus. */
    bounds: Box;
    /** Hole samples. */
    holes: number;
    /** The world's revision when its ground or properties last changed. */
    revision: number;
    /**
     * The sea to draw with the terrain, at `look.seaLevel`: none, one that reaches the horizon, or one that ends at the
     * terrain's edge. This is the property `water.sea`, with `'auto'` decided from the terrain's heights and tilt.
     */
    sea: 'none' | 'horizon' | 'edge';
}

/** Chunk (x, y, z) of a level starts at that level's sample `chunkCells` * (x, y, z). */
export interface ChunkKey extends Vec3 {
    level: number;
}

export interface ChunkInfo {
    /** These hold all full-detail ground in its area. `low` is above `high` where there is none. */
    low: number;
    high: number;
    /** The world's revision when ground in that area last changed, or 0. */
    revision: number;
}

export interface Channels {
    height: Float32Array<ArrayBuffer>;
    /** Bit 0 is set at a hole, and bit 1 at the mouth of a cave. */
    hole: Uint8Array<ArrayBuffer>;
    /** The level of a river or lake, or less than -1e38 where it is dry. */
    water: Float32Array<ArrayBuffer>;
    /** How much land drains through, as 8 log2(m²). */
    flow: Uint8Array<ArrayBuffer>;
    sediment: Uint8Array<ArrayBuffer>;
    /** Bit n is set where scatter rule n has been cleared. */
    cleared: Uint32Array<ArrayBuffer>;
    /** Eight bytes a sample: four layers, as places in `layerNames`, and then their four weights. */
    paint: Uint8Array<ArrayBuffer>;
    /** The same for what is drawn, rules and paint together. Those weights add up to 255. */
    layers: Uint8Array<ArrayBuffer>;
}
