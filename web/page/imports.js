// The host_* functions that page.h declares, as an Emscripten library. Each calls the `host` object of site/main.js.
/* global mergeInto, LibraryManager, Module, UTF8ToString */
mergeInto(LibraryManager.library, {
    host_fetch__proxy: 'sync',
    host_fetch__sig: 'ii',
    host_fetch: function (path) {
        return Module.host.fetch(UTF8ToString(path));
    },
    host_choose_file: function (question) {
        Module.host.chooseFile(question);
    },
    host_store_autosave: function (path, name, isUnsaved) {
        Module.host.storeAutosave(UTF8ToString(path), UTF8ToString(name), Boolean(isUnsaved));
    },
    host_clear_autosave: function () {
        Module.host.clearAutosave();
    },
    host_autosave_failed: function (reason) {
        Module.host.autosaveFailed(UTF8ToString(reason));
    },
    host_set_title: function (title) {
        Module.host.setTitle(UTF8ToString(title));
    },
    host_copy: function (text) {
        Module.host.copy(UTF8ToString(text));
    },
    host_note_widget: function (label, x, y, isEnabled) {
        Module.host.noteWidget(UTF8ToString(label), x, y, Boolean(isEnabled));
    },
});
