// Colormaps: the ground's colours baked into one picture, which is the cheapest way to draw a terrain.
import * as check from './check.js';
import type { Core, LongCall } from './core.js';
import * as abi from './generated/abi.js';
import type { Colour, Picture, Rect, SampleWindow, Vec3 } from './geometry.js';
import type { Host, Work } from './host.js';
import type { Scope } from './scope.js';

/** One stop of a colour ramp by height. Ground between two bands gets a blend. Colours are CSS, such as "#5a8f3c". */
export interface Band {
    /** From 0 at the terrain's base to 1 at its full height. */
    height: number;
    colour: string;
    /** The colour of steep ground at this height. */
    steep?: string;
}

/** Returns the colour of a point, given in the terrain's own space, or nothing to leave that point to the palette. */
export type PaintFunction = (point: Vec3, slope: number) => Colour | string | null | undefined;

export interface ColormapOptions {
    /** Pixels along both sides, or along x and along z. The default is 1024. */
    resolution?: number | readonly [number, number];
    /** The area that the picture covers, in the terrain's own x and z. By default, the whole terrain. */
    rect?: Rect;
    /** Bakes only these pixels, for instance after an edit. They come out just as in a bake of the whole picture. */
    part?: SampleWindow;
    /** A built-in set of bands, or `'layers'` for the colours of the ground layers, painted ones included. */
    palette?: abi.Palette;
    /** Your own bands, in place of those of the palette. */
    bands?: readonly Band[];
    /** How patchy grassy bands are, from 0 to 1. The default is 0.35. */
    mottle?: number;
    paint?: PaintFunction;
}

function withParsedColours(core: Core, paint: PaintFunction): PaintFunction {
    const known = new Map<string, Colour>();
    const parse = (text: string): Colour => {
        const { red, green, blue } = core.use((scope) =>
            scope.get(abi.Colour, (at) => core.c.loam_colour_parse(scope.putText(text), at, scope.error)),
        );
        known.set(text, [red, green, blue]);
        return [red, green, blue];
    };
    return (point, slope) => {
        const colour = paint(point, slope);
        return typeof colour === 'string' ? (known.get(colour) ?? parse(colour)) : colour;
    };
}

function putBands(scope: Scope, bands: readonly Band[]): number {
    const inC = bands.map(({ height, colour, steep }) => ({
        height,
        colour: scope.putText(colour, 'colour'),
        steep: steep === undefined ? 0 : scope.putText(steep, 'steep'),
    }));
    return scope.putList(abi.Band, inC, 'band');
}

export function colormapCall({ core }: Host, terrain: number, options: ColormapOptions): Work<LongCall<Picture>> {
    return (scope, world) => {
        const { resolution = 1024, rect, part, palette, bands, mottle, paint, ...rest } = options;
        check.nothingElse(rest);
        const [x, z] = (typeof resolution === 'object' ? resolution : [resolution, resolution]).map((side) =>
            check.count(side, 'resolution'),
        );
        const desc = scope.put(abi.ColormapDesc, {
            ...{ resolution: { x, z }, rect: rect && check.rect(rect, 'rect'), part, palette, mottle },
            ...(bands && { bands: putBands(scope, bands), bandCount: bands.length }),
            ...(paint && {
                colourFunction: core.bridge.paint,
                context: scope.hold(withParsedColours(core, check.callable(paint, 'paint'))),
            }),
        });
        const [width, height] = part?.width ? [part.width, part.depth] : [x, z];
        const texels = scope.allocate(4 * width * height);
        return {
            call: () => core.c.loam_colormap_bake(world, terrain, desc, texels, scope.error),
            finish: () => ({ data: core.heap.copy(Uint8ClampedArray, texels, 4 * width * height), width, height }),
        };
    };
}
