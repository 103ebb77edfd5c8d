// Finding, compiling and starting the WebAssembly module.
import { type Emscripten, default as start } from './emscripten.js';
import { LoamError } from './errors.js';
import { nodeFiles } from './files.js';
import type { Functions } from './generated/abi.js';

/** The module's URL, its bytes, or the result of `WebAssembly.compile`. */
export type WasmSource = string | URL | BufferSource | WebAssembly.Module;

export interface Exports extends Functions {
    memory: WebAssembly.Memory;
    __indirect_function_table: WebAssembly.Table;
    malloc(size: number): number;
    free(block: number): void;
    asyncify_start_unwind(stack: number): void;
    asyncify_stop_unwind(): void;
    asyncify_start_rewind(stack: number): void;
    asyncify_stop_rewind(): void;
}

async function download(address: string | URL): Promise<WebAssembly.Module> {
    if (nodeFiles && !/^(https?|data|blob):/.test(String(address))) {
        return WebAssembly.compile(new Uint8Array(await nodeFiles.promises.readFile(address)));
    }
    const response = await fetch(address);
    if (!response.ok) {
        throw new Error(`HTTP ${response.status}`);
    }
    return response.headers.get('Content-Type') === 'application/wasm'
        ? WebAssembly.compileStreaming(response)
        : WebAssembly.compile(await response.arrayBuffer());
}

export async function compile(
    source: WasmSource = new URL('./loam.wasm', import.meta.url),
): Promise<WebAssembly.Module> {
    if (source instanceof WebAssembly.Module) {
        return source;
    }
    const isAddress = typeof source === 'string' || source instanceof URL;
    try {
        return await (isAddress ? download(source) : WebAssembly.compile(source));
    } catch (cause) {
        const [code, cure] =
            cause instanceof WebAssembly.CompileError
                ? (['unsupported', 'it must be loam.wasm, and needs WebAssembly with SIMD'] as const)
                : (['file', 'loadLoam({ wasm }) says where it is'] as const);
        throw new LoamError(
            code,
            `cannot load ${isAddress ? String(source) : 'the module'}: ${String(cause)}; ${cure}`,
            { cause },
        );
    }
}

/** Starts the module. `hooks` are the imports that bridge/ declares. */
export function instantiate(
    module: WebAssembly.Module,
    hooks: WebAssembly.ModuleImports,
): Promise<[Exports, Emscripten]> {
    return new Promise((resolve, reject) => {
        // The bare exports are quicker to call than Emscripten's wrappers of them.
        let exports: WebAssembly.Exports;
        start({
            locateFile: (name) => name,
            instantiateWasm(imports, receive) {
                WebAssembly.instantiate(module, { ...imports, env: { ...imports.env, ...hooks } })
                    .then((instance) => {
                        exports = instance.exports;
                        receive(instance);
                    })
                    .catch(reject);
                return {};
            },
        }).then((emscripten) => resolve([exports as unknown as Exports, emscripten]), reject);
    });
}
