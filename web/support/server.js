// A static file server on the loopback address, for `./run web` and the tests.
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, normalize } from 'node:path';

const TYPES = {
    '.css': 'text/css',
    '.html': 'text/html; charset=utf-8',
    '.js': 'text/javascript',
    '.json': 'application/json',
    '.mjs': 'text/javascript',
    '.png': 'image/png',
    '.svg': 'image/svg+xml',
    '.txt': 'text/plain; charset=utf-8',
    '.wasm': 'application/wasm',
};

/** The headers with which a browser gives a page shared memory, and so threads. */
const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

/** The file that a URL's path names, under the longest prefix that it starts with. */
function locate(folders, url) {
    const path = normalize(decodeURIComponent(new URL(url, 'http://loopback').pathname));
    const [prefix] = Object.keys(folders)
        .filter((start) => path.startsWith(start))
        .sort((a, b) => b.length - a.length);
    return join(folders[prefix], path.slice(prefix.length), path.endsWith('/') ? 'index.html' : '');
}

/**
 * Serves folders until `close` is called.
 *
 * @param {Record<string, string>} folders By the start of the path, such as `{ '/': site, '/worlds/': saved }`.
 * @param {object} [options]
 * @param {number} [options.port] By default, any that is free.
 * @param {boolean} [options.isolated] Whether to send the headers that allow threads.
 * @param {Function} [options.intercept] Sees each `(request, response)` first, and returns true if it has answered.
 * @returns {Promise<{ url: string, close: () => Promise<void> }>} The URL ends in a slash.
 */
export async function serve(folders, { port = 0, isolated = false, intercept } = {}) {
    const server = createServer(async (request, response) => {
        if (await intercept?.(request, response)) {
            return;
        }
        try {
            const file = locate(folders, request.url);
            const bytes = await readFile(file);
            const type = TYPES[extname(file)] ?? 'application/octet-stream';
            response.writeHead(200, { 'Content-Type': type, 'Cache-Control': 'no-cache', ...(isolated && ISOLATION) });
            response.end(bytes);
        } catch {
            response.writeHead(404).end();
        }
    });
    await new Promise((resolve, reject) => server.once('error', reject).listen(port, '127.0.0.1', resolve));
    return {
        url: `http://127.0.0.1:${server.address().port}/`,
        close: () =>
            new Promise((resolve) => {
                server.close(() => resolve());
                server.closeAllConnections();
            }),
    };
}
