// The part of the sea that no heightfield tile draws: a level surface of deep water, in the world's space.
//
// The tiles of an upright heightfield draw the sea over themselves, with its shallows, so a bounded one needs only a
// ring from its edge to the horizon. Tilted land and volumes get their whole sea from here.
import { Group, Matrix4, Mesh, Vector3 } from 'three';
import type { TerrainInfo } from '../terrain_info.js';
import type { Part, View } from './part.js';
import { WAVE_SPAN, type Water } from './water.js';

const ORIGIN = { x: 0, y: 0, z: 0 };

/** Triangles at y = 0 that face up. */
interface Surface {
    positions: number[];
    indices: number[];
}

/** Metres out to which a sea that reaches the horizon is drawn. */
const horizonOf = ({ size }: TerrainInfo) => Math.max(50_000, 20 * size.x);

/** The water round the rectangle from (0, 0) to (width, depth), out to `reach` metres. The rectangle may be empty. */
function ringAround(width: number, depth: number, reach: number): Surface {
    // The cells widen gradually, since the depth buffer's values on one huge triangle are inexact near the camera.
    const steps = Array.from({ length: 7 }, (_, i) => reach / 3 ** i);
    const lines = (side: number) => [
        ...steps.map((step) => -step),
        0,
        side,
        ...steps.map((step) => side + step).reverse(),
    ];
    const [columns, rows] = [lines(width), lines(depth)];
    const [side, middle] = [columns.length, steps.length * (columns.length + 1)];
    return {
        positions: rows.flatMap((z) => columns.flatMap((x) => [x, 0, z])),
        indices: Array.from({ length: side * (side - 1) }, (_, at) => at)
            .filter((at) => at % side < side - 1 && at !== middle)
            .flatMap((at) => [at, at + side, at + 1, at + 1, at + side, at + side + 1]),
    };
}

/** The part of a convex polygon where a linear function is not negative (Sutherland-Hodgman clipping). */
function clip(polygon: Vector3[], measure: (point: Vector3) => number): Vector3[] {
    return polygon.flatMap((from, i) => {
        const to = polygon[(i + 1) % polygon.length];
        const [start, end] = [measure(from), measure(to)];
        const kept = start >= 0 ? [from] : [];
        return start * end < 0 ? [...kept, from.clone().lerp(to, start / (start - end))] : kept;
    });
}

/** The part of the sea's plane that is within the terrain's own x and z, relative to the terrain's position. */
function withinEdges(info: TerrainInfo, seaLevel: number): Surface {
    const { transform, corner, size } = info;
    const [reach, y] = [horizonOf(info), seaLevel - transform.position.y];
    let polygon = [0, 1, 3, 2].map((i) => new Vector3(i & 2 ? reach : -reach, y, i & 1 ? reach : -reach));
    for (const axis of ['x', 'z'] as const) {
        const fromCorner = (point: Vector3) => point.dot(transform[`${axis}Axis`]) - corner[axis];
        polygon = clip(clip(polygon, fromCorner), (point) => size[axis] - fromCorner(point));
    }
    return {
        positions: polygon.flatMap(({ x, z }) => [x, 0, z]),
        indices: polygon.slice(2).flatMap((_, i) => [0, i + 1, i + 2]),
    };
}

export class Sea implements Part {
    readonly root = new Group();
    readonly #water: Water;
    #mesh?: Mesh;
    #followsCamera = false;
    #isStale = true;

    constructor(water: Water) {
        this.#water = water;
    }

    update({ info, eye }: View): boolean {
        if (this.#isStale) {
            this.dispose();
            this.#build(info);
            this.#isStale = false;
        }
        if (this.#followsCamera) {
            // It moves by whole repeats of the waves, so that they seem to stay where they are.
            this.#mesh?.position
                .copy(eye)
                .divideScalar(WAVE_SPAN)
                .round()
                .multiplyScalar(WAVE_SPAN)
                .setY(this.#water.seaLevel);
        }
        return true;
    }

    groundChanged(): void {
        this.#isStale = true;
    }

    lookChanged(): void {
        this.#isStale = true;
    }

    dispose(): void {
        this.#mesh?.removeFromParent().geometry.dispose();
        this.#mesh = undefined;
    }

    #build(info: TerrainInfo): void {
        const { sea, domain, corner, size, transform } = info;
        const { seaLevel, tileSeaLevel } = this.#water;
        const tilesHaveSea = tileSeaLevel > -Infinity;
        this.#followsCamera = sea === 'horizon' && !tilesHaveSea;
        if (this.#followsCamera) {
            this.#add(ringAround(0, 0, horizonOf(info)));
        } else if (sea === 'edge' && !tilesHaveSea) {
            this.#add(withinEdges(info, seaLevel)).position.copy(transform.position).setY(seaLevel);
        } else if (sea === 'horizon' && domain === 'bounded') {
            const ring = this.#add(ringAround(size.x, size.z, horizonOf(info)), corner);
            const [x, y, z] = [transform.xAxis, transform.yAxis, transform.zAxis].map((axis) =>
                new Vector3().copy(axis),
            );
            ring.setRotationFromMatrix(new Matrix4().makeBasis(x, y, z));
            ring.position.copy(corner).applyQuaternion(ring.quaternion).add(transform.position).setY(seaLevel);
        }
    }

    #add({ positions, indices }: Surface, waveOrigin = ORIGIN): Mesh {
        this.#mesh = new Mesh(this.#water.buildDeep(positions, indices, waveOrigin), this.#water.material);
        this.#mesh.receiveShadow = true;
        this.root.add(this.#mesh);
        return this.#mesh;
    }
}
