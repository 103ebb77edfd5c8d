// The functions that page.h imports, as an Emscripten library. Each hands over to the `host` that site/main.js gives.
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
    host_keep: function (path, name, isUnsaved) {
        Module.host.keep(UTF8ToString(path), UTF8ToString(name), Boolean(isUnsaved));
    },
    host_keep_nothing: function () {
        Module.host.keepNothing();
    },
    host_cannot_keep: function (reason) {
        Module.host.cannotKeep(UTF8ToString(reason));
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
