// Three crossed pictures that stand in for a distant tree. They are drawn here, in software, so need no renderer.
import { Box3 } from 'three';
import type { Model } from '../art.js';
import type { Picture } from '../geometry.js';

const SIDE = 128;
const GAMMA = 2.2;

/** A view of a model, which fills a quarter of the picture. */
interface Face {
    /** The model's axes that run along the picture's rows, down its columns and towards the eye. */
    axes: [number, number, number];
    /** Of the card, along the last of those. */
    offset: number;
}

/** The share of its colour that a vertex keeps, deep in a crown. */
export const lightAt = (openness: number) => 0.3 + 0.7 * openness;

/** One view being drawn. */
interface Canvas {
    picture: Picture;
    /** Its first column in that picture. */
    left: number;
    depths: Float32Array;
}

/** A corner is its column, row and depth; its u and v; and what its red, green and blue are multiplied by. */
function drawTriangle({ picture, left, depths }: Canvas, image: Picture, a: number[], b: number[], c: number[]): void {
    const area = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]);
    const [x0, y0] = [0, 1].map((axis) => Math.max(Math.floor(Math.min(a[axis], b[axis], c[axis])), 0));
    const [x1, y1] = [0, 1].map((axis) => Math.min(Math.max(a[axis], b[axis], c[axis]), SIDE - 1));
    let [second, third] = [0, 0];
    const mix = (member: number) => (1 - second - third) * a[member] + second * b[member] + third * c[member];
    const wrap = (share: number, size: number) => Math.floor((share - Math.floor(share)) * size);
    for (let y = y0; y <= y1; y++) {
        for (let x = x0; x <= x1; x++) {
            second = ((x + 0.5 - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (y + 0.5 - a[1])) / area;
            third = ((b[0] - a[0]) * (y + 0.5 - a[1]) - (x + 0.5 - a[0]) * (b[1] - a[1])) / area;
            if (!(second >= 0 && third >= 0 && second + third <= 1 && mix(2) > depths[y * SIDE + x])) {
                continue;
            }
            const texel = 4 * (wrap(mix(4), image.height) * image.width + wrap(mix(3), image.width));
            const pixel = 4 * (y * picture.width + left + x);
            if (image.data[texel + 3] >= 128) {
                depths[y * SIDE + x] = mix(2);
                for (let channel = 0; channel < 4; channel++) {
                    picture.data[pixel + channel] = channel < 3 ? image.data[texel + channel] * mix(5 + channel) : 255;
                }
            }
        }
    }
}

function drawFaces(
    { positions, uvs, colours, openness, parts }: Model,
    faces: Face[],
    min: number[],
    max: number[],
): Picture {
    const picture = { data: new Uint8ClampedArray(4 * 4 * SIDE * SIDE), width: 4 * SIDE, height: SIDE };
    faces.forEach(({ axes }, face) => {
        const vertices = Array.from(openness, (open, at) => [
            ...axes.map((axis) => ((positions[3 * at + axis] - min[axis]) / (max[axis] - min[axis])) * SIDE),
            ...uvs.subarray(2 * at, 2 * at + 2),
            ...colours.subarray(3 * at, 3 * at + 3).map((value) => (value * lightAt(open)) ** (1 / GAMMA)),
        ]);
        const canvas = { picture, left: face * SIDE, depths: new Float32Array(SIDE * SIDE).fill(-Infinity) };
        for (const { indices, image } of parts) {
            for (let at = 0; at < indices.length; at += 3) {
                drawTriangle(
                    canvas,
                    image,
                    vertices[indices[at]],
                    vertices[indices[at + 1]],
                    vertices[indices[at + 2]],
                );
            }
        }
    });
    return bleed(picture);
}

/** Gives what is cut away the mean colour, so that filtering draws no dark rim. */
function bleed(picture: Picture): Picture {
    const { data } = picture;
    const sums = [0, 0, 0, 0];
    data.forEach((value, at) => (sums[at % 4] += value));
    data.forEach((_, at) => at % 4 < 3 && data[at | 3] === 0 && (data[at] = (255 * sums[at % 4]) / sums[3]));
    return picture;
}

export function cardsOf(model: Model): Model {
    const box = new Box3().setFromArray(model.positions).expandByScalar(0.05);
    const [min, max] = [box.min.toArray(), box.max.toArray()];
    // The level card lies where the crown is widest.
    const reaches = model.openness.map((_, at) => model.positions[3 * at] ** 2 + model.positions[3 * at + 2] ** 2);
    const waist =
        reaches.reduce((sum, reach, at) => sum + reach * model.positions[3 * at + 1], 0) /
        reaches.reduce((sum, reach) => sum + reach);
    const faces: Face[] = [
        { axes: [0, 1, 2], offset: 0 },
        { axes: [2, 1, 0], offset: 0 },
        { axes: [0, 2, 1], offset: waist },
    ];
    const corners = faces.flatMap(({ axes, offset }, face) =>
        [0, 1, 2, 3].map((corner) => {
            const [u, v] = [corner & 1, corner >> 1];
            const position = [0, 0, 0];
            [(u ? max : min)[axes[0]], (v ? max : min)[axes[1]], offset].forEach(
                (metres, i) => (position[axes[i]] = metres),
            );
            // As the model's do, normals lead out of the crown, so that a tree is lit as one mass.
            const normal = [position[0] / max[0], axes[1] === 1 ? 0.35 + 0.6 * v : 0.9, position[2] / max[2]];
            return { position, normal: normal.map((part) => part / Math.hypot(...normal)), uv: [(face + u) / 4, v] };
        }),
    );
    return {
        positions: new Float32Array(corners.flatMap(({ position }) => position)),
        normals: new Float32Array(corners.flatMap(({ normal }) => normal)),
        uvs: new Float32Array(corners.flatMap(({ uv }) => uv)),
        colours: new Float32Array(3 * corners.length).fill(1),
        openness: new Float32Array(corners.length).fill(1),
        parts: [
            {
                indices: new Uint32Array([0, 4, 8].flatMap((at) => [at, at + 1, at + 2, at + 1, at + 3, at + 2])),
                image: drawFaces(model, faces, min, max),
            },
        ],
    };
}
