// The loader that Emscripten writes beside the module.
export interface Emscripten {
    /** The files that C reaches by itself, which are in memory. */
    FS: {
        readFile(path: string): Uint8Array<ArrayBuffer>;
        readdir(path: string): string[];
        mkdir(path: string): void;
        rmdir(path: string): void;
        unlink(path: string): void;
    };
}

export default function start(settings: {
    locateFile(name: string): string;
    instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): object;
}): Promise<Emscripten>;
