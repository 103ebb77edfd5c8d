// Fingers. One is the pointer, but presses only once it is plain that it is not scrolling, nor the first of two.

/** Points that a finger may stray and still tap. */
const SLACK = 8;
/** What one notch of the wheel scrolls a panel by. */
const POINTS_A_NOTCH = 80;

const placeOf = (touch) => ({ x: touch.clientX, y: touch.clientY });
const point = ({ x, y }, isInside = true) => ['point', x, y, isInside];

function measurePair(touches) {
    const [a, b] = [...touches].map(placeOf);
    return {
        x: (a.x + b.x) / 2,
        y: (a.y + b.y) / 2,
        gap: Math.max(Math.hypot(b.x - a.x, b.y - a.y), 1),
        angle: (Math.atan2(b.y - a.y, b.x - a.x) * 180) / Math.PI,
    };
}

class Fingers {
    /** "undecided", "dragging", "scrolling", "pair", or "spent" until all are lifted. */
    #role = 'spent';
    #start;
    #last;
    #twist = 0;
    #frames;
    #isOverWidgets;

    constructor(frames, isOverWidgets) {
        this.#frames = frames;
        this.#isOverWidgets = isOverWidgets;
    }

    down(touches) {
        if (touches.length === 1) {
            this.#role = 'undecided';
            this.#start = this.#last = placeOf(touches[0]);
            this.#frames.send([point(this.#start)]);
        } else if (
            touches.length === 2 &&
            ![...touches].some((touch) => this.#isOverWidgets(touch.clientX, touch.clientY))
        ) {
            this.#role = 'pair';
            this.#start = this.#last = measurePair(touches);
            this.#twist = 0;
            this.#frames.send([['gesture', true, 0, 0, 1, 0], ['press', 0, false], point(this.#start, false)]);
        }
    }

    move(touches) {
        if (this.#role === 'pair') {
            this.#movePair(measurePair(touches));
            return;
        }
        const place = placeOf(touches[0]);
        const [across, down] = [Math.abs(place.x - this.#start.x), Math.abs(place.y - this.#start.y)];
        if (this.#role === 'undecided' && Math.hypot(across, down) > SLACK) {
            this.#role = down > across && this.#isOverWidgets(this.#start.x, this.#start.y) ? 'scrolling' : 'dragging';
            this.#frames.send([['press', 0, this.#role === 'dragging']]);
        }
        if (this.#role === 'dragging') {
            this.#frames.send([point(place)]);
        } else if (this.#role === 'scrolling') {
            this.#frames.send([['turn_wheel', Math.round(place.y - this.#last.y) / POINTS_A_NOTCH]]);
            this.#last = place;
        }
    }

    #movePair(now) {
        const start = this.#start;
        this.#twist += ((now.angle - this.#last.angle + 540) % 360) - 180;
        this.#last = now;
        this.#frames.send(
            [['gesture', true, now.x - start.x, now.y - start.y, now.gap / start.gap, this.#twist]],
            'pair',
        );
    }

    /** Returns whether it was a tap. */
    up(isCancelled) {
        const isTap = this.#role === 'undecided' && !isCancelled;
        if (isTap) {
            this.#frames.send([['press', 0, true]]);
        }
        this.#frames.send([
            ['press', 0, false],
            ['gesture', false, 0, 0, 1, 0],
        ]);
        this.#frames.send([point(this.#start, false)]);
        this.#role = 'spent';
        return isTap;
    }
}

/** @param {(x: number, y: number) => boolean} isOverWidgets */
export function followTouches(canvas, frames, isOverWidgets) {
    const fingers = new Fingers(frames, isOverWidgets);
    const listen = (type, act) => {
        const listener = (event) => {
            // Or the browser would follow with mouse events of its own.
            if (event.cancelable) {
                event.preventDefault();
            }
            act(event.touches);
        };
        canvas.addEventListener(type, listener, { passive: false });
    };
    listen('touchstart', (touches) => fingers.down(touches));
    listen('touchmove', (touches) => fingers.move(touches));
    listen('touchcancel', () => fingers.up(true));
    listen('touchend', () => {
        if (fingers.up(false)) {
            frames.flush();
            if (frames.wantsText) {
                document.querySelector('#typing').focus();
            }
        }
    });
}
