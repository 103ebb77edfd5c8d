// What a terrain has besides its ground: biome regions, scatter (vegetation and rocks), rivers and lakes.
import * as check from './check.js';
import * as abi from './generated/abi.js';
import type { BiomeRegionFields, scatterRules } from './generated/fields.js';
import type { Rect, Vec2, Vec3 } from './geometry.js';
import type { Host } from './host.js';

/** A disc that marks where a biome, such as a forest, belongs. Its centre is in the terrain's own x and z. */
export interface BiomeRegion {
    id: number;
    biome: string;
    centre: Vec2;
    radius: number;
    feather: number;
    density: number;
}

export type BiomeOptions = Omit<BiomeRegionFields, 'id'>;

/** A terrain's biome regions. They are saved with it, and undone like any edit. */
export class Biomes {
    readonly #host: Host;
    readonly #terrain: number;

    /** @internal */
    constructor(host: Host, terrain: number) {
        this.#host = host;
        this.#terrain = terrain;
    }

    /** Adds a region, and returns its id. */
    add(region: BiomeOptions): number {
        const { c } = this.#host.core;
        return this.#host.change((scope, world) => {
            const at = scope.make(abi.BiomeRegion);
            c.loam_biome_region_of(at, scope.putText(''), 0, 0, 1);
            return c.loam_biome_add(world, this.#terrain, scope.setOptions(abi.BiomeRegion, at, region), scope.error);
        });
    }

    remove(id: number): void {
        const { c } = this.#host.core;
        this.#host.change((scope, world) =>
            c.loam_biome_remove(world, this.#terrain, check.count(id, 'id'), scope.error),
        );
    }

    /** All regions, oldest first. */
    list(): BiomeRegion[] {
        const { c } = this.#host.core;
        return this.#host.read((scope, world) =>
            scope.getList(abi.BiomeRegion, (at, room) =>
                c.loam_biome_list(world, this.#terrain, at, room, scope.error),
            ),
        );
    }

    /** A biome's weight at x and z in the world: the greatest weight among its regions there, or 0. */
    weightAt(biome: string, x: number, z: number): number {
        const { c } = this.#host.core;
        const weight = this.#host.read((scope, world) =>
            c.loam_biome_weight_at(
                world,
                this.#terrain,
                scope.putText(biome, 'biome'),
                check.finite(x, 'x'),
                check.finite(z, 'z'),
            ),
        );
        if (Number.isNaN(weight)) {
            this.#host.explainFailure(this.#terrain);
        }
        return weight;
    }
}

/** The name of a scatter rule, such as `'conifers'`. Each rule places one model over the terrain. */
export type ScatterRule = (typeof scatterRules)[number];

/** What a renderer needs to know of a scatter rule, with all defaults applied. */
export interface ScatterInfo {
    /** False where the rule places nothing anywhere, because it or the terrain's whole scatter is turned off. */
    isOn: boolean;
    /** The name of the rule's model: a built-in model for `Art.model`, an asset, or a name of your own. */
    model: string;
    /** Metres from the camera beyond which the model is drawn as an impostor (a billboard), or Infinity for never. */
    cardDistance: number;
}

/** One tree, bush or rock. */
export interface Instance {
    /** Stays the same as long as its rule's seed, density and spacing do. */
    id: string;
    /** The position of the model's foot, in the world. */
    position: Vec3;
    up: Vec3;
    /** The model's rotation about `up`, in degrees. */
    turn: number;
    scale: number;
}

/**
 * A river's course downstream, from its spring or from where it enters the area. The points lie on the water's surface,
 * in midstream.
 */
export type River = { point: Vec3; width: number }[];

export interface Lake {
    level: number;
    /** The outer shore as it is now. The last point joins the first. */
    outline: Vec3[];
}

export interface Waters {
    rivers: River[];
    lakes: Lake[];
}

export function listWaters(host: Host, terrain: number, area?: Rect): Waters {
    const { c, heap } = host.core;
    return host.read((scope, world) => {
        const within = area ? scope.put(abi.Rect, check.rect(area, 'area')) : 0;
        const at = scope.check(c.loam_waters_create(world, terrain, within, scope.error));
        scope.defer(() => c.loam_waters_destroy(at));
        const { rivers, riverCount, lakes, lakeCount } = abi.Waters.read(heap, at);
        return {
            rivers: heap
                .list(abi.River, rivers, riverCount)
                .map(({ points, count }) => heap.list(abi.RiverPoint, points, count)),
            lakes: heap
                .list(abi.Lake, lakes, lakeCount)
                .map(({ level, outline, count }) => ({ level, outline: heap.list(abi.Vec3, outline, count) })),
        };
    });
}
