// One instance of the WebAssembly module, and the two ways to call it: synchronously, or in time slices between which
// the event loop runs.
//
// The module is built with Asyncify, so a hook can suspend a call by saving the C stack, and resume it later. Hooks
// suspend only where the core holds no lock that a query needs. To the core, any call that JavaScript makes in the
// meantime looks like one from another thread.
import type { Emscripten } from './emscripten.js';
import * as abi from './generated/abi.js';
import { Heap } from './heap.js';
import { createHooks } from './hooks.js';
import { type Exports, type WasmSource, compile, instantiate } from './module.js';
import { Scope } from './scope.js';

/** The extra options of every method whose name ends in `Async`. */
export interface AsyncOptions {
    /** Cancels the call, which then rejects with the signal's reason and has changed nothing. */
    signal?: AbortSignal;
    /** Reports progress. `done` runs from 0 to 1 within each task, such as "generating". */
    onProgress?: (done: number, task: string) => void;
}

/**
 * A call that can run either at once or in slices. Its arguments are already in the module's memory. `call` must do
 * nothing but call the module, since it is repeated to resume. `finish` turns its result into the JavaScript value.
 */
export interface LongCall<T> {
    call(): number;
    finish(result: number): T;
    /** Whether the call may be suspended at this moment. By default it always may. */
    mayPause?(): boolean;
    /** Runs before each slice. */
    enter?(): void;
}

const SLICE_MILLISECONDS = 8;
const SAVED_STACK_BYTES = 1 << 16;

/** Lets timers, input and drawing run, without the minimum delay of setTimeout. */
export function yieldToEventLoop(): Promise<void> {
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

/** The state of the call that is running in slices. */
interface SlicedCall extends AsyncOptions {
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
    /** The addresses of the C functions that forward to a JavaScript callback. */
    bridge!: abi.Bridge;
    /** The sliced call, while one of its slices is running in the module. */
    slicedCall?: SlicedCall;
    /** Whether one of the user's callbacks is running. */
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

    /** Runs `body` with a scope that is closed afterwards, and throws if a C call in it failed. */
    use<T>(body: (scope: Scope) => T): T {
        const scope = new Scope(this);
        try {
            return scope.check(body(scope));
        } finally {
            scope.close();
        }
    }

    /** Returns a number that C can use as a `context` pointer for a JavaScript value, until it is released. */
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

    /**
     * Calls one of the user's callbacks. An exception must not unwind through C, so it is kept as a fault for
     * `throwFault`, and C gets `failure` as the result.
     */
    callBack<T>(callback: () => T, failure: T): T {
        if (this.#fault) {
            return failure;
        }
        const { slicedCall, isCallingBack } = this;
        this.slicedCall = undefined;
        this.isCallingBack = true;
        try {
            return callback();
        } catch (thrown) {
            this.#fault = { thrown };
            return failure;
        } finally {
            this.slicedCall = slicedCall;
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

    /** Runs a call in slices. There is only one C stack, so such calls are queued and run one after another. */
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

    /**
     * A hook calls this first. If the hook is being entered again after `suspend`, it ends the rewind and returns true.
     */
    resumes(): boolean {
        if (!this.slicedCall?.isResuming) {
            return false;
        }
        this.slicedCall.isResuming = false;
        this.c.asyncify_stop_rewind();
        return true;
    }

    /**
     * Suspends the running call until a promise settles. The hook that calls this must return at once. Returns false if
     * the call cannot be suspended.
     */
    suspend(until: () => Promise<unknown>): boolean {
        if (!this.slicedCall || this.#fault || this.slicedCall.long.mayPause?.() === false) {
            return false;
        }
        this.slicedCall.waitingFor = until();
        this.c.asyncify_start_unwind(this.slicedCall.stack);
        return true;
    }

    /** Suspends the running call if its time slice is used up. Only a hook may call it. */
    yieldIfDue(): boolean {
        return !!this.slicedCall && performance.now() > this.slicedCall.deadline && this.suspend(yieldToEventLoop);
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
            const slicedCall: SlicedCall = { ...options, long, stack, deadline: 0 };
            long.enter?.();
            let result = this.#slice(slicedCall);
            while (slicedCall.waitingFor) {
                this.c.asyncify_stop_unwind();
                await slicedCall.waitingFor;
                slicedCall.waitingFor = undefined;
                slicedCall.isResuming = true;
                long.enter?.();
                this.c.asyncify_start_rewind(stack);
                result = this.#slice(slicedCall);
            }
            if (!result && !this.#fault) {
                options.signal?.throwIfAborted();
            }
            return long.finish(scope.check(result));
        } finally {
            scope.close();
        }
    }

    #slice(slicedCall: SlicedCall): number {
        slicedCall.deadline = performance.now() + SLICE_MILLISECONDS;
        this.slicedCall = slicedCall;
        try {
            return slicedCall.long.call();
        } finally {
            this.slicedCall = undefined;
        }
    }
}
