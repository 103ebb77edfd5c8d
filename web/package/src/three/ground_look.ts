// The textures, uniforms and constants of the ground's two shaders, ground_glsl.ts and ground_nodes.ts. The two must be
// kept alike.
//
// The shaders blend the layers by their weights and heights, with triplanar mapping. Each layer's texture is sampled at
// two scales, a factor of four apart, which grow with distance. So no view shows more than a few repeats of either
// scale, and there is detail at every distance.
import { Color, DataArrayTexture, DataTexture, RGFormat, SRGBColorSpace, Vector4 } from 'three';
import type { Art, Swatch } from '../art.js';
import { yieldToEventLoop } from '../core.js';
import * as abi from '../generated/abi.js';
import { type PropertiesValues, layerNames } from '../generated/fields.js';
import type { Layer } from '../layers.js';
import { withFiltering } from './textures.js';

/** The layers that have a texture. The others are drawn as tinted dirt. */
export const TEXTURED_LAYERS = layerNames.slice(0, abi.BUILT_IN_LAYERS);

/**
 * Metres after which all textures repeat together at every scale. Texture coordinates are wrapped to it, to stay small.
 */
export const PERIOD = 15360;

/**
 * The distance at which a texture starts to fade from its own scale to the next, as log2 of the distance in repeats.
 */
export const FIRST_SCALE_RANGE = 1.6;

/**
 * The least filter width, as a share of the longer side of a pixel's footprint on the ground. It is below 1 because the
 * textures are noise, which looks better slightly aliased than blurred.
 */
export const MIN_FILTER_WIDTH = 0.4;

/**
 * How many layers and triplanar axes the shaders loop over. The counts are uniforms, since some drivers would take
 * minutes to unroll loops of constant length.
 */
export const LOOP_COUNTS = [TEXTURED_LAYERS.length, 3];

/** The metres that one repeat covers, for each of the two noises that mottle the ground. */
export const MOTTLE_SPANS = [PERIOD / 32, PERIOD / 256];

export interface GroundTextures {
    shades: DataArrayTexture;
    slopes: DataArrayTexture;
    noise: DataTexture;
}

/** The layers' textures are baked once for each engine instance, and shared by all terrains. */
const swatchesOf = new WeakMap<Art, Promise<Swatch[]>>();

async function bakeSwatches(art: Art): Promise<Swatch[]> {
    const swatches = [];
    for (const layer of TEXTURED_LAYERS) {
        await yieldToEventLoop();
        swatches.push(art.swatch(layer));
    }
    return swatches;
}

export async function bakeGroundTextures(art: Art): Promise<GroundTextures> {
    swatchesOf.set(art, swatchesOf.get(art) ?? bakeSwatches(art));
    const swatches = await swatchesOf.get(art)!;
    const stack = (plane: 'shades' | 'slopes') => {
        const [{ side, [plane]: first }] = swatches;
        const data = new Uint8Array(first.length * swatches.length);
        swatches.forEach((swatch, index) => data.set(swatch[plane], index * first.length));
        return withFiltering(new DataArrayTexture(data, side, side, swatches.length), 1);
    };
    const { data, width, height } = art.noise();
    return {
        shades: stack('shades'),
        slopes: Object.assign(stack('slopes'), { format: RGFormat }),
        noise: withFiltering(new DataTexture(new Uint8Array(data.buffer), width, height), 1),
    };
}

/** The layers of one terrain, as uniforms that follow its properties. */
export class GroundLook {
    /** For each layer: linear red, green and blue, and the roughness. */
    readonly colours = TEXTURED_LAYERS.map(() => new Vector4());
    /** For each layer: its repeats per metre, log2 of its `persistence`, and its `mottle`. */
    readonly grains = TEXTURED_LAYERS.map(() => new Vector4());
    readonly #art: Art;
    readonly #tints = new Map<Layer, Color>();

    constructor(art: Art) {
        this.#art = art;
    }

    set({ materials, look }: PropertiesValues): void {
        const byLayer = Object.values(materials);
        const colours = layerNames.map((layer, index) => {
            const texturing = this.#art.texturing(layer);
            const { repeat, roughness, tint = [1, 1, 1] } = byLayer[index] ?? {};
            const colour = new Color()
                .setRGB(...texturing.colour, SRGBColorSpace)
                .multiply(new Color(...tint))
                .multiply(new Color(...look.tint));
            this.colours[index]?.set(colour.r, colour.g, colour.b, roughness ?? texturing.roughness);
            const repeats = 1024 * Math.max(Math.round(PERIOD / 1024 / (repeat ?? texturing.repeat)), 1);
            this.grains[index]?.set(repeats / PERIOD, Math.log2(texturing.persistence), texturing.mottle, 0);
            return colour;
        });
        const dirt = colours[layerNames.indexOf('dirt')].toArray().map((value) => Math.max(value, 1e-4));
        colours.forEach(({ r, g, b }, index) =>
            this.#tints.set(layerNames[index], new Color(r / dirt[0], g / dirt[1], b / dirt[2])),
        );
    }

    /** The factor that turns the colour of dirt into that of another layer. */
    tintOf(layer: Layer): Color {
        return this.#tints.get(layer)!;
    }
}
