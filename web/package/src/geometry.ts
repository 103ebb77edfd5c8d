// Plain geometric types. Space is right-handed with y up, in metres. Grids are row-major, and rows follow each other
// along +z.

/** A point or a size on the ground plane. */
export interface Vec2 {
    x: number;
    z: number;
}

/** A point or a direction. Any object with these members will do, such as a vector of three.js or Rapier. */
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

/** A rigid transform: world = position + local.x * xAxis + local.y * yAxis + local.z * zAxis. */
export interface Transform {
    position: Vec3;
    xAxis: Vec3;
    yAxis: Vec3;
    zAxis: Vec3;
}

/** Red, green and blue in sRGB, from 0 to 1. */
export type Colour = readonly [red: number, green: number, blue: number];

/** An image with four bytes of sRGB and alpha for each pixel, from the top row down, as `new ImageData` takes it. */
export interface Picture {
    data: Uint8ClampedArray<ArrayBuffer>;
    width: number;
    height: number;
}
