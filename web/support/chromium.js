// Starts the system's Chromium for a test. LOAM_CHROMIUM may name the program.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

/** With these it contacts nothing but what a test opens. */
const QUIET = [
    '--disable-quic',
    '--no-first-run',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** The system's EGL driver, which with no GPU is still faster than Chromium's own software. */
const GRAPHICS = ['--use-angle=gl-egl', '--ignore-gpu-blocklist', '--enable-gpu'];

function findProgram() {
    const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
        ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)),
    );
    const program = process.env.LOAM_CHROMIUM ?? onPath.find((path) => existsSync(path));
    if (!program) {
        throw new Error('Chromium is not on the PATH. Install it, or name it in LOAM_CHROMIUM.');
    }
    return program;
}

/** A headless browser with an empty profile. The caller closes it. */
export function startChromium(moreFlags = []) {
    return chromium.launch({ executablePath: findProgram(), args: [...QUIET, ...GRAPHICS, ...moreFlags] });
}

/** A list that grows by each error that a page throws or writes to its console. */
export function watchErrors(page) {
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.stack ?? String(error)));
    page.on('console', (message) => {
        if (message.type() === 'error') {
            errors.push(message.text());
        }
    });
    return errors;
}
