// How long the page waits for a slow host, on a mock clock and a mock network.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { fetchFile, LONGEST_SILENCE } from '../site/fetching.js';

/**
 * Fetches a file whose bytes come one at a time.
 * @param {import('node:test').TestContext} context
 * @param {number[]} pauses Milliseconds before each byte.
 */
async function fetchSlowly(context, pauses) {
    let body;
    context.mock.timers.enable({ apis: ['setTimeout'] });
    context.mock.method(globalThis, 'fetch', async (url, { signal }) => {
        signal.onabort = () => body.error(signal.reason);
        return new Response(new ReadableStream({ start: (controller) => (body = controller) }));
    });
    const outcome = fetchFile(new URL('http://127.0.0.1/file'), 'default').catch((error) => error);
    for (const pause of pauses) {
        await nextTurn();
        context.mock.timers.tick(pause);
        if (body.desiredSize === null) {
            return outcome;
        }
        body.enqueue(Uint8Array.of(7));
    }
    body.close();
    return outcome;
}

test('a download may take any time, while it keeps coming', async (context) => {
    const { bytes } = await fetchSlowly(context, Array(10).fill(LONGEST_SILENCE - 1));
    assert.deepEqual([...bytes], Array(10).fill(7));
});

test('a host that falls silent is given up', async (context) => {
    assert.equal((await fetchSlowly(context, [1, LONGEST_SILENCE])).name, 'AbortError');
});
