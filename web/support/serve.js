// Serves a site until it is interrupted. Usage: node serve.js FOLDER [PORT]
import { serve } from './server.js';

const [folder, port] = process.argv.slice(2);
const start = (on) => serve({ '/': folder }, { port: on, isolated: true });

// A browser keeps work by origin, so the port is the same each time where it can be.
const { url } = await (port ? start(Number(port)) : start(8420).catch(() => start(0)));
console.log(`The editor is at ${url}. Ctrl+C stops the server.`);
