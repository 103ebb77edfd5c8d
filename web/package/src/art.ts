// The built-in textures and trees, as plain buffers for any renderer.
import * as check from './check.js';
import type { Core } from './core.js';
import * as abi from './generated/abi.js';
import type { Colour, Picture } from './geometry.js';
import { type Layer, layerNames } from './layers.js';

/** The default appearance of a ground layer's texture. */
export interface Texturing {
    /** The texture's mean colour, which is also the layer's colour from far away. */
    colour: Colour;
    /** Metres of ground that one repeat of the texture covers. */
    repeat: number;
    roughness: number;
    /** The share of the texture's contrast that remains each time it is enlarged for distant ground. */
    persistence: number;
    /** How much large-scale noise varies the colour, from 0 to 1. */
    mottle: number;
}

/** A ground layer's texture. It is square and repeats seamlessly. */
export interface Swatch {
    /** Texels along each side. */
    side: number;
    /**
     * Four bytes a texel. The first three are linear red, green and blue divided by the layer's mean colour, where 255
     * stands for 2. The fourth is a height, for blending layers.
     */
    shades: Uint8Array<ArrayBuffer>;
    /** Two bytes a texel, for bump mapping: the slope of that height along a row and down a column, from -2 to 2. */
    slopes: Uint8Array<ArrayBuffer>;
}

/** The built-in models that scatter rules use by default. */
export const modelNames = ['conifer', 'broadleaf', 'bush', 'rock'] as const;
export type ModelName = (typeof modelNames)[number];

/**
 * A tree, bush or rock as double-sided triangles, in metres from the model's foot. Draw it with an alpha test at 0.5.
 */
export interface Model {
    positions: Float32Array;
    normals: Float32Array;
    /** Texture coordinates, from the image's top left. The images repeat. */
    uvs: Float32Array;
    /** Linear vertex colours, to multiply the image by. */
    colours: Float32Array;
    /** Ambient occlusion: the share of the sky's light that reaches each vertex. */
    openness: Float32Array;
    /** The triangles, grouped by the image that they use. */
    parts: { indices: Uint32Array; image: Picture }[];
}

export interface GrainOptions {
    /** Texels along each side, which must be a power of two. The default is 256. */
    side?: number;
    seed?: number;
    /** The contrast, from 0 (a flat grey) to 1. The default is 0.5. */
    strength?: number;
}

/** Makes Loam's built-in textures and vegetation models, for a renderer of your own. Get it from `Loam.art`. */
export class Art {
    readonly #core: Core;

    /** @internal */
    constructor(core: Core) {
        this.#core = core;
    }

    /** The default colour, scale and roughness of a ground layer. */
    texturing(layer: Layer): Texturing {
        const index = check.choice(layerNames, layer, 'layer');
        const { colour, ...rest } = this.#core.use((scope) =>
            scope.get(abi.Texturing, (at) => this.#core.c.loam_layer_texturing(at, index)),
        );
        return { colour: [colour.red, colour.green, colour.blue], ...rest };
    }

    /** Bakes the texture of a ground layer. */
    swatch(layer: Layer): Swatch {
        const { c, heap } = this.#core;
        const { size, offsets, sizes } = abi.Swatch;
        return this.#core.use((scope) => {
            const at = scope.allocate(size);
            scope.check(c.loam_swatch_bake(0, check.choice(layerNames, layer, 'layer'), at, scope.error));
            return {
                side: abi.SWATCH_SIDE,
                shades: heap.copy(Uint8Array, at + offsets.shades, sizes.shades),
                slopes: heap.copy(Uint8Array, at + offsets.slopes, sizes.slopes),
            };
        });
    }

    /**
     * Bakes a repeating noise texture. Its four channels are a broad noise, a finer noise, and the slopes of sea waves
     * along x and along z. In each channel 128 stands for zero.
     */
    noise(): Picture {
        const data = this.#core.use((scope) =>
            scope.getArray(Uint8ClampedArray, 4 * abi.NOISE_TEXTURE_SIDE ** 2, (at) =>
                this.#core.c.loam_noise_texture_bake(0, at, scope.error),
            ),
        );
        return { data, width: abi.NOISE_TEXTURE_SIDE, height: abi.NOISE_TEXTURE_SIDE };
    }

    /**
     * Bakes a repeating detail texture to lay over a colormap. It has one linear byte a texel and averages a half, so
     * multiply the colormap by twice its value.
     */
    grain({ side, seed, strength, ...rest }: GrainOptions = {}): Uint8Array<ArrayBuffer> {
        check.nothingElse(rest);
        return this.#core.use((scope) => {
            const desc = scope.put(abi.GrainDesc, { side, seed, strength });
            const { c, heap } = this.#core;
            const chosen = abi.GrainDesc.read(heap, desc).side;
            const bake = (at: number) => c.loam_grain_bake(desc, at, scope.error);
            // The core writes the mipmaps too, after the texture itself.
            return scope.getArray(Uint8Array, c.loam_bridge_grain_size(chosen), bake).slice(0, chosen * chosen);
        });
    }

    /** Generates one of the models in `modelNames`, or a single species such as "birch". */
    model(name: ModelName | (string & {})): Model {
        const { c, heap } = this.#core;
        return this.#core.use((scope) => {
            const at = scope.check(c.loam_model_create(0, scope.putText(name, 'name'), scope.error));
            scope.defer(() => c.loam_model_destroy(at));
            const model = abi.Model.read(heap, at);
            const vertices = heap.list(abi.ModelVertex, model.vertices, model.vertexCount);
            const indices = heap.copy(Uint32Array, model.indices, model.indexCount);
            const gather = (take: (vertex: abi.ModelVertex) => number | number[]) =>
                new Float32Array(vertices.flatMap(take));
            const parts = heap
                .list(abi.ModelImage, model.images, model.imageCount)
                .map(({ pixels, width, height }, image) => ({
                    indices: indices.filter((index) => vertices[index].image === image),
                    image: { data: heap.copy(Uint8ClampedArray, pixels, 4 * width * height), width, height },
                }));
            return {
                positions: gather((vertex) => vertex.position),
                normals: gather((vertex) => vertex.normal),
                uvs: gather((vertex) => vertex.uv),
                colours: gather((vertex) => vertex.colour),
                openness: gather((vertex) => vertex.openness),
                parts: parts.filter((part) => part.indices.length > 0),
            };
        });
    }
}
