// What the ground's shaders are given. They are ground_glsl.ts and ground_nodes.ts, which must do the same.
//
// Each layer's texture is read at two scales, four times apart, that grow with distance. So no view holds more than a
// few repeats of either, and there is detail at every distance.
import { Color, DataArrayTexture, DataTexture, RGFormat, SRGBColorSpace, Vector4 } from 'three';
import type { Art, Swatch } from '../art.js';
import { breathe } from '../core.js';
import * as abi from '../generated/abi.js';
import { type PropertiesValues, layerNames } from '../generated/fields.js';
import type { Layer } from '../layers.js';
import { filtered } from './textures.js';

/** The layers that have a texture. The others are dirt of another colour. */
export const TEXTURED_LAYERS = layerNames.slice(0, abi.BUILT_IN_LAYERS);

/** Metres after which all textures repeat together at every scale, so that places in them can be kept small. */
export const PERIOD = 15360;

/** The base 2 logarithm of the distance, in repeats, at which a texture's own scale starts to give way to the next. */
export const FIRST_SCALE_RANGE = 1.6;

/** Of a pixel's longer side on the ground. The textures are noise, which bears some aliasing better than blur. */
export const LEAST_BLUR = 0.4;

/** Layers and axes. They are uniforms, since some drivers would take minutes to unroll the loops over them. */
export const LOOP_COUNTS = [TEXTURED_LAYERS.length, 3];

/** Metres that the noise which mottles the ground spans. */
export const MOTTLE_SPANS = [PERIOD / 32, PERIOD / 256];

export interface GroundTextures {
    shades: DataArrayTexture;
    slopes: DataArrayTexture;
    noise: DataTexture;
}

/** Each is painted once, and kept for all terrains. */
const swatchesOf = new WeakMap<Art, Promise<Swatch[]>>();

async function paintSwatches(art: Art): Promise<Swatch[]> {
    const swatches = [];
    for (const layer of TEXTURED_LAYERS) {
        await breathe();
        swatches.push(art.swatch(layer));
    }
    return swatches;
}

export async function paintGround(art: Art): Promise<GroundTextures> {
    swatchesOf.set(art, swatchesOf.get(art) ?? paintSwatches(art));
    const swatches = await swatchesOf.get(art)!;
    const stack = (plane: 'shades' | 'slopes') => {
        const [{ side, [plane]: first }] = swatches;
        const data = new Uint8Array(first.length * swatches.length);
        swatches.forEach((swatch, index) => data.set(swatch[plane], index * first.length));
        return filtered(new DataArrayTexture(data, side, side, swatches.length), 1);
    };
    const { data, width, height } = art.noise();
    return {
        shades: stack('shades'),
        slopes: Object.assign(stack('slopes'), { format: RGFormat }),
        noise: filtered(new DataTexture(new Uint8Array(data.buffer), width, height), 1),
    };
}

/** The layers of one terrain, as uniforms that follow its properties. */
export class GroundLook {
    /** Linear red, green and blue, and roughness. */
    readonly colours = TEXTURED_LAYERS.map(() => new Vector4());
    /** Repeats in a metre, the base 2 logarithm of the persistence, and the mottle. */
    readonly grains = TEXTURED_LAYERS.map(() => new Vector4());
    readonly #art: Art;
    readonly #tints = new Map<Layer, Color>();

    constructor(art: Art) {
        this.#art = art;
    }

    set({ materials, look }: PropertiesValues): void {
        const byLayer = Object.values(materials);
        const colours = layerNames.map((layer, index) => {
            const laid = this.#art.texturing(layer);
            const { repeat, roughness, tint = [1, 1, 1] } = byLayer[index] ?? {};
            const colour = new Color()
                .setRGB(...laid.colour, SRGBColorSpace)
                .multiply(new Color(...tint))
                .multiply(new Color(...look.tint));
            this.colours[index]?.set(colour.r, colour.g, colour.b, roughness ?? laid.roughness);
            const repeats = 1024 * Math.max(Math.round(PERIOD / 1024 / (repeat ?? laid.repeat)), 1);
            this.grains[index]?.set(repeats / PERIOD, Math.log2(laid.persistence), laid.mottle, 0);
            return colour;
        });
        const dirt = colours[layerNames.indexOf('dirt')].toArray().map((value) => Math.max(value, 1e-4));
        colours.forEach(({ r, g, b }, index) =>
            this.#tints.set(layerNames[index], new Color(r / dirt[0], g / dirt[1], b / dirt[2])),
        );
    }

    /** What makes dirt the colour of another layer. */
    tintOf(layer: Layer): Color {
        return this.#tints.get(layer)!;
    }
}
