// The base class of TerrainObject and Daylight.
import { type Camera, LOD } from 'three';

/**
 * An object that updates itself for a camera each time it is drawn. It extends LOD only because both of three's
 * renderers call `update` on every LOD in a scene.
 */
export abstract class CameraTracker extends LOD {
    /**
     * The camera to follow. Other cameras, such as those of shadows and reflections, see the detail chosen for this
     * one.
     */
    camera: Camera;

    constructor(camera: Camera) {
        super();
        this.camera = camera;
    }

    /** The renderer calls this in each frame, unless `autoUpdate` is false. */
    override update(camera: Camera = this.camera): void {
        // In WebXR the renderer draws with an array of cameras of its own.
        if (camera === this.camera || 'isArrayCamera' in camera) {
            this.follow();
        }
    }

    protected abstract follow(): void;
}
