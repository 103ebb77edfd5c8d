// What one scatter rule places round the camera: meshes nearby, and cards beyond.
import { Group, MathUtils, Matrix4, Quaternion, Vector3 } from 'three';
import type { Instance, ScatterRule } from '../features.js';
import type { Rect } from '../geometry.js';
import type { Terrain } from '../terrain.js';
import { type View, outside, spansNear, whenThere } from './part.js';
import { Crowd, type Species } from './species.js';

/** Metres that the camera moves before the meshes are chosen again. */
const RESTLESSNESS = 6;
/** Least milliseconds between two uploads of all far cards, while groves are still coming. */
const FAR_INTERVAL = 250;
const UP = new Vector3(0, 1, 0);

/** The instances in one square of the terrain. */
interface Grove {
    area: Rect;
    origin: Vector3;
    /** Measured from the origin. */
    matrices: Float32Array;
    isStale: boolean;
    /** Whether any of it may be near enough for meshes. */
    isNear: boolean;
}

export interface StandSetup {
    rule: ScatterRule;
    mesh: Species;
    cards: Species | null;
    /** Metres out to which there are meshes, and anything at all. */
    meshDistance: number;
    radius: number;
    /** Of a grove. */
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

export class Stand {
    readonly root = new Group();
    readonly #terrain: Terrain;
    readonly #setup: StandSetup;
    readonly #groves = new Map<string, Grove>();
    readonly #meshes: Crowd;
    /** The cards of near groves change with each few steps, and are kept apart from the many of the far ones. */
    readonly #nearCards?: Crowd;
    readonly #farCards?: Crowd;
    readonly #chosenFrom = new Vector3(Infinity, 0, 0);
    #wanted: { name: string; area: Rect }[] = [];
    #changes = { near: false, far: false };
    #farUploadTime = -Infinity;
    #isNear: (area: Rect) => boolean = () => false;

    constructor(terrain: Terrain, setup: StandSetup) {
        this.#terrain = terrain;
        this.#setup = setup;
        this.root.add((this.#meshes = new Crowd(setup.mesh, setup.shadows)));
        if (setup.cards) {
            this.root.add((this.#nearCards = new Crowd(setup.cards, setup.shadows)));
            this.root.add((this.#farCards = new Crowd(setup.cards, setup.shadows)));
        }
    }

    /** `hasChanged` says whether something has in an area of the terrain's own x and z. */
    invalidate(hasChanged: (area: Rect) => boolean): void {
        this.#groves.forEach((grove) => (grove.isStale ||= hasChanged(grove.area)));
        this.#chosenFrom.x = Infinity;
    }

    /** Returns whether it has nothing left to do. */
    update(view: View): boolean {
        let isUrgent = false;
        if (this.#chosenFrom.distanceTo(view.eye) > RESTLESSNESS) {
            this.#chosenFrom.copy(view.eye);
            isUrgent = this.#choose(view);
        }
        this.#load(view);
        const isDue = this.#wanted.length === 0 || performance.now() > this.#farUploadTime + FAR_INTERVAL;
        if (isUrgent || (this.#changes.far && isDue)) {
            this.#fillFar();
        }
        if (this.#changes.near) {
            this.#fillNear();
        }
        return this.#wanted.length === 0;
    }

    dispose(): void {
        this.root.children.forEach((crowd) => (crowd as Crowd).dispose());
    }

    /** Lists the groves to load, and drops those out of reach. Returns whether any went from near to far, or back. */
    #choose({ info, localEye, distance }: View): boolean {
        const { side, meshDistance } = this.#setup;
        const radius = Math.min(this.#setup.radius, distance);
        const above = outside(localEye.y, info.low, info.high);
        const gapTo = ([x0, z0, x1, z1]: Rect) =>
            Math.hypot(outside(localEye.x, x0, x1), outside(localEye.z, z0, z1), above);
        const near = (axis: 'x' | 'z') =>
            spansNear(localEye[axis] - info.corner[axis], radius, side)
                .filter((n) => info.domain !== 'bounded' || (n >= 0 && n * side < info.size[axis]))
                .map((n) => [n, info.corner[axis] + n * side, info.corner[axis] + (n + 1) * side]);
        this.#wanted = near('z')
            .flatMap(([j, z0, z1]) =>
                near('x').map(([i, x0, x1]) => ({ name: `${i},${j}`, area: [x0, z0, x1, z1] as const })),
            )
            .filter(({ name, area }) => gapTo(area) < radius && this.#groves.get(name)?.isStale !== false)
            .sort((a, b) => gapTo(a.area) - gapTo(b.area));
        let hasMoved = false;
        for (const [name, grove] of this.#groves) {
            const gap = gapTo(grove.area);
            hasMoved ||= grove.isNear !== gap < meshDistance;
            grove.isNear = gap < meshDistance;
            if (gap > radius + (grove.isStale ? 0 : side)) {
                this.#changes.far = this.#groves.delete(name);
            }
        }
        this.#isNear = (area) => gapTo(area) < meshDistance;
        this.#changes.near = true;
        return hasMoved;
    }

    #load({ deadline }: View): void {
        let asked = 0;
        this.#wanted = this.#wanted.filter(({ name, area }) => {
            // Only the nearest few are asked of streaming, which takes the latest first.
            if (performance.now() > deadline || asked > 8) {
                return true;
            }
            const terrain = this.#terrain;
            const instances = whenThere(
                terrain,
                () => terrain.hasScatter(area),
                () => terrain.scatter(this.#setup.rule, area),
            );
            if (instances) {
                const origin = new Vector3().copy(instances[0]?.position ?? this.#chosenFrom);
                const isNear = this.#isNear(area);
                this.#groves.set(name, {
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

    /** Each crowd is measured from where the camera was, so that its floats stay exact far from the origin. */
    #fill(
        crowds: (Crowd | undefined)[],
        isNear: boolean,
        add: (matrices: Float32Array, shift: number[]) => void,
    ): void {
        for (const crowd of crowds) {
            crowd?.position.copy(this.#chosenFrom);
            crowd?.begin();
        }
        for (const grove of this.#groves.values()) {
            if (grove.isNear === isNear) {
                add(grove.matrices, grove.origin.clone().sub(this.#chosenFrom).toArray());
            }
        }
        crowds.forEach((crowd) => crowd?.end());
        this.#changes[isNear ? 'near' : 'far'] = false;
    }

    #fillFar(): void {
        this.#fill([this.#farCards], false, (matrices, shift) => this.#farCards?.push(matrices, shift));
        this.#farUploadTime = performance.now();
    }

    #fillNear(): void {
        this.#fill([this.#meshes, this.#nearCards], true, (matrices, shift) => {
            for (let index = 0, at = 12; at < matrices.length; index++, at += 16) {
                const distance = Math.hypot(
                    matrices[at] + shift[0],
                    matrices[at + 1] + shift[1],
                    matrices[at + 2] + shift[2],
                );
                (distance < this.#setup.meshDistance ? this.#meshes : this.#nearCards)?.push(
                    matrices,
                    shift,
                    index,
                    index + 1,
                );
            }
        });
    }
}
