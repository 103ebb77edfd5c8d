// The bar under the editor, for warnings and questions that must stay in sight until they are dealt with.

/**
 * @typedef {object} Row
 * @property {string} words
 * @property {Record<string, () => void>} buttons By label.
 * @property {boolean} [isAlert]
 */

const bar = document.querySelector('#bar');

/** @type {(tag: string, properties: object) => HTMLElement} */
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** @type {(row: Row) => HTMLElement} */
function build({ words, buttons, isAlert }) {
    const row = element('div', {});
    row.setAttribute('role', isAlert ? 'alert' : 'status');
    row.append(element('p', { textContent: words }));
    for (const [label, act] of Object.entries(buttons)) {
        const onclick = (event) => {
            document.querySelector('canvas').focus();
            // The second half of a double click would answer the question that the first has brought up.
            if (event.detail <= 1) {
                act();
            }
        };
        row.append(element('button', { textContent: label, onclick }));
    }
    return row;
}

/**
 * Replaces the rows about one subject.
 * @param {'unkept' | 'missing' | 'held'} subject
 * @param {Row[]} rows
 */
export function showRows(subject, rows) {
    bar.querySelector(`#${subject}`).replaceChildren(...rows.map(build));
}
