// The page's frame loop. It draws only while something is happening, and restores a lost GL context.
import { showNotice } from './notice.js';

// The bits that page_update returns.
const [IS_ACTIVE, IS_BUSY, WANTS_TEXT, HAS_CHANGED, HAS_QUIT, IS_AUTOSAVED, IS_UNSAVED] = [1, 2, 4, 8, 16, 32, 64];

/** Widgets take a few frames to find their sizes after anything has happened. */
const SETTLING_FRAMES = 4;
/** Even an idle editor is updated this often, to expire messages and to autosave. */
const IDLE_MILLISECONDS = 200;
/** Without threads, ground is streamed in time slices of this length. */
const SLICE_SECONDS = 0.008;
const MOST_PIXELS_PER_POINT = 2;

/** Dispatches "update" after each update, and "quit" once the user has asked to start again. */
export class Frames extends EventTarget {
    widgets = [];
    #editor;
    #canvas;
    #context;
    #steps = [];
    #flags = 0;
    #unsettled = SETTLING_FRAMES;
    #wantsPaint = false;
    #isScheduled = false;
    #isStreaming = false;
    #isStopped = false;
    #bar = document.querySelector('#bar');
    #slices = new MessageChannel();
    #lastUpdate = performance.now();

    constructor(editor, canvas, context) {
        super();
        this.#editor = editor;
        this.#canvas = canvas;
        this.#context = context;
    }

    get isBusy() {
        return Boolean(this.#flags & IS_BUSY);
    }

    get wantsText() {
        return Boolean(this.#flags & WANTS_TEXT);
    }

    /** Whether the editor has handed all its work to autosave. */
    get isAutosaved() {
        return Boolean(this.#flags & IS_AUTOSAVED);
    }

    /** Whether the world has changes that the user has neither downloaded nor discarded. */
    get isUnsaved() {
        return Boolean(this.#flags & IS_UNSAVED);
    }

    get isSettled() {
        return !this.#isScheduled && this.isAutosaved;
    }

    start() {
        this.#enableExtensions();
        this.#canvas.addEventListener('webglcontextlost', (event) => {
            // Without this the browser would never restore the context.
            event.preventDefault();
            this.#editor.call('lose_context');
            showNotice('lost', 'The graphics were interrupted. Your work is safe, and will be back in a moment.');
        });
        this.#canvas.addEventListener('webglcontextrestored', () => {
            this.#enableExtensions();
            this.#editor.call('restore_context');
            this.wake();
        });
        this.#slices.port1.onmessage = () => this.#guard(() => this.#stream());
        visualViewport.addEventListener('resize', () => this.wake());
        new ResizeObserver(() => this.wake()).observe(this.#bar);
        setInterval(() => this.#isScheduled || this.#guard(() => this.#tick()), IDLE_MILLISECONDS);
        this.wake();
    }

    /**
     * Queues calls of page.h, which get an update of their own. Of consecutive batches with the same `kind`, such as
     * pointer moves, only the last is kept.
     */
    send(calls, kind) {
        if (kind && this.#steps.at(-1)?.kind === kind) {
            this.#steps.pop();
        }
        this.#steps.push({ calls, kind });
        this.wake();
    }

    /** Acts on what is queued now, since a browser opens its keyboard only while it is handling a tap. */
    flush() {
        for (const { calls } of this.#steps.splice(0)) {
            calls.forEach((call) => this.#editor.call(...call));
            this.#update();
        }
    }

    /** Makes a call of page.h at once, after what is queued, unless the editor has stopped. */
    act(...call) {
        this.#guard(() => {
            this.flush();
            this.#editor.call(...call);
            this.#update();
        });
    }

    /** Schedules enough frames for the widgets to settle after a change. */
    wake() {
        this.#unsettled = SETTLING_FRAMES;
        this.schedule();
    }

    /** Resolves after the first update that leaves a condition true. */
    when(condition) {
        this.wake();
        return new Promise((resolve) => {
            const check = () => {
                if (condition()) {
                    this.removeEventListener('update', check);
                    resolve();
                }
            };
            this.addEventListener('update', check);
        });
    }

    whenNotBusy() {
        return this.when(() => !this.isBusy);
    }

    #enableExtensions() {
        this.#context.getExtension('EXT_texture_filter_anisotropic');
    }

    // Stops the editor for good at its first exception, since its state can then no longer be trusted.
    #guard(work) {
        try {
            if (!this.#isStopped) {
                work();
            }
        } catch (error) {
            this.#isStopped = true;
            showNotice('failed', `The editor has stopped: ${error.message ?? error}. Reload the page to go on.`);
            throw error;
        }
    }

    /** Schedules one frame, for a change to the scene that affects no widget. */
    schedule() {
        if (!this.#isScheduled) {
            this.#isScheduled = true;
            requestAnimationFrame(() => this.#guard(() => this.#frame()));
        }
    }

    #measure() {
        const scale = Math.min(devicePixelRatio, MOST_PIXELS_PER_POINT);
        const side = (points) => Math.max(1, Math.round(points * visualViewport.scale * scale));
        return {
            scale,
            width: side(visualViewport.width),
            height: side(visualViewport.height - this.#bar.offsetHeight),
        };
    }

    #update() {
        const { scale, width, height } = this.#measure();
        const now = performance.now();
        const former = this.#flags;
        this.widgets = [];
        this.#flags = this.#editor.call(
            'update',
            width / scale,
            height / scale,
            scale,
            (now - this.#lastUpdate) / 1000,
        );
        this.#lastUpdate = now;
        if (this.#flags & HAS_CHANGED || (this.#flags ^ former) & IS_BUSY) {
            this.wake();
        }
        this.dispatchEvent(new Event('update'));
        if (this.#flags & ~former & HAS_QUIT) {
            this.dispatchEvent(new Event('quit'));
        }
    }

    #tick() {
        this.#update();
        if (this.#flags & IS_ACTIVE) {
            this.schedule();
        }
    }

    #paint() {
        const { scale, width, height } = this.#measure();
        const canvas = this.#canvas;
        if (canvas.width !== width || canvas.height !== height) {
            Object.assign(canvas, { width, height });
            Object.assign(canvas.style, { width: `${width / scale}px`, height: `${height / scale}px` });
            this.wake();
        }
        this.#wantsPaint = this.#editor.call('paint', this.#unsettled <= 0 && !this.isBusy);
    }

    #frame() {
        if (this.#steps.length > 0) {
            this.flush();
        } else {
            this.#update();
        }
        const isLost = this.#context.isContextLost();
        if (!isLost) {
            this.#paint();
            document.body.dataset.state = this.#flags & IS_ACTIVE ? 'working' : 'idle';
        }
        if (this.#editor.threads === 1) {
            document.querySelector('#spinner').classList.toggle('shown', this.isBusy);
            this.#streamSoon();
        }
        this.#isScheduled = false;
        if (--this.#unsettled > 0 || this.#flags & IS_ACTIVE || (this.#wantsPaint && !isLost)) {
            this.schedule();
        }
    }

    // Without threads, ground is streamed between frames. Each time slice is a message of its own, so that the browser
    // can run in between.
    #streamSoon() {
        if (!this.#isStreaming && this.#flags & IS_ACTIVE) {
            this.#isStreaming = true;
            this.#slices.port2.postMessage(null);
        }
    }

    #stream() {
        this.#isStreaming = false;
        if (this.#editor.call('stream', SLICE_SECONDS)) {
            this.#streamSoon();
        }
    }
}
