// The character controller.
import * as abi from './generated/abi.js';
import type { WalkerFields } from './generated/fields.js';
import type { Vec2, Vec3 } from './geometry.js';
import type { Host } from './host.js';

export type WalkerOptions = WalkerFields;

/**
 * A character controller: an upright capsule that walks, steps, slides and falls. You may change any of its members
 * between moves. It needs no disposal.
 */
export class Walker {
    /**
     * The position of the capsule's lowest point. `move` updates this object in place, so you may assign it the
     * `position` of something in a scene.
     */
    position!: Vec3;
    onGround!: boolean;
    /** True if the last move did nothing because the ground was not loaded yet, while `World.waits` is false. */
    isWaiting!: boolean;
    /** The upward speed in metres a second, while the walker is in the air. */
    climb!: number;
    radius!: number;
    height!: number;
    /** The steepest slope that the walker can climb, in degrees. It slides down steeper ground. */
    steepest!: number;
    /** The highest ledge that the walker steps up or down, in metres. */
    stepHeight!: number;
    gravity!: number;

    readonly #host: Host;
    readonly #terrain: number;

    /** @internal */
    constructor(host: Host, terrain: number, options: WalkerOptions) {
        this.#host = host;
        this.#terrain = terrain;
        Object.assign(
            this,
            host.read((scope) => abi.Walker.read(host.core.heap, scope.putOptions(abi.Walker, options))),
        );
    }

    /**
     * Moves the walker at `velocity` metres a second for `seconds`, which may be up to 10. If an edit has buried the
     * walker, it is lifted out.
     */
    move(velocity: Vec2, seconds: number): void {
        const { c, heap } = this.#host.core;
        const { position, ...rest } = this.#host.read((scope, world) => {
            const walker = scope.put(abi.Walker, this);
            scope.check(
                c.loam_walker_move(
                    world,
                    this.#terrain,
                    walker,
                    scope.put(abi.Vec2, velocity, 'velocity'),
                    seconds,
                    scope.error,
                ),
            );
            return abi.Walker.read(heap, walker);
        });
        Object.assign(this.position, position);
        Object.assign(this, rest);
    }

    /** Jumps with an upward speed in metres a second. It does nothing while the walker is in the air. */
    jump(speed = 4.5): void {
        if (this.onGround) {
            this.climb = speed;
        }
    }
}
