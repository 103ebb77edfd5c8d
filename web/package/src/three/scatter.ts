// Trees, bushes and rocks: a stand for each of a terrain's scatter rules.
import { Group, type Object3D } from 'three';
import type { Model } from '../art.js';
import { LoamError } from '../errors.js';
import type { ScatterRule } from '../features.js';
import { scatterRules } from '../generated/fields.js';
import type { Rect } from '../geometry.js';
import type { TerrainInfo } from '../facts.js';
import type { Terrain } from '../terrain.js';
import { cardsOf } from './cards.js';
import { type Part, type View, outside } from './part.js';
import { type Species, speciesFrom, speciesOf } from './species.js';
import { Stand } from './stand.js';

/** A grove has about this many places, so that listing one takes a millisecond or so. */
const PLACES_IN_A_GROVE = 250;
/** Metres out to which a model with no cards is drawn at most. */
const MOST_MESH_DISTANCE = 300;

export interface ScatterSetup {
    distance: number;
    models: Record<string, Object3D>;
}

interface Grown {
    /** Of a built-in one. */
    model?: Model;
    mesh: Species;
    cards?: Species;
}

export class Scatter implements Part {
    readonly root = new Group();
    readonly #terrain: Terrain;
    readonly #setup: ScatterSetup;
    readonly #species = new Map<string, Grown>();
    #stands: Stand[] = [];
    #unplanted: ScatterRule[] = [];
    /** Each biome region, by its JSON. */
    #regions = new Map<string, Rect>();

    constructor(terrain: Terrain, setup: ScatterSetup) {
        this.#terrain = terrain;
        this.#setup = setup;
    }

    update(view: View): boolean {
        // Growing a model takes a while, so an update does only one.
        this.#unplanted.splice(0, 1).forEach((rule) => this.#plant(rule));
        // They take turns at going first, since the time may run out.
        this.#stands.push(...this.#stands.splice(0, 1));
        return this.#stands.filter((stand) => !stand.update(view)).length + this.#unplanted.length === 0;
    }

    groundChanged(since: number, info: TerrainInfo): void {
        const { corner, cell, chunkCells, size, domain } = info;
        const edited = this.#terrain.changedChunks(since).map(({ x, z }): Rect => {
            const edge = (axis: 'x' | 'z', cells: number) => corner[axis] + cells * cell[axis];
            return [
                edge('x', x * chunkCells - 2),
                edge('z', z * chunkCells - 2),
                edge('x', (x + 1) * chunkCells + 2),
                edge('z', (z + 1) * chunkCells + 2),
            ];
        });
        const [before, now] = [this.#regions, (this.#regions = this.#listRegions())];
        const marked = [...before, ...now]
            .filter(([json]) => before.has(json) !== now.has(json))
            .map(([, area]) => area);
        const overlap = (a: Rect, b: Rect, axis: 0 | 1) => {
            const gap = (a[axis] + a[axis + 2] - b[axis] - b[axis + 2]) / 2;
            const period = axis ? size.z : size.x;
            const reach = (a[axis + 2] - a[axis] + b[axis + 2] - b[axis]) / 2;
            return outside(domain === 'torus' ? gap - period * Math.round(gap / period) : gap, -reach, reach) === 0;
        };
        const changed = [...edited, ...marked];
        this.#stands.forEach((stand) =>
            stand.invalidate((area) => changed.some((other) => overlap(area, other, 0) && overlap(area, other, 1))),
        );
    }

    lookChanged(): void {
        this.#stands.forEach((stand) => stand.dispose());
        this.#stands = [];
        this.#unplanted = scatterRules.filter((rule) => this.#terrain.scatterInfo(rule).isOn);
        this.#regions = this.#listRegions();
        this.root.clear();
    }

    dispose(): void {
        this.#stands.forEach((stand) => stand.dispose());
        this.#species.forEach(({ mesh, cards }) => [mesh, cards].forEach((species) => species?.dispose()));
        this.#species.clear();
    }

    #listRegions(): Map<string, Rect> {
        return new Map(
            this.#terrain.biomes.list().map((region) => {
                const [{ x, z }, reach] = [region.centre, region.radius + region.feather];
                return [JSON.stringify(region), [x - reach, z - reach, x + reach, z + reach]];
            }),
        );
    }

    #speciesNamed(name: string, needsCards: boolean): Grown | undefined {
        const own = this.#setup.models[name] ?? this.#setup.models[name.replace(/#.*/, '')];
        if (!this.#species.has(name)) {
            const model = own ? undefined : this.#grow(name);
            if (!own && !model) {
                return undefined;
            }
            this.#species.set(name, { model, mesh: model ? speciesOf(model) : speciesFrom(own) });
        }
        const species = this.#species.get(name)!;
        if (needsCards && species.model) {
            species.cards ??= speciesOf(cardsOf(species.model));
        }
        return species;
    }

    #grow(name: string): Model | undefined {
        try {
            return this.#terrain.world.loam.art.model(name);
        } catch (error) {
            if (!(error instanceof LoamError && error.code === 'argument')) {
                throw error;
            }
            this.#terrain.host.log(
                `the scatter model '${name}' is not built in; give it in the option models`,
                'warning',
            );
            return undefined;
        }
    }

    #plant(rule: ScatterRule): void {
        const { density, shadows, radius: reach } = this.#terrain.properties().scatter[rule];
        const { isOn, model, cardDistance } = this.#terrain.scatterInfo(rule);
        const needsCards = cardDistance < Infinity;
        const species = isOn && this.#speciesNamed(model, needsCards);
        if (species) {
            const cards = (needsCards && species.cards) || null;
            const radius = Math.min(reach, this.#setup.distance, cards ? Infinity : MOST_MESH_DISTANCE);
            const side = Math.max(Math.min(Math.sqrt((100 * PLACES_IN_A_GROVE) / density), 256), radius / 24);
            const meshDistance = cards ? cardDistance : radius;
            const stand = new Stand(this.#terrain, {
                rule,
                mesh: species.mesh,
                cards,
                meshDistance,
                radius,
                side,
                shadows,
            });
            this.#stands.push(stand);
            this.root.add(stand.root);
        }
    }
}
