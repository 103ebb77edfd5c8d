// Loads the editor's WebAssembly, with threads where the host's headers allow them.

const MOST_THREADS = 4;

/** The smallest module that uses SIMD: it declares one function type, which takes a v128. */
const SIMD_PROBE = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 1, 123, 0]);

export function canRunModule() {
    return globalThis.WebAssembly?.validate(SIMD_PROBE) ?? false;
}

async function fetchBytes(name) {
    const response = await fetch(name);
    if (!response.ok) {
        throw new Error(`${name} gave status ${response.status}`);
    }
    return new Uint8Array(await response.arrayBuffer());
}

function loadScript(name) {
    return new Promise((resolve, reject) => {
        const script = Object.assign(document.createElement('script'), { src: name, onload: resolve });
        script.onerror = () => reject(new Error(`${name} could not be fetched`));
        document.head.append(script);
    });
}

// Hides Emscripten's warning about blocking. The main thread does wait for the workers, briefly, when it shares a job.
function printErr(words) {
    if (!words.startsWith('Blocking on the main thread')) {
        console.error(words);
    }
}

/**
 * @param {object} host The functions that imports.js calls.
 * @returns The file system, the GL layer, the number of threads, and `call` and `callForText`, which call page.h's
 *     `page_NAME` and return a number or a string.
 */
export async function loadModule(host) {
    const threads = crossOriginIsolated ? Math.min(Math.max(navigator.hardwareConcurrency, 2), MOST_THREADS) : 1;
    // The world's worker threads and its streaming threads, and one each for the editor's task and its preview.
    const workers = 2 * (threads - 1) + 2;
    const [module, font] = await Promise.all([
        loadScript(threads > 1 ? 'editor-threads.js' : 'editor.js').then(() =>
            globalThis.loadEditor({ host, workers, printErr }),
        ),
        fetchBytes('font.ttf'),
    ]);
    const { FS: files, GL: gl } = module;
    files.writeFile('/font.ttf', font);
    for (const folder of ['/in', '/out', '/kept', '/remote']) {
        files.mkdir(folder);
    }
    files.chdir('/out');
    const callFor =
        (result) =>
        (name, ...values) =>
            module.ccall(
                `page_${name}`,
                result,
                values.map((value) => (typeof value === 'string' ? 'string' : 'number')),
                values,
            );
    return { files, gl, threads, call: callFor('number'), callForText: callFor('string') };
}
