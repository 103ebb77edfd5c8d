// What C cannot check: that a value from JavaScript is of the right type. Ranges are left to the core.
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

/** A signed integer that fits in so many bytes. */
export function whole(value: unknown, name: string, bytes = 4): number {
    return within(value, name, -(256 ** bytes) / 2, 256 ** bytes / 2 - 1);
}

/** An unsigned one. */
export function count(value: unknown, name: string, bytes = 4): number {
    return within(value, name, 0, 256 ** bytes - 1);
}

export function flag(value: unknown, name: string): boolean {
    return typeof value === 'boolean' ? value : refuse(name, 'true or false', value);
}

/** C would take a zero for the end. */
export function text(value: unknown, name: string): string {
    return typeof value === 'string' && !value.includes('\0') ? value : refuse(name, 'text', value);
}

/** The value's place among the names. */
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

/** An array or a typed array whose length is a multiple of `width`, or exactly `length`. */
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

/** A rectangle as C has it. */
export function rect(value: Rect, name: string): { min: Vec2; max: Vec2 } {
    if (!Array.isArray(value) || value.length !== 4) {
        refuse(name, '[x0, z0, x1, z1]', value);
    }
    const [x0, z0, x1, z1] = value.map((edge) => number(edge, name));
    return { min: { x: x0, z: z0 }, max: { x: x1, z: z1 } };
}

/** Refuses what is left of some options once all that are known have been taken. */
export function nothingElse(rest: object): void {
    for (const key of Object.keys(rest)) {
        throw new LoamError('argument', `the option '${key}' is unknown`);
    }
}

/** The address of something that may have been freed. */
export function alive(address: number, name: string): number {
    if (address === 0) {
        throw new LoamError('disposed', `${name} has been disposed of`);
    }
    return address;
}
