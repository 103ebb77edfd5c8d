// An instance batch: all that one scatter rule draws round the camera, as meshes nearby and as impostors beyond. Its
// instances are loaded one scatter cell at a time.
import { Group, MathUtils, Matrix4, Quaternion, Vector3 } from 'three';
import type { Instance, ScatterRule } from '../features.js';
import type { Rect } from '../geometry.js';
import type { Terrain } from '../terrain.js';
import { type View, distanceOutside, spansNear, readIfLoaded } from './part.js';
import { InstancedModel, type RenderModel } from './render_model.js';

/** Metres that the camera must move before the cells, and the choice between mesh and impostor, are updated. */
const RESELECT_DISTANCE = 6;
/** While cells are still loading, the least milliseconds between two uploads of all the far impostors. */
const FAR_UPLOAD_MILLISECONDS = 250;
const UP = new Vector3(0, 1, 0);

/** The instances of one rule on one square of the ground. */
interface ScatterCell {
    area: Rect;
    origin: Vector3;
    /** A 4 x 4 matrix for each instance, relative to `origin`. */
    matrices: Float32Array;
    isStale: boolean;
    /** Whether any of the cell may be near enough to be drawn as meshes. */
    isNear: boolean;
}

export interface InstanceBatchSetup {
    rule: ScatterRule;
    mesh: RenderModel;
    impostor: RenderModel | null;
    /** Metres out to which instances are meshes. Impostors continue from there out to `radius`. */
    meshDistance: number;
    radius: number;
    /** Metres along each side of a scatter cell. */
    side: number;
    shadows: boolean;
}

function toMatrices(instances: Instance[], origin: Vector3): Float32Array {
    const matrices = new Float32Array(16 * instances.length);
    const [matrix, lean, spin, vector, size] = [
        new Matrix4(),
        new Quaternion(),
        new Quaternion(),
        new Vector3(),
        new Vector3(),
    ];
    instances.forEach(({ position, up, turn, scale }, index) => {
        lean.setFromUnitVectors(UP, vector.copy(up)).multiply(spin.setFromAxisAngle(UP, MathUtils.degToRad(turn)));
        matrix.compose(vector.copy(position).sub(origin), lean, size.setScalar(scale)).toArray(matrices, 16 * index);
    });
    return matrices;
}

export class InstanceBatch {
    readonly root = new Group();
    readonly #terrain: Terrain;
    readonly #setup: InstanceBatchSetup;
    readonly #cells = new Map<string, ScatterCell>();
    readonly #meshes: InstancedModel;
    /**
     * The impostors of near cells change whenever the camera moves a little, so they are kept apart from the many far
     * ones.
     */
    readonly #nearImpostors?: InstancedModel;
    readonly #farImpostors?: InstancedModel;
    readonly #selectedFrom = new Vector3(Infinity, 0, 0);
    #wanted: { name: string; area: Rect }[] = [];
    #changes = { near: false, far: false };
    #farUploadTime = -Infinity;
    #isNear: (area: Rect) => boolean = () => false;

