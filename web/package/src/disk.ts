// A world's files on Node's disk. This does for the package what src/base/system/files_posix.c does for the C library.
import type { Stats } from 'node:fs';
import { LoamError } from './errors.js';
import { type FileSystem, type NodeFiles, isOnDisk, nodeFiles } from './files.js';
import { identityOf, lockFolder } from './locks.js';

/**
 * Runs a file operation, and turns Node's errors into LoamErrors. An error whose code is `harmless` counts as success.
 */
function onDisk<T>(path: string, act: (fs: NodeFiles) => T, harmless?: string): T {
    if (!nodeFiles) {
        throw new LoamError('file', `${path} is a path, and only Node has files; give the bytes instead`);
    }
    try {
        return act(nodeFiles);
    } catch (cause) {
        if (cause instanceof LoamError) {
            throw cause;
        }
        const { code, message } = cause as NodeJS.ErrnoException;
        if (harmless && code === harmless) {
            return undefined as T;
        }
        throw new LoamError(code === 'ENOENT' ? 'missing' : 'file', message, { cause });
    }
}

function whileOpen<T>(fs: NodeFiles, path: string, act: (file: number) => T): T {
    // Without O_NONBLOCK, opening a named pipe would wait for ever.
    const file = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    try {
        return act(file);
    } finally {
        fs.closeSync(file);
    }
}

function succeeds(act: () => void): boolean {
    try {
        act();
        return true;
    } catch {
        return false;
    }
}

/**
 * Finds the file that `path` is going to replace. The core writes NAME.part or NAME.loam-part and then renames it to
 * NAME, whose permissions must carry over.
 */
function findReplaced(fs: NodeFiles, path: string): Stats | undefined {
    const name = /^(.*)\.(?:loam-)?part$/s.exec(path)?.[1];
    const facts = name ? fs.lstatSync(name, { throwIfNoEntry: false }) : undefined;
    return facts?.isFile() ? facts : undefined;
}

/**
 * Gives a new file the owner, group and mode of the one that it replaces. Only root may change the owner. If the group
 * cannot be kept either, the new group gets no rights.
 */
function inheritRights(fs: NodeFiles, file: number, { uid, gid, mode }: Stats): void {
    const hasGroup = [uid, -1].some((owner) => succeeds(() => fs.fchownSync(file, owner, gid)));
    succeeds(() => fs.fchmodSync(file, mode & (hasGroup ? 0o777 : 0o707)));
}

export const diskFiles: FileSystem = {
    measure: (path) => onDisk(path, (fs) => fs.statSync(path).size),
    read: (path, offset, into) =>
        onDisk(path, (fs) => whileOpen(fs, path, (file) => fs.readSync(file, into, 0, into.length, offset))),
    write: (path, bytes) =>
        onDisk(path, (fs) => {
            // Remove the old file first, so that a link under this name cannot send the bytes elsewhere.
            fs.rmSync(path, { force: true });
            const replaced = findReplaced(fs, path);
            const file = fs.openSync(path, 'wx', replaced ? 0o600 : 0o666);
            try {
                if (replaced) {
                    inheritRights(fs, file, replaced);
                }
                fs.writeFileSync(file, bytes);
            } finally {
                fs.closeSync(file);
            }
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
    lock: (path, isExclusive) => onDisk(path, (fs) => lockFolder(fs, path, isExclusive)),
};

/** Whether two paths, or an anchor and a path, lead to the same existing file or folder. */
export function isSamePlace(first: string | number, second: string): boolean {
    const [one, other] = [first, second].map((place) =>
        nodeFiles && (typeof place === 'number' || isOnDisk(place)) ? identityOf(nodeFiles, place) : undefined,
    );
    return one !== undefined && one === other;
}

/** Opens an anchor: a descriptor of a folder, through which its files can still be read after it is renamed. */
export function openAnchor(path: string): number | undefined {
    try {
        return isOnDisk(path) ? nodeFiles?.openSync(path, nodeFiles.constants.O_DIRECTORY) : undefined;
    } catch {
        return undefined;
    }
}

export const closeAnchor = (anchor: number) => nodeFiles!.closeSync(anchor);

/** A path to a file in an anchor's folder, wherever that folder is now. It stands in for openat, which Node lacks. */
export function pathByAnchor(anchor: number, name: string): string {
    return process.platform === 'darwin'
        ? `/.vol/${identityOf(nodeFiles!, anchor)}/${name}`
        : `/proc/self/fd/${anchor}/${name}`;
}
