// Puts the page together, and opens the world that its address names.
import { Files } from './files.js';
import { Frames } from './frames.js';
import { Keeper } from './keeper.js';
import { followKeys, followMouse } from './input.js';
import { canRunModule, loadModule } from './module.js';
import { showNotice } from './notice.js';
import { Remote } from './remote.js';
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

/** Hands the generator its settings. Returns the part of the query that says which world this is. */
function readAddress(editor) {
    if (query.get('world')) {
        return new URLSearchParams({ world: query.get('world') });
    }
    const settings = [...query].filter(([key]) => !['quality', 'walk', 'world'].includes(key));
    return new URLSearchParams(settings.filter(([key, text]) => editor.call('set_generator', key, text)).sort());
}

async function openWorld(editor, { frames, keeper, remote }) {
    const run = (...words) => {
        editor.call(...words);
        return frames.whenFree();
    };
    const kept = await keeper.load(readAddress(editor));
    frames.start();
    const isWhole = kept?.path.endsWith('.tar');
    if (!isWhole) {
        await (query.get('world') ? run('open', remote.mount(query.get('world'))) : run('generate'));
        editor.call('mark_fresh', Boolean(query.get('world')));
    }
    if (kept) {
        editor.files.writeFile(kept.path, kept.bytes);
        await (isWhole ? run('open', kept.path) : run('apply_kept_delta'));
        editor.files.unlink(kept.path);
        editor.call('mark_kept', kept.name, kept.isUnsaved);
        editor.call('set_view', kept.view);
    }
    editor.call('start_keeping');
    if (!kept && query.has('walk')) {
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
    const keeper = new Keeper(editor, frames);
    const remote = new Remote(editor, frames);
    Object.assign(host, {
        fetch: (path) => remote.ask(path),
        chooseFile: (question) => files.choose(question),
        keep: (path, name, isUnsaved) => keeper.store(path, name, isUnsaved),
        setTitle: (title) => (document.title = `${title} - Loam`),
        copy: (text) => navigator.clipboard?.writeText(text).catch(() => {}),
        noteWidget: (label, x, y, isEnabled) => frames.widgets.push({ label, x, y, isEnabled }),
    });
    followMouse(canvas, frames);
    followKeys(canvas, frames, (text) => editor.call('set_clipboard', text));
    followTouches(canvas, frames, (x, y) => editor.call('covers', x, y));
    await openWorld(editor, { frames, keeper, remote });
    globalThis.loam = {
        threads: editor.threads,
        widgets: () => frames.widgets,
        view: () => JSON.parse(editor.callForText('get_view')),
        heightAt: (x, z) => (frames.schedule(), editor.call('height_at', x, z)),
        isSettled: () => frames.isSettled && keeper.isSettled && remote.isSettled,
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
