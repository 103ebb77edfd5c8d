// A scope puts the arguments of C calls into the module's memory, reads their results back, and frees it all when it
// closes. The `put` methods return addresses, and the `get` methods return JavaScript values.
import * as check from './check.js';
import type { Core } from './core.js';
import { LoamError, type LoamErrorCode } from './errors.js';
import * as abi from './generated/abi.js';
import { type ArrayType, type NumberArray, type Struct, encoder } from './heap.js';
import { fromJson, toJson, translate } from './options.js';

const MAX_BYTES = 2 ** 31;

export class Scope {
    readonly #core: Core;
    readonly #blocks: number[] = [];
    readonly #cleanups: (() => void)[] = [];
    #error = 0;

    constructor(core: Core) {
        this.#core = core;
    }

    close(): void {
        this.#cleanups.reverse().forEach((cleanup) => cleanup());
        this.#blocks.forEach((block) => this.#core.c.free(block));
    }

    /** Registers a clean-up to run when the scope closes. */
    defer(cleanup: () => void): void {
        this.#cleanups.push(cleanup);
    }

    /** Returns the C context for a callback that the core calls only while the scope is open. */
    hold(callback: object): number {
        const context = this.#core.hold(callback);
        this.defer(() => this.#core.release(context));
        return context;
    }

    /** The address of a `loam_error` to pass to C calls. `check` reads it. */
    get error(): number {
        return (this.#error ||= this.make(abi.Error));
    }

    /** Throws if a C call or a callback has failed, and otherwise returns `result`. */
    check<T>(result: T): T {
        this.#core.throwFault();
        const { heap } = this.#core;
        if (this.#error && heap.view.getInt32(this.#error + abi.Error.offsets.code, true) !== 0) {
            const { code, message } = abi.Error.read(heap, this.#error);
            throw new LoamError(code.replace('error-', '') as LoamErrorCode, translate(message));
        }
        return result;
    }

    allocate(size: number): number {
        const block = size < MAX_BYTES ? this.#core.c.malloc(Math.max(size, 1)) : 0;
        if (!block) {
            throw new LoamError('memory', `there is no room for ${size} bytes`);
        }
        this.#blocks.push(block);
        return block;
    }

    /** Allocates a struct with its defaults, or with zeros if it has none. */
    make(struct: Struct<unknown, never>): number {
        const at = this.allocate(struct.size);
        if (struct.init) {
            (this.#core.c[struct.init] as (at: number, size: number) => void)(at, struct.size);
        } else {
            this.#core.heap.bytes.fill(0, at, at + struct.size);
        }
        return at;
    }

    put<Given>(struct: Struct<unknown, Given>, value: NoInfer<Given>, name = 'options'): number {
        const at = this.make(struct);
        struct.write(this.#core.heap, at, value, name);
        return at;
    }

    putList<Given>(struct: Struct<unknown, Given>, values: readonly NoInfer<Given>[], name: string): number {
        const at = this.allocate(values.length * struct.size);
        // Reserved members must be zero, and `write` does not know of them.
        this.#core.heap.bytes.fill(0, at, at + values.length * struct.size);
        values.forEach((value, index) => struct.write(this.#core.heap, at + index * struct.size, value, name));
        return at;
    }

    putArray<T extends NumberArray<T>>(type: ArrayType<T>, values: ArrayLike<number>): number {
        const at = this.allocate(values.length * type.BYTES_PER_ELEMENT);
        this.#core.heap.borrow(type, at, values.length).set(values);
        return at;
    }

    putText(text: string, name = 'text'): number {
        return this.putArray(Uint8Array, encoder.encode(`${check.text(text, name)}\0`));
    }

    /**
     * Allocates a struct with its defaults, sets `options` through its field table, and then writes `members`, which
     * are those that the table lacks.
     */
    putOptions<Given>(struct: Struct<unknown, Given>, options: object, members?: NoInfer<Given>): number {
        const at = this.setOptions(struct, this.make(struct), options);
        if (members) {
            struct.write(this.#core.heap, at, members, 'options');
        }
        return at;
    }

    setOptions(struct: Struct<unknown, never>, at: number, options: object): number {
        const json = this.putText(toJson(check.object(options, 'options')));
        this.check(this.#core.c.loam_fields_from_json(this.#table(struct), at, json, this.error));
        return at;
    }

    getOptions(struct: Struct<unknown, never>, at: number): unknown {
        const table = this.#table(struct);
        return fromJson(this.getText((text, size) => this.#core.c.loam_fields_to_json(table, at, text, size)));
    }

    /** Returns the struct that `call` fills in. */
    get<T>(struct: Struct<T, never>, call: (at: number) => unknown): T {
        const at = this.make(struct);
        this.check(call(at));
        return struct.read(this.#core.heap, at);
    }

    /** Returns the array that `call` fills in. */
    getArray<T extends NumberArray<T>>(type: ArrayType<T>, length: number, call: (at: number) => unknown): T {
        const at = this.allocate(length * type.BYTES_PER_ELEMENT);
        this.check(call(at));
        return this.#core.heap.copy(type, at, length);
    }

    /**
     * Makes a call that writes up to `capacity` items and returns their total, and repeats it with more room if need
     * be. Returns the items' address and count.
     */
    getItems(size: number, call: (at: number, capacity: number) => number | bigint, capacity = 64): [number, number] {
        const at = this.allocate(capacity * size);
        const count = Number(this.check(call(at, capacity)));
        return count > capacity ? this.getItems(size, call, count) : [at, count];
    }

    getList<T>(struct: Struct<T, never>, call: (at: number, capacity: number) => number | bigint, guess?: number): T[] {
        return this.#core.heap.list(struct, ...this.getItems(struct.size, call, guess));
    }

    /** Returns the text from a call that works as snprintf does. */
    getText(call: (at: number, capacity: number) => number): string {
        const [at, size] = this.getItems(1, (text, capacity) => call(text, capacity) + 1, 16384);
        if (size === 1) {
            throw new LoamError('memory', 'there is no room for the JSON');
        }
        return this.#core.heap.text(at);
    }

    #table(struct: Struct<unknown, never>): number {
        return (this.#core.c[struct.fields!] as () => number)();
    }
}
