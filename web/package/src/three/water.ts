// The material of all water, and the geometry of the water over heightfield tiles. Each vertex gets its colour and
// opacity from the water's depth there.
import { BufferAttribute, BufferGeometry, Color, DataTexture, MeshStandardMaterial, SRGBColorSpace } from 'three';
import type { Art } from '../art.js';
import type { PropertiesValues } from '../generated/fields.js';
import type { Vec3 } from '../geometry.js';
import type { TerrainInfo } from '../terrain_info.js';
import type { Tile } from '../tiles.js';
import { withBounds, withinPeriod } from './ground_geometry.js';
import { withFiltering } from './textures.js';
import { TILE_SIDE, type TilePlace, addCells } from './tile_geometry.js';

/** Metres after which the waves repeat. */
export const WAVE_SPAN = 40;
/** Metres a second. */
const WAVE_SPEED = 0.35;

function bakeWaves(art: Art): DataTexture {
    const { data, width, height } = art.noise();
    const normals = new Uint8Array(data.length).map((_, at) => (at % 4 < 2 ? data[at + 2] : 255));
    return withFiltering(new DataTexture(normals, width, height));
}

export class Water {
    readonly material: MeshStandardMaterial;
    /** The sea's level in the world. */
    seaLevel = 0;
    /**
     * The sea's level in the terrain's own space where the tiles draw the sea over themselves, as those of an upright
     * heightfield do. Otherwise it is -Infinity, and any sea is left to sea.ts.
     */
    tileSeaLevel = -Infinity;
    #info!: TerrainInfo;
    #settings!: PropertiesValues['water'];
    readonly #shallow = new Color();
    readonly #deep = new Color();

    constructor(art: Art) {
        this.material = new MeshStandardMaterial({
            normalMap: bakeWaves(art),
            roughness: 0.12,
            vertexColors: true,
            transparent: true,
        });
    }

    set({ water, look }: PropertiesValues, info: TerrainInfo): void {
        const { position, yAxis } = info.transform;
        const tilesHaveSea = info.sea !== 'none' && info.kind === 'heightfield' && yAxis.y === 1;
        this.seaLevel = look.seaLevel;
        this.tileSeaLevel = tilesHaveSea ? look.seaLevel - position.y : -Infinity;
        this.#info = info;
        this.#settings = water;
        this.#shallow.setRGB(...water.shallowColour, SRGBColorSpace).multiplyScalar(0.3);
        this.#deep.setRGB(...water.deepColour, SRGBColorSpace);
        this.material.normalScale.setScalar(0.7 * water.waves);
    }

    animate(seconds: number): void {
        const travel = (seconds * WAVE_SPEED) / WAVE_SPAN;
        this.material.normalMap!.offset.set(travel % 1, (0.6 * travel) % 1);
    }

    /** Builds the geometry of the water over a tile, or returns null if the tile is dry. */
    buildOverTile({ heights, depths, holes }: Tile, place: TilePlace): BufferGeometry | null {
        const inland = this.#settings.inland ? depths : null;
        const depthAt = (at: number) => Math.max(this.tileSeaLevel - heights[at], inland ? inland[at] : -Infinity);
        const deeps = heights.map((_, at) => Math.max(depthAt(at), -1e4));
        const isWet = (at: number) =>
            Math.max(deeps[at], deeps[at + 1], deeps[at + TILE_SIDE], deeps[at + TILE_SIDE + 1]) > 0;
        const indices = addCells([], place, (at) => isWet(at) && !holes?.[at]);
        if (indices.length === 0) {
            return null;
        }
        const positions = new Float32Array(3 * heights.length);
        const isUsed = new Set(indices);
        const meetsOpenSea = this.#info.sea === 'horizon' && this.#info.domain === 'bounded';
        for (let at = 0; at < heights.length; at++) {
            const [x, z] = [place.columns[at % TILE_SIDE], place.rows[Math.floor(at / TILE_SIDE)]];
            positions.set([x, heights[at] + (isUsed.has(at) ? deeps[at] : 0), z], 3 * at);
            if (meetsOpenSea && heights[at] < this.tileSeaLevel) {
                deeps[at] += Math.min(deeps[at], 1) * this.#extraDepthAtEdge(place.origin.x + x, place.origin.z + z);
            }
        }
        return this.#geometry(positions, deeps, indices, place.origin);
    }

    /** Geometry for a level surface of deep water. `origin` shifts the waves, to line them up with those on the tiles. */
    buildDeep(positions: number[], indices: number[], origin: Vec3): BufferGeometry {
        const depths = new Float32Array(positions.length / 3).fill(Infinity);
        return this.#geometry(new Float32Array(positions), depths, indices, origin);
    }

    dispose(): void {
        this.material.normalMap!.dispose();
        this.material.dispose();
    }

    /**
     * Extra metres of depth for the sea near the terrain's edge, so that its colour blends into the deep sea beyond.
     */
    #extraDepthAtEdge(x: number, z: number): number {
        const { corner, size } = this.#info;
        const inside = Math.min(x - corner.x, corner.x + size.x - x, z - corner.z, corner.z + size.z - z);
        return 3 * this.#settings.clarity * Math.max(1 - inside / (0.08 * Math.min(size.x, size.z)), 0) ** 2;
    }

    #geometry(positions: Float32Array, depths: Float32Array, indices: number[], origin: Vec3): BufferGeometry {
        const [colours, uvs, normals] = [4, 2, 3].map((width) => new Float32Array(width * depths.length));
        const colour = new Color();
        depths.forEach((depth, at) => {
            const murk = 1 - Math.exp((-4 * Math.max(depth, 0)) / this.#settings.clarity);
            colour.lerpColors(this.#shallow, this.#deep, murk).toArray(colours, 4 * at);
            colours[4 * at + 3] = depth > 0 ? 0.55 + 0.45 * murk : 0.3;
            uvs[2 * at] = (withinPeriod(origin.x) + positions[3 * at]) / WAVE_SPAN;
            uvs[2 * at + 1] = (withinPeriod(origin.z) + positions[3 * at + 2]) / WAVE_SPAN;
            normals[3 * at + 1] = 1;
        });
        return withBounds(
            new BufferGeometry()
                .setAttribute('position', new BufferAttribute(positions, 3))
                .setAttribute('normal', new BufferAttribute(normals, 3))
                .setAttribute('uv', new BufferAttribute(uvs, 2))
                .setAttribute('color', new BufferAttribute(colours, 4))
                .setIndex(indices),
        );
    }
}
