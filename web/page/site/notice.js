/** Covers the editor with a sentence, until the body's state is "working" or "idle" again. */
export function showNotice(state, words) {
    document.body.dataset.state = state;
    document.querySelector('#notice p').textContent = words;
}
