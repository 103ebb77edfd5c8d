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
import { breathe } from '../core.js';
import type { TerrainInfo } from '../facts.js';
import type { Terrain } from '../terrain.js';
import { Follower } from './follower.js';
import { addGlsl } from './ground_glsl.js';
import { GroundLook, type GroundTextures, paintGround } from './ground_look.js';
import { Heightfield } from './heightfield.js';
import { type Part, type View, isUnreadable } from './part.js';
import { Scatter } from './scatter.js';
import { Sea } from './sea.js';
import { Volume } from './volume.js';
import { Water } from './water.js';

export interface TerrainObjectOptions {
    /** Detail gathers round it, out to its far plane. */
    camera: Camera;
    /** The `WebGLRenderer` or `WebGPURenderer` that will draw it. */
    renderer: object;
    /** Cells out to which there is full detail. Each coarser level reaches twice as far. The default is 192. */
    detail?: number;
    /** Metres out to which there are trees at most, or 0 for none. The default is 1200. */
    scatterDistance?: number;
    /** Models for the scatter, by the names that its rules give, such as "conifer". They stay yours to dispose of. */
    models?: Record<string, Object3D>;
    /** Whether there are lakes, rivers and a sea, as by default. */
    water?: boolean;
    /** After which an update starts no more work. The default is 4. */
    milliseconds?: number;
}

const SETTLING_MILLISECONDS = 30;
/** After ground has failed to be read, so long passes before the next try. */
const REST_MILLISECONDS = 2000;

/** A terrain in a three.js scene. As it is drawn it follows its camera, and whatever is done to the terrain. */
export class TerrainObject extends Follower implements Disposable {
    readonly terrain: Terrain;
    /** Its colour and roughness multiply those of the ground's layers. */
    readonly groundMaterial: MeshStandardMaterial;
    readonly waterMaterial: MeshStandardMaterial | null;
    /** Whether the last update left nothing to build. */
    isSettled = false;

    /** The terrain's own space. */
    readonly #frame = new Group();
    readonly #look: GroundLook;
    readonly #water: Water | null;
    readonly #parts: Part[] = [];
    readonly #milliseconds: number;
    /** Until the material is ready. */
    #preparing?: Promise<void>;
    #textures?: GroundTextures;
    #info!: TerrainInfo;
    /** What the parts have been told of. */
    #seen = { revision: -1, recoveries: 0, look: '', scatter: '', eye: new Vector3(NaN), distance: 0 };
    #restsUntil = 0;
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
        // Soil and grass have less sheen than the plastic that a standard material stands for.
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

    /** Resolves once all is built for where the camera is now, as behind a loading screen. The page goes on meanwhile. */
    async settle(): Promise<void> {
        await this.#preparing;
        const { downloads } = this.terrain.host;
        while (!this.#isDisposed && !this.#work(SETTLING_MILLISECONDS)) {
            if (downloads.failure) {
                throw downloads.failure;
            }
            await (downloads.isBusy ? downloads.arrival() : breathe());
        }
    }

    /** Hits the ground exactly, whatever is drawn there. Trees and water are not hit. */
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
        // Its meshes need not be asked.
        return false;
    }

    /** Frees its geometry, materials and textures, and takes it out of its scene. The terrain stays. */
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
        if (this.#preparing || this.#isDisposed || performance.now() < this.#restsUntil) {
            return;
        }
        try {
            this.#work(this.#milliseconds);
        } catch (error) {
            if (!isUnreadable(error)) {
                throw error;
            }
            this.terrain.host.log(error.message, 'warning');
            this.#restsUntil = performance.now() + REST_MILLISECONDS;
        }
    }

    async #prepare(needsNodes: boolean): Promise<void> {
        const addLayers = needsNodes ? (await import('./ground_nodes.js')).addNodes : addGlsl;
        this.#textures = await paintGround(this.terrain.world.loam.art);
        addLayers(this.groundMaterial, this.#textures, this.#look);
        this.#preparing = undefined;
    }

    #addPart(parent: Object3D, part: Part): void {
        this.#parts.push(part);
        parent.add(part.root);
    }

    /** Returns whether nothing is left to do. */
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
        // The ground has most of the time, but not so much that trees never come while the camera flies.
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

    /** Tells the parts what has been done to the terrain. Returns whether there is anything to show. */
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

    /** Ground that was drawn coarsely for lack of a file is built again once that file has come. */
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
