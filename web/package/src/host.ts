// What the objects of one world share: its address in the module, its hooks, and whose turn it is to change it.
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
    /** Bytes of decoded ground to keep. The default is 256 MiB. */
    memoryBudget?: number;
    /** Bytes of replaced ground that undo may hold. The default is 256 MiB. */
    historyBudget?: number;
    /** Hears of choices made for you, of doubts, and of failures in streaming. By default warnings and errors go to the console. */
    onLog?: (message: string, level: LogLevel) => void;
}

/** Work on a world, which gets its address. */
export type Work<T> = (scope: Scope, world: number) => T;

export const WHOLE_WORLD = 0xffffffff;

/** Whose changes are made, and how they are kept. A call has the modes that held when it was asked for. */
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
    /** What must be freed before the world is. */
    readonly #dependants = new Set<() => void>();
    readonly #functions: number[] = [];
    /** The core logs each failure of a query once. This is the last of them. */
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

    /** Makes or opens the world, given its `loam_world_desc`. It may be tried again after a failure. */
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

    /** Has something freed before the world is. The result frees it sooner. Either way that happens once. */
    own(free: () => void): () => void {
        this.#dependants.add(free);
        return () => this.#dependants.delete(free) && free();
    }

    /** The context of a function that the core may call as long as the world lasts. */
    keep(callback: object): number {
        const context = this.core.hold(callback);
        this.#functions.push(context);
        return context;
    }

    log(message: string, level: LogLevel): void {
        if (level === 'error') {
            this.#lastFailure = message;
        }
        // Queries throw their failures, and nothing hears of those in streaming but the log.
        if (level !== 'error' || !this.mayWait || this.isStreaming) {
            this.#onLog(message, level);
        }
    }

    get mayWait(): boolean {
        return this.core.c.loam_stream_may_wait(this.#address) !== 0;
    }

    /** Throws for a query that failed, unless it only lacked ground in a world that never waits. */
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

    read<T>(work: Work<T>): T {
        return this.core.use((scope) => work(scope, this.world));
    }

    change<T>(work: Work<T>): T {
        this.#checkTurn();
        this.#useModes(this.modes);
        return this.read(work);
    }

    run<T>(work: Work<LongCall<T>>): T {
        // A callback can only ask questions, and must leave the modes of the call that it is in.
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
     * Runs a call that takes a snapshot, and lets changes go on while it writes that out. It is never set aside while
     * it holds the writer's turn. Where it needs a download then, it gives up, waits, and starts again.
     */
    async runFromSnapshot<T>(work: Work<LongCall<T>>, options: AsyncOptions = {}): Promise<T> {
        const yielding: Work<LongCall<T>> = (scope, world) => ({
            ...work(scope, world),
            mayPause: () => !this.core.c.loam_bridge_is_writing(world),
        });
        for (;;) {
            try {
                return await this.runAsync(yielding, options);
            } catch (error) {
                if (!isPending(error)) {
                    throw error;
                }
            }
            await this.downloads.arrival(undefined, this.signalWith(options.signal));
        }
    }

    /** Aborted by the caller's signal, and by disposal. */
    signalWith(signal?: AbortSignal): AbortSignal {
        return signal ? AbortSignal.any([signal, this.#closing.signal]) : this.#closing.signal;
    }

    /** Work that keeps the writer's turn from start to end. */
    writing<T>(work: Work<T>): Work<T> {
        return (scope, world) => {
            this.#checkTurn();
            this.#isWriting = true;
            scope.defer(() => (this.#isWriting = false));
            return work(scope, world);
        };
    }

    /** Work that saves. Other changes may go on meanwhile, but no other save. */
    saving<T>(work: Work<T>): Work<T> {
        return this.briefly((scope, world) => {
            if (this.#isSaving) {
                throw new LoamError('busy', 'the world is being saved by an Async call; await that first');
            }
            this.#isSaving = true;
            scope.defer(() => (this.#isSaving = false));
            return work(scope, world);
        });
    }

    /** Work that takes the turn only for one step, as making a terrain or a delta does. */
    briefly<T>(work: Work<T>): Work<T> {
        return (scope, world) => {
            this.#checkTurn();
            return work(scope, world);
        };
    }

    #checkTurn(): void {
        if (this.core.isCallingBack) {
            throw new LoamError('busy', 'a world cannot be changed from a function that Loam is calling');
        }
        if (this.#isWriting) {
            throw new LoamError('busy', 'the world is being changed by an Async call; await that first');
        }
    }

    /** The core takes no modes while it has a writer, and that one has set its own. */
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
