// A world's files on a web host. A file is fetched whole when it is first read, and until then the read is "pending".
import { LoamError } from './errors.js';
import { WholeFiles } from './files.js';

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/** Milliseconds before each further try. */
const RETRY_DELAYS = [100, 300, 900, 2700];
/** After the last of those a file counts as failed for this long, and then is tried afresh. */
const FAILURE_MILLISECONDS = 5000;
const TIMEOUT_MILLISECONDS = 60_000;
const KEPT_BYTES = 64 << 20;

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
    /** What follows the `?` of the world's address. It is sent with each request. */
    query = '';
    /** How many downloads have ended. */
    arrivals = 0;
    /** The files that could not be fetched, each with the time until which it counts as failed. */
    readonly #failures = new Map<string, { error: LoamError; until: number }>();
    /** The least recently read comes first. */
    readonly #files = new Map<string, Uint8Array>();
    readonly #running = new Map<string, Promise<void>>();
    readonly #fetch: Fetch;
    readonly #closing = new AbortController();
    #keptBytes = 0;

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

    /** Why a file that may well exist could not be fetched lately, if there is one. */
    get failure(): LoamError | undefined {
        return [...this.#failures.values()].find(
            ({ error, until }) => error.code === 'file' && performance.now() < until,
        )?.error;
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
        if (!this.#running.has(url)) {
            this.#failures.delete(url);
            this.#running.set(
                url,
                this.#download(url).finally(() => {
                    this.#running.delete(url);
                    this.arrivals++;
                }),
            );
        }
        throw new LoamError(
            'pending',
            `${url} has not been downloaded yet; await world.load(), or use the call's Async form`,
        );
    }

    /** Resolves once a file, or with no `url` any file, has come or has failed. */
    arrival(url?: string, signal?: AbortSignal): Promise<void> {
        const awaited = [...this.#running].filter(([name]) => !url || name === url).map(([, running]) => running);
        return awaited.length ? unlessAborted(Promise.race(awaited), signal) : Promise.resolve();
    }

    /** Whether a failure has stopped counting since this was last asked, so that its file is worth reading again. */
    takeExpiredFailures(): boolean {
        const expired = [...this.#failures].filter(([, { until }]) => performance.now() >= until);
        expired.forEach(([url]) => this.#failures.delete(url));
        return expired.length > 0;
    }

    close(): void {
        this.#closing.abort();
        this.#files.clear();
    }

    async #download(url: string): Promise<void> {
        const { signal } = this.#closing;
        for (let tries = 0; !signal.aborted; tries++) {
            try {
                return this.#keep(url, await this.#request(url));
            } catch (cause) {
                if (cause instanceof LoamError) {
                    return void this.#failures.set(url, { error: cause, until: Infinity });
                }
                if (tries === RETRY_DELAYS.length) {
                    const error = new LoamError('file', `cannot download ${url}: ${(cause as Error).message}`, {
                        cause,
                    });
                    return void this.#failures.set(url, { error, until: performance.now() + FAILURE_MILLISECONDS });
                }
                await unlessAborted(new Promise((resolve) => setTimeout(resolve, RETRY_DELAYS[tries])), signal);
            }
        }
    }

    async #request(url: string): Promise<Uint8Array> {
        const signal = AbortSignal.any([this.#closing.signal, AbortSignal.timeout(TIMEOUT_MILLISECONDS)]);
        // Only the files in data/ are named by their content, and so never change.
        const cache = /\/data\/[^/]+$/.test(url) ? 'default' : 'no-cache';
        const response = await this.#fetch(url + this.query, { signal, cache });
        if (response.status === 404 || response.status === 410) {
            throw new LoamError('missing', `${url} does not exist`);
        }
        if (!response.ok) {
            throw new Error(`HTTP ${response.status}`);
        }
        return new Uint8Array(await response.arrayBuffer());
    }

    #keep(url: string, bytes: Uint8Array): void {
        for (const [name, old] of this.#files) {
            if (this.#keptBytes <= KEPT_BYTES) {
                break;
            }
            this.#files.delete(name);
            this.#keptBytes -= old.length;
        }
        this.#files.set(url, bytes);
        this.#keptBytes += bytes.length;
    }
}
