// Converts between JavaScript's option objects, in camelCase, and the JSON of the core's field tables, in snake_case.
import * as check from './check.js';
import { compoundNames } from './generated/fields.js';

const snakeCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
export const camelCase = (name: string) => name.replace(/[_-](.)/g, (_, letter: string) => letter.toUpperCase());

type Plain = null | boolean | number | string | Plain[] | { [key: string]: Plain };

function toPlain(value: unknown, name: string): Plain {
    if (typeof value === 'number') {
        // JSON would turn NaN or Infinity into null, which the core takes to mean "choose for me".
        return check.finite(value, name);
    }
    if (value === null || typeof value === 'boolean' || typeof value === 'string') {
        return value;
    }
    if (typeof value !== 'object') {
        check.refuse(name, 'a number, text, true or false', value);
    }
    if (Array.isArray(value) || ArrayBuffer.isView(value)) {
        return Array.from(value as ArrayLike<unknown>, (item) => toPlain(item, name));
    }
    if ('x' in value && 'z' in value) {
        return toPlain('y' in value ? [value.x, value.y, value.z] : [value.x, value.z], name);
    }
    const given = Object.entries(value).filter(([, member]) => member !== undefined);
    return Object.fromEntries(given.map(([key, member]) => [snakeCase(key), toPlain(member, key)]));
}

export function toJson(options: object): string {
    return JSON.stringify(toPlain(options, 'options'));
}

export function fromJson(json: string): unknown {
    return JSON.parse(json.replace(/(?<=[{,]")\w+(?=":)/g, camelCase));
}

/** Turns options into a list of alternating names and values, as the core reads them from a command line. */
export function toWords(options: object): string[] {
    const word = (value: Plain): string =>
        Array.isArray(value)
            ? value.map(word).join(value.some(Array.isArray) ? ' ' : ',')
            : typeof value === 'string'
              ? value
              : JSON.stringify(value ?? 'auto').replaceAll('"', '');
    return Object.entries(toPlain(options, 'options') as object).flatMap(([key, value]) => [key, word(value as Plain)]);
}

/** Rewrites a message of the core so that fields and flags have their JavaScript names. */
export function translate(message: string): string {
    return message
        .replace(/(?<= |^)--([a-z][a-z-]*)/g, (_, flag: string) => camelCase(flag))
        .replace(/(?<=[ ']|^)[a-z]+(_[a-z]+)+(?=[ ',;:]|$)/g, (name) =>
            compoundNames.has(name) ? camelCase(name) : name,
        )
        .replace('loam_world_desc.functions', 'the option functions');
}
