// Autosave: puts the files that autosave.c writes into the store. If that fails it warns the user, and has the browser
// ask before the page is left.
import { showRows } from './bar.js';
import { downloadWork, OtherWork, isWholeWorld } from './other-work.js';
import { Store, timeOf } from './store.js';

/** @typedef {import('./store.js').Work} Work */

/**
 * What a tab keeps in sessionStorage, to find its own work again after a reload.
 * @typedef {object} Bookmark
 * @property {string[]} keys The records that may hold the tab's work. With none, the tab starts from its address.
 * @property {string} [view]
 */

/** @type {(error: DOMException | null) => string} */
function describeRefusal(error) {
    return error?.name === 'QuotaExceededError' ? "this browser's storage is full" : 'this browser refuses to store it';
}

export class Autosave {
    #editor;
    #frames;
    #address;
    #store;
    #otherWork;
    /** @type {Set<string>} The records whose work is on the screen, and which the next write therefore replaces. */
    #keys = new Set();
    #hasWritten = false;
    #writes = 0;
    #reviews = 0;
    /** @type {{ reason: string, work?: Work } | undefined} Why the work on the screen is not in the store. */
    #failure;
    #isFailureShown = false;
    /** @type {number | undefined} The time to give the next record, if that only replaces a deleted one. */
    #formerTime;
    /** @type {Bookmark | undefined} What to open after a reload that the user has asked for. */
    #destination;

