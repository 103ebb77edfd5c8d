// Writes src/generated/fields.ts: the types of all options and edits, from the field tables in the compiled core.
// Usage: node write_fields.js COMPILER WASM_FILE
import { readFileSync, writeFileSync } from 'node:fs';
import { Headers, camelCase, inPackage, typeName } from './headers.js';

const [compiler, wasmFile] = process.argv.slice(2);
const headers = new Headers(compiler);

// The tables are constants, so nothing that the module imports is needed.
const absent = new Proxy({}, { get: () => () => 0 });
const { instance } = await WebAssembly.instantiate(readFileSync(wasmFile), new Proxy({}, { get: () => absent }));
const core = instance.exports;
const memory = Buffer.from(core.memory.buffer);
const view = new DataView(core.memory.buffer);

const sequence = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const text = (at) => (at ? memory.toString('utf8', at, memory.indexOf(0, at)) : '');
const union = (names) => names.map((name) => `'${name}'`).join(' | ');

function read(type, at) {
    if (type.members) {
        return Object.fromEntries(type.members.map(({ name, offset, type }) => [name, read(type, at + offset)]));
    }
    if (type.item) {
        return sequence(type.count, (index) => read(type.item, at + index * type.item.size));
    }
    const number = view[`get${type.accessor}`](at, true);
    return type.name === 'char *' ? text(number) : (headers.enums.get(type.name)?.[number] ?? number);
}

function readTexts(at) {
    const first = text(view.getUint32(at, true));
    return first ? [first, ...readTexts(at + headers.typeOf('char *').size)] : [];
}

function readTable(at) {
    const { fields, count } = read(headers.typeOf('loam_fields'), at);
    const field = headers.typeOf('loam_field');
    return sequence(count, (index) => read(field, fields + index * field.size));
}

/** The field names that have an underscore. Error messages from the core must have them turned into camelCase. */
const compoundNames = new Set();

function describe({ type, help, unit, min, max, initial, count, choices, optional }) {
    const facts = help ? [help] : [];
    const numeric = type === 'number' || type === 'int';
    if (numeric) {
        const ranged = Math.max(-min, max) < 1e6;
        facts.push(
            [ranged && `From ${min} to ${max}`, unit && `${ranged ? '' : 'In '}${unit}`].filter(Boolean).join(' '),
        );
    }
    const numbers = sequence(Math.min(count, 6), (index) => initial[Math.min(index, initial.length - 1)]);
    const usual = {
        bool: () => String(initial[0] !== 0),
        choice: () => `'${readTexts(choices)[initial[0]]}'`,
    }[type]?.();
    if (usual || type === 'seed' || (numeric && !(optional && Number.isNaN(initial[0])))) {
        facts.push(`The default is \`${usual ?? (count > 1 ? `[${numbers.join(', ')}]` : numbers[0])}\``);
    }
    return facts.filter(Boolean).join('. ').replaceAll('*/', '* /');
}

/** A field's TypeScript type. `given` asks for the input type, which accepts more forms than are read back. */
function typeOf(field, given) {
    const item = field.optional ? 'number | null' : 'number';
    switch (field.type) {
        case 'bool':
            return 'boolean';
        case 'text':
            return 'string';
        case 'choice':
            return union(readTexts(field.choices));
        case 'struct':
            return objectOf(readTable(field.members), given);
        case 'points':
            return 'readonly (Vec2 | Vec3 | readonly [x: number, z: number] | readonly [x: number, y: number, z: number])[]';
        case 'floats':
            return 'ArrayLike<number>';
    }
    const tuple = `[${sequence(field.count, () => item).join(', ')}]`;
    const isPlace = field.unit === 'm' || field.unit === 'degrees';
    const others = { 2: ` | ${item}`, 3: isPlace ? ' | Vec3' : '' }[field.count] ?? '';
    return field.count === 1 ? item : given ? `readonly ${tuple}${others}` : tuple;
}

function objectOf(fields, given) {
    const members = fields.map((field) => {
        if (field.name.includes('_')) {
            compoundNames.add(field.name);
        }
        return `/** ${describe(field)}. */\n${camelCase(field.name)}${given ? '?' : ''}: ${typeOf(field, given)};\n`;
    });
    return `{\n${members.join('')}}`;
}

function declareTable(functionName) {
    const title = typeName(functionName.replace(/_fields$/, ''));
    const fields = readTable(core[functionName]());
    return `export interface ${title}Fields ${objectOf(fields, true)}
export interface ${title}Values ${objectOf(fields, false)}`;
}

function readTools() {
    const tools = [];
    for (let at; (at = core.loam_tool_at(tools.length));) {
        tools.push(read(headers.typeOf('loam_tool'), at));
    }
    return tools;
}

const namesOfBits = (enumName, bits) => headers.enums.get(enumName).filter((_, bit) => bits & (1 << bit));
const tables = Object.keys(core).filter((name) => /^loam_\w+_fields$/.test(name));
const tools = readTools();
const member = (fields, name) => fields.find((field) => field.name === name);
const layers = readTexts(member(readTable(member(tools, 'paint').fields), 'layer').choices);
const scatter = readTable(member(readTable(core.loam_properties_fields()), 'scatter').members);
const rules = scatter.filter(({ type }) => type === 'struct').map(({ name }) => name);
const parameters = tools.map(
    ({ name, help, fields }) => `/** ${help} */\n'${name}': ${objectOf(readTable(fields), true)};`,
);
const summaries = tools.map(({ name, help, kinds, targets }) => ({
    name,
    help,
    kinds: namesOfBits('loam_kind', kinds),
    targets: namesOfBits('loam_target_shape', targets),
}));

writeFileSync(
    inPackage('src/generated/fields.ts'),
    `// Made from the core's field tables by tools/write_fields.js.
import type { Vec2, Vec3 } from '../geometry.js';

${tables.map(declareTable).join('\n\n')}

/** The parameters of each tool. */
export interface ToolParameters {
${parameters.join('\n')}
}

/** Each tool, with the kinds of terrain that it works on and the targets that it takes. */
export const tools = ${JSON.stringify(summaries, null, 4)} as const;

/** The ground layers, by their numbers. */
export const layerNames = ${JSON.stringify(layers)} as const;

export const scatterRules = ${JSON.stringify(rules)} as const;

export const compoundNames = new Set(${JSON.stringify([...compoundNames])});
`,
);
