// Edits, which are plain objects that can also be sent as JSON, and brush strokes.
import * as check from './check.js';
import type { LongCall } from './core.js';
import * as abi from './generated/abi.js';
import type { ToolParameters } from './generated/fields.js';
import type { Rect, Vec2, Vec3 } from './geometry.js';
import type { Host, Work } from './host.js';
import { toJson, toWords } from './options.js';
import type { Terrain } from './terrain.js';

export type ToolName = keyof ToolParameters;

/** A round brush, in metres: a disc on the ground, or with `y` a sphere. */
export type Brush =
    readonly [x: number, z: number, radius: number] | readonly [x: number, y: number, z: number, radius: number];

/** Where a tool acts. With no brush, rectangle or box, that is the whole terrain. */
export interface Target {
    brush?: Brush;
    rect?: Rect;
    /** Turns the rectangle about its middle, in degrees about y. */
    rectTurn?: number;
    /**
     * Makes `flatten` and `flat` level every cell that the rectangle touches, as a building needs. A turned rectangle
     * is always treated so.
     */
    pad?: boolean;
    /** A box, for tools on volumes and for `excavate`. */
    box?: readonly [x0: number, y0: number, z0: number, x1: number, y1: number, z1: number];
    /**
     * Metres over which the effect fades. A brush fades inside its rim, by default over its whole radius. A rectangle
     * fades outside its edge.
     */
    feather?: number;
    /** If true, positions and heights are in the terrain's own space, and not the world's. */
    local?: boolean;
    /** The terrain to edit, or its name or id. `World.apply` needs it if the world has several. */
    terrain?: Terrain | string | number;
}

/** One use of a tool, such as `{ tool: 'raise', brush: [0, 0, 8], amount: 2 }`. */
export type Edit = { [Tool in ToolName]: { tool: Tool } & Target & ToolParameters[Tool] }[ToolName];

export interface ApplyOptions {
    /** Refuses the edits if they may touch more samples than this. A server can use it to limit its players' edits. */
    limit?: number;
}

/** How much of the ground some edits may change. */
export interface Reach {
    /** The area in the world, with the feathered margin. Null if there are no edits. */
    bounds: Rect | null;
    /** The most samples that may be touched. */
    samples: number;
}

function withTerrainId(edit: Edit): object {
    const { terrain } = check.object(edit, 'an edit');
    return typeof terrain === 'object' ? { ...edit, terrain: terrain?.id } : edit;
}

function makeBatch(
    host: Host,
    terrain: number,
    edits: Edit | readonly Edit[],
    { limit, ...rest }: ApplyOptions,
): Work<number> {
    return (scope, world) => {
        check.nothingElse(rest);
        const { c } = host.core;
        const json = scope.putText(toJson([edits].flat().map(withTerrainId)));
        const batch = scope.check(c.loam_batch_create(world, scope.error));
        scope.defer(() => c.loam_batch_destroy(batch));
        if (limit !== undefined) {
            c.loam_batch_set_limit(batch, BigInt(check.count(limit, 'limit', 8)));
        }
        scope.check(c.loam_batch_add_json(batch, terrain, 0, json, scope.error));
        return batch;
    };
}

export function applyCall(
    host: Host,
    terrain: number,
    edits: Edit | readonly Edit[],
    options: ApplyOptions,
): Work<LongCall<void>> {
    return host.withWriteLock((scope, world) => {
        const batch = makeBatch(host, terrain, edits, options)(scope, world);
        return { call: () => host.core.c.loam_batch_apply(batch, scope.error), finish() {} };
    });
}

export function reachOf(host: Host, terrain: number, edits: Edit | readonly Edit[]): Reach {
    return host.read((scope, world) => {
        const batch = makeBatch(host, terrain, edits, {})(scope, world);
        const reach = scope.get(abi.BatchReach, (at) => host.core.c.loam_batch_get_reach(at, batch));
        const { min, max } = reach.bounds;
        return { bounds: reach.edits ? [min.x, min.z, max.x, max.z] : null, samples: reach.samples };
    });
}

/**
 * A brush that is dragged over the ground. Its dabs are spaced by distance, whatever the frame rate, and together make
 * one undo step. Start one with `Terrain.stroke`.
 */
export class Stroke implements Disposable {
    readonly #host: Host;
    readonly #free: () => void;
    #address: number;

    /** @internal */
    constructor(host: Host, terrain: number, edit: Edit, spacing: number) {
        const { c } = host.core;
        const { tool, brush, feather = NaN, local = false, ...parameters } = check.object(edit, 'an edit');
        if (!Array.isArray(brush) || brush.length < 3 || brush.length > 4) {
            check.refuse("a stroke's brush", '[x, z, radius] or [x, y, z, radius]', brush);
        }
        const [x, y, z, radius] = brush.length === 4 ? brush : [brush[0], NaN, brush[1], brush[2]];
        this.#host = host;
        this.#address = host.change((scope, world) => {
            const texts = toWords({ ...parameters, terrain: undefined }).map((word) => scope.putText(word));
            const words = scope.putArray(Uint32Array, [...texts, 0]);
            const ball = scope.get(abi.Target, (at) =>
                c.loam_ball(at, scope.put(abi.Vec3, { x, y, z }, 'brush'), radius),
            );
            const target = { ...ball, feather };
            const given = scope.put(abi.Edit, {
                terrain,
                tool: scope.putText(tool, 'tool'),
                target,
                words,
                inWorld: !local,
            });
            return c.loam_stroke_begin(world, given, spacing, scope.error);
        });
        this.#free = host.own(() => {
            c.loam_stroke_end(this.#address);
            this.#address = 0;
        });
    }

    /** Drags the brush in a straight line to a point. Dabs that miss the terrain are skipped. */
    moveTo(point: Vec2 | Vec3): void {
        this.#host.change((scope) => {
            const to = scope.put(abi.Vec3, { x: point.x, y: 'y' in point ? point.y : NaN, z: point.z }, 'point');
            this.#host.core.c.loam_stroke_move(check.alive(this.#address, 'the stroke'), to, scope.error);
        });
    }

    /** Ends the stroke. Its changes to the ground stay. */
    dispose(): void {
        this.#free();
    }

    [Symbol.dispose](): void {
        this.dispose();
    }
}
