// The notice that covers the whole page while the editor is loading, has lost its graphics, or has failed.

/** Covers the editor with a sentence, until the body's state is "working" or "idle" again. */
export function showNotice(state, words) {
    document.body.dataset.state = state;
    document.querySelector('#notice p').textContent = words;
}
