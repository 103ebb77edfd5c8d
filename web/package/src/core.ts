// One running module, and the ways to call it: at once, or in slices between which the page goes on.
//
// The module is built with Asyncify, so a hook can set the C stack aside and have it restored later. Hooks do that only
// where the core holds no lock that a query needs. To the core, what JavaScript calls meanwhile is another thread.
import type { Emscripten } from './emscripten.js';
import * as abi from './generated/abi.js';
import { Heap } from './heap.js';
import { createHooks } from './hooks.js';
import { type Exports, type WasmSource, compile, instantiate } from './module.js';
import { Scope } from './scope.js';

/** What the `Async` form of a call takes. */
export interface AsyncOptions {
    /** Stops the call, which then rejects with the signal's reason and has changed nothing. */
    signal?: AbortSignal;
    /** `done` runs from 0 to 1 within each task, such as "generating". */
    onProgress?: (done: number, task: string) => void;
}

/** A long call whose arguments are in place. `call` must do nothing but call the module: it is repeated to resume. */
export interface LongCall<T> {
    call(): number;
    finish(result: number): T;
    /** Whether the call may be set aside where it is now. By default it may. */
    mayPause?(): boolean;
    /** Runs before each slice. */
    enter?(): void;
}

const SLICE_MILLISECONDS = 8;
const SAVED_STACK_BYTES = 1 << 16;

/** Lets timers, input and drawing have their turn, without the least delay that setTimeout has. */
export function breathe(): Promise<void> {
    return new Promise((resolve) => {
        if (typeof setImmediate === 'function') {
            setImmediate(resolve);
        } else {
            const { port1, port2 } = new MessageChannel();
            port1.onmessage = () => resolve(port1.close());
            port2.postMessage(null);
        }
    });
}

/** The call that is running in slices. */
interface Slicing extends AsyncOptions {
    long: LongCall<unknown>;
    stack: number;
    deadline: number;
    waitingFor?: Promise<unknown>;
    isResuming?: boolean;
}

export class Core {
    c!: Exports;
    heap!: Heap;
    emscripten!: Emscripten;
    /** The addresses of the C functions that call a JavaScript one. */
    bridge!: abi.Bridge;
    /** Set only while that call is in the module. */
    slicing?: Slicing;
    /** Whether a function of the caller's is running. */
    isCallingBack = false;

    readonly #contexts: unknown[] = [null];
    #fault?: { thrown: unknown };
    #queue?: Promise<unknown>;

    static async load(source?: WasmSource): Promise<Core> {
        const core = new Core();
        [core.c, core.emscripten] = await instantiate(await compile(source), createHooks(core));
        core.heap = new Heap(core.c.memory);
        core.bridge = core.use((scope) => scope.get(abi.Bridge, (at) => core.c.loam_bridge_functions(at)));
        return core;
    }

    use<T>(body: (scope: Scope) => T): T {
        const scope = new Scope(this);
        try {
            return scope.check(body(scope));
        } finally {
            scope.close();
        }
    }

    /** A number that stands for a value in C, until it is released. */
    hold(value: object): number {
        const free = this.#contexts.indexOf(undefined);
        const context = free > 0 ? free : this.#contexts.length;
        this.#contexts[context] = value;
        return context;
    }

    held<T>(context: number): T {
        return this.#contexts[context] as T;
    }

    release(context: number): void {
        this.#contexts[context] = undefined;
    }

    /** Calls a function of the caller's. What it throws must not pass through C, so is kept until C has returned. */
    callBack<T>(callback: () => T, failure: T): T {
        if (this.#fault) {
            return failure;
        }
        const { slicing, isCallingBack } = this;
        this.slicing = undefined;
        this.isCallingBack = true;
        try {
            return callback();
        } catch (thrown) {
            this.#fault = { thrown };
            return failure;
        } finally {
            this.slicing = slicing;
            this.isCallingBack = isCallingBack;
        }
    }

    get hasFault(): boolean {
        return this.#fault !== undefined;
    }

    throwFault(): void {
        if (this.#fault) {
            const { thrown } = this.#fault;
            this.#fault = undefined;
            throw thrown;
        }
    }

    run<T>(prepare: (scope: Scope) => LongCall<T>): T {
        return this.use((scope) => {
            const long = prepare(scope);
            return long.finish(scope.check(long.call()));
        });
    }

    /** There is one C stack, so these calls take turns. */
    runAsync<T>(prepare: (scope: Scope) => LongCall<T>, options: AsyncOptions): Promise<T> {
        const start = () => this.#runInSlices(prepare, options);
        const before = this.#queue ?? (this.isCallingBack ? Promise.resolve() : undefined);
        const result = before ? before.then(start) : start();
        const leave = () => {
            if (this.#queue === turn) {
                this.#queue = undefined;
            }
        };
        const turn = (this.#queue = result.then(leave, leave));
        return result;
    }

    /** For a hook: whether it is being entered again after `suspend`, which then is over. */
    resumes(): boolean {
        if (!this.slicing?.isResuming) {
            return false;
        }
        this.slicing.isResuming = false;
        this.c.asyncify_stop_rewind();
        return true;
    }

    /** For a hook, which must then return at once. False where this call cannot wait. */
    suspend(until: () => Promise<unknown>): boolean {
        if (!this.slicing || this.#fault || this.slicing.long.mayPause?.() === false) {
            return false;
        }
        this.slicing.waitingFor = until();
        this.c.asyncify_start_unwind(this.slicing.stack);
        return true;
    }

    /** For a hook: suspends the call if its slice is used up. */
    giveWay(): boolean {
        return !!this.slicing && performance.now() > this.slicing.deadline && this.suspend(breathe);
    }

    async #runInSlices<T>(prepare: (scope: Scope) => LongCall<T>, options: AsyncOptions): Promise<T> {
        options.signal?.throwIfAborted();
        const scope = new Scope(this);
        try {
            const long = prepare(scope);
            const stack = scope.allocate(SAVED_STACK_BYTES);
            // Asyncify's buffer starts with two addresses: the start and the end of its free space.
            const bounds = this.heap.borrow(Uint32Array, stack, 2);
            bounds.set([stack + bounds.byteLength, stack + SAVED_STACK_BYTES]);
            const slicing: Slicing = { ...options, long, stack, deadline: 0 };
            long.enter?.();
            let result = this.#slice(slicing);
            while (slicing.waitingFor) {
                this.c.asyncify_stop_unwind();
                await slicing.waitingFor;
                slicing.waitingFor = undefined;
                slicing.isResuming = true;
                long.enter?.();
                this.c.asyncify_start_rewind(stack);
                result = this.#slice(slicing);
            }
            if (!result && !this.#fault) {
                options.signal?.throwIfAborted();
            }
            return long.finish(scope.check(result));
        } finally {
            scope.close();
        }
    }

    #slice(slicing: Slicing): number {
        slicing.deadline = performance.now() + SLICE_MILLISECONDS;
        this.slicing = slicing;
        try {
            return slicing.long.call();
        } finally {
            this.slicing = undefined;
        }
    }
}
