// Offers the stored work for this address that is not on the screen: another tab's, or work that could not be restored.
import { showRows } from './bar.js';
import { download } from './files.js';
import { timeOf } from './store.js';

/** @type {(work: import('./store.js').Work) => boolean} */
export const isWholeWorld = (work) => work.path.endsWith('.tar');

/** @type {(work: import('./store.js').Work) => void} */
export function downloadWork(work) {
    download(isWholeWorld(work) ? work.name : `${work.name.replace(/(\.loam)?\.tar$/, '')}.delta`, [work.bytes]);
}

/** @type {(key: string) => string} */
function whenDone(key) {
    const style = { dateStyle: 'medium', timeStyle: 'medium' };
    return timeOf(key) ? new Date(timeOf(key)).toLocaleString(undefined, style) : 'an earlier visit';
}

export class OtherWork {
    #store;
    #actions;
    /** @type {string[]} */
    #keys = [];
    /** @type {Map<string, string>} Why a record's work is not on the screen, as a sentence. */
    #reasons = new Map();
    /** @type {string | undefined} The record whose discarding the user is being asked to confirm. */
    #keyToDiscard;
    #isHidden = false;

    /**
     * @param {import('./store.js').Store} store
     * @param {{ open: (key: string) => void, discard: (key: string) => void }} actions
     */
    constructor(store, actions) {
        this.#store = store;
        this.#actions = actions;
    }

    /** @type {(key: string, reason: string) => void} */
    explain(key, reason) {
        this.#reasons.set(key, reason);
    }

    /** @param {string[]} keys */
    show(keys = this.#keys) {
        this.#keys = keys;
        const row = (key) => (key === this.#keyToDiscard ? this.#question(key) : this.#offer(key));
        showRows('held', this.#isHidden ? [] : keys.map(row));
    }

    /** @type {(key: string) => import('./bar.js').Row} */
    #offer(key) {
        const reason = this.#reasons.get(key);
        return {
            words: reason
                ? `${reason} It is still held in this browser.`
                : `This browser also holds other work for this address, from ${whenDone(key)}.`,
            isAlert: Boolean(reason),
            buttons: {
                [reason ? 'Try again' : 'Open']: () => this.#actions.open(key),
                Download: () => this.#store.read(key).then((work) => work && downloadWork(work)),
                Discard: () => this.#ask(key),
                Later: () => {
                    this.#isHidden = true;
                    this.show();
                },
            },
        };
    }

    /** @type {(key: string) => import('./bar.js').Row} */
    #question(key) {
        return {
            words: `Discard the work from ${whenDone(key)}? It cannot be brought back.`,
            isAlert: true,
            buttons: { 'Discard it': () => this.#actions.discard(key), Cancel: () => this.#ask(undefined) },
        };
    }

    /** @param {string | undefined} key */
    #ask(key) {
        this.#keyToDiscard = key;
        this.show();
    }
}
