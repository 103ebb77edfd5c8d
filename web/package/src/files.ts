// The interface to a world's files, and its in-memory implementation. disk.ts implements it for Node's disk, and
// downloads.ts for the web.
import * as check from './check.js';
import { LoamError } from './errors.js';

/** `node:fs`, obtained in a way that bundlers ignore. It is undefined outside Node. @internal */
export const nodeFiles = (globalThis.process as typeof process | undefined)?.getBuiltinModule?.('node:fs');

/** @internal */
export type NodeFiles = NonNullable<typeof nodeFiles>;

export const isAddress = (path: string) => /^https?:\/\//i.test(path);

/** The prefix of the paths of files in `Host.memory`. */
export const IN_MEMORY = 'memory:';

export const isOnDisk = (path: string) => !path.startsWith(IN_MEMORY) && !isAddress(path);

/** Releases a lock. */
export type Unlock = () => void;

/** The JavaScript form of loam_file_hooks. Failures are thrown, and `read` returns how many bytes it read. */
export interface FileSystem {
    measure(path: string): number;
    read(path: string, offset: number, into: Uint8Array): number;
    write(path: string, bytes: Uint8Array): void;
    sync(path: string): void;
    rename(from: string, to: string): void;
    remove(path: string): void;
    makeFolder(path: string): void;
    list(path: string): string[];
    lock(path: string, isExclusive: boolean): Unlock;
}

/** A file system that holds each file whole in memory. It is read-only unless a subclass says otherwise. */
export abstract class WholeFiles implements FileSystem {
    abstract whole(path: string): Uint8Array;

    measure(path: string): number {
        return this.whole(path).length;
    }

    read(path: string, offset: number, into: Uint8Array): number {
        const part = this.whole(path).subarray(offset, offset + into.length);
        into.set(part);
        return part.length;
    }

    write: FileSystem['write'] = refuseToChange;
    sync: FileSystem['sync'] = refuseToChange;
    rename: FileSystem['rename'] = refuseToChange;
    remove: FileSystem['remove'] = refuseToChange;
    makeFolder: FileSystem['makeFolder'] = refuseToChange;
    list: FileSystem['list'] = refuseToChange;
    /** No lock is needed, since no other program changes these files. */
    lock: FileSystem['lock'] = () => () => {};
}

function refuseToChange(path: string): never {
    throw new LoamError('file', `${path} cannot be written; toBytes() gives a world as one file, to keep or to upload`);
}

export class MemoryFiles extends WholeFiles {
    readonly files = new Map<string, Uint8Array>();

    whole(path: string): Uint8Array {
        const bytes = this.files.get(path);
        if (!bytes) {
            throw new LoamError('missing', `${path} does not exist`);
        }
        return bytes;
    }

    override write = (path: string, bytes: Uint8Array) => void this.files.set(path, bytes.slice());
    override sync = () => {};
    override makeFolder = () => {};
    override remove = (path: string) => void this.files.delete(path);
    override rename = (from: string, to: string) => {
        this.files.set(to, this.whole(from));
        this.files.delete(from);
    };
}

/** Resolves a path or URL to an absolute path on Node's disk, or else to a full URL. */
export function locate(place: string | URL): string {
    const text = place instanceof URL ? place.href : check.text(place, 'the path');
    if (!nodeFiles || isAddress(text)) {
        return new URL(text, globalThis.location?.href).href;
    }
    if (text === '') {
        check.refuse('the path', 'given', text);
    }
    return text.startsWith('file:')
        ? process.getBuiltinModule('node:url').fileURLToPath(text)
        : process.getBuiltinModule('node:path').resolve(text);
}
