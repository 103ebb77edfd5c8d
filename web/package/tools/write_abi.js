// Writes src/generated/abi.ts, through which TypeScript calls the C interface, and the list of functions to export.
// Both hold only what the sources name: `abi.Something` for a struct or an enum, `abi.SOME_THING` for the macro
// LOAM_SOME_THING, and `loam_something` for a function.
// Usage: node write_abi.js COMPILER EXPORTS_FILE
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { Headers, camelCase, inPackage, typeName } from './headers.js';

const [compiler, exportsFile] = process.argv.slice(2);
const headers = new Headers(compiler);
const sources = readdirSync(inPackage('src'), { recursive: true })
    .filter((name) => name.endsWith('.ts') && !name.startsWith('generated'))
    .map((name) => readFileSync(inPackage(`src/${name}`), 'utf8'))
    .join('\n');
const functions = new Set([...headers.functions.keys()].filter((name) => new RegExp(`\\.${name}\\b`).test(sources)));
const declarations = new Map();

const isBool = (type) => type.name === 'bool' || type.name === '_Bool';
const isHexadecimal = (type, name) => type.accessor === 'BigUint64' && (name === 'hash' || name === 'id');

/** How a value of some type appears in TypeScript, and the code that reads and writes it at `at`. */
function access(type, name, at, value) {
    const label = `'${camelCase(name)}'`;
    if (type.members) {
        const struct = declareStruct(type);
        const write = `${struct}.write(heap, ${at}, ${value}, ${label})`;
        return { type: struct, read: `${struct}.read(heap, ${at})`, write };
    }
    if (type.item?.name === 'char') {
        const write = `heap.setText(${at}, ${type.count}, ${value}, ${label})`;
        return { type: 'string', read: `heap.text(${at})`, write };
    }
    if (type.item) {
        const index = `i${at.split('*').length}`;
        const item = access(type.item, name, `${at} + ${index} * ${type.item.size}`, 'item');
        return {
            type: `${item.type}[]`,
            read: `Array.from({ length: ${type.count} }, (_, ${index}) => ${item.read})`,
            write: `${value}.slice(0, ${type.count}).forEach((item, ${index}) => ${item.write})`,
        };
    }
    const get = `heap.view.get${type.accessor}(${at}${type.size > 1 ? ', true' : ''})`;
    const set = (number) => `heap.view.set${type.accessor}(${at}, ${number}${type.size > 1 ? ', true' : ''})`;
    if (headers.enums.get(type.name)) {
        const names = declareEnum(type.name);
        return { type: names, read: `${names}[${get}]`, write: set(`check.choice(${names}, ${value}, ${label})`) };
    }
    if (isBool(type)) {
        return { type: 'boolean', read: `${get} !== 0`, write: set(`Number(check.flag(${value}, ${label}))`) };
    }
    if (isHexadecimal(type, name)) {
        return { type: 'string', read: `${get}.toString(16).padStart(16, '0')`, write: set(`BigInt('0x' + ${value})`) };
    }
    if (type.accessor.startsWith('Float')) {
        return { type: 'number', read: get, write: set(`check.number(${value}, ${label})`) };
    }
    const whole = `check.${type.accessor.includes('Uint') ? 'count' : 'whole'}(${value}, ${label}, ${type.size})`;
    return type.size === 8
        ? { type: 'number', read: `Number(${get})`, write: set(`BigInt(${whole})`) }
        : { type: 'number', read: get, write: set(whole) };
}

function declareEnum(name) {
    const title = typeName(name);
    const list = `export const ${title} = ${JSON.stringify(headers.enums.get(name))} as const;`;
    declarations.set(title, `${list}\nexport type ${title} = (typeof ${title})[number];`);
    return title;
}

/** Emits the `init` or `fields` member of a struct's description, if the headers declare the function `name`. */
function companion(key, name) {
    return headers.functions.has(name) && functions.add(name) ? `${key}: '${name}',` : '';
}

function declareStruct({ name, size, members: all }) {
    const title = typeName(name);
    if (declarations.has(title)) {
        return title;
    }
    const init = companion('init', `${name}_init`);
    // loam_properties has very many members, and JavaScript reaches them only through its field table.
    const members = all
        .filter((member) => member.name !== 'struct_size' && name !== 'loam_properties')
        .map(({ name, offset, type }) => {
            const key = camelCase(name);
            return { key, offset, size: type.size, ...access(type, name, `at + ${offset}`, `value.${key}`) };
        });
    // A struct that has defaults may be written in part.
    const writes = members.map(({ key, write }) => `${init && `if (value.${key} !== undefined) `}${write};`);
    declarations.set(
        title,
        `export interface ${title} { ${members.map(({ key, type }) => `${key}: ${type};`).join(' ')} }
export const ${title}: Struct<${title}, ${init ? `Partial<${title}>` : title}> = {
    size: ${size}, ${init} ${companion('fields', `${name.replace(/_desc$/, '')}_fields`)}
    offsets: { ${members.map(({ key, offset }) => `${key}: ${offset}`).join(', ')} },
    sizes: { ${members.map(({ key, size }) => `${key}: ${size}`).join(', ')} },
    read: (heap, at) => ({ ${members.map(({ key, read }) => `${key}: ${read}`).join(', ')} }),
    write(heap, at, value, name) {
        check.object(value, name);
        ${writes.join('\n        ')}
    },
};`,
    );
    return title;
}

/**
 * The TypeScript signature of a C function. In WebAssembly a struct is passed by its address, and a returned struct is
 * written to an address that is passed as an extra first argument.
 */
function signature(name) {
    const { result, parameters } = headers.functions.get(name);
    const valueType = (text) => (headers.typeOf(text).accessor?.startsWith('Big') ? 'bigint' : 'number');
    const returnsStruct = result !== 'void' && headers.typeOf(result).members;
    const list = parameters.map((parameter) => `${camelCase(parameter.name)}: ${valueType(parameter.type)}`);
    const returned = returnsStruct || result === 'void' ? 'void' : valueType(result);
    return `    ${name}: (${[...(returnsStruct ? ['returned: number'] : []), ...list].join(', ')}) => ${returned};`;
}

/** Writes a file only if its text has changed, so that the module is not linked again for nothing. */
function update(path, text) {
    if (!existsSync(path) || readFileSync(path, 'utf8') !== text) {
        writeFileSync(path, text);
    }
}

const isUsed = (name) => new RegExp(`\\babi\\.${typeName(name)}\\b`).test(sources);
[...headers.enums.keys()].filter(isUsed).forEach(declareEnum);
[...headers.structs.values()].filter(({ name }) => isUsed(name)).forEach(declareStruct);
for (const [, name] of sources.matchAll(/\babi\.([A-Z][A-Z_\d]+)\b/g)) {
    declarations.set(name, `export const ${name} = ${headers.constant(name)};`);
}
// write_fields.js calls it.
functions.add('loam_tool_at');

mkdirSync(inPackage('src/generated'), { recursive: true });
update(
    inPackage('src/generated/abi.ts'),
    `// Made from the C headers by tools/write_abi.js.
import * as check from '../check.js';
import type { Struct } from '../heap.js';

${[...declarations.values()].join('\n\n')}

export interface Functions {
${[...functions].map(signature).join('\n')}
}
`,
);
update(exportsFile, JSON.stringify(['malloc', 'free', ...[...functions].sort()].map((name) => `_${name}`)));
