// Typed access to the module's memory.
import * as check from './check.js';
import type { Functions } from './generated/abi.js';

/** A C struct, as generated/abi.ts describes it. */
export interface Struct<Value, Given = Value> {
    size: number;
    /** The byte offset and the size in bytes of each member. */
    offsets: Record<keyof Value, number>;
    sizes: Record<keyof Value, number>;
    /** The names of the C functions that set the struct's defaults, and that return its field table. */
    init?: keyof Functions;
    fields?: keyof Functions;
    read(heap: Heap, at: number): Value;
    write(heap: Heap, at: number, value: Given, name: string): void;
}

export interface ArrayType<T> {
    new (buffer: ArrayBuffer, offset: number, length: number): T;
    BYTES_PER_ELEMENT: number;
}

export interface NumberArray<T> {
    slice(): T;
    set(values: ArrayLike<number>): void;
}

export const encoder = new TextEncoder();
export const decoder = new TextDecoder();

export class Heap {
    readonly #memory: WebAssembly.Memory;
    #bytes = new Uint8Array(0);
    #view = new DataView(this.#bytes.buffer);

    constructor(memory: WebAssembly.Memory) {
        this.#memory = memory;
    }

    /**
     * Any call into the module may grow its memory, which detaches all views of it. So never keep `bytes` or `view`.
     */
    get bytes(): Uint8Array<ArrayBuffer> {
        if (this.#bytes.length === 0) {
            this.#bytes = new Uint8Array(this.#memory.buffer);
            this.#view = new DataView(this.#bytes.buffer);
        }
        return this.#bytes;
    }

    get view(): DataView {
        void this.bytes;
        return this.#view;
    }

    text(at: number): string {
        return decoder.decode(this.bytes.subarray(at, this.bytes.indexOf(0, at)));
    }

    setText(at: number, capacity: number, text: string, name: string): void {
        const encoded = encoder.encode(`${check.text(text, name)}\0`);
        if (encoded.length > capacity) {
            check.refuse(name, `at most ${capacity - 1} bytes long`, text);
        }
        this.bytes.set(encoded, at);
    }

    /** A view of the module's memory, with no copy. It is valid until the next call into the module. */
    borrow<T>(type: ArrayType<T>, at: number, length: number): T {
        return new type(this.bytes.buffer, at, length);
    }

    copy<T extends NumberArray<T>>(type: ArrayType<T>, at: number, length: number): T {
        return this.borrow(type, at, length).slice();
    }

    list<T>(struct: Struct<T, never>, at: number, count: number): T[] {
        return Array.from({ length: count }, (_, index) => struct.read(this, at + index * struct.size));
    }
}
