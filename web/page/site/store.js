// Stores autosaved work in IndexedDB, as records that belong to one address of the page.
//
// A record is never changed. Each write adds one under a new key and removes only the keys that its writer names, so no
// tab can replace work that it has not seen. That needs no read before the write, for which a closing page has no time.

const STORE = 'work';

/**
 * @typedef {object} Work
 * @property {string} path The file's path in the editor, which tells a whole world from a delta.
 * @property {string} name The world's file name.
 * @property {boolean} isUnsaved Whether the world has changed since it was last downloaded.
 * @property {Uint8Array} bytes
 * @property {string} view The camera, as JSON.
 */

/** @type {(request: IDBRequest) => Promise<any>} */
function toPromise(request) {
    return new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
    });
}

/**
 * When a record's work was done, in milliseconds since 1970. A record of release 1.0.0 has the bare address as its
 * key, and gives 0.
 * @type {(key: string) => number}
 */
export function timeOf(key) {
    return parseInt(key.split('#')[1] ?? '0');
}

/** Dispatches "change" when another tab has written to this address. */
export class Store extends EventTarget {
    #address;
    #channel;
    /** @type {IDBDatabase | undefined} */
    #database;

    /** @param {string} address Percent-encoded, so that it holds no '#'. */
    constructor(address) {
        super();
        this.#address = address;
        this.#channel = new BroadcastChannel(`loam ${address}`);
        this.#channel.onmessage = () => this.dispatchEvent(new Event('change'));
    }

    /** @type {(time: number) => string} */
    newKey(time) {
        return `${this.#address}#${time}-${crypto.getRandomValues(new Uint32Array(2)).join('-')}`;
    }

    /** @returns {Promise<string[]>} The keys of the records, newest first. */
    async list() {
        // '$' sorts just after '#', and before any character that a longer address could continue with.
        const range = IDBKeyRange.bound(this.#address, `${this.#address}$`, false, true);
        const keys = await toPromise((await this.#open()).transaction(STORE).objectStore(STORE).getAllKeys(range));
        return keys.sort((first, second) => timeOf(second) - timeOf(first));
    }

    /** @type {(key: string) => Promise<Work | undefined>} */
    async read(key) {
        return toPromise((await this.#open()).transaction(STORE).objectStore(STORE).get(key));
    }

    /**
     * Removes records and adds one, all or nothing.
     * @param {string[]} formerKeys
     * @param {string} [key]
     * @param {Work} [work]
     */
    async replace(formerKeys, key, work) {
        const transaction = (this.#database ?? (await this.#open())).transaction(STORE, 'readwrite');
        if (key) {
            transaction.objectStore(STORE).add(work, key);
        }
        formerKeys.forEach((former) => transaction.objectStore(STORE).delete(former));
        // Commit now, as a closing page may be gone before the transaction would commit by itself.
        transaction.commit();
        await new Promise((resolve, reject) => {
            transaction.oncomplete = resolve;
            transaction.onabort = () => reject(transaction.error);
        });
        this.#channel.postMessage(null);
    }

    async #open() {
        if (!this.#database) {
            const opening = indexedDB.open('loam', 1);
            opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
            const database = await toPromise(opening);
            // The browser closes the database when the user clears the site's data.
            database.onclose = () => {
                this.#database = undefined;
                this.dispatchEvent(new Event('change'));
            };
            this.#database ??= database;
        }
        return this.#database;
    }
}
