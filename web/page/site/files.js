// Passes chosen and dropped files to the editor, and downloads whatever the editor writes.
import { zip } from './zip.js';

// From the C enums `question` and `loam_log_level`.
const QUESTION_NONE = 0;
const LOG_ERROR = 2;

/** @type {(name: string, parts: Uint8Array[]) => void} */
export function download(name, parts) {
    const link = document.createElement('a');
    link.href = URL.createObjectURL(new Blob(parts, { type: 'application/octet-stream' }));
    link.download = name;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export class Files {
    #editor;
    #frames;
    #chooser = document.querySelector('#chooser');
    #batches = 0;

    constructor(editor, frames) {
        this.#editor = editor;
        this.#frames = frames;
        addEventListener('dragover', (event) => event.preventDefault());
        addEventListener('drop', (event) => {
            event.preventDefault();
            this.#take(QUESTION_NONE, [...event.dataTransfer.files]);
        });
        frames.addEventListener('update', () => frames.isBusy || this.#downloadWritten());
    }

    choose(question) {
        this.#chooser.value = '';
        this.#chooser.onchange = () => this.#take(question, [...this.#chooser.files]);
        this.#chooser.click();
    }

    // The files go into one folder, as a heightmap may be a set of tiles. The last two batches are kept, because the
    // editor may still need both: a stamp, say, and a heightmap that waits for its settings.
    async #take(question, chosen) {
        const { files, call } = this.#editor;
        if (chosen.length === 0) {
            return;
        }
        const folder = `/in/${++this.#batches}`;
        files.mkdir(folder);
        try {
            for (const file of chosen) {
                files.writeFile(`${folder}/${file.name}`, new Uint8Array(await file.arrayBuffer()), { canOwn: true });
            }
            call('take_file', question, `${folder}/${chosen[0].name}`);
        } catch {
            call('say', LOG_ERROR, `${chosen[0].name} cannot be read. If it is a world's folder, make a .tar of it.`);
        }
        this.#frames.wake();
        await this.#frames.whenNotBusy();
        for (const path of this.#list(`/in/${this.#batches - 2}`)) {
            files.unlink(path);
        }
    }

    #list(folder) {
        const { files } = this.#editor;
        const names = files.analyzePath(folder).exists ? files.readdir(folder) : [];
        return names.filter((name) => name !== '.' && name !== '..').map((name) => `${folder}/${name}`);
    }

    // A browser drops most of a burst of downloads, so files that were written together go as one archive.
    #downloadWritten() {
        const { files, callForText } = this.#editor;
        const written = this.#list('/out').map((path) => {
            const bytes = files.readFile(path);
            files.unlink(path);
            return { name: path.slice('/out/'.length), bytes };
        });
        if (written.length === 1) {
            download(written[0].name, [written[0].bytes]);
        } else if (written.length > 1) {
            download(`${callForText('get_written_name').replace(/\.\w+$/, '')}.zip`, zip(written));
        }
    }
}
