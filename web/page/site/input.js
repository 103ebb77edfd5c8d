// Passes mouse and keyboard events to the editor, including those of a phone's on-screen keyboard.

/** The editor's numbers for the DOM's main, middle and second buttons. */
const BUTTONS = [0, 2, 1];
/** One notch of the wheel in each `deltaMode` of a WheelEvent: pixels, lines and pages. */
const UNITS_PER_NOTCH = [100, 3, 1];
/** A drag gets a new update after this many points, so that a stroke keeps its curves however slowly the page draws. */
const LONGEST_DRAG_STEP = 12;
/** The shortcuts with Ctrl that are the editor's. Ctrl+V is left to the browser, which then says what is pasted. */
const COMMANDS = 'acosxyz';

const modifiers = (event) => ['set_modifiers', event.ctrlKey || event.metaKey, event.shiftKey];

export function followMouse(canvas, frames) {
    let anchor = { x: 0, y: 0 };
    let step = 0;
    const point = ({ clientX: x, clientY: y }) => [
        'point',
        x,
        y,
        x >= 0 && y >= 0 && x < innerWidth && y < innerHeight,
    ];
    // These are mouse events, because pointer events report only the first button pressed and the last one released.
    const press = (isDown) => (event) => {
        if (event.button in BUTTONS) {
            frames.send([point(event), modifiers(event)], 'move');
            frames.send([['press', BUTTONS[event.button], isDown]]);
        }
    };
    canvas.addEventListener('mousedown', press(true));
    addEventListener('mouseup', press(false));
    addEventListener('mousemove', (event) => {
        if (event.buttons & 1 && Math.hypot(event.clientX - anchor.x, event.clientY - anchor.y) > LONGEST_DRAG_STEP) {
            anchor = { x: event.clientX, y: event.clientY };
            step++;
        }
        frames.send([point(event), modifiers(event)], `move${step}`);
    });
    canvas.addEventListener('mouseleave', (event) => frames.send([['point', event.clientX, event.clientY, false]]));
    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
    const turn = (event) => {
        event.preventDefault();
        // With Shift, browsers turn the wheel sideways.
        const notches = -(event.deltaY || event.deltaX * event.shiftKey) / UNITS_PER_NOTCH[event.deltaMode];
        frames.send([point(event), modifiers(event), ['turn_wheel', notches]]);
    };
    canvas.addEventListener('wheel', turn, { passive: false });
}

function tapKey(frames, name) {
    frames.send([['key', name, true]]);
    frames.send([['key', name, false]]);
}

// Phones' keyboards send no keys, and may rewrite a whole word, so the changes to a hidden text box are replayed.
function followTextBox(box, frames) {
    const filler = ' '.repeat(200);
    let former = '';
    box.addEventListener('focus', () => {
        former = box.value = filler;
        box.setSelectionRange(filler.length, filler.length);
    });
    box.addEventListener('input', () => {
        const [before, after] = [[...former], [...box.value]];
        let same = 0;
        while (same < before.length && before[same] === after[same]) {
            same++;
        }
        before.slice(same).forEach(() => tapKey(frames, 'Backspace'));
        after.slice(same).forEach((letter) => frames.send([['type', letter]]));
        former = box.value;
    });
    frames.addEventListener('update', () => {
        if (!frames.wantsText && document.activeElement === box) {
            box.blur();
        }
    });
}

export function followKeys(canvas, frames, paste) {
    const box = document.querySelector('#typing');
    // The name that each held key went down with, by its code, since Shift may change the name before the key comes up.
    const held = new Map();
    addEventListener('keydown', (event) => {
        const isCommand = (event.ctrlKey && !event.altKey) || event.metaKey;
        const isLetter = [...event.key].length === 1;
        const isBrowsers = isCommand
            ? isLetter && !`${COMMANDS}v`.includes(event.key.toLowerCase())
            : /^F([245-9]|1\d)$/.test(event.key);
        if (isBrowsers || event.target.closest('#bar') || (event.target === box && event.key !== 'Enter')) {
            return;
        }
        if (!(isCommand && event.key.toLowerCase() === 'v')) {
            event.preventDefault();
        }
        held.set(event.code, held.get(event.code) ?? event.key);
        frames.send([
            ['set_modifiers', isCommand, event.shiftKey],
            ['key', held.get(event.code), true],
            ['type', isLetter && !isCommand ? event.key : ''],
        ]);
        // macOS sends no keyup for a key that is released while Command is held.
        if (event.metaKey && isLetter) {
            frames.send([['key', held.get(event.code), false]]);
            held.delete(event.code);
        }
    });
    addEventListener('keyup', (event) => {
        frames.send([modifiers(event), ['key', held.get(event.code) ?? '', false]]);
        held.delete(event.code);
    });
    addEventListener('blur', () => {
        held.clear();
        frames.send([['release_all']]);
    });
    addEventListener('paste', (event) => paste(event.clipboardData.getData('text').slice(0, 1024)));
    followTextBox(box, frames);
    canvas.focus();
}
