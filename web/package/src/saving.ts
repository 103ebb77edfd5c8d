// Saving a world, to Node's disk or as bytes.
import type { LongCall } from './core.js';
import { LoamError } from './errors.js';
import { IN_MEMORY, isAddress, locate, nodeFiles } from './files.js';
import type { Host, Work } from './host.js';

function locateOnDisk(path: string | URL): string {
    if (!nodeFiles) {
        throw new LoamError('unsupported', 'only Node has folders; toBytes() gives the world as one file');
    }
    const place = locate(path);
    if (isAddress(place)) {
        throw new LoamError('file', `${place} cannot be written; toBytes() gives a world as one file, to upload`);
    }
    return place;
}

export function toBytesCall(host: Host): Work<LongCall<Uint8Array<ArrayBuffer>>> {
    return host.withSaveLock((scope, world) => {
        const path = `${IN_MEMORY}copy.tar`;
        const name = scope.putText(path);
        scope.defer(() => host.memory.remove(path));
        return {
            call: () => host.core.c.loam_world_save_copy(world, name, scope.error),
            finish: () => host.memory.whole(path) as Uint8Array<ArrayBuffer>,
        };
    });
}

export function saveCall(host: Host, path: string | URL): Work<LongCall<void>> {
    return host.withSaveLock((scope, world) => {
        const name = scope.putText(locateOnDisk(path));
        return { call: () => host.core.c.loam_bridge_save(world, name, scope.error), finish() {} };
    });
}

/** It cannot run during a save, since it changes the record of the folder that a save checks. */
export function watch(host: Host, path: string | URL): void {
    host.read(
        host.withSaveLock((scope, world) =>
            host.core.c.loam_world_watch(world, scope.putText(locateOnDisk(path)), scope.error),
        ),
    );
}
