// The mouse and the keyboard, and the keyboard that a phone shows.

/** The editor's numbers for the DOM's main, middle and second buttons. */
const BUTTONS = [0, 2, 1];
/** Of WheelEvent's pixels, lines and pages. */
const UNITS_A_NOTCH = [100, 3, 1];
/** Points that a drag may cover in one update, so that it keeps its curves however slowly the page draws. */
const LONGEST_STRIDE = 12;
/** The shortcuts with Ctrl that are the editor's. Ctrl+V is left to the browser, which then says what is pasted. */
const COMMANDS = 'acosxyz';

const hold = (event) => ['hold', event.ctrlKey || event.metaKey, event.shiftKey];

export function followMouse(canvas, frames) {
    let anchor = { x: 0, y: 0 };
    let stride = 0;
    const point = ({ clientX: x, clientY: y }) => [
        'point',
        x,
        y,
        x >= 0 && y >= 0 && x < innerWidth && y < innerHeight,
    ];
    // Mouse events, since pointer events tell only of the first button that goes down and the last that comes up.
    const press = (isDown) => (event) => {
        if (event.button in BUTTONS) {
            frames.send([point(event), hold(event)], 'move');
            frames.send([['press', BUTTONS[event.button], isDown]]);
        }
    };
    canvas.addEventListener('mousedown', press(true));
    addEventListener('mouseup', press(false));
    addEventListener('mousemove', (event) => {
        if (event.buttons & 1 && Math.hypot(event.clientX - anchor.x, event.clientY - anchor.y) > LONGEST_STRIDE) {
            anchor = { x: event.clientX, y: event.clientY };
            stride++;
        }
        frames.send([point(event), hold(event)], `move${stride}`);
    });
    canvas.addEventListener('mouseleave', (event) => frames.send([['point', event.clientX, event.clientY, false]]));
    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
    const turn = (event) => {
        event.preventDefault();
        // With Shift, browsers turn the wheel sideways.
        const notches = -(event.deltaY || event.deltaX * event.shiftKey) / UNITS_A_NOTCH[event.deltaMode];
        frames.send([point(event), hold(event), ['turn_wheel', notches]]);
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
    // A key's name may change with Shift while it is down.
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
            ['hold', isCommand, event.shiftKey],
            ['key', held.get(event.code), true],
            ['type', isLetter && !isCommand ? event.key : ''],
        ]);
        // macOS does not tell when a key comes up under Command.
        if (event.metaKey && isLetter) {
            frames.send([['key', held.get(event.code), false]]);
            held.delete(event.code);
        }
    });
    addEventListener('keyup', (event) => {
        frames.send([hold(event), ['key', held.get(event.code) ?? '', false]]);
        held.delete(event.code);
    });
    addEventListener('blur', () => {
        held.clear();
        frames.send([['let_go']]);
    });
    addEventListener('paste', (event) => paste(event.clipboardData.getData('text').slice(0, 1024)));
    followTextBox(box, frames);
    canvas.focus();
}
