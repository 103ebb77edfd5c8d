// Locks on folders, which end when their process does. They are flock(2) locks like those of the C library, so that
// each keeps the other out. Node has no flock call, so each platform needs its own way to get one.
import { LoamError } from './errors.js';
import type { NodeFiles, Unlock } from './files.js';

/** The flags of open(2) that take a flock on macOS and the BSDs. Node passes them on, but has no names for them. */
const [O_SHLOCK, O_EXLOCK] = [0x10, 0x20];

const LOCKS_ON_OPENING = ['darwin', 'freebsd', 'netbsd', 'openbsd'];

/** The device and inode of a file or folder, given its path or a descriptor. @internal */
export function identityOf(fs: NodeFiles, place: string | number): string | undefined {
    try {
        const { dev, ino } =
            typeof place === 'number' ? fs.fstatSync(place, { bigint: true }) : fs.statSync(place, { bigint: true });
        return `${dev}/${ino}`;
    } catch {
        return undefined;
    }
}

function refuse(path: string): never {
    throw new LoamError('busy', `another program is writing ${path}; try again, or save elsewhere`);
}

function openLocked(fs: NodeFiles, path: string, isExclusive: boolean): number {
    const { O_DIRECTORY, O_NONBLOCK } = fs.constants;
    try {
        return fs.openSync(path, O_DIRECTORY | (isExclusive ? O_EXLOCK | O_NONBLOCK : O_SHLOCK));
    } catch (error) {
        // Any other failure either means that the file system has no locks, or happens again in the plain open.
        return (error as NodeJS.ErrnoException).code === 'EAGAIN' ? refuse(path) : fs.openSync(path, O_DIRECTORY);
    }
}

/**
 * Locks an open folder by running flock(1) on its descriptor. The lock belongs to the open file and not to a process,
 * so it stays after that program has ended. Returns false if there is no such program, or the file system has no locks.
 */
function runFlock(folder: number, path: string, isExclusive: boolean): boolean {
    const { status, stderr } = process
        .getBuiltinModule('node:child_process')
        .spawnSync('flock', isExclusive ? ['-x', '-n', '3'] : ['-s', '3'], {
            stdio: ['ignore', 'ignore', 'pipe', folder],
        });
    // Status 1 means that the lock is held. BusyBox's flock also gives 1 for other failures, but then prints a reason.
    return status === 1 && stderr.length === 0 ? refuse(path) : status === 0;
}

/**
 * The fallback where flock is not available, which keeps out only other writers in Node. It listens on a name that only
 * one process can hold: a named pipe on Windows, and an abstract socket on Linux.
 */
function holdName(identity: string, path: string): Unlock {
    const prefix = process.platform === 'win32' ? '\\\\.\\pipe\\' : '\0';
    const server = process.getBuiltinModule('node:net').createServer((socket) => socket.destroy());
    // `listen` succeeds or fails at once. Only its event comes later.
    server.on('error', () => {}).listen({ path: `${prefix}loam-${identity.replace('/', '-')}`, exclusive: true });
    server.unref();
    return server.listening ? () => void server.close() : refuse(path);
}

/** As loam_file_hooks.lock: a shared lock waits for an exclusive holder, and an exclusive one never waits. @internal */
export function lockFolder(fs: NodeFiles, path: string, isExclusive: boolean): Unlock {
    const locksOnOpening = LOCKS_ON_OPENING.includes(process.platform);
    const folder = locksOnOpening ? openLocked(fs, path, isExclusive) : fs.openSync(path, fs.constants.O_DIRECTORY);
    let releaseName: Unlock | undefined;
    const unlock = () => {
        releaseName?.();
        fs.closeSync(folder);
    };
    try {
        const isLocked = locksOnOpening || (process.platform !== 'win32' && runFlock(folder, path, isExclusive));
        if (isExclusive) {
            const identity = identityOf(fs, folder) ?? '';
            releaseName = isLocked ? undefined : holdName(identity, path);
            // The last holder may have removed the folder, and a lock on a removed folder would keep no one out.
            if (identity !== identityOf(fs, path)) {
                refuse(path);
            }
        }
        return unlock;
    } catch (error) {
        unlock();
        throw error;
    }
}
