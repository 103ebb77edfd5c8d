// The functions that the module imports: file access, the user's callbacks, progress and logging. Their C declarations
// are in bridge/.
import * as check from './check.js';
import type { Core } from './core.js';
import { closeAnchor, diskFiles, isSamePlace, openAnchor, pathByAnchor } from './disk.js';
import { LoamError, isPending } from './errors.js';
import type { FileSystem, Unlock } from './files.js';
import * as abi from './generated/abi.js';
import type { Colour, Vec3 } from './geometry.js';
import { encoder } from './heap.js';
import type { Host } from './host.js';
import { translate } from './options.js';

type NumberFunction = (a: number, b: number, c?: number) => unknown;

function fileHooks(core: Core) {
    const fail = (error: number, thrown: unknown) => {
        const known = thrown instanceof LoamError ? thrown : new LoamError('file', String(thrown));
        const code = abi.Code.indexOf(`error-${known.code}` as abi.Code);
        if (error) {
            const message = core.heap
                .borrow(Uint8Array, error + abi.Error.offsets.message, abi.Error.sizes.message)
                .fill(0);
            encoder.encodeInto(known.message, message.subarray(0, -1));
            core.heap.view.setInt32(error + abi.Error.offsets.code, code, true);
        }
        return false;
    };
    const attempt = (context: number, path: number, error: number, act: (files: FileSystem, path: string) => void) => {
        const host = core.held<Host>(context);
        const name = core.heap.text(path);
        core.resumes();
        try {
            act(host.filesAt(name), name);
            return true;
        } catch (thrown) {
            const signal = core.slicedCall?.signal;
            const mayWait = isPending(thrown) && !signal?.aborted;
            return (mayWait && core.suspend(() => host.downloads.arrival(name, signal))) || fail(error, thrown);
        }
    };
    return {
        host_measure: (context: number, path: number, size: number, error: number) =>
            attempt(context, path, error, (files, name) => {
                core.heap.view.setBigUint64(size, BigInt(files.measure(name)), true);
            }),
        host_read: (context: number, path: number, offset: bigint, bytes: number, size: number, error: number) =>
            attempt(context, path, error, (files, name) => {
                if (files.read(name, Number(offset), core.heap.borrow(Uint8Array, bytes, size)) < size) {
                    throw new LoamError('damaged', `${name} is cut short`);
                }
            }),
        host_write: (context: number, path: number, bytes: number, size: number, error: number) =>
            attempt(context, path, error, (files, name) =>
                files.write(name, core.heap.borrow(Uint8Array, bytes, size)),
            ),
        host_sync: (context: number, path: number, error: number) =>
            attempt(context, path, error, (files, name) => files.sync(name)),
        host_rename: (context: number, from: number, to: number, error: number) =>
            attempt(context, from, error, (files, name) => files.rename(name, core.heap.text(to))),
        host_remove: (context: number, path: number, error: number) =>
            attempt(context, path, error, (files, name) => files.remove(name)),
        host_make_folder: (context: number, path: number, error: number) =>
            attempt(context, path, error, (files, name) => files.makeFolder(name)),
        host_list: (context: number, path: number, visit: number, visitor: number, error: number) =>
            attempt(context, path, error, (files, name) => {
                const tell = core.c.__indirect_function_table.get(visit) as (visitor: number, name: number) => void;
                for (const entry of files.list(name)) {
                    core.callBack(() => core.use((scope) => tell(visitor, scope.putText(entry))), undefined);
                }
            }),
        host_lock: (context: number, path: number, mode: number, lock: number, error: number) =>
            attempt(context, path, error, (files, name) => {
                const unlock = files.lock(name, abi.LockMode[mode] === 'exclusive');
                core.heap.view.setInt32(lock, core.hold(unlock), true);
            }),
        host_unlock: (_context: number, lock: number) => {
            core.held<Unlock>(lock)();
            core.release(lock);
        },
    };
}

/** The package's versions of the functions with the same names in src/base/system.h. */
function diskHooks(core: Core) {
    const byAnchor = (anchor: number, name: number, act: (path: string) => boolean) => {
        try {
            return act(pathByAnchor(anchor, core.heap.text(name)));
        } catch {
            return false;
        }
    };
    return {
        host_same_folder: (first: number, second: number) => isSamePlace(core.heap.text(first), core.heap.text(second)),
        host_anchor_open: (path: number) => openAnchor(core.heap.text(path)) ?? -1,
        host_anchor_close: closeAnchor,
        host_anchor_is_at: (anchor: number, path: number) => isSamePlace(anchor, core.heap.text(path)),
        host_anchor_measure: (anchor: number, name: number, size: number) =>
            byAnchor(anchor, name, (path) => {
                core.heap.view.setBigUint64(size, BigInt(diskFiles.measure(path)), true);
                return true;
            }),
        host_anchor_read: (anchor: number, name: number, offset: bigint, bytes: number, size: number) =>
            byAnchor(
                anchor,
                name,
                (path) => diskFiles.read(path, Number(offset), core.heap.borrow(Uint8Array, bytes, size)) === size,
            ),
    };
}

export function createHooks(core: Core) {
    const callNumbers = (context: number, a: number, b: number, c?: number) =>
        core.callBack(() => check.finite(core.held<NumberFunction>(context)(a, b, c), "a function's result"), NaN);
    return {
        ...fileHooks(core),
        ...diskHooks(core),
        host_height: callNumbers,
        host_after: callNumbers,
        host_density: callNumbers,
        host_paint: (context: number, point: number, slope: number, colour: number) =>
            core.callBack(() => {
                const paint = core.held<(point: Vec3, slope: number) => Colour | undefined>(context);
                const given = paint(abi.Vec3.read(core.heap, point), slope);
                if (given) {
                    abi.Colour.write(core.heap, colour, { red: given[0], green: given[1], blue: given[2] }, 'colour');
                }
                return !!given;
            }, false),
        host_pause: () => core.resumes() || core.yieldIfDue(),
        host_progress: (_context: number, task: number, done: number) => {
            const { slicedCall } = core;
            if (!core.resumes()) {
                core.callBack(() => slicedCall?.onProgress?.(done, core.heap.text(task)), undefined);
                core.yieldIfDue();
            }
            return !core.hasFault && !slicedCall?.signal?.aborted;
        },
        host_log: (context: number, level: number, message: number) => {
            const text = translate(core.heap.text(message));
            core.callBack(() => core.held<Host>(context).log(text, abi.LogLevel[level]), undefined);
        },
    };
}
