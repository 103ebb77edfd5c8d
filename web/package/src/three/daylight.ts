// A sun, a sky and haze, for scenes that have no light of their own yet.
import {
    type Camera,
    Color,
    DataTexture,
    DataUtils,
    DirectionalLight,
    EquirectangularReflectionMapping,
    FogExp2,
    HalfFloatType,
    LinearFilter,
    MathUtils,
    Matrix4,
    Quaternion,
    RGBAFormat,
    type Scene,
    Vector3,
} from 'three';
import * as check from '../check.js';
import { CameraTracker } from './camera_tracker.js';

export interface DaylightOptions {
    /** The camera that the shadows follow. */
    camera: Camera;
    /** The sun's bearing, in degrees clockwise from north, which is -z. The default is 255. */
    sunAzimuth?: number;
    /** The sun's elevation, in degrees above the horizon. The default is 30. */
    sunHeight?: number;
    /** Metres at which haze has hidden most of the land. The default is half way to the camera's far plane. */
    visibility?: number;
    /** Metres round the camera within which there are shadows. The default is 250. */
    shadowDistance?: number;
}

const SKY_WIDTH = 512;
const SHADOW_MAP_SIDE = 2048;
/** How far towards the sun, in metres, a hill may be and still cast its shadow. */
const SHADOW_DEPTH = 1500;
const HORIZON = new Color(0.56, 0.66, 0.78);
const ZENITH = new Color(0.1, 0.24, 0.58);
/** The colour of the light that the ground reflects upwards. */
const NADIR = new Color(0.1, 0.11, 0.07);

function bakeSky(sun: Vector3, sunlight: Color): DataTexture {
    const height = SKY_WIDTH / 2;
    const data = new Uint16Array(4 * SKY_WIDTH * height);
    const [direction, colour] = [new Vector3(), new Color()];
    for (let at = 0; at < SKY_WIDTH * height; at++) {
        const bearing = 2 * Math.PI * (((at % SKY_WIDTH) + 0.5) / SKY_WIDTH - 0.5);
        const rise = Math.PI * ((Math.floor(at / SKY_WIDTH) + 0.5) / height - 0.5);
        direction.set(Math.cos(bearing) * Math.cos(rise), Math.sin(rise), Math.sin(bearing) * Math.cos(rise));
        const nearness = Math.max(direction.dot(sun), 0);
        const glow = MathUtils.smoothstep(direction.y, 0, 0.12) * (0.22 * nearness ** 8 + 0.5 * nearness ** 150);
        if (direction.y > 0) {
            colour.lerpColors(ZENITH, HORIZON, Math.exp(-4 * direction.y));
        } else {
            colour.lerpColors(HORIZON, NADIR, MathUtils.smoothstep(-direction.y, 0.2, 0.6));
        }
        const channels = [colour.r + glow * sunlight.r, colour.g + glow * sunlight.g, colour.b + glow * sunlight.b, 1];
        data.set(
            channels.map((value) => DataUtils.toHalfFloat(value)),
            4 * at,
        );
    }
    const sky = new DataTexture(data, SKY_WIDTH, height, RGBAFormat, HalfFloatType, EquirectangularReflectionMapping);
    return Object.assign(sky, { magFilter: LinearFilter, minFilter: LinearFilter, needsUpdate: true });
}

/**
 * A sun with shadows, a sky and haze. It adds itself to the scene, and sets the scene's background, environment and
 * fog. It needs no tone mapping.
 */
export class Daylight extends CameraTracker implements Disposable {
    readonly sun = new DirectionalLight();
    readonly sky: DataTexture;
    readonly #scene: Scene;
    readonly #towardsSun: Vector3;
    readonly #shadowDistance: number;

    constructor(scene: Scene, options: DaylightOptions) {
        const {
            camera,
            sunAzimuth = 255,
            sunHeight = 30,
            shadowDistance = 250,
            visibility,
            ...rest
        } = check.object(options, 'options');
        check.nothingElse(rest);
        super(check.object(camera, 'camera'));
        const [azimuth, height] = [check.finite(sunAzimuth, 'sunAzimuth'), check.finite(sunHeight, 'sunHeight')].map(
            MathUtils.degToRad,
        );
        this.#scene = scene;
        this.#towardsSun = new Vector3().setFromSphericalCoords(1, Math.PI / 2 - height, Math.PI - azimuth);
        this.#shadowDistance = check.finite(shadowDistance, 'shadowDistance');

        const { sun } = this;
        const air = 1 / Math.max(Math.sin(height), 0.05);
        sun.color.setRGB(Math.exp(-0.01 * air), Math.exp(-0.055 * air), Math.exp(-0.14 * air));
        sun.intensity = 5 * MathUtils.smoothstep(sunHeight, -2, 5);
        sun.castShadow = shadowDistance > 0;
        sun.shadow.mapSize.setScalar(SHADOW_MAP_SIDE);
        sun.shadow.normalBias = (3 * shadowDistance) / SHADOW_MAP_SIDE;
        const [left, right] = [-shadowDistance, shadowDistance];
        Object.assign(sun.shadow.camera, {
            left,
            right,
            bottom: left,
            top: right,
            near: 0,
            far: SHADOW_DEPTH + 2 * shadowDistance,
        });

        scene.background = scene.environment = this.sky = bakeSky(this.#towardsSun, sun.color);
        scene.fog = new FogExp2(HORIZON, 1 / (visibility ?? ('far' in camera ? (camera.far as number) / 2 : 5000)));
        scene.add(this.add(sun, sun.target));
    }

    /** Removes the sun, the sky and the haze from the scene, and frees them. */
    override dispose(): void {
        if (this.#scene.background === this.sky) {
            this.#scene.background = this.#scene.environment = this.#scene.fog = null;
        }
        this.sky.dispose();
        this.sun.dispose();
        this.removeFromParent();
        super.dispose();
    }

    [Symbol.dispose](): void {
        this.dispose();
    }

    protected follow(): void {
        const ahead = this.camera.getWorldDirection(new Vector3()).multiplyScalar(0.7 * this.#shadowDistance);
        const centre = this.camera.getWorldPosition(new Vector3()).add(ahead);
        // The shadow map moves by whole texels, since otherwise the edges of shadows would shimmer.
        const texel = (2 * this.#shadowDistance) / SHADOW_MAP_SIDE || 1;
        const facing = new Quaternion().setFromRotationMatrix(
            new Matrix4().lookAt(this.#towardsSun, new Vector3(), this.up),
        );
        centre
            .applyQuaternion(facing.clone().invert())
            .divideScalar(texel)
            .round()
            .multiplyScalar(texel)
            .applyQuaternion(facing);
        this.sun.target.position.copy(centre);
        this.sun.position.copy(centre).addScaledVector(this.#towardsSun, SHADOW_DEPTH);
        this.updateMatrixWorld(true);
    }
}
