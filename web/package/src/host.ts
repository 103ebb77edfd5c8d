// The state that the objects of one world share: the world's address in the module, its files and log, and the checks
// that let only one call change it at a time.
import * as check from './check.js';
import type { AsyncOptions, Core, LongCall } from './core.js';
import { diskFiles } from './disk.js';
import { Downloads, type Fetch } from './downloads.js';
import { LoamError, isPending } from './errors.js';
import { type FileSystem, IN_MEMORY, MemoryFiles, isAddress } from './files.js';
import * as abi from './generated/abi.js';
import type { Scope } from './scope.js';

export type LogLevel = 'note' | 'warning' | 'error';

export interface WorldOptions {
    /** The most bytes of decoded ground to keep in memory. The default is 256 MiB. */
    memoryBudget?: number;
    /** The most bytes that the undo history may hold. The default is 256 MiB. */
    historyBudget?: number;
    /**
     * Receives notes on choices that were made for you, warnings, and errors in streaming. By default, warnings and
     * errors go to the console.
     */
    onLog?: (message: string, level: LogLevel) => void;
}

/** A function that works on a world. It gets a scope for its allocations, and the world's address. */
export type Work<T> = (scope: Scope, world: number) => T;

/** LOAM_WHOLE_WORLD: the handle with which a query asks all terrains. */
export const WHOLE_WORLD = 0xffffffff;

/**
 * The author of changes, whether they are recorded for undo, and whether they are predictions. An `Async` call keeps
 * the modes that held when it was made.
 */
export interface Modes {
    author: number;
    isRecording: boolean;
    isPredicting: boolean;
}

function logToConsole(message: string, level: LogLevel): void {
    if (level !== 'note') {
        console[level === 'error' ? 'error' : 'warn'](`Loam: ${message}`);
    }
}

export class Host {
    readonly core: Core;
    readonly memory = new MemoryFiles();
    readonly downloads: Downloads;
    isStreaming = false;
    modes: Readonly<Modes> = { author: 0, isRecording: true, isPredicting: false };

    readonly #budgets: Partial<abi.WorldDesc>;
    readonly #onLog: (message: string, level: LogLevel) => void;
    readonly #context: number;
    readonly #closing = new AbortController();
    /** The clean-ups of objects that must be freed before the world is. */
    readonly #dependants = new Set<() => void>();
    readonly #functions: number[] = [];
    /** The last error that the core logged. A query that fails gives its reason only through the log. */
    #lastFailure = '';
    #address = 0;
    #runningCalls = 0;
    #isWriting = false;
    #isSaving = false;
    #modesInCore = this.modes;

    constructor(core: Core, { memoryBudget, historyBudget, onLog, ...rest }: WorldOptions, fetchFile?: Fetch) {
        check.nothingElse(rest);
        this.core = core;
        this.downloads = new Downloads(fetchFile);
        this.#budgets = { memoryBudget, historyBudget };
        this.#onLog = check.callable(onLog ?? logToConsole, 'onLog');
        this.#context = core.hold(this);
    }

