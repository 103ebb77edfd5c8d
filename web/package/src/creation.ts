// Generating, creating and importing heightfields. Each call's result is the new terrain's id.
import * as check from './check.js';
import type { LongCall } from './core.js';
import * as abi from './generated/abi.js';
import type { GenerateFields, HeightfieldFields, ImportFields, PropertiesFields } from './generated/fields.js';
import { encoder } from './heap.js';
import type { Host, Work } from './host.js';
import type { Scope } from './scope.js';

/**
 * The ground's height at the terrain's own x and z. It must be pure: the same arguments always give the same result.
 */
export type HeightFunction = (x: number, z: number) => number;

/** Returns a new height in place of the `y` that the generator made at the terrain's own x and z. It must be pure. */
export type AfterFunction = (y: number, x: number, z: number) => number;

/**
 * A function, optionally with a name. Endless land and volumes are saved with only the names of their functions, so
 * opening them needs the functions again: see `OpenOptions.functions`. A bare function is saved under its own `name`,
 * which a minifier may change.
 */
export type Named<F> = F | { name: string; function: F };

export interface TerrainOptions {
    name?: string;
    /** The terrain's position, look and other properties, as for `Terrain.set`. */
    properties?: PropertiesFields;
}

export interface GenerateOptions extends Omit<GenerateFields, 'shape'>, TerrainOptions {
    /**
     * The kind of land, or a function of your own. The function returns a share of `height` from 0 to 1 or, if
     * `functionInMetres` is set, metres above `base`. The default is `'island'`.
     */
    shape?: GenerateFields['shape'] | Named<HeightFunction>;
    /** Reshapes the finished ground, and the level of its water. */
    after?: Named<AfterFunction>;
}

export interface HeightfieldOptions extends HeightfieldFields, TerrainOptions {
    /** The heights in metres, row by row or as a function. Without them the ground is level at 0. */
    heights?: ArrayLike<number> | HeightFunction;
}

export interface ImportOptions extends Omit<ImportFields, 'tiles' | 'local'>, TerrainOptions {
    /** The file's format. A PNG is recognised without it. `'r32'` has floats, and `'raw'` has 16 bits a sample. */
    format?: 'png' | 'raw' | 'r8' | 'r16' | 'r32' | 'hgt' | 'json';
}

/** A square heightfield with its biome regions, as plain JSON. */
export interface TerrainDocument {
    version: number;
    size: number;
    /** Cells along a side. A side has one more sample than it has cells. */
    resolution: number;
    amplitude: number;
    baseY: number;
    seed: number;
    wrap?: boolean;
    regions: { biome: string; x: number; z: number; radius: number; feather?: number; density?: number }[];
    heights: number[];
}

export type ImportSource = ArrayBuffer | ArrayBufferView | TerrainDocument | string;

export const NO_FUNCTION: abi.Function = { name: 0, height: 0, after: 0, density: 0, context: 0 };

export type FunctionUse = 'height' | 'after' | 'density';

/** Wraps a callback as a `loam_function`. `lasts` says that the core keeps calling it after the call that takes it. */
export function putFunction(
    host: Host,
    scope: Scope,
    given: Named<CallableFunction>,
    use: FunctionUse,
    lasts: boolean,
): abi.Function {
    const { core } = host;
    const callback = check.callable(typeof given === 'object' ? given?.function : given, `a ${use} function`);
    const context = lasts ? host.keep(callback) : scope.hold(callback);
    return { ...NO_FUNCTION, name: scope.putText(given.name, 'name'), [use]: core.bridge[use], context };
}

export function putProperties(scope: Scope, { name, properties = {} }: TerrainOptions): number {
    return scope.setOptions(abi.Properties, scope.putOptions(abi.Properties, properties), { name });
}

export function putGenerator(host: Host, scope: Scope, options: GenerateOptions): number {
    const { shape, after, name, properties, ...fields } = check.object(options, 'options');
    const isOwn = shape !== undefined && typeof shape !== 'string';
    const lasts = fields.endless === true;
    return scope.putOptions(
        abi.GenerateDesc,
        { ...fields, shape: isOwn ? undefined : shape },
        {
            function: isOwn ? putFunction(host, scope, shape, 'height', lasts) : undefined,
            after: after && putFunction(host, scope, after, 'after', lasts),
            properties: putProperties(scope, { name, properties }),
        },
    );
}

export function generateCall(
    host: Host,
    options: GenerateOptions,
    generate = host.core.c.loam_generate,
): Work<LongCall<number>> {
    return host.unlessBusy((scope, world) => {
        const desc = putGenerator(host, scope, options);
        return { call: () => generate(world, desc, scope.error), finish: (id) => id };
    });
}

export function createHeightfieldCall(host: Host, options: HeightfieldOptions): Work<LongCall<number>> {
    return host.unlessBusy((scope, world) => {
        const { c, heap, bridge } = host.core;
        const { heights, name, properties, ...fields } = check.object(options, 'options');
        const desc = scope.putOptions(abi.HeightfieldDesc, fields, {
            properties: putProperties(scope, { name, properties }),
        });
        const { samples } = abi.HeightfieldDesc.read(heap, desc);
        if (typeof heights === 'function') {
            abi.HeightfieldDesc.write(heap, desc, { function: bridge.height, context: scope.hold(heights) }, 'options');
        } else if (heights !== undefined && samples.x > 0) {
            const array = scope.putArray(
                Float32Array,
                check.numbers(heights, 'heights', { length: samples.x * samples.z }),
            );
            abi.HeightfieldDesc.write(heap, desc, { heights: array }, 'options');
        }
        return { call: () => c.loam_heightfield_create(world, desc, scope.error), finish: (id) => id };
    });
}

export function importCall(host: Host, source: ImportSource, options: ImportOptions): Work<LongCall<number>> {
    return host.unlessBusy((scope, world) => {
        const isDocument = typeof source === 'string' || Object.getPrototypeOf(source ?? 0) === Object.prototype;
        const {
            format = isDocument ? 'json' : undefined,
            name,
            properties,
            ...fields
        } = check.object(options, 'options');
        const bytes = isDocument
            ? encoder.encode(typeof source === 'string' ? source : JSON.stringify(source))
            : check.bytes(source, 'the heightmap');
        const desc = scope.putOptions(abi.ImportDesc, fields, {
            properties: putProperties(scope, { name, properties }),
        });
        const file = scope.putText(format ? `heightmap.${format}` : 'the heightmap');
        const data = scope.putArray(Uint8Array, bytes);
        return {
            call: () => host.core.c.loam_import_memory(world, file, data, bytes.length, desc, scope.error),
            finish: (id) => id,
        };
    });
}
