import * as abi from './generated/abi.js';
import type { WalkerFields } from './generated/fields.js';
import type { Vec2, Vec3 } from './geometry.js';
import type { Host } from './host.js';

export type WalkerOptions = WalkerFields;

/** An upright capsule that walks, steps, slides and falls. Any member may be changed. It needs no disposal. */
export class Walker {
    /** Of its lowest point. A move changes this object, so it may be the `position` of something in a scene. */
    position!: Vec3;
    onGround!: boolean;
    /** The last move left it as it was, in a world that never waits, because its ground has not come. */
    isWaiting!: boolean;
    /** Metres a second upwards, while it is not on the ground. */
    climb!: number;
    radius!: number;
    height!: number;
    /** Degrees. It cannot climb steeper ground, and slides down it. */
    steepest!: number;
    /** It steps up and down ledges as high as this. */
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

    /** Walks at `velocity` metres a second, for up to 10 `seconds`. If an edit has buried it, it is lifted out. */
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

    /** Leaves the ground at `speed` metres a second. In the air it does nothing. */
    jump(speed = 4.5): void {
        if (this.onGround) {
            this.climb = speed;
        }
    }
}
