// A web host for the tests, which can fail, stall and answer with its index.html.
import { serve } from '../../support/server.js';

/**
 * Serves a folder until the test ends. `misbehave(path, response, times)` sees each request first, with how often that
 * path has been asked for, and returns something true if it has taken the request over.
 */
export async function host(t, folder, misbehave = () => false) {
    const requests = [];
    const intercept = (request, response) => {
        requests.push(request.url);
        return misbehave(request.url, response, requests.filter((path) => path === request.url).length);
    };
    const server = await serve({ '/': folder }, { intercept });
    t.after(server.close);
    return { url: server.url, requests };
}

export const sendStatus = (response, status) => response.writeHead(status).end();

export const sendIndexPage = (response) =>
    response.writeHead(200, { 'Content-Type': 'text/html' }).end('<!doctype html>\n<title>My game</title>');
