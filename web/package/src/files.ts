// Where a world's files may be: on Node's disk or in memory. downloads.ts has those on the web.
import * as check from './check.js';
import { LoamError } from './errors.js';

/** Node's own module, asked for in a way that bundlers leave alone. @internal */
export const nodeFiles = (globalThis.process as typeof process | undefined)?.getBuiltinModule?.('node:fs');

export const isAddress = (path: string) => /^https?:\/\//i.test(path);

/** As loam_file_hooks, but failures are thrown. `read` returns how many bytes there were. */
export interface FileSystem {
    measure(path: string): number;
    read(path: string, offset: number, into: Uint8Array): number;
    write(path: string, bytes: Uint8Array): void;
    sync(path: string): void;
    rename(from: string, to: string): void;
    remove(path: string): void;
    makeFolder(path: string): void;
    list(path: string): string[];
}

/** Files that are held whole, and by default cannot be changed. */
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
    override remove = (path: string) => void this.files.delete(path);
    override rename = (from: string, to: string) => {
        this.files.set(to, this.whole(from));
        this.files.delete(from);
    };
}

type NodeFiles = NonNullable<typeof nodeFiles>;

/** `harmless` is the code of a failure that counts as success. */
function onDisk<T>(path: string, act: (fs: NodeFiles) => T, harmless?: string): T {
    if (!nodeFiles) {
        throw new LoamError('file', `${path} is a path, and only Node has files; give the bytes instead`);
    }
    try {
        return act(nodeFiles);
    } catch (cause) {
        const { code, message } = cause as NodeJS.ErrnoException;
        if (harmless && code === harmless) {
            return undefined as T;
        }
        throw new LoamError(code === 'ENOENT' ? 'missing' : 'file', message, { cause });
    }
}

function whileOpen<T>(fs: NodeFiles, path: string, act: (file: number) => T): T {
    // Without O_NONBLOCK a pipe under this name would make it wait for ever.
    const file = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    try {
        return act(file);
    } finally {
        fs.closeSync(file);
    }
}

export const diskFiles: FileSystem = {
    measure: (path) => onDisk(path, (fs) => fs.statSync(path).size),
    read: (path, offset, into) =>
        onDisk(path, (fs) => whileOpen(fs, path, (file) => fs.readSync(file, into, 0, into.length, offset))),
    write: (path, bytes) =>
        onDisk(path, (fs) => {
            // Replace the name, so that a link left under it cannot send the bytes elsewhere.
            fs.rmSync(path, { force: true });
            fs.writeFileSync(path, bytes, { flag: 'wx' });
        }),
    // Some file systems cannot sync a folder, and Windows syncs nothing that is open only for reading.
    sync: (path) =>
        onDisk(
            path,
            (fs) => whileOpen(fs, path, fs.fsyncSync),
            nodeFiles && process.platform === 'win32' ? 'EPERM' : 'EINVAL',
        ),
    rename: (from, to) => onDisk(to, (fs) => fs.renameSync(from, to)),
    remove: (path) =>
        onDisk(path, (fs) => (fs.lstatSync(path).isDirectory() ? fs.rmdirSync(path) : fs.unlinkSync(path))),
    makeFolder: (path) => onDisk(path, (fs) => void fs.mkdirSync(path), 'EEXIST'),
    list: (path) => onDisk(path, (fs) => fs.readdirSync(path)),
};

/** A place as an absolute path on Node's disk, or else as a full address. */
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
