// Checks that values from JavaScript have the right type, which C cannot do. Ranges are left to the core. Each function
// returns the value if it passes, and otherwise throws a LoamError that calls it `name`.
import { LoamError } from './errors.js';
import type { Rect, Vec2 } from './geometry.js';

export function refuse(name: string, wanted: string, value: unknown): never {
    const kind = Array.isArray(value) ? `a list of ${value.length}` : `this ${typeof value}`;
    const isPlain = value === null || value === undefined || typeof value === 'number' || typeof value === 'boolean';
    const shown = typeof value === 'string' ? `'${value}'` : isPlain ? String(value) : kind;
    throw new LoamError('argument', `${name} must be ${wanted}, not ${shown}`);
}

export function number(value: unknown, name: string): number {
    return typeof value === 'number' ? value : refuse(name, 'a number', value);
}

export function finite(value: unknown, name: string): number {
    return Number.isFinite(value) ? (value as number) : refuse(name, 'a finite number', value);
}

function within(value: unknown, name: string, least: number, most: number): number {
    if (!Number.isSafeInteger(value)) {
        refuse(name, 'a whole number', value);
    }
    const given = value as number;
    return given >= least && given <= most
        ? given
        : refuse(name, given < least ? `at least ${least}` : `at most ${most}`, value);
}

/** Checks for a signed integer that fits in `bytes` bytes. */
export function whole(value: unknown, name: string, bytes = 4): number {
    return within(value, name, -(256 ** bytes) / 2, 256 ** bytes / 2 - 1);
}

/** Checks for an unsigned integer that fits in `bytes` bytes. */
export function count(value: unknown, name: string, bytes = 4): number {
    return within(value, name, 0, 256 ** bytes - 1);
}

export function flag(value: unknown, name: string): boolean {
    return typeof value === 'boolean' ? value : refuse(name, 'true or false', value);
}

/** Checks for a string with no NUL character, which C would take for its end. */
export function text(value: unknown, name: string): string {
    return typeof value === 'string' && !value.includes('\0') ? value : refuse(name, 'text', value);
}

/** Returns the index of the value in `names`. */
export function choice(names: readonly string[], value: unknown, name: string): number {
    const index = names.indexOf(value as string);
    return index >= 0 ? index : refuse(name, `one of ${names.join(', ')}`, value);
}

export function object<T>(value: T, name: string): T {
    return typeof value === 'object' && value !== null && !Array.isArray(value)
        ? value
        : refuse(name, 'an object', value);
}

export function callable<T>(value: T, name: string): T {
    return typeof value === 'function' ? value : refuse(name, 'a function', value);
}

/** Checks for an array or typed array whose length is exactly `length`, or else a multiple of `width`. */
export function numbers(value: ArrayLike<number>, name: string, { width = 1, length = -1 } = {}): ArrayLike<number> {
    if (!Array.isArray(value) && !ArrayBuffer.isView(value)) {
        refuse(name, 'an array of numbers', value);
    }
    if (length >= 0 ? value.length !== length : value.length % width !== 0) {
        const wanted = length >= 0 ? length : `a multiple of ${width}`;
        throw new LoamError('argument', `${name} must hold ${wanted} numbers, not ${value.length}`);
    }
    return value;
}

export function bytes(value: unknown, name: string): Uint8Array {
    if (ArrayBuffer.isView(value)) {
        return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
    }
    return value instanceof ArrayBuffer
        ? new Uint8Array(value)
        : refuse(name, 'an ArrayBuffer or a typed array', value);
}

/** Converts `[x0, z0, x1, z1]` to the form of `loam_rect`. */
export function rect(value: Rect, name: string): { min: Vec2; max: Vec2 } {
    if (!Array.isArray(value) || value.length !== 4) {
        refuse(name, '[x0, z0, x1, z1]', value);
    }
    const [x0, z0, x1, z1] = value.map((edge) => number(edge, name));
    return { min: { x: x0, z: z0 }, max: { x: x1, z: z1 } };
}

/** Refuses unknown options. `rest` is what remains of an options object after the known ones are destructured. */
export function nothingElse(rest: object): void {
    for (const key of Object.keys(rest)) {
        throw new LoamError('argument', `the option '${key}' is unknown`);
    }
}

/** Returns the address of a C object, or throws if the object has been freed, which an address of 0 means. */
export function alive(address: number, name: string): number {
    if (address === 0) {
        throw new LoamError('disposed', `${name} has been disposed of`);
    }
    return address;
}
