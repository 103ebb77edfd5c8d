// The built-in textures and trees, as plain buffers for any renderer.
import * as check from './check.js';
import type { Core } from './core.js';
import * as abi from './generated/abi.js';
import type { Colour, Picture } from './geometry.js';
import { type Layer, layerNames } from './layers.js';

/** How a layer's texture is laid. */
export interface Texturing {
    /** The mean, which is also how it looks from afar. */
    colour: Colour;
    /** Metres. */
    repeat: number;
    roughness: number;
    /** The share of its contrast that is left each time that it is enlarged for distant ground. */
    persistence: number;
    /** How patchy it is, from 0 to 1. */
    mottle: number;
}

/** A layer's texture, which is square and tiles. */
export interface Swatch {
    side: number;
    /** Linear red, green and blue over their means, where 255 stands for 2; and a height to blend layers by. */
    shades: Uint8Array<ArrayBuffer>;
    /** The height's slope along a row and down a column, from -2 to 2. */
    slopes: Uint8Array<ArrayBuffer>;
}

export const modelNames = ['conifer', 'broadleaf', 'bush', 'rock'] as const;
export type ModelName = (typeof modelNames)[number];

/** Triangles to draw from both sides, in metres from the model's foot. Alpha below a half cuts the surface away. */
export interface Model {
    positions: Float32Array;
    normals: Float32Array;
    /** From an image's top left. They repeat. */
    uvs: Float32Array;
    /** Linear. They multiply the image. */
    colours: Float32Array;
    /** The share of the sky's light that reaches each vertex. */
    openness: Float32Array;
    /** The triangles that have each image. */
    parts: { indices: Uint32Array; image: Picture }[];
}

export interface GrainOptions {
    /** Texels; a power of two. The default is 256. */
    side?: number;
    seed?: number;
    /** From 0, a flat grey, to 1. The default is 0.5. */
    strength?: number;
}

export class Art {
    readonly #core: Core;

    /** @internal */
    constructor(core: Core) {
        this.#core = core;
    }

    texturing(layer: Layer): Texturing {
        const index = check.choice(layerNames, layer, 'layer');
        const { colour, ...rest } = this.#core.use((scope) =>
            scope.get(abi.Texturing, (at) => this.#core.c.loam_layer_texturing(at, index)),
        );
        return { colour: [colour.red, colour.green, colour.blue], ...rest };
    }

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

    /** A texture that tiles, of a broad noise, a finer one, and the slopes of a sea along x and z. 128 is zero. */
    noise(): Picture {
        const data = this.#core.use((scope) =>
            scope.getArray(Uint8ClampedArray, 4 * abi.NOISE_TEXTURE_SIDE ** 2, (at) =>
                this.#core.c.loam_noise_texture_bake(0, at, scope.error),
            ),
        );
        return { data, width: abi.NOISE_TEXTURE_SIDE, height: abi.NOISE_TEXTURE_SIDE };
    }

    /** One linear byte a texel, averaging a half, to tile over a colormap: multiply that by twice this. */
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

    /** Grows one of `modelNames`, or a single species such as "birch". */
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
