// Loading the engine, and creating and opening worlds.
import { Art } from './art.js';
import * as check from './check.js';
import { Core } from './core.js';
import { type GenerateOptions, NO_FUNCTION, putGenerator } from './creation.js';
import type { Fetch } from './downloads.js';
import { isPending } from './errors.js';
import { IN_MEMORY, isAddress, locate } from './files.js';
import * as abi from './generated/abi.js';
import { Host, type WorldOptions } from './host.js';
import type { Mesh } from './meshes.js';
import type { WasmSource } from './module.js';
import { Noise, type NoiseOptions } from './noise.js';
import type { Scope } from './scope.js';
import { type DensityGrid, type VoxelMeshOptions, marchCubes } from './voxels.js';
import { World } from './world.js';

export interface LoadOptions {
    /**
     * The WebAssembly module, as a URL, as bytes or already compiled. It is needed where a bundler moves the module.
     * The default is loam.wasm beside the package's scripts.
     */
    wasm?: WasmSource;
}

export interface OpenOptions extends WorldOptions {
    /** The functions that the world's endless land and volumes were made from, by the names they were saved under. */
    functions?: Record<string, (...numbers: number[]) => number>;
    /** The settings that the world was generated from. If no world is found, land is generated from them on demand. */
    fallback?: GenerateOptions;
    /** Replaces the global `fetch`, for instance to add a header. */
    fetch?: Fetch;
    signal?: AbortSignal;
}

/** An instance of the engine, from `loadLoam`. It can hold many independent worlds, so a program needs only one. */
export class Loam {
    /** Loam's version, such as "2.0.0". */
    readonly version: string;
    /** The built-in textures and trees. */
    readonly art: Art;
    readonly #core: Core;

    /** @internal */
    constructor(core: Core) {
        this.#core = core;
        this.version = core.heap.text(core.c.loam_version());
        this.art = new Art(core);
    }

    /** Creates an empty world. Dispose of it when you are done, since the garbage collector cannot free it. */
    createWorld(options: WorldOptions = {}): World {
        const host = new Host(this.#core, options);
        try {
            host.start((scope, desc) => this.#core.c.loam_world_create(desc, scope.error));
            return new World(this, host);
        } catch (error) {
            host.dispose();
            throw error;
        }
    }

    /**
     * Opens a saved world from the bytes that `toBytes` gave, from the URL of a folder or a .tar file, or in Node from
     * a path. A folder's ground is read as it is needed. Queries of a folder on the web never wait for downloads: see
     * `World.waits` and `World.stream`.
     */
    async openWorld(source: string | URL | ArrayBuffer | ArrayBufferView, options: OpenOptions = {}): Promise<World> {
        const { functions = {}, fallback, fetch, signal, ...rest } = options;
        const host = new Host(this.#core, rest, fetch);
        try {
            const path = this.#pathOf(host, source);
            await this.#open(host, path, { functions, fallback, signal });
            host.memory.files.clear();
            const world = new World(this, host);
            if (isAddress(path) && !path.endsWith('.tar')) {
                world.waits = false;
                // Load the coarsest level now, so that queries always have an answer.
                await world.load([], { signal });
            }
            return world;
        } catch (error) {
            host.dispose();
            throw error;
        }
    }

    /** Meshes a grid of your own densities with marching cubes. It needs no world. */
    marchCubes(grid: DensityGrid, options: Omit<VoxelMeshOptions, 'layers'> = {}): Mesh {
        return marchCubes(this.#core, grid, options);
    }

    /** Creates seeded noise of the kind that the generator uses, for shape functions of your own. */
    createNoise(options: NoiseOptions = {}): Noise {
        return new Noise(this.#core, options);
    }

    /** Turns the source of a saved world into the path that the core is to open. */
    #pathOf(host: Host, source: string | URL | ArrayBuffer | ArrayBufferView): string {
        if (typeof source !== 'string' && !(source instanceof URL)) {
            const path = `${IN_MEMORY}world.tar`;
            host.memory.files.set(path, check.bytes(source, 'a world that is no path or address'));
            return path;
        }
        const place = locate(source);
        if (!isAddress(place)) {
            return place;
        }
        const { origin, pathname, search } = new URL(place);
        host.downloads.query = search;
        return origin + pathname.replace(/\/world\.json$/, '');
    }

    async #open(host: Host, path: string, { functions = {}, fallback, signal }: OpenOptions): Promise<void> {
        const { c, heap, bridge } = this.#core;
        const contexts = Object.entries(functions).map(
            ([name, given]) => [name, host.keep(check.callable(given, name))] as const,
        );
        const open = (scope: Scope, desc: number) => {
            const { height, after, density } = bridge;
            const list = contexts.map(([name, context]) => ({
                ...NO_FUNCTION,
                name: scope.putText(name),
                height,
                after,
                density,
                context,
            }));
            abi.WorldDesc.write(
                heap,
                desc,
                { functions: scope.putList(abi.Function, list, ''), functionCount: list.length },
                '',
            );
            return fallback
                ? c.loam_world_open_generated(
                      scope.putText(path),
                      putGenerator(host, scope, fallback),
                      desc,
                      0,
                      scope.error,
                  )
                : c.loam_world_open(scope.putText(path), desc, scope.error);
        };
        for (;;) {
            signal?.throwIfAborted();
            try {
                return host.start(open);
            } catch (error) {
                if (!isPending(error)) {
                    throw error;
                }
            }
            await host.downloads.arrival(undefined, signal);
        }
    }
}

/** Loads the engine, in a page, a worker or Node. */
export async function loadLoam({ wasm, ...rest }: LoadOptions = {}): Promise<Loam> {
    check.nothingElse(rest);
    return new Loam(await Core.load(wasm));
}
