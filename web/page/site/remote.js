// Fetches the files of a world on a static host as the editor asks for them, and tries again until they come.

// page.h's fetch_state.
const [PENDING, MISSING, REFUSED] = [0, 1, 2];

const FIRST_PAUSE = 250;
const LONGEST_PAUSE = 8000;
/** Milliseconds for a first try. Each further one gets as much again, in case the line is only slow. */
const PATIENCE = 20_000;
const TRIES_BEFORE_WARNING = 4;
const MOST_AT_ONCE = 6;
const MOST_BYTES = 128 << 20;

export class Remote {
    #editor;
    #frames;
    #query;
    #root;
    #states = new Map();
    #queue = [];
    #running = 0;
    #unanswered = 0;
    /** The sizes of the regions that are held, oldest first. */
    #held = new Map();
    #heldBytes = 0;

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
        try {
            // Files in data/ are named by their content, and so are never stale.
            const cache = path.includes('/data/') ? 'default' : 'no-cache';
            const response = await fetch(url, { cache, signal: AbortSignal.timeout(PATIENCE * (tries + 1)) });
            if (response.ok) {
                this.#hold(`/remote/${path.replace('://', ':/')}`, new Uint8Array(await response.arrayBuffer()));
                return this.#answer(path);
            }
            if (response.status < 500 && ![408, 425, 429].includes(response.status)) {
                return this.#answer(path, [404, 410].includes(response.status) ? MISSING : REFUSED);
            }
        } catch {
            // A browser does not say whether it was the network or the host's rules for other sites.
        }
        if (tries + 1 === TRIES_BEFORE_WARNING) {
            const doubt = url.origin === location.origin ? '' : ' It may not allow other sites to read it (CORS).';
            this.#editor.call('say', 1, `${url.host} is not answering. Loam will keep trying.${doubt}`);
        }
        setTimeout(() => this.#enqueue({ path, tries: tries + 1 }), Math.min(FIRST_PAUSE * 2 ** tries, LONGEST_PAUSE));
    }

    #answer(path, failure) {
        if (failure) {
            this.#states.set(path, failure);
        } else {
            this.#states.delete(path);
        }
        this.#unanswered--;
        this.#editor.call('count_arrival');
        this.#frames.schedule();
    }

    #hold(path, bytes) {
        const { files } = this.#editor;
        for (const [oldest, size] of this.#held) {
            if (this.#heldBytes + bytes.length <= MOST_BYTES) {
                break;
            }
            files.unlink(oldest);
            this.#held.delete(oldest);
            this.#heldBytes -= size;
        }
        files.mkdirTree(path.slice(0, path.lastIndexOf('/')));
        files.writeFile(path, bytes, { canOwn: true });
        if (path.endsWith('.region')) {
            this.#heldBytes += bytes.length;
            this.#held.set(path, bytes.length);
        }
    }
}
