// TerrainObject, which draws a terrain in three.js. It watches the terrain for changes, and shares each frame's time
// among its parts (see part.ts).
import {
    type Camera,
    Group,
    type Intersection,
    Matrix4,
    MeshPhysicalMaterial,
    type MeshStandardMaterial,
    type Object3D,
    type Raycaster,
    Vector3,
} from 'three';
import * as check from '../check.js';
import { yieldToEventLoop } from '../core.js';
import type { TerrainInfo } from '../terrain_info.js';
import type { Terrain } from '../terrain.js';
import { CameraTracker } from './camera_tracker.js';
import { addGlsl } from './ground_glsl.js';
import { GroundLook, type GroundTextures, bakeGroundTextures } from './ground_look.js';
import { Heightfield } from './heightfield.js';
import { type Part, type View, isUnreadable } from './part.js';
import { Scatter } from './scatter.js';
import { Sea } from './sea.js';
import { Volume } from './volume.js';
import { Water } from './water.js';

export interface TerrainObjectOptions {
    /** The camera that decides the level of detail. Ground is drawn out to its far plane. */
    camera: Camera;
    /** The `WebGLRenderer` or `WebGPURenderer` that will draw the object. */
    renderer: object;
    /**
     * The distance in cells out to which there is full detail. Each coarser level reaches twice as far. The default is
     * 192.
     */
    detail?: number;
    /**
     * The greatest distance in metres at which trees, bushes and rocks are drawn, or 0 for none. The default is 1200.
     */
    scatterDistance?: number;
    /**
     * Your own models for the scatter, by the names that its rules use, such as "conifer". They stay yours to dispose
     * of.
     */
    models?: Record<string, Object3D>;
    /** Whether to draw lakes, rivers and the sea. The default is true. */
    water?: boolean;
    /** The time in each frame after which no more geometry is built. The default is 4. */
    milliseconds?: number;
}

const SETTLING_MILLISECONDS = 30;
/** How long to wait before trying again, after ground could not be read. */
const RETRY_MILLISECONDS = 2000;

/**
 * A terrain in a three.js scene, with its vegetation and water. Each time it is drawn, it adapts its level of detail to
 * the camera and catches up with any changes to the terrain.
 */
export class TerrainObject extends CameraTracker implements Disposable {
    readonly terrain: Terrain;
    /** The ground's material. Its colour and roughness multiply those of the ground layers. */
    readonly groundMaterial: MeshStandardMaterial;
    /** The material of lakes, rivers and the sea. Null if the option `water` is false. */
    readonly waterMaterial: MeshStandardMaterial | null;
    /** Whether the last update left nothing to build. */
    isSettled = false;

    /** The parent of all meshes that are in the terrain's own space. */
    readonly #frame = new Group();
    readonly #look: GroundLook;
    readonly #water: Water | null;
    readonly #parts: Part[] = [];
    readonly #milliseconds: number;
    /** Set until the ground's material is ready. */
    #preparing?: Promise<void>;
    #textures?: GroundTextures;
    #info!: TerrainInfo;
    /** The state that the parts were last updated for, to detect changes. */
    #seen = { revision: -1, recoveries: 0, look: '', scatter: '', eye: new Vector3(NaN), distance: 0 };
    #retryTime = 0;
    #isDisposed = false;

