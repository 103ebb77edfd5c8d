// Keeps the work in IndexedDB: one record for each address, so that following a link loses nothing.

const STORE = 'work';

function settle(request) {
    return new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
    });
}

export class Keeper {
    #editor;
    #frames;
    #database;
    #key;
    #writes = 0;

    constructor(editor, frames) {
        this.#editor = editor;
        this.#frames = frames;
        const keepNow = () => editor.call('keep_now');
        addEventListener('beforeunload', keepNow);
        document.addEventListener('visibilitychange', () => document.hidden && keepNow());
        frames.addEventListener('quit', async () => {
            await this.#write((store) => store.delete(this.#key));
            location.reload();
        });
    }

    get isSettled() {
        return this.#writes === 0;
    }

    /** The record for the world that this query names, if there is one. Later ones are stored in its place. */
    async load(query) {
        this.#key = `${location.pathname.replace(/index\.html$/, '')}?${query}`;
        try {
            const opening = indexedDB.open('loam', 1);
            opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
            this.#database = await settle(opening);
            return await settle(this.#database.transaction(STORE).objectStore(STORE).get(this.#key));
        } catch {
            // The user is told when there is something to keep.
            return undefined;
        }
    }

    store(path, name, isUnsaved) {
        const { files, callForText } = this.#editor;
        const record = { path, name, isUnsaved, bytes: files.readFile(path), view: callForText('get_view') };
        files.unlink(path);
        this.#write((store) => store.put(record, this.#key));
    }

    async #write(change) {
        this.#writes++;
        try {
            const transaction = this.#database.transaction(STORE, 'readwrite');
            change(transaction.objectStore(STORE));
            // The page may be gone before it would commit by itself.
            transaction.commit();
            await new Promise((resolve, reject) =>
                Object.assign(transaction, { oncomplete: resolve, onabort: reject }),
            );
        } catch {
            this.#editor.call(
                'say',
                1,
                'This browser will not keep your work across a reload. Download it from the File menu.',
            );
            this.#frames.wake();
        }
        this.#writes--;
    }
}