    /**
     * Creates or opens the world. `make` gets a `loam_world_desc` and returns the world. It may be retried after a
     * failure.
     */
    start(make: (scope: Scope, desc: number) => number): void {
        this.core.use((scope) => {
            const desc = scope.put(abi.WorldDesc, this.#budgets);
            this.core.c.loam_bridge_connect(desc, this.#context);
            this.#address = make(scope, desc);
        });
    }

    get isDisposed(): boolean {
        return this.#closing.signal.aborted;
    }

    get world(): number {
        if (this.#address === 0) {
            throw this.#closing.signal.reason;
        }
        return this.#address;
    }

    dispose(): void {
        if (this.isDisposed) {
            return;
        }
        if (this.core.isCallingBack) {
            throw new LoamError('busy', 'a world cannot be disposed of from a function that Loam is calling');
        }
        const address = this.#address;
        this.#address = 0;
        this.#closing.abort(new LoamError('disposed', 'the world has been disposed of'));
        this.downloads.close();
        this.#dependants.add(() => {
            this.core.c.loam_world_destroy(address);
            [this.#context, ...this.#functions].forEach((context) => this.core.release(context));
        });
        this.#freeIfIdle();
    }

    /**
     * Registers a clean-up to run before the world is freed. Returns a function that runs it sooner. It runs only once.
     */
    own(free: () => void): () => void {
        this.#dependants.add(free);
        return () => this.#dependants.delete(free) && free();
    }

    /** Returns the C context for a callback that the core may call for as long as the world lasts. */
    keep(callback: object): number {
        const context = this.core.hold(callback);
        this.#functions.push(context);
        return context;
    }

    log(message: string, level: LogLevel): void {
        if (level === 'error') {
            this.#lastFailure = message;
        }
        // A failed query throws its error, so that is not logged too. Failures in streaming have only the log.
        if (level !== 'error' || !this.mayWait || this.isStreaming) {
            this.#onLog(message, level);
        }
    }

    get mayWait(): boolean {
        return this.core.c.loam_stream_may_wait(this.#address) !== 0;
    }

    /**
     * Throws the reason why a query failed. It returns instead in a world that never waits, where missing ground is
     * normal.
     */
    explainFailure(terrain: number): void {
        if (terrain !== WHOLE_WORLD && !this.core.c.loam_terrain_exists(this.world, terrain)) {
            throw new LoamError('terrain', `terrain ${terrain} has been removed`);
        }
        if (this.downloads.isBusy && this.mayWait) {
            throw new LoamError('pending', 'the ground has not been downloaded yet; await world.load()');
        }
        if (this.mayWait) {
            throw new LoamError('query', this.#lastFailure);
        }
    }

    filesAt(path: string): FileSystem {
        return path.startsWith(IN_MEMORY) ? this.memory : isAddress(path) ? this.downloads : diskFiles;
    }

    /** Runs work that does not need to be the world's writer. */
    read<T>(work: Work<T>): T {
        return this.core.use((scope) => work(scope, this.world));
    }

    /** Runs a short change to the world, or throws `busy` if the world cannot be changed now. */
    change<T>(work: Work<T>): T {
        this.#checkNotBusy();
        this.#useModes(this.modes);
        return this.read(work);
    }

    run<T>(work: Work<LongCall<T>>): T {
        // A callback may only make queries, and must not alter the modes of the call that invoked it.
        if (!this.core.isCallingBack) {
            this.#useModes(this.modes);
        }
        return this.core.run((scope) => work(scope, this.world));
    }

    runAsync<T>(work: Work<LongCall<T>>, { signal, onProgress, ...rest }: AsyncOptions = {}): Promise<T> {
        const { modes } = this;
        const prepare = (scope: Scope) => {
            check.nothingElse(rest);
            return { ...work(scope, this.world), enter: () => this.#useModes(modes) };
        };
        this.#runningCalls++;
        return this.core.runAsync(prepare, { signal: this.signalWith(signal), onProgress }).finally(() => {
            this.#runningCalls--;
            this.#freeIfIdle();
        });
    }

    /**
     * Runs a call that takes a snapshot of the world, and lets changes go on while it writes the snapshot out. The call
     * is never suspended while it holds the write lock. If it needs a download at that point, it fails, waits for the
     * download, and starts again.
     */
    async runFromSnapshot<T>(work: Work<LongCall<T>>, options: AsyncOptions = {}): Promise<T> {
        const pausable: Work<LongCall<T>> = (scope, world) => ({
            ...work(scope, world),
            mayPause: () => !this.core.c.loam_bridge_is_writing(world),
        });
        for (;;) {
            try {
                return await this.runAsync(pausable, options);
            } catch (error) {
                if (!isPending(error)) {
                    throw error;
                }
            }
            await this.downloads.arrival(undefined, this.signalWith(options.signal));
        }
    }

    /** A signal that is aborted when the caller's signal is, or when the world is disposed of. */
    signalWith(signal?: AbortSignal): AbortSignal {
        return signal ? AbortSignal.any([signal, this.#closing.signal]) : this.#closing.signal;
    }

    /** Wraps work that is the world's only writer from its start to its end. */
    withWriteLock<T>(work: Work<T>): Work<T> {
        return (scope, world) => {
            this.#checkNotBusy();
            this.#isWriting = true;
            scope.defer(() => (this.#isWriting = false));
            return work(scope, world);
        };
    }

    /** Wraps work that saves the world. Changes may go on meanwhile, but no other save may. */
    withSaveLock<T>(work: Work<T>): Work<T> {
        return this.unlessBusy((scope, world) => {
            if (this.#isSaving) {
                throw new LoamError('busy', 'the world is being saved by an Async call; await that first');
            }
            this.#isSaving = true;
            scope.defer(() => (this.#isSaving = false));
            return work(scope, world);
        });
    }

    /** Wraps work that needs the write lock only for one step, as making a terrain or a delta does. */
    unlessBusy<T>(work: Work<T>): Work<T> {
        return (scope, world) => {
            this.#checkNotBusy();
            return work(scope, world);
        };
    }

    #checkNotBusy(): void {
        if (this.core.isCallingBack) {
            throw new LoamError('busy', 'a world cannot be changed from a function that Loam is calling');
        }
        if (this.#isWriting) {
            throw new LoamError('busy', 'the world is being changed by an Async call; await that first');
        }
    }

    /** Passes the modes to the core. It skips that while another call is writing, which has set its own modes. */
    #useModes(modes: Modes): void {
        const { c } = this.core;
        const world = this.#address;
        if (modes !== this.#modesInCore && world !== 0 && !c.loam_bridge_is_writing(world)) {
            c.loam_history_set_author(world, modes.author);
            c.loam_history_set_recording(world, Number(modes.isRecording));
            c.loam_delta_set_predicting(world, Number(modes.isPredicting));
            this.#modesInCore = modes;
        }
    }

    #freeIfIdle(): void {
        if (this.isDisposed && this.#runningCalls === 0) {
            this.#dependants.forEach((free) => free());
            this.#dependants.clear();
        }
    }
}
