// A world's files on a web host. A file is fetched whole when it is first read, and until it arrives reads of it fail
// as "pending". Failed requests are retried, and recent files are kept in an LRU cache.
import { LoamError, type LoamErrorCode } from './errors.js';
import { WholeFiles } from './files.js';
import { decoder } from './heap.js';

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/** Milliseconds to wait before each retry. */
const RETRY_DELAYS = [100, 300, 900, 2700];
/** After the last retry a file counts as failed for this long. A read after that starts a new download. */
const FAILURE_MILLISECONDS = 5000;
/** A request is aborted when no bytes have arrived for this long. Its total time is not limited. */
const SILENCE_MILLISECONDS = 30_000;
const CACHE_BYTES = 64 << 20;

/**
 * Whether a file is named by the hash of its content. Such a file never changes, so any cache may keep it. The world's
 * index refers to it, so a 404 for it is probably temporary.
 */
const isNamedByContent = (url: string) => /\/data\/[0-9a-f]{16}\.(region|index|asset|segment)$/.test(url);

/** Whether a response is an HTML page. Many hosts answer with their index.html when a file is missing. */
const isWebPage = (response: Response, bytes: Uint8Array) =>
    !!response.headers.get('Content-Type')?.startsWith('text/html') &&
    /^\s*</.test(decoder.decode(bytes.subarray(0, 256)));

async function readBody(response: Response, onBytes: () => void): Promise<Uint8Array> {
    const reader = response.body?.getReader?.();
    // A `fetch` that the user supplied may not give a web stream.
    if (!reader) {
        return new Uint8Array(await response.arrayBuffer());
    }
    const pieces: Uint8Array<ArrayBuffer>[] = [];
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
        pieces.push(next.value);
        onBytes();
    }
    const bytes = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
    pieces.reduce((at, piece) => (bytes.set(piece, at), at + piece.length), 0);
    return bytes;
}

/** Aborts a request on which nothing has arrived for SILENCE_MILLISECONDS. */
class Watchdog {
    isAnswered = false;
    readonly #stop = new AbortController();
    #timer?: ReturnType<typeof setTimeout>;

    get signal(): AbortSignal {
        return this.#stop.signal;
    }

    restart(): void {
        clearTimeout(this.#timer);
        const silence = () => this.#stop.abort(new Error(`the host was silent for ${SILENCE_MILLISECONDS / 1000} s`));
        this.#timer = setTimeout(silence, SILENCE_MILLISECONDS);
    }

    /** Ends the request, if it is not over yet. */
    end(): void {
        clearTimeout(this.#timer);
        this.#stop.abort();
    }
}

/** Resolves when the promise does, or early if the signal is aborted. */
function unlessAborted(promise: Promise<unknown>, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
        const end = () => {
            signal?.removeEventListener('abort', end);
            resolve();
        };
        signal?.addEventListener('abort', end);
        promise.then(end, end);
    });
}

export class Downloads extends WholeFiles {
    /** The query string of the world's URL. It is sent with each request. */
    query = '';
    /** How many downloads have ended, whether they succeeded or failed. */
    arrivals = 0;
    /** How many files have arrived after they had counted as failed. */
    recoveries = 0;
    /** The files that could not be fetched, each with the time until which it counts as failed. */
    readonly #failures = new Map<string, { error: LoamError; until: number }>();
    /** The LRU cache of downloaded files, with the least recently read first. */
    readonly #files = new Map<string, Uint8Array>();
    readonly #running = new Map<string, Promise<void>>();
    /** The watchdogs of the requests that are under way, oldest first. */
    readonly #watchdogs = new Set<Watchdog>();
    readonly #fetch: Fetch;
    readonly #closing = new AbortController();
    #cachedBytes = 0;

    constructor(fetchFile: Fetch = (url, init) => fetch(url, init)) {
        super();
        this.#fetch = fetchFile;
    }

    get isBusy(): boolean {
        return this.#running.size > 0;
    }

    get hasFailures(): boolean {
        return this.#failures.size > 0;
    }

    /** A recent failure to download a file that may well exist, such as a network or server error. */
    get failure(): LoamError | undefined {
        return this.#recentFailure('file');
    }

    /** A recent failure in which the host said that the file does not exist. */
    get absence(): LoamError | undefined {
        return this.#recentFailure('missing');
    }

