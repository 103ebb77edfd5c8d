// The triangles of one tile of a heightfield.
import type { BufferGeometry } from 'three';
import * as abi from '../generated/abi.js';
import type { Vec3 } from '../geometry.js';
import type { ChunkKey, TerrainInfo } from '../terrain_info.js';
import type { Tile } from '../tiles.js';
import { GroundVertices } from './ground_geometry.js';
import { type GroundLook, TEXTURED_LAYERS } from './ground_look.js';

export const TILE_CELLS = abi.CHUNK_CELLS;
export const TILE_SIDE = abi.TILE_SIDE;
const SAMPLES = abi.TILE_TEXELS;

/** Where a tile lies in its terrain's own space. */
export interface TilePlace {
    origin: Vec3;
    /** Metres from `origin` to each column and row. Those that would be beyond the terrain's edge are clamped to it. */
    columns: number[];
    rows: number[];
}

/** How many cells a terrain has along an axis. It is Infinity on endless land. */
export function cellsAlong({ domain, samples }: TerrainInfo, axis: 'x' | 'z'): number {
    return domain === 'endless' ? Infinity : samples[axis] - (domain === 'bounded' ? 1 : 0);
}

export function placeOf(info: TerrainInfo, key: ChunkKey): TilePlace {
    const stride = 2 ** key.level;
    const along = (axis: 'x' | 'z') => {
        const first = key[axis] * TILE_CELLS * stride;
        const left = cellsAlong(info, axis) - first;
        const lines = Array.from({ length: TILE_SIDE }, (_, i) => Math.min(i * stride, left) * info.cell[axis]);
        return { start: info.corner[axis] + first * info.cell[axis], lines };
    };
    const [x, z] = [along('x'), along('z')];
    return { origin: { x: x.start, y: 0, z: z.start }, columns: x.lines, rows: z.lines };
}

/** Adds the two triangles of each cell that is `wanted`. The diagonal is the one that Loam's queries use. */
export function addCells(
    indices: number[],
    { columns, rows }: TilePlace,
    wanted: (sample: number) => boolean,
): number[] {
    for (let z = 0; z < TILE_CELLS && rows[z + 1] > rows[z]; z++) {
        for (let x = 0, at = z * TILE_SIDE; x < TILE_CELLS && columns[x + 1] > columns[x]; x++, at++) {
            if (wanted(at)) {
                indices.push(at, at + TILE_SIDE, at + 1, at + 1, at + TILE_SIDE, at + TILE_SIDE + 1);
            }
        }
    }
    return indices;
}

/** The indices of the samples on a tile's border, clockwise from above. The first is repeated at the end. */
const RIM = Array.from({ length: 4 * TILE_CELLS + 1 }, (_, i) => {
    const [side, step] = [Math.floor(i / TILE_CELLS) % 4, i % TILE_CELLS];
    const back = TILE_CELLS - step;
    return [step, step * TILE_SIDE + TILE_CELLS, TILE_CELLS * TILE_SIDE + back, back * TILE_SIDE][side];
});

/**
 * Adds a skirt: a wall that hangs from the tile's border, to hide cracks between levels of detail. The viewer is always
 * on the finer side of a crack, so the skirt of the coarser tile covers it.
 */
function addSkirt(vertices: GroundVertices, indices: number[], tile: Tile, place: TilePlace): void {
    const spacing = Math.max(place.columns[1], place.rows[1]);
    RIM.forEach((sample, i) => {
        const [next, previous] = [RIM[i + 1] ?? RIM[1], RIM[i - 1] ?? RIM.at(-2)];
        const step = Math.max(...[next, previous].map((other) => Math.abs(tile.heights[other] - tile.heights[sample])));
        vertices.copyVertex(SAMPLES + i, sample);
        vertices.positions[3 * (SAMPLES + i) + 1] -= 1.5 * spacing + step;
        if (i > 0 && !tile.holes?.[sample] && !tile.holes?.[previous]) {
            indices.push(previous, sample, SAMPLES + i, previous, SAMPLES + i, SAMPLES + i - 1);
        }
    });
}

export function buildTileGeometry(tile: Tile, place: TilePlace, level: number, look: GroundLook): BufferGeometry {
    const vertices = new GroundVertices(SAMPLES + (level > 0 ? RIM.length : 0));
    const isPlain = tile.palette.every((layer, slot) => layer === TEXTURED_LAYERS[slot]);
    vertices.normals.set(tile.normals);
    if (isPlain) {
        tile.weights.forEach((weights, half) => vertices.weights[half].set(weights));
    }
    for (let at = 0; at < SAMPLES; at++) {
        vertices.positions[3 * at] = place.columns[at % TILE_SIDE];
        vertices.positions[3 * at + 1] = tile.heights[at];
        vertices.positions[3 * at + 2] = place.rows[Math.floor(at / TILE_SIDE)];
        for (let slot = 0; !isPlain && slot < tile.palette.length; slot++) {
            vertices.addLayer(at, tile.palette[slot], tile.weights[slot >> 2][4 * at + (slot & 3)], look);
        }
        vertices.darken(at, Math.min(Math.max(1 - 1.2 * tile.hollows[at], 0.55), 1.15));
    }
    const indices = addCells([], place, (at) => !tile.holes?.[at]);
    if (level > 0) {
        addSkirt(vertices, indices, tile, place);
    }
    return vertices.toGeometry(place.origin, new Uint16Array(indices));
}
