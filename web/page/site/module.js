// Loads the editor's WebAssembly, with threads where the host's headers allow them.

const MOST_THREADS = 4;

/** The least module that has a SIMD value: one type, which takes a v128. */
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

// The page's thread does wait for the others, briefly, when it shares work with them.
function printErr(words) {
    if (!words.startsWith('Blocking on the main thread')) {
        console.error(words);
    }
}

/**
 * @param {object} host What imports.js calls.
 * @returns The file system, the GL layer, the number of threads, and `call`, which reaches page.h's `page_NAME`.
 */
export async function loadModule(host) {
    const threads = crossOriginIsolated ? Math.min(Math.max(navigator.hardwareConcurrency, 2), MOST_THREADS) : 1;
    // A world's helpers and its streamers, then the editor's task and its preview.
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
