// Fetches the files of a world on a static host as the editor asks for them, and tries again until they come.
import { showRows } from './bar.js';
import { fetchFile } from './fetching.js';

// page.h's fetch_state.
const [PENDING, MISSING, REFUSED] = [0, 1, 2];

// From the C enum `loam_log_level`.
const LOG_WARNING = 1;

/** Milliseconds between tries, which double each time (exponential backoff). */
const FIRST_PAUSE = 250;
const LONGEST_PAUSE = 8000;
/** Milliseconds for which the editor is told that a file is missing or refused, before it is asked for again. */
const FAILURE_MEMORY = 4000;
const TRIES_BEFORE_WARNING = 4;
const MOST_AT_ONCE = 6;
/** Fetched regions beyond this size are evicted, oldest first. */
const MOST_BYTES = 128 << 20;

/** Matches a path within a world if the file is content-addressed, so that a cached copy can never be stale. */
const CONTENT_ADDRESSED = /^\/data\/[0-9a-f]{16}\.\w+$/;

/**
 * Many hosts answer a path that they lack with their index.html.
 * @type {(bytes: Uint8Array) => boolean}
 */
function isWebPage(bytes) {
    return /^\s*<(!doctype|!--|html|head)/i.test(new TextDecoder().decode(bytes.subarray(0, 256)));
}

export class Remote {
    #editor;
    #frames;
    #query;
    #root;
    #states = new Map();
    #queue = [];
    #running = 0;
    #unanswered = 0;
    /** The size of each cached region by its path, oldest first. */
    #cached = new Map();
    #cachedBytes = 0;
    /** Files that the world names, but the host does not serve. */
    #missing = new Set();

    constructor(editor, frames) {
        this.#editor = editor;
        this.#frames = frames;
    }

    get isSettled() {
        return this.#unanswered === 0;
    }

    /** Returns the editor's path for the world at an address: that of a folder, of its world.json, or of a .tar. */
    mount(address) {
        const link = Object.assign(document.createElement('a'), { href: address });
        this.#query = link.search;
        this.#root = link.host ? link.origin + link.pathname.replace(/\/(world\.json)?$/, '') : undefined;
        return this.#root ?? address;
    }

    /** Starts fetching a file if need be, and returns its fetch_state. */
    ask(path) {
        if (!this.#root || !`${path}/`.startsWith(`${this.#root}/`)) {
            return MISSING;
        }
        if (!this.#states.has(path)) {
            this.#states.set(path, PENDING);
            this.#unanswered++;
            this.#enqueue({ path, tries: 0 });
        }
        return this.#states.get(path);
    }

    // The editor asks for coarse levels first, and they are fetched in that order.
    #enqueue(...wanted) {
        this.#queue.push(...wanted);
        while (this.#running < MOST_AT_ONCE && this.#queue.length > 0) {
            this.#running++;
            this.#try(this.#queue.shift()).finally(() => {
                this.#running--;
                this.#enqueue();
            });
        }
    }

    async #try({ path, tries }) {
        const url = new URL(path + this.#query);
        const isContent = CONTENT_ADDRESSED.test(path.slice(this.#root.length));
        // A retry bypasses the HTTP cache, which may hold the answer that made the last try fail. If fetching throws,
        // the browser does not say whether the network or CORS was the cause, so that counts as a passing failure.
        const cache = !isContent ? 'no-cache' : tries > 0 ? 'reload' : 'default';
        const { status, bytes } = await fetchFile(url, cache).catch(() => ({ status: 503 }));
        if (bytes && !(isContent && isWebPage(bytes))) {
            this.#cache(`/remote/${path.replace('://', ':/')}`, bytes);
            this.#noteMissing(path, false);
            return this.#answer(path);
        }
        // A file that the world names may yet come: a host can be in the middle of publishing it.
        if (status < 500 && ![408, 425, 429].includes(status) && (!isContent || tries + 1 >= TRIES_BEFORE_WARNING)) {
            this.#noteMissing(path, isContent);
            return this.#answer(path, bytes || [404, 410].includes(status) ? MISSING : REFUSED);
        }
        if (tries + 1 === TRIES_BEFORE_WARNING) {
            const doubt = url.origin === location.origin ? '' : ' It may not allow other sites to read it (CORS).';
            this.#editor.call('say', LOG_WARNING, `${url.host} is not answering. Loam will keep trying.${doubt}`);
        }
        setTimeout(() => this.#enqueue({ path, tries: tries + 1 }), Math.min(FIRST_PAUSE * 2 ** tries, LONGEST_PAUSE));
    }

    #answer(path, failure) {
        if (failure) {
            this.#states.set(path, failure);
            setTimeout(() => this.#states.delete(path), FAILURE_MEMORY);
        } else {
            this.#states.delete(path);
        }
        this.#unanswered--;
        this.#editor.call('count_arrival');
        this.#frames.schedule();
    }

    #noteMissing(path, isMissing) {
        const wasWhole = this.#missing.size === 0;
        this.#missing[isMissing ? 'add' : 'delete'](path);
        if (wasWhole !== (this.#missing.size === 0)) {
            const words =
                'The host lacks part of this world. If it has been republished, reload to get the new version.';
            showRows('missing', wasWhole ? [{ words, buttons: { Reload: () => location.reload() } }] : []);
        }
    }

    #cache(path, bytes) {
        const { files } = this.#editor;
        for (const [oldest, size] of this.#cached) {
            // A task starts again at each arrival, and would never end if what it had read was taken away.
            if (this.#frames.isBusy || this.#cachedBytes + bytes.length <= MOST_BYTES) {
                break;
            }
            files.unlink(oldest);
            this.#cached.delete(oldest);
            this.#cachedBytes -= size;
        }
        files.mkdirTree(path.slice(0, path.lastIndexOf('/')));
        files.writeFile(path, bytes, { canOwn: true });
        if (path.endsWith('.region')) {
            this.#cachedBytes += bytes.length;
            this.#cached.set(path, bytes.length);
        }
    }
}
