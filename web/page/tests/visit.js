// A visit to the page, driven as a user would: by the mouse, the keys and fingers, on widgets found by their labels.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { watchErrors } from '../../support/chromium.js';

export const BUILD = fileURLToPath(new URL('../../../build/', import.meta.url));

export const SITE = `${BUILD}web/site`;
export const DESKTOP = { viewport: { width: 720, height: 440 } };
export const PHONE = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };

/** Runs the native command line, and returns what it prints. */
export function loam(...words) {
    return execFileSync(`${BUILD}loam`, words, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });
}

/** The command line's heights at a list of [x, z], rounded to the 32-bit floats that samples are stored as. */
export function queryHeights(world, places) {
    const text = execFileSync(`${BUILD}loam`, ['query', world, 'height'], {
        input: places.join('\n'),
        encoding: 'utf8',
    });
    return text.trim().split('\n').map(Math.fround);
}

export class Visit {
    /** How often the browser has asked whether to leave the page. Each question is answered with `leaves`. */
    questions = 0;
    leaves = true;

    static async begin(browser, device) {
        return Visit.#inTab(await (await browser.newContext(device)).newPage(), Boolean(device.hasTouch));
    }

    static async #inTab(page, isTouched) {
        const visit = Object.assign(new Visit(), { page, isTouched, errors: watchErrors(page) });
        page.setDefaultTimeout(120_000);
        // Chromium only warns of a GL call that it refuses.
        page.on('console', (said) => /INVALID_/.test(said.text()) && visit.errors.push(said.text()));
        page.on('dialog', (dialog) => {
            visit.questions++;
            return visit.leaves ? dialog.accept() : dialog.dismiss();
        });
        visit.session = await page.context().newCDPSession(page);
        return visit;
    }

    /** Another tab of the same browser. */
    async newTab() {
        const visit = await Visit.#inTab(await this.page.context().newPage(), this.isTouched);
        await visit.open(this.page.url());
        return visit;
    }

    async open(url) {
        await this.page.goto(url);
        await this.settle();
    }

    async reload() {
        await this.page.reload();
        await this.settle();
    }

    until(condition, argument) {
        return this.page.waitForFunction(condition, argument, { polling: 50 });
    }

    async settle() {
        await this.until(() => globalThis.loam?.isSettled() || document.body.dataset.state === 'failed');
    }

    /** Waits for a widget or a message whose label starts with this text. */
    async find(label) {
        const found = await this.until(
            (start) => globalThis.loam?.widgets().findLast((next) => next.isEnabled && next.label.startsWith(start)),
            label,
        );
        return found.jsonValue();
    }

    async press(...labels) {
        for (const label of labels) {
            await this.find(label);
            await this.frames(2);
            const { x, y } = await this.find(label);
            await (this.isTouched ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
        }
        await this.frames(1);
    }

    /**
     * The row of the bar under the editor that has these words.
     * @param {string | RegExp} words
     */
    row(words) {
        return this.page.locator('#bar [role]').filter({ hasText: words });
    }

    /** @type {(words: string | RegExp, label: string) => Promise<void>} */
    answer(words, label) {
        return this.row(words).getByRole('button', { name: label, exact: true }).click();
    }

    /**
     * Waits for the reload that an action brings.
     * @param {() => Promise<unknown>} action
     */
    async reloadBy(action) {
        await Promise.all([this.page.waitForEvent('load'), action().catch(() => {})]);
        await this.settle();
    }

    /** Starts a reload, waits for the browser's question, and stays. */
    async tryToLeave() {
        this.leaves = false;
        await Promise.all([this.page.waitForEvent('dialog'), this.page.evaluate(() => location.reload())]);
        this.leaves = true;
    }

    /**
     * Puts away any tool, and opens the first that a search finds.
     * @param {string} name
     */
    async openTool(name) {
        await this.page.keyboard.type(`t${name}\n`);
        await this.find('Brush');
    }

    async frames(count) {
        for (let i = 0; i < count; i++) {
            await this.page.evaluate(() => new Promise(requestAnimationFrame));
        }
    }

    /** Each stroke is [x, y, to x, to y], and on a touch screen each is made by one finger. */
    async drag(...strokes) {
        await this.stroke(...strokes);
        await this.settle();
    }

    /** As drag, but it does not wait for the page to settle. */
    async stroke(...strokes) {
        const at = (share) =>
            strokes.map(([x, y, toX, toY], id) => ({ x: x + (toX - x) * share, y: y + (toY - y) * share, id }));
        if (this.isTouched) {
            const send = (type, touchPoints) => this.session.send('Input.dispatchTouchEvent', { type, touchPoints });
            await send('touchStart', at(0));
            for (const share of [0.34, 0.67, 1]) {
                await send('touchMove', at(share));
            }
            await send('touchEnd', []);
        } else {
            await this.page.mouse.move(at(0)[0].x, at(0)[0].y);
            await this.page.mouse.down();
            await this.page.mouse.move(at(1)[0].x, at(1)[0].y, { steps: 3 });
            await this.page.mouse.up();
        }
        await this.frames(2);
    }

    view() {
        return this.page.evaluate(() => globalThis.loam.view());
    }

    /** The exact heights at a list of [x, z]. */
    async heights(places) {
        const found = await this.until((list) => {
            const heights = list.map(([x, z]) => globalThis.loam.heightAt(x, z));
            return !heights.some(Number.isNaN) && heights;
        }, places);
        return found.jsonValue();
    }

    /** The red, green and blue of each pixel of a part of the window, as the browser shows it. */
    async pixels(clip) {
        const png = await this.page.screenshot({ clip });
        return this.page.evaluate(async (base64) => {
            const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
            const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
            context.drawImage(image, 0, 0);
            const { data } = context.getImageData(0, 0, image.width, image.height);
            return Array.from({ length: data.length / 4 }, (_, i) => [...data.subarray(4 * i, 4 * i + 3)]);
        }, png.toString('base64'));
    }

    /** Returns the path of the file that an action downloads: by default, the world's. */
    async download(folder, action = () => this.press('File', 'Download')) {
        const [download] = await Promise.all([this.page.waitForEvent('download'), action()]);
        const file = `${folder}/${download.suggestedFilename()}`;
        await download.saveAs(file);
        return file;
    }

    async drop(name, bytes) {
        await this.page.evaluate(
            ([fileName, base64]) => {
                const dataTransfer = new DataTransfer();
                dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], fileName));
                document.querySelector('canvas').dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
            },
            [name, Buffer.from(bytes).toString('base64')],
        );
    }
}
