// Vegetation and rocks. This part loads the models, and keeps one instance batch for each of the terrain's scatter
// rules.
import { Group, type Object3D } from 'three';
import type { Model } from '../art.js';
import { LoamError } from '../errors.js';
import type { ScatterRule } from '../features.js';
import { scatterRules } from '../generated/fields.js';
import type { Rect } from '../geometry.js';
import type { TerrainInfo } from '../terrain_info.js';
import type { Terrain } from '../terrain.js';
import { bakeImpostor } from './impostors.js';
import { type Part, type View, distanceOutside } from './part.js';
import { type RenderModel, renderModelFromObject, toRenderModel } from './render_model.js';
import { InstanceBatch } from './instance_batch.js';

/** A scatter cell is sized for about this many instances, so that listing it takes a millisecond or so. */
const INSTANCES_PER_CELL = 250;
/** The greatest distance in metres at which a model without an impostor is drawn. */
const MAX_MESH_DISTANCE = 300;

export interface ScatterSetup {
    distance: number;
    models: Record<string, Object3D>;
}

interface LoadedModel {
    /** The source of a built-in model, from which its impostor is baked. The user's own models have none. */
    model?: Model;
    mesh: RenderModel;
    impostor?: RenderModel;
}

export class Scatter implements Part {
    readonly root = new Group();
    readonly #terrain: Terrain;
    readonly #setup: ScatterSetup;
    readonly #models = new Map<string, LoadedModel>();
    #batches: InstanceBatch[] = [];
    #pendingRules: ScatterRule[] = [];
    /** The bounds of each biome region, keyed by the region's JSON, to find out which regions have changed. */
    #regions = new Map<string, Rect>();

    constructor(terrain: Terrain, setup: ScatterSetup) {
        this.#terrain = terrain;
        this.#setup = setup;
    }

    update(view: View): boolean {
        // Generating a model takes a while, so each update sets up only one rule.
        this.#pendingRules.splice(0, 1).forEach((rule) => this.#addBatch(rule));
        // The batches take turns at going first, since the time may run out before the last one.
        this.#batches.push(...this.#batches.splice(0, 1));
        return this.#batches.filter((batch) => !batch.update(view)).length + this.#pendingRules.length === 0;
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
            return (
                distanceOutside(domain === 'torus' ? gap - period * Math.round(gap / period) : gap, -reach, reach) === 0
            );
        };
        const changed = [...edited, ...marked];
        this.#batches.forEach((batch) =>
            batch.invalidate((area) => changed.some((other) => overlap(area, other, 0) && overlap(area, other, 1))),
        );
    }

    lookChanged(): void {
        this.#batches.forEach((batch) => batch.dispose());
        this.#batches = [];
        this.#pendingRules = scatterRules.filter((rule) => this.#terrain.scatterInfo(rule).isOn);
        this.#regions = this.#listRegions();
        this.root.clear();
    }

    dispose(): void {
        this.#batches.forEach((batch) => batch.dispose());
        this.#models.forEach(({ mesh, impostor }) => [mesh, impostor].forEach((loaded) => loaded?.dispose()));
        this.#models.clear();
    }

    #listRegions(): Map<string, Rect> {
        return new Map(
            this.#terrain.biomes.list().map((region) => {
                const [{ x, z }, reach] = [region.centre, region.radius + region.feather];
                return [JSON.stringify(region), [x - reach, z - reach, x + reach, z + reach]];
            }),
        );
    }

    #loadModel(name: string, needsImpostor: boolean): LoadedModel | undefined {
        const own = this.#setup.models[name] ?? this.#setup.models[name.replace(/#.*/, '')];
        if (!this.#models.has(name)) {
            const model = own ? undefined : this.#generateModel(name);
            if (!own && !model) {
                return undefined;
            }
            this.#models.set(name, { model, mesh: model ? toRenderModel(model) : renderModelFromObject(own) });
        }
        const loaded = this.#models.get(name)!;
        if (needsImpostor && loaded.model) {
            loaded.impostor ??= toRenderModel(bakeImpostor(loaded.model));
        }
        return loaded;
    }

    #generateModel(name: string): Model | undefined {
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

    #addBatch(rule: ScatterRule): void {
        const { density, shadows, radius: reach } = this.#terrain.properties().scatter[rule];
        const { isOn, model, cardDistance } = this.#terrain.scatterInfo(rule);
        const needsImpostor = cardDistance < Infinity;
        const loaded = isOn && this.#loadModel(model, needsImpostor);
        if (loaded) {
            const impostor = (needsImpostor && loaded.impostor) || null;
            const radius = Math.min(reach, this.#setup.distance, impostor ? Infinity : MAX_MESH_DISTANCE);
            const side = Math.max(Math.min(Math.sqrt((100 * INSTANCES_PER_CELL) / density), 256), radius / 24);
            const meshDistance = impostor ? cardDistance : radius;
            const batch = new InstanceBatch(this.#terrain, {
                rule,
                mesh: loaded.mesh,
                impostor,
                meshDistance,
                radius,
                side,
                shadows,
            });
            this.#batches.push(batch);
            this.root.add(batch.root);
        }
    }
}