    constructor(terrain: Terrain, setup: InstanceBatchSetup) {
        this.#terrain = terrain;
        this.#setup = setup;
        this.root.add((this.#meshes = new InstancedModel(setup.mesh, setup.shadows)));
        if (setup.impostor) {
            this.root.add((this.#nearImpostors = new InstancedModel(setup.impostor, setup.shadows)));
            this.root.add((this.#farImpostors = new InstancedModel(setup.impostor, setup.shadows)));
        }
    }

    /** Marks cells as stale. `hasChanged` says whether an area, in the terrain's own x and z, has changed. */
    invalidate(hasChanged: (area: Rect) => boolean): void {
        this.#cells.forEach((cell) => (cell.isStale ||= hasChanged(cell.area)));
        this.#selectedFrom.x = Infinity;
    }

    /** Loads cells until the deadline, and refills the meshes. Returns whether nothing is left to load. */
    update(view: View): boolean {
        let isUrgent = false;
        if (this.#selectedFrom.distanceTo(view.eye) > RESELECT_DISTANCE) {
            this.#selectedFrom.copy(view.eye);
            isUrgent = this.#selectCells(view);
        }
        this.#load(view);
        const isDue = this.#wanted.length === 0 || performance.now() > this.#farUploadTime + FAR_UPLOAD_MILLISECONDS;
        if (isUrgent || (this.#changes.far && isDue)) {
            this.#fillFar();
        }
        if (this.#changes.near) {
            this.#fillNear();
        }
        return this.#wanted.length === 0;
    }

    dispose(): void {
        this.root.children.forEach((instanced) => (instanced as InstancedModel).dispose());
    }

    /**
     * Lists the cells to load, and drops those out of reach. Returns whether any cell went from near to far, or back.
     */
    #selectCells({ info, localEye, distance }: View): boolean {
        const { side, meshDistance } = this.#setup;
        const radius = Math.min(this.#setup.radius, distance);
        const above = distanceOutside(localEye.y, info.low, info.high);
        const gapTo = ([x0, z0, x1, z1]: Rect) =>
            Math.hypot(distanceOutside(localEye.x, x0, x1), distanceOutside(localEye.z, z0, z1), above);
        const near = (axis: 'x' | 'z') =>
            spansNear(localEye[axis] - info.corner[axis], radius, side)
                .filter((n) => info.domain !== 'bounded' || (n >= 0 && n * side < info.size[axis]))
                .map((n) => [n, info.corner[axis] + n * side, info.corner[axis] + (n + 1) * side]);
        this.#wanted = near('z')
            .flatMap(([j, z0, z1]) =>
                near('x').map(([i, x0, x1]) => ({ name: `${i},${j}`, area: [x0, z0, x1, z1] as const })),
            )
            .filter(({ name, area }) => gapTo(area) < radius && this.#cells.get(name)?.isStale !== false)
            .sort((a, b) => gapTo(a.area) - gapTo(b.area));
        let hasMoved = false;
        for (const [name, cell] of this.#cells) {
            const gap = gapTo(cell.area);
            hasMoved ||= cell.isNear !== gap < meshDistance;
            cell.isNear = gap < meshDistance;
            if (gap > radius + (cell.isStale ? 0 : side)) {
                this.#changes.far = this.#cells.delete(name);
            }
        }
        this.#isNear = (area) => gapTo(area) < meshDistance;
        this.#changes.near = true;
        return hasMoved;
    }

    #load({ deadline }: View): void {
        let asked = 0;
        this.#wanted = this.#wanted.filter(({ name, area }) => {
            // Only the nearest few cells are queued for streaming, since it serves the latest request first.
            if (performance.now() > deadline || asked > 8) {
                return true;
            }
            const terrain = this.#terrain;
            const instances = readIfLoaded(
                terrain,
                () => terrain.hasScatter(area),
                () => terrain.scatter(this.#setup.rule, area),
            );
            if (instances) {
                const origin = new Vector3().copy(instances[0]?.position ?? this.#selectedFrom);
                const isNear = this.#isNear(area);
                this.#cells.set(name, {
                    area,
                    origin,
                    matrices: toMatrices(instances, origin),
                    isStale: false,
                    isNear,
                });
                this.#changes[isNear ? 'near' : 'far'] = true;
            }
            asked += Number(instances === undefined);
            return instances === undefined;
        });
    }

    /**
     * Refills instanced models from the near or the far cells. The matrices are relative to where the camera was, so
     * that their floats stay precise far from the world's origin.
     */
    #fill(
        targets: (InstancedModel | undefined)[],
        isNear: boolean,
        add: (matrices: Float32Array, shift: number[]) => void,
    ): void {
        for (const instanced of targets) {
            instanced?.position.copy(this.#selectedFrom);
            instanced?.begin();
        }
        for (const cell of this.#cells.values()) {
            if (cell.isNear === isNear) {
                add(cell.matrices, cell.origin.clone().sub(this.#selectedFrom).toArray());
            }
        }
        targets.forEach((instanced) => instanced?.end());
        this.#changes[isNear ? 'near' : 'far'] = false;
    }

    #fillFar(): void {
        this.#fill([this.#farImpostors], false, (matrices, shift) => this.#farImpostors?.push(matrices, shift));
        this.#farUploadTime = performance.now();
    }

    #fillNear(): void {
        this.#fill([this.#meshes, this.#nearImpostors], true, (matrices, shift) => {
            for (let index = 0, at = 12; at < matrices.length; index++, at += 16) {
                const distance = Math.hypot(
                    matrices[at] + shift[0],
                    matrices[at + 1] + shift[1],
                    matrices[at + 2] + shift[2],
                );
                (distance < this.#setup.meshDistance ? this.#meshes : this.#nearImpostors)?.push(
                    matrices,
                    shift,
                    index,
                    index + 1,
                );
            }
        });
    }
}
