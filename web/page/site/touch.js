// Passes touch events to the editor. A single finger acts as the pointer, but presses only once it is clear that the
// finger is neither scrolling nor the first of two. Two fingers pan, pinch and rotate.

/** A finger may move this many points and still count as a tap. */
const TAP_SLOP = 8;
/** The points by which one notch of the wheel scrolls a panel. */
const POINTS_PER_NOTCH = 80;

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
    /** "undecided", "dragging", "scrolling", "pair", or "ended" until all fingers are lifted. */
    #role = 'ended';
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
        if (this.#role === 'undecided' && Math.hypot(across, down) > TAP_SLOP) {
            this.#role = down > across && this.#isOverWidgets(this.#start.x, this.#start.y) ? 'scrolling' : 'dragging';
            this.#frames.send([['press', 0, this.#role === 'dragging']]);
        }
        if (this.#role === 'dragging') {
            this.#frames.send([point(place)]);
        } else if (this.#role === 'scrolling') {
            this.#frames.send([['turn_wheel', Math.round(place.y - this.#last.y) / POINTS_PER_NOTCH]]);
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
        this.#role = 'ended';
        return isTap;
    }
}

/** @param {(x: number, y: number) => boolean} isOverWidgets */
export function followTouches(canvas, frames, isOverWidgets) {
    const fingers = new Fingers(frames, isOverWidgets);
    const listen = (type, act) => {
        const listener = (event) => {
            // Otherwise the browser would follow with mouse events of its own.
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
