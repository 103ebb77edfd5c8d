// Makes three.js textures from plain buffers.
import {
    DataTexture,
    LinearFilter,
    LinearMipmapLinearFilter,
    RepeatWrapping,
    SRGBColorSpace,
    type Texture,
} from 'three';
import type { Picture } from '../geometry.js';

/** Turns on repeating, mipmaps and filtering, which a DataTexture lacks by default. */
export function withFiltering<T extends Texture>(texture: T, anisotropy = 4): T {
    texture.wrapS = texture.wrapT = RepeatWrapping;
    texture.magFilter = LinearFilter;
    texture.minFilter = LinearMipmapLinearFilter;
    texture.generateMipmaps = true;
    texture.anisotropy = anisotropy;
    texture.needsUpdate = true;
    return texture;
}

/** The share of pixels that pass the alpha test after their alpha is multiplied by `gain`. */
const coverage = (data: Uint8ClampedArray, gain: number) => {
    let covered = 0;
    for (let at = 3; at < data.length; at += 4) {
        covered += data[at] * gain >= 128 ? 4 : 0;
    }
    return covered / data.length;
};

/** The next mip level. Colours are weighted by alpha, so that transparent pixels do not tint it. */
function halve({ data, width, height }: Picture): Picture {
    const half = { width: Math.max(width >> 1, 1), height: Math.max(height >> 1, 1) };
    const [across, down] = [width > 1 ? 4 : 0, height > 1 ? 4 * width : 0];
    const halved = new Uint8ClampedArray(4 * half.width * half.height);
    for (let at = 0; at < halved.length; at += 4) {
        const first = 2 * across * ((at / 4) % half.width) + 2 * down * Math.floor(at / 4 / half.width);
        let [red, green, blue, weights] = [0, 0, 0, 0];
        for (let corner = 0; corner < 4; corner++) {
            const from = first + (corner & 1) * across + (corner >> 1) * down;
            const weight = data[from + 3] + 0.01;
            red += data[from] * weight;
            green += data[from + 1] * weight;
            blue += data[from + 2] * weight;
            weights += weight;
        }
        halved[at] = red / weights;
        halved[at + 1] = green / weights;
        halved[at + 2] = blue / weights;
        halved[at + 3] = weights / 4;
    }
    return { data: halved, ...half };
}

/** Makes a texture for alpha testing at 0.5. Its mipmaps preserve alpha coverage, so that far trees do not thin out. */
export function alphaTestedTexture(picture: Picture): DataTexture {
    const wanted = coverage(picture.data, 1);
    const levels = [picture];
    while (levels.at(-1)!.width > 1 || levels.at(-1)!.height > 1) {
        levels.push(halve(levels.at(-1)!));
    }
    const mipmaps = levels.map(({ data, width, height }) => {
        let gain = 1;
        while (gain < 3 && coverage(data, gain) < wanted) {
            gain *= 1.1;
        }
        const scaled = gain === 1 ? data : data.map((value, at) => (at % 4 === 3 ? value * gain : value));
        return { data: new Uint8Array(scaled.buffer), width, height };
    });
    const texture = withFiltering(new DataTexture(mipmaps[0].data, picture.width, picture.height));
    texture.colorSpace = SRGBColorSpace;
    texture.generateMipmaps = false;
    texture.mipmaps = mipmaps;
    return texture;
}
