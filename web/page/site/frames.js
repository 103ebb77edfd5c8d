// The editor's loop. It draws only while something happens, and rebuilds a lost GL context.
import { showNotice } from './notice.js';

// The bits that page_update returns.
const [IS_ACTIVE, IS_BUSY, WANTS_TEXT, HAS_NEWS, HAS_QUIT, IS_KEPT, IS_UNSAVED] = [1, 2, 4, 8, 16, 32, 64];

/** Widgets take a few frames to find their sizes after anything has happened. */
const SETTLING_FRAMES = 4;
/** Time passes even in an idle editor: messages fade, and work is kept. */
const IDLE_MILLISECONDS = 200;
const SLICE_SECONDS = 0.008;
const MOST_PIXELS_A_POINT = 2;

/** Sends "update" after each update, and "quit" once the user has asked to start again. */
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

    /** Whether the editor has handed the keeper all its work. */
    get isKept() {
        return Boolean(this.#flags & IS_KEPT);
    }

    /** Whether the world has changes that the user has neither downloaded nor discarded. */
    get isUnsaved() {
        return Boolean(this.#flags & IS_UNSAVED);
    }

    get isSettled() {
        return !this.#isScheduled && this.isKept;
    }

    start() {
        this.#enableExtensions();
        this.#canvas.addEventListener('webglcontextlost', (event) => {
            // Without this the browser would not give it back.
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

    /** Queues calls of page.h that get an update of their own. Of several in a row with one `kind`, the last will do. */
    send(calls, kind) {
        if (kind && this.#steps.at(-1)?.kind === kind) {
            this.#steps.pop();
        }
        this.#steps.push({ calls, kind });
        this.wake();
    }

    /** Acts on what is queued now, since some things are allowed only while the browser handles a tap. */
    flush() {
        for (const { calls } of this.#steps.splice(0)) {
            calls.forEach((words) => this.#editor.call(...words));
            this.#update();
        }
    }

    /** Makes a call of page.h at once, after what is queued, unless the editor has stopped. */
    act(...words) {
        this.#guard(() => {
            this.flush();
            this.#editor.call(...words);
            this.#update();
        });
    }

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

    whenFree() {
        return this.when(() => !this.isBusy);
    }

    #enableExtensions() {
        this.#context.getExtension('EXT_texture_filter_anisotropic');
    }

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

    /** For what may change the landscape, but no widget. */
    schedule() {
        if (!this.#isScheduled) {
            this.#isScheduled = true;
            requestAnimationFrame(() => this.#guard(() => this.#frame()));
        }
    }

    #measure() {
        const scale = Math.min(devicePixelRatio, MOST_PIXELS_A_POINT);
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
        if (this.#flags & HAS_NEWS || (this.#flags ^ former) & IS_BUSY) {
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

    // With no threads, ground is made in slices between the frames, which leaves the browser free to act between them.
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