    whole(url: string): Uint8Array {
        const bytes = this.#files.get(url);
        if (bytes) {
            this.#files.delete(url);
            this.#files.set(url, bytes);
            return bytes;
        }
        const failure = this.#failures.get(url);
        if (failure && performance.now() < failure.until) {
            throw failure.error;
        }
        this.#start(url);
        throw new LoamError(
            'pending',
            `${url} has not been downloaded yet; await world.load(), or use the call's Async form`,
        );
    }

    /** Resolves when the download of `url` ends, or with no `url` when any download does. */
    arrival(url?: string, signal?: AbortSignal): Promise<void> {
        const awaited = [...this.#running].filter(([name]) => !url || name === url).map(([, running]) => running);
        return awaited.length ? unlessAborted(Promise.race(awaited), signal) : Promise.resolve();
    }

    /** Downloads again the files whose failures have expired, for a caller that has stopped reading them. */
    retryFailures(): void {
        this.#failures.forEach(({ until }, url) => performance.now() >= until && this.#start(url));
    }

    close(): void {
        this.#closing.abort();
        this.#watchdogs.forEach((watchdog) => watchdog.end());
        this.#files.clear();
    }

    #recentFailure(code: LoamErrorCode): LoamError | undefined {
        const failures = [...this.#failures.values()];
        return failures.find(({ error, until }) => error.code === code && performance.now() < until)?.error;
    }

    #start(url: string): void {
        if (!this.#running.has(url)) {
            const end = () => {
                this.#running.delete(url);
                this.arrivals++;
            };
            this.#running.set(url, this.#download(url).finally(end));
        }
    }

    async #download(url: string): Promise<void> {
        const { signal } = this.#closing;
        const hadFailed = this.#failures.delete(url);
        for (let tries = 0; !signal.aborted; tries++) {
            try {
                // A retry bypasses the HTTP cache, which may have kept the failure.
                const cache = hadFailed || tries > 0 ? 'reload' : isNamedByContent(url) ? 'default' : 'no-cache';
                this.#keep(url, await this.#request(url, cache));
                this.recoveries += Number(hadFailed);
                return;
            } catch (cause) {
                const isMissing = cause instanceof LoamError;
                if (tries === RETRY_DELAYS.length || (isMissing && !isNamedByContent(url))) {
                    const error = isMissing
                        ? cause
                        : new LoamError('file', `cannot download ${url}: ${(cause as Error).message}`, { cause });
                    return void this.#failures.set(url, { error, until: performance.now() + FAILURE_MILLISECONDS });
                }
                await unlessAborted(new Promise((resolve) => setTimeout(resolve, RETRY_DELAYS[tries])), signal);
            }
        }
    }

    async #request(url: string, cache: RequestCache): Promise<Uint8Array> {
        const watchdog = new Watchdog();
        this.#watchdogs.add(watchdog);
        watchdog.restart();
        try {
            const response = await this.#fetch(url + this.query, { signal: watchdog.signal, cache });
            this.#noteActivity(watchdog);
            const bytes = response.ok ? await readBody(response, () => this.#noteActivity(watchdog)) : undefined;
            // A web page in place of world.json is passed on, since the core recognises that case itself.
            if (
                [404, 410].includes(response.status) ||
                (bytes && isNamedByContent(url) && isWebPage(response, bytes))
            ) {
                throw new LoamError('missing', `${url} does not exist`);
            }
            if (!bytes) {
                throw new Error(`HTTP ${response.status}`);
            }
            return bytes;
        } finally {
            this.#watchdogs.delete(watchdog);
            watchdog.end();
        }
    }

    /**
     * Restarts the watchdog of a request that has received something. A browser opens few connections to a host, so
     * later requests with no answer yet may be queued behind this one, and their watchdogs restart too.
     */
    #noteActivity(active: Watchdog): void {
        const all = [...this.#watchdogs];
        const behind = all.slice(all.indexOf(active) + 1).filter(({ isAnswered }) => !isAnswered);
        active.isAnswered = true;
        [active, ...behind].forEach((watchdog) => watchdog.restart());
    }

    #keep(url: string, bytes: Uint8Array): void {
        for (const [name, old] of this.#files) {
            if (this.#cachedBytes <= CACHE_BYTES) {
                break;
            }
            this.#files.delete(name);
            this.#cachedBytes -= old.length;
        }
        this.#files.set(url, bytes);
        this.#cachedBytes += bytes.length;
    }
}
