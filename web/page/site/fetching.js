// Makes one attempt to fetch a file, and gives up if the host stops sending.

/** Milliseconds for which a host may send nothing. A download that keeps coming may take as long as it needs. */
export const LONGEST_SILENCE = 20_000;

/**
 * Throws if the network fails, or the host falls silent.
 * @param {URL} url
 * @param {RequestCache} cache
 * @returns {Promise<{ status: number, bytes?: Uint8Array }>} `bytes` is set only on success.
 */
export async function fetchFile(url, cache) {
    const aborter = new AbortController();
    let timer;
    const restartTimer = () => {
        clearTimeout(timer);
        timer = setTimeout(() => aborter.abort(), LONGEST_SILENCE);
    };
    try {
        restartTimer();
        const response = await fetch(url, { cache, signal: aborter.signal });
        if (!response.ok) {
            return { status: response.status };
        }
        restartTimer();
        const watcher = new TransformStream({
            transform(part, output) {
                restartTimer();
                output.enqueue(part);
            },
        });
        const bytes = new Uint8Array(await new Response(response.body?.pipeThrough(watcher)).arrayBuffer());
        return { status: response.status, bytes };
    } finally {
        clearTimeout(timer);
    }
}