    /**
     * @param {object} editor What loadModule returns.
     * @param {import('./frames.js').Frames} frames
     * @param {URLSearchParams} query The part of the address that identifies the world.
     */
    constructor(editor, frames, query) {
        this.#editor = editor;
        this.#frames = frames;
        this.#address = `${location.pathname.replace(/index\.html$/, '')}?${query}`;
        this.#store = new Store(this.#address);
        this.#otherWork = new OtherWork(this.#store, {
            open: (key) => this.#reload([key]),
            discard: (key) => this.#discard(key),
        });
    }

    get isSettled() {
        return this.#writes + this.#reviews === 0;
    }

    /** @returns {Promise<{ key: string, work: Work } | undefined>} This tab's own work, or else the newest. */
    async find() {
        try {
            /** @type {Bookmark | null} */
            const bookmark = JSON.parse(sessionStorage.getItem(this.#address));
            const keys = bookmark?.keys.length === 0 ? [] : await this.#store.list();
            const own = keys.find((key) => bookmark?.keys.includes(key));
            const key = own ?? keys[0];
            const work = key && (await this.#store.read(key));
            return work ? { key, work: { ...work, view: (own && bookmark.view) || work.view } } : undefined;
        } catch {
            // The store is unusable. The user is told of that once there is work to store.
            return undefined;
        }
    }

    /**
     * Notes that all of a record's work has been restored, so that the next write may replace the record.
     * @param {string} key
     */
    adopt(key) {
        this.#keys.add(key);
        this.#writeBookmark();
    }

    /**
     * Leaves a record that could not be fully restored in the store, and offers it to the user with the reason.
     * @type {(key: string, reason: string) => void}
     */
    setAside(key, reason) {
        this.#otherWork.explain(key, reason);
    }

    /** Nothing is autosaved before this call, so that a half-restored world is never stored. */
    start() {
        this.#editor.call('start_autosave');
        addEventListener('beforeunload', (event) => {
            this.#frames.act('autosave_now');
            if (this.#frames.isUnsaved && (!this.#frames.isAutosaved || this.#writes > 0 || this.#failure)) {
                event.preventDefault();
            }
        });
        addEventListener('pagehide', () => this.#writeBookmark());
        // A tab that was frozen has missed the other tabs' messages.
        document.addEventListener('visibilitychange', () =>
            document.hidden ? this.#frames.act('autosave_now') : this.#review(),
        );
        this.#store.addEventListener('change', () => this.#review());
        this.#frames.addEventListener('update', () => this.#isAtRisk === this.#isFailureShown || this.#showFailure());
        this.#frames.addEventListener('quit', () => this.clear().then(() => this.#reload([])));
        this.#review();
    }

    /**
     * Stores a file that the editor has written.
     * @type {(path: string, name: string, isUnsaved: boolean) => void}
     */
    store(path, name, isUnsaved) {
        const { files, callForText } = this.#editor;
        const work = { path, name, isUnsaved, bytes: files.readFile(path), view: callForText('get_view') };
        files.unlink(path);
        if (!this.#hasWritten) {
            // Otherwise a browser that runs short of space may clear the store.
            navigator.storage?.persist?.().catch(() => {});
        }
        this.#hasWritten = true;
        this.#write(this.#store.newKey(this.#formerTime ?? Date.now()), work);
        this.#formerTime = undefined;
    }

    clear() {
        return this.#write();
    }

    /** @type {(reason: string, work?: Work) => void} */
    fail(reason, work) {
        const isNews = reason !== this.#failure?.reason || work !== this.#failure?.work;
        this.#failure = { reason, work };
        if (isNews) {
            this.#showFailure();
        }
    }

    get #isAtRisk() {
        return Boolean(this.#failure) && this.#frames.isUnsaved;
    }

    /** @type {(key?: string, work?: Work) => Promise<void>} */
    async #write(key, work) {
        const formerKeys = [...this.#keys];
        this.#writes++;
        if (key) {
            this.#keys.add(key);
            this.#writeBookmark();
        }
        try {
            await this.#store.replace(formerKeys, key, work);
            formerKeys.forEach((former) => this.#keys.delete(former));
            this.#failure = undefined;
            this.#showFailure();
        } catch (error) {
            this.#keys.delete(key);
            this.fail(describeRefusal(error), work);
        }
        this.#writes--;
        this.#writeBookmark(key ? undefined : []);
    }

    #showFailure() {
        this.#isFailureShown = this.#isAtRisk;
        const { reason, work } = this.#failure ?? {};
        const buttons = {
            Download: () => this.#frames.act('download'),
            ...(work && !isWholeWorld(work) && { 'Download the changes only': () => downloadWork(work) }),
            'Try again': () => this.#frames.act('autosave_again'),
        };
        const words = `Your work is not being kept: ${reason}. Download it before you leave.`;
        showRows('unkept', this.#isAtRisk ? [{ words, buttons, isAlert: true }] : []);
    }

    // Offers the other records, and stores this tab's work again if another tab has removed it.
    async #review() {
        const [own, wasWriting] = [[...this.#keys], this.#writes > 0];
        this.#reviews++;
        const keys = await this.#store.list().catch(() => []);
        this.#reviews--;
        this.#otherWork.show(keys.filter((key) => !own.includes(key) && !this.#keys.has(key)));
        const gone = own.find((key) => this.#keys.has(key) && !keys.includes(key));
        if (!gone || wasWriting || this.#writes > 0) {
            return;
        }
        // If this tab only showed the work, and another tab has continued it, the newer record already holds it.
        if (this.#hasWritten || !keys.some((key) => timeOf(key) > timeOf(gone))) {
            this.#formerTime = timeOf(gone);
            this.#frames.act('autosave_again');
            this.#frames.act('autosave_now');
        }
    }

    /** @param {string} key */
    async #discard(key) {
        await this.#store.replace([key]).catch(() => {});
        await this.#review();
        if (this.#failure) {
            this.#frames.act('autosave_again');
        }
    }

    /** @param {string[]} keys */
    #reload(keys) {
        this.#destination = { keys };
        location.reload();
    }

    /**
     * A tab that has never had work leaves no bookmark, and so opens the newest record after a reload.
     * @param {string[]} [otherwise] The keys to note if the tab has no records.
     */
    #writeBookmark(otherwise) {
        const keys = this.#keys.size > 0 ? [...this.#keys] : otherwise;
        try {
            const bookmark = this.#destination ?? (keys && { keys, view: this.#editor.callForText('get_view') });
            if (bookmark) {
                sessionStorage.setItem(this.#address, JSON.stringify(bookmark));
            }
        } catch {
            // A reload then opens the newest work, and offers the rest.
        }
    }
}
