// The page's entry point. It connects the other scripts, and opens the autosaved work or the world in the address.
import { Autosave } from './autosave.js';
import { Files } from './files.js';
import { Frames } from './frames.js';
import { followKeys, followMouse } from './input.js';
import { canRunModule, loadModule } from './module.js';
import { showNotice } from './notice.js';
import { isWholeWorld } from './other-work.js';
import { Remote } from './remote.js';
import { timeOf } from './store.js';
import { followTouches } from './touch.js';

const canvas = document.querySelector('canvas');
const query = new URLSearchParams(location.search);

function describeDevice(context) {
    const names = context.getExtension('WEBGL_debug_renderer_info');
    const name = context.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER);
    const isTouched = matchMedia('(pointer: coarse)').matches;
    const isLow = isTouched || /llvmpipe|softpipe|SwiftShader|Basic Render/.test(name);
    return {
        name,
        isTouched,
        isPhone: isTouched && Math.min(screen.width, screen.height) < 600,
        isLow: query.has('quality') ? query.get('quality') === 'low' : isLow,
    };
}

/** Passes the address's settings to the generator. Returns the part of the query that identifies the world. */
function readAddress(editor) {
    if (query.get('world')) {
        return new URLSearchParams({ world: query.get('world') });
    }
    const settings = [...query].filter(([key]) => !['quality', 'walk', 'world'].includes(key));
    return new URLSearchParams(settings.filter(([key, text]) => editor.call('set_generator', key, text)).sort());
}

/**
 * Continues with work that has been restored: puts the camera back, and tells autosave which record the work came from.
 * @param {object} editor
 * @param {Autosave} autosave
 * @param {{ key: string, work: import('./store.js').Work }} record
 */
function resumeWork(editor, autosave, { key, work }) {
    const isWhole = editor.call('mark_restored', work.name, work.isUnsaved);
    editor.call('set_view', work.view);
    if (isWhole) {
        autosave.adopt(key);
    } else {
        autosave.setAside(key, 'Part of your earlier work is on land that this world no longer has.');
    }
    // Work that was only partly restored needs a record of its own. A delta of release 1.0.0 is rewritten too, because
    // it would not load on a world that is republished later.
    if (!isWhole || (timeOf(key) === 0 && !isWholeWorld(work))) {
        editor.call('autosave_again');
    }
}

async function openWorld(editor, { frames, autosave, remote }) {
    // Each of these returns why it failed, or an empty string.
    const run = async (...call) => {
        editor.call(...call);
        await frames.whenNotBusy();
        return editor.callForText('get_failure');
    };
    const openAddress = async () => {
        const failure = await (query.get('world') ? run('open', remote.mount(query.get('world'))) : run('generate'));
        editor.call('mark_fresh', Boolean(query.get('world')));
        return failure && 'the world at this address did not open';
    };
    const restore = async (work) => {
        editor.files.writeFile(work.path, work.bytes);
        const failure = isWholeWorld(work)
            ? await run('open', work.path)
            : (await openAddress()) || (await run('merge_autosaved_delta'));
        editor.files.unlink(work.path);
        if (failure && isWholeWorld(work)) {
            await openAddress();
        }
        return failure;
    };
    const record = await autosave.find();
    frames.start();
    const failure = await (record ? restore(record.work) : openAddress());
    if (record && failure) {
        autosave.setAside(record.key, `Your earlier work could not be restored: ${failure}.`);
    } else if (record) {
        resumeWork(editor, autosave, record);
    }
    autosave.start();
    if ((!record || failure) && query.has('walk')) {
        await frames.when(() => editor.call('walk'));
    }
}

async function start(context) {
    const host = {};
    const editor = await loadModule(host);
    editor.gl.makeContextCurrent(editor.gl.registerContext(context, { majorVersion: 2 }));
    const device = describeDevice(context);
    if (!editor.call('start', editor.threads, device.isPhone, device.isTouched, device.isLow, device.name)) {
        throw new Error('there is not enough memory');
    }
    const frames = new Frames(editor, canvas, context);
    const files = new Files(editor, frames);
    const autosave = new Autosave(editor, frames, readAddress(editor));
    const remote = new Remote(editor, frames);
    Object.assign(host, {
        fetch: (path) => remote.ask(path),
        chooseFile: (question) => files.choose(question),
        storeAutosave: (path, name, isUnsaved) => autosave.store(path, name, isUnsaved),
        clearAutosave: () => autosave.clear(),
        autosaveFailed: (reason) => autosave.fail(reason),
        setTitle: (title) => (document.title = `${title} - Loam`),
        copy: (text) => navigator.clipboard?.writeText(text).catch(() => {}),
        noteWidget: (label, x, y, isEnabled) => frames.widgets.push({ label, x, y, isEnabled }),
    });
    followMouse(canvas, frames);
    followKeys(canvas, frames, (text) => editor.call('set_clipboard', text));
    followTouches(canvas, frames, (x, y) => editor.call('covers', x, y));
    await openWorld(editor, { frames, autosave, remote });
    globalThis.loam = {
        threads: editor.threads,
        widgets: () => frames.widgets,
        view: () => JSON.parse(editor.callForText('get_view')),
        heightAt: (x, z) => (frames.schedule(), editor.call('height_at', x, z)),
        isSettled: () => frames.isSettled && autosave.isSettled && remote.isSettled,
    };
}

const context = canvas.getContext('webgl2', {
    alpha: false,
    antialias: false,
    depth: false,
    powerPreference: 'high-performance',
});
if (!context) {
    showNotice(
        'failed',
        'The editor needs WebGL2, which this browser lacks or has switched off. Try a newer browser, or turn on hardware acceleration.',
    );
} else if (!canRunModule()) {
    showNotice('failed', 'The editor needs WebAssembly with SIMD. Try a newer browser.');
} else {
    start(context).catch((error) => {
        showNotice('failed', `The editor could not start: ${error.message}. Reload the page to try again.`);
        throw error;
    });
}
