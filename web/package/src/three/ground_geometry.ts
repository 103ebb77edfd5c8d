// Builds geometry with the vertex attributes that the ground's material reads.
import { BufferAttribute, BufferGeometry, Sphere } from 'three';
import type { Vec3 } from '../geometry.js';
import type { Layer } from '../layers.js';
import { type GroundLook, PERIOD, TEXTURED_LAYERS } from './ground_look.js';

const DIRT = TEXTURED_LAYERS.indexOf('dirt');

/** Wraps a coordinate of the terrain's own space to the period of the textures, so that it stays precise as a float. */
export const withinPeriod = (metres: number) => metres - PERIOD * Math.round(metres / PERIOD);

export class GroundVertices {
    readonly positions: Float32Array;
    readonly normals: Float32Array;
    /** Vertex colours, which multiply the colours of the layers. */
    readonly colours: Float32Array;
    /** Ambient occlusion: the share of the sky's light that reaches each vertex. */
    readonly openness: Float32Array;
    readonly weights: [Uint8Array, Uint8Array];

    constructor(count: number) {
        this.positions = new Float32Array(3 * count);
        this.normals = new Float32Array(3 * count);
        this.colours = new Float32Array(3 * count).fill(1);
        this.openness = new Float32Array(count).fill(1);
        this.weights = [new Uint8Array(4 * count), new Uint8Array(4 * count)];
    }

    /** Adds a layer to a vertex, with a weight out of 255. A layer that has no texture is drawn as tinted dirt. */
    addLayer(vertex: number, layer: Layer, weight: number, look: GroundLook): void {
        const own = TEXTURED_LAYERS.indexOf(layer);
        const slot = own < 0 ? DIRT : own;
        this.weights[slot >> 2][4 * vertex + (slot & 3)] += weight;
        if (own < 0) {
            look.tintOf(layer)
                .toArray()
                .forEach((tint, channel) => (this.colours[3 * vertex + channel] += ((tint - 1) * weight) / 255));
        }
    }

    darken(vertex: number, light: number): void {
        for (let channel = 3 * vertex; channel < 3 * vertex + 3; channel++) {
            this.colours[channel] *= light;
        }
    }

    copyVertex(to: number, from: number): void {
        for (const triples of [this.positions, this.normals, this.colours]) {
            triples.copyWithin(3 * to, 3 * from, 3 * from + 3);
        }
        this.weights.forEach((fours) => fours.copyWithin(4 * to, 4 * from, 4 * from + 4));
    }

    /** `origin` is the point of the terrain's own space that the positions are measured from. */
    toGeometry(origin: Vec3, indices: Uint16Array | Uint32Array): BufferGeometry {
        const start = [origin.x, origin.y, origin.z].map(withinPeriod);
        const places = this.positions.map((metres, at) => metres + start[at % 3]);
        const geometry = new BufferGeometry()
            .setAttribute('position', new BufferAttribute(this.positions, 3))
            .setAttribute('normal', new BufferAttribute(this.normals, 3))
            .setAttribute('color', new BufferAttribute(this.colours, 3))
            .setAttribute('place', new BufferAttribute(places, 3))
            .setAttribute('openness', new BufferAttribute(this.openness, 1))
            .setAttribute('firstWeights', new BufferAttribute(this.weights[0], 4, true))
            .setAttribute('secondWeights', new BufferAttribute(this.weights[1], 4, true))
            .setIndex(new BufferAttribute(indices, 1));
        return withBounds(geometry);
    }
}

/**
 * Sets a geometry's bounds for frustum culling. The sphere round the box is quicker to find than three's own bounding
 * sphere, and nearly as tight on ground.
 */
export function withBounds(geometry: BufferGeometry): BufferGeometry {
    geometry.computeBoundingBox();
    geometry.boundingSphere = geometry.boundingBox!.getBoundingSphere(new Sphere());
    return geometry;
}
