// Space is right-handed with y up, in metres, and sea level is 0. Grids are row-major with rows along +z.

/** A point or a size on the ground plane. */
export interface Vec2 {
    x: number;
    z: number;
}

/** A `Vector3` of three.js is one, and so is a vector of Rapier. */
export interface Vec3 {
    x: number;
    y: number;
    z: number;
}

export interface Quaternion extends Vec3 {
    w: number;
}

export interface Box {
    min: Vec3;
    max: Vec3;
}

/** A rectangle on the ground plane, in metres. */
export type Rect = readonly [x0: number, z0: number, x1: number, z1: number];

/** A rectangle of samples: the index of the first, and how many there are along x and z. */
export interface SampleWindow {
    x: number;
    z: number;
    width: number;
    depth: number;
}

/** world = position + local.x * xAxis + local.y * yAxis + local.z * zAxis */
export interface Transform {
    position: Vec3;
    xAxis: Vec3;
    yAxis: Vec3;
    zAxis: Vec3;
}

/** Red, green and blue in sRGB, from 0 to 1. */
export type Colour = readonly [red: number, green: number, blue: number];

/** Four bytes of sRGB and alpha for each pixel, from the top row down: what `new ImageData` takes. */
export interface Picture {
    data: Uint8ClampedArray<ArrayBuffer>;
    width: number;
    height: number;
}
