// Impostor baking. An impostor is three crossed, textured quads that stand in for a distant tree. Their pictures are
// rasterised here in software, so that baking needs no renderer.
import { Box3 } from 'three';
import type { Model } from '../art.js';
import type { Picture } from '../geometry.js';

/** Pixels along each side of one view. */
const SIDE = 128;
const GAMMA = 2.2;

/** One orthographic view of a model. It fills a quarter of the atlas, and is shown on one quad. */
interface Face {
    /** The model's axes that run along the picture's rows, down its columns and towards the eye. */
    axes: [number, number, number];
    /** The quad's position along the axis that points towards the eye. */
    offset: number;
}

/** Ambient occlusion: the factor for a vertex's colour, given the share of the sky's light that reaches the vertex. */
export const occlusionFactor = (openness: number) => 0.3 + 0.7 * openness;

/** The render target for one view: a square of the atlas, and a depth buffer. */
interface Canvas {
    picture: Picture;
    /** The square's first column in the atlas. */
    left: number;
    depths: Float32Array;
}

/** Rasterises one alpha-tested triangle. Each corner is [column, row, depth, u, v, red, green, blue]. */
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
            ...colours.subarray(3 * at, 3 * at + 3).map((value) => (value * occlusionFactor(open)) ** (1 / GAMMA)),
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
    return fillTransparentPixels(picture);
}

/** Gives transparent pixels the mean colour, so that filtering draws no dark rim round the leaves. */
function fillTransparentPixels(picture: Picture): Picture {
    const { data } = picture;
    const sums = [0, 0, 0, 0];
    data.forEach((value, at) => (sums[at % 4] += value));
    data.forEach((_, at) => at % 4 < 3 && data[at | 3] === 0 && (data[at] = (255 * sums[at % 4]) / sums[3]));
    return picture;
}

/** Bakes a model's impostor, and returns it as a model of three quads. */
export function bakeImpostor(model: Model): Model {
    const box = new Box3().setFromArray(model.positions).expandByScalar(0.05);
    const [min, max] = [box.min.toArray(), box.max.toArray()];
    // The horizontal quad lies at the height where the crown is widest.
    const reaches = model.openness.map((_, at) => model.positions[3 * at] ** 2 + model.positions[3 * at + 2] ** 2);
    const widestHeight =
        reaches.reduce((sum, reach, at) => sum + reach * model.positions[3 * at + 1], 0) /
        reaches.reduce((sum, reach) => sum + reach);
    const faces: Face[] = [
        { axes: [0, 1, 2], offset: 0 },
        { axes: [2, 1, 0], offset: 0 },
        { axes: [0, 2, 1], offset: widestHeight },
    ];
    const corners = faces.flatMap(({ axes, offset }, face) =>
        [0, 1, 2, 3].map((corner) => {
            const [u, v] = [corner & 1, corner >> 1];
            const position = [0, 0, 0];
            [(u ? max : min)[axes[0]], (v ? max : min)[axes[1]], offset].forEach(
                (metres, i) => (position[axes[i]] = metres),
            );
            // The normals point out of the crown, as the model's own do, so that the tree is lit as one mass.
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
