// Exports heightmaps and other maps. The core writes a file to Emscripten's in-memory file system, and its bytes are
// read back from there.
import * as check from './check.js';
import type { LongCall } from './core.js';
import { LoamError } from './errors.js';
import * as abi from './generated/abi.js';
import type { ExportFields } from './generated/fields.js';
import type { Vec2, Vec3 } from './geometry.js';
import type { Host, Work } from './host.js';

const FORMATS = ['raw', 'r16', 'r32', 'json'] as const;

/** `'raw'` and `'r16'` have 16 bits a sample, `'r32'` has floats, and `'json'` is the terrain document. */
export type ExportFormat = (typeof FORMATS)[number];

export type ExportOptions = Pick<ExportFields, 'rect' | 'local' | 'range' | 'map' | 'byteOrder' | 'flip'>;

/** An exported file, with the grid that it holds. */
export interface Exported {
    bytes: Uint8Array<ArrayBuffer>;
    samples: Vec2;
    cell: Vec2;
    /** The position in the world of the first sample, taken at the terrain's own height 0. */
    origin: Vec3;
    /**
     * The heights in metres that the values 0 and full scale stand for. Pass them to `World.import` to read the file
     * back.
     */
    range: [number, number];
}

let exports = 0;

export function exportCall(
    host: Host,
    terrain: number,
    format: ExportFormat,
    options: ExportOptions,
): Work<LongCall<Exported>> {
    return (scope, world) => {
        const { c, heap, emscripten } = host.core;
        const { FS } = emscripten;
        const folder = `/export${++exports}`;
        const name = `terrain.${FORMATS[check.choice(FORMATS, format, 'format')]}`;
        const desc = scope.putOptions(abi.ExportDesc, options);
        const [path, report] = [scope.putText(`${folder}/${name}`), scope.make(abi.ExportReport)];
        const written = () => FS.readdir(folder).filter((entry) => !entry.startsWith('.'));
        FS.mkdir(folder);
        scope.defer(() => {
            written().forEach((entry) => FS.unlink(`${folder}/${entry}`));
            FS.rmdir(folder);
        });
        return {
            call: () => c.loam_export(world, terrain, path, desc, report, scope.error),
            finish() {
                const { samples, cell, origin, range } = abi.ExportReport.read(heap, report);
                if (written().length > 1) {
                    throw new LoamError('argument', 'these options make several files, and an export gives only one');
                }
                return {
                    bytes: FS.readFile(`${folder}/${name}`),
                    samples,
                    cell,
                    origin,
                    range: [range[0], range[1]],
                };
            },
        };
    };
}