    constructor(terrain: Terrain, options: TerrainObjectOptions) {
        const {
            camera,
            renderer,
            detail = 192,
            scatterDistance = 1200,
            models = {},
            water = true,
            milliseconds = 4,
            ...rest
        } = check.object(options, 'options');
        check.nothingElse(rest);
        super(check.object(camera, 'camera'));
        const { art } = terrain.world.loam;
        this.terrain = terrain;
        this.name = terrain.name;
        this.#milliseconds = check.finite(milliseconds, 'milliseconds');
        if (!(detail >= 16 && detail <= 1024)) {
            check.refuse('detail', 'from 16 to 1024', detail);
        }
        const needsNodes = 'isWebGPURenderer' in check.object(renderer, 'renderer');
        this.#look = new GroundLook(art);
        this.#water = water ? new Water(art) : null;
        this.waterMaterial = this.#water?.material ?? null;
        // Soil and grass reflect less than the plastic that a standard material models.
        const material = (this.groundMaterial = new MeshPhysicalMaterial({
            vertexColors: true,
            specularIntensity: 0.25,
        }));
        this.#preparing = this.#prepare(needsNodes);
        this.#frame.matrixAutoUpdate = false;
        this.add(this.#frame);
        const setup = { material, look: this.#look, water: this.#water, detail };
        const isHeightfield = terrain.info().kind === 'heightfield';
        if (isHeightfield) {
            this.#addPart(this.#frame, new Heightfield(terrain, setup));
        }
        this.#addPart(this.#frame, new Volume(terrain, setup));
        if (check.finite(scatterDistance, 'scatterDistance') > 0 && isHeightfield) {
            this.#addPart(this, new Scatter(terrain, { distance: scatterDistance, models }));
        }
        if (this.#water) {
            this.#addPart(this, new Sea(this.#water));
        }
    }

    /**
     * Resolves once everything is built for the camera's present position. Use it behind a loading screen. It does not
     * block the page.
     */
    async settle(): Promise<void> {
        await this.#preparing;
        const { downloads } = this.terrain.host;
        while (!this.#isDisposed && !this.#work(SETTLING_MILLISECONDS)) {
            if (downloads.failure) {
                throw downloads.failure;
            }
            await (downloads.isBusy ? downloads.arrival() : yieldToEventLoop());
        }
    }

    /**
     * A `Raycaster` calls this. It hits the exact ground, whatever level of detail is drawn, and ignores trees and
     * water.
     */
    override raycast(raycaster: Raycaster, intersections: Intersection[]): boolean {
        const ray = raycaster.ray.clone().recast(raycaster.near).applyMatrix4(this.matrixWorld.clone().invert());
        const hit = this.terrain.exists && this.#frame.visible ? this.terrain.castRay(ray) : null;
        if (hit) {
            const point = this.localToWorld(new Vector3().copy(hit.point));
            const normal = new Vector3().copy(hit.normal);
            const distance = point.distanceTo(raycaster.ray.origin);
            if (distance <= raycaster.far) {
                intersections.push({
                    distance,
                    point,
                    normal,
                    face: { a: 0, b: 0, c: 0, normal, materialIndex: 0 },
                    object: this,
                });
            }
        }
        // False tells the ray caster not to test the meshes inside this object.
        return false;
    }

    /** Frees the object's geometry, materials and textures, and removes it from its scene. The terrain itself stays. */
    override dispose(): void {
        const { shades, slopes, noise } = this.#textures ?? {};
        [...this.#parts, shades, slopes, noise, this.groundMaterial, this.#water].forEach((own) => own?.dispose());
        this.#isDisposed = true;
        this.clear().removeFromParent();
        super.dispose();
    }

    [Symbol.dispose](): void {
        this.dispose();
    }

    protected follow(): void {
        this.#water?.animate(performance.now() / 1000);
        if (this.#preparing || this.#isDisposed || performance.now() < this.#retryTime) {
            return;
        }
        try {
            this.#work(this.#milliseconds);
        } catch (error) {
            if (!isUnreadable(error)) {
                throw error;
            }
            this.terrain.host.log(error.message, 'warning');
            this.#retryTime = performance.now() + RETRY_MILLISECONDS;
        }
    }

    async #prepare(needsNodes: boolean): Promise<void> {
        const addLayers = needsNodes ? (await import('./ground_nodes.js')).addNodes : addGlsl;
        this.#textures = await bakeGroundTextures(this.terrain.world.loam.art);
        addLayers(this.groundMaterial, this.#textures, this.#look);
        this.#preparing = undefined;
    }

    #addPart(parent: Object3D, part: Part): void {
        this.#parts.push(part);
        parent.add(part.root);
    }

    /** Updates all parts for about `milliseconds`. Returns whether nothing is left to do. */
    #work(milliseconds: number): boolean {
        const deadline = performance.now() + milliseconds;
        if (!this.#noteChanges()) {
            return (this.isSettled = true);
        }
        this.#noteRecoveries();
        const eye = this.worldToLocal(this.camera.getWorldPosition(new Vector3()));
        const distance = 'far' in this.camera ? (this.camera.far as number) : Infinity;
        if (this.isSettled && this.#seen.eye.distanceTo(eye) < this.#info.cell.x && distance === this.#seen.distance) {
            return true;
        }
        Object.assign(this.#seen, { eye, distance });
        const localEye = eye.clone().applyMatrix4(this.#frame.matrix.clone().invert());
        const view: View = { info: this.#info, eye, localEye, distance, deadline };
        const { world } = this.terrain;
        if (!world.waits) {
            world.streaming.update(this, [], milliseconds / 2);
        }
        this.isSettled = false;
        // The ground comes first, but each later part gets a quarter of the time, so that trees still load in flight.
        const unfinished = this.#parts.filter(
            (part, i) =>
                !part.update({
                    ...view,
                    deadline: i ? Math.max(deadline, performance.now() + milliseconds / 4) : deadline,
                }),
        );
        this.updateMatrixWorld(true);
        return (this.isSettled = unfinished.length === 0);
    }

    /** Tells the parts of any changes to the terrain. Returns whether there is anything to show. */
    #noteChanges(): boolean {
        const { terrain } = this;
        const since = this.#seen.revision;
        if (!terrain.exists) {
            this.children.forEach((child) => (child.visible = false));
            this.#seen.revision = -1;
            this.#seen.look = '';
        } else if (terrain.world.revision !== since) {
            this.#seen.revision = terrain.world.revision;
            this.#info = terrain.info();
            this.isSettled = false;
            if (since >= 0) {
                this.#parts.forEach((part) => part.groundChanged(since, this.#info));
            }
            this.#takeProperties();
        }
        return this.#frame.visible;
    }

    /** Rebuilds everything when a file that had failed to download arrives, since its ground was drawn coarsely. */
    #noteRecoveries(): void {
        const { downloads } = this.terrain.host;
        downloads.retryFailures();
        if (downloads.recoveries !== this.#seen.recoveries) {
            this.#seen.recoveries = downloads.recoveries;
            this.isSettled = false;
            this.#parts.forEach((part) => part.lookChanged());
        }
    }

    #takeProperties(): void {
        const properties = this.terrain.properties();
        const { position, rotation, look, water, materials, scatter, display } = properties;
        const { xAxis, yAxis, zAxis } = this.#info.transform;
        const [x, y, z] = [xAxis, yAxis, zAxis].map((axis) => new Vector3().copy(axis));
        this.#frame.matrix.copy(new Matrix4().makeBasis(x, y, z).setPosition(...position));
        this.children.forEach((child) => (child.visible = !display.hidden));
        this.#water?.set(properties, this.#info);
        const seen = JSON.stringify([position[1], rotation, look, water, materials, this.#water?.tileSeaLevel]);
        const seenByScatter = JSON.stringify([position, rotation, look, water.sea, scatter]);
        for (const part of this.#parts) {
            if (
                part instanceof Scatter
                    ? seenByScatter !== this.#seen.scatter || !this.#seen.look
                    : seen !== this.#seen.look
            ) {
                part.lookChanged();
            }
        }
        if (seen !== this.#seen.look) {
            this.#look.set(properties);
        }
        Object.assign(this.#seen, { look: seen, scatter: seenByScatter });
    }
}
