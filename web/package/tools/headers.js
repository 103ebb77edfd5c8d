// The public headers as the compiler sees them in WebAssembly: enums, structs with their layouts, and functions.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const inPackage = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

export const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/** `loam_mesh_desc` is `MeshDesc`. */
export const typeName = (name) => camelCase(name.replace(/^loam/, ''));

/** For each scalar C type, its DataView accessor and its size in WebAssembly. */
const SCALARS = {
    bool: ['Uint8', 1],
    _Bool: ['Uint8', 1],
    char: ['Uint8', 1],
    int8_t: ['Int8', 1],
    uint8_t: ['Uint8', 1],
    int16_t: ['Int16', 2],
    uint16_t: ['Uint16', 2],
    int32_t: ['Int32', 4],
    uint32_t: ['Uint32', 4],
    size_t: ['Uint32', 4],
    loam_terrain: ['Uint32', 4],
    int64_t: ['BigInt64', 8],
    uint64_t: ['BigUint64', 8],
    float: ['Float32', 4],
    double: ['Float64', 8],
};

const roundUp = (size, step) => Math.ceil(size / step) * step;
const childrenOf = (node, kind) => (node.inner ?? []).filter((child) => child.kind === kind);

export class Headers {
    /**
     * For each enum, the names of its constants without their common prefix. Null if any constant has an explicit
     * value.
     */
    enums = new Map();
    /** By name: `{ size, alignment, members: [{ name, offset, type }] }`. */
    structs = new Map();
    /** By name: `{ result, parameters: [{ name, type }] }`, with types as C writes them. */
    functions = new Map();
    /** The text of each macro that starts with LOAM_, by the rest of its name. */
    macros = new Map();

    constructor(compiler) {
        const compile = (...flags) =>
            execFileSync(
                compiler,
                [...flags, '-w', '-I', inPackage('../../include'), '-x', 'c', inPackage('bridge/bridge.h')],
                {
                    encoding: 'utf8',
                    maxBuffer: 1 << 28,
                    // ccache could answer with the output for an earlier version of the headers.
                    env: { ...process.env, CCACHE_DISABLE: '1' },
                },
            );
        for (const [, name, text] of compile('-E', '-dM').matchAll(/^#define LOAM_(\w+) (.+)$/gm)) {
            this.macros.set(name, text);
        }
        const tree = compile('-fsyntax-only', '-Xclang', '-ast-dump=json');
        for (const node of JSON.parse(tree).inner.filter(({ name }) => name?.startsWith('loam_'))) {
            if (node.kind === 'EnumDecl') {
                this.#addEnum(node);
            } else if (node.kind === 'RecordDecl' && node.completeDefinition) {
                this.#addStruct(node);
            } else if (node.kind === 'FunctionDecl' && node.storageClass !== 'static') {
                const parameters = childrenOf(node, 'ParmVarDecl').map(({ name, type }) => ({
                    name,
                    type: type.qualType,
                }));
                this.functions.set(node.name, { result: node.type.qualType.split('(')[0].trim(), parameters });
            }
        }
    }

    /** A C type as `{ name, size, alignment }`, and one of `accessor`, `members`, or `item` and `count`. */
    typeOf(text) {
        const name = text.replace(/^const (struct )?/, '');
        const array = /^(.*?) ?\[(\d+)\](.*)$/.exec(name);
        if (array) {
            const item = this.typeOf(array[1] + array[3]);
            const count = Number(array[2]);
            return { name, item, count, size: count * item.size, alignment: item.alignment };
        }
        const scalar = name.includes('*') ? SCALARS.size_t : this.enums.has(name) ? SCALARS.int32_t : SCALARS[name];
        if (scalar) {
            return { name, accessor: scalar[0], size: scalar[1], alignment: scalar[1] };
        }
        if (this.structs.has(name)) {
            return this.structs.get(name);
        }
        if (name === 'intptr_t' || name === 'int') {
            return this.typeOf('int32_t');
        }
        throw new Error(`tools/headers.js does not know the type '${text}'`);
    }

    /** A macro such as TILE_SIDE as a JavaScript expression. It may only add and multiply integers and other macros. */
    constant(name) {
        const text = this.macros.get(name)?.replace(/LOAM_(\w+)/g, (_, other) => this.constant(other));
        if (!text || !/^[\d ()+*-]+$/.test(text)) {
            throw new Error(`LOAM_${name} is not an integer constant of the headers`);
        }
        return text;
    }

    #addEnum(node) {
        const constants = childrenOf(node, 'EnumConstantDecl');
        const words = constants.map(({ name }) => name.toLowerCase().split('_'));
        while (words.every((parts) => parts.length > 1 && parts[0] === words[0][0])) {
            words.forEach((parts) => parts.shift());
        }
        const counts = constants.every((constant) => childrenOf(constant, 'ConstantExpr').length === 0);
        this.enums.set(node.name, counts ? words.map((parts) => parts.join('-')) : null);
    }

    #addStruct(node) {
        const struct = { name: node.name, size: 0, alignment: 1, members: [] };
        for (const field of childrenOf(node, 'FieldDecl')) {
            const type = this.typeOf(field.type.qualType);
            const offset = node.tagUsed === 'union' ? 0 : roundUp(struct.size, type.alignment);
            if (field.name !== 'reserved') {
                struct.members.push({ name: field.name, offset, type });
            }
            struct.size = Math.max(struct.size, offset + type.size);
            struct.alignment = Math.max(struct.alignment, type.alignment);
        }
        struct.size = roundUp(struct.size, struct.alignment);
        this.structs.set(node.name, struct);
    }
}
