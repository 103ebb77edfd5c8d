import { type Camera, LOD } from 'three';

/** An object that brings itself up to date as it is drawn. Both of three's renderers do that for an LOD. */
export abstract class Follower extends LOD {
    /** The camera that it follows. Others, such as those of shadows and mirrors, see what that one does. */
    camera: Camera;

    constructor(camera: Camera) {
        super();
        this.camera = camera;
    }

    /** A renderer calls it, unless `autoUpdate` is false. */
    override update(camera: Camera = this.camera): void {
        // In WebXR the renderer draws with an array of cameras of its own.
        if (camera === this.camera || 'isArrayCamera' in camera) {
            this.follow();
        }
    }

    protected abstract follow(): void;
}
