// An Emscripten library. It only declares the bridge's imports: src/module.ts replaces them as it loads the module.
/* global mergeInto, LibraryManager */
`height after density paint pause log progress measure read write sync rename remove make_folder list lock unlock
same_folder anchor_open anchor_close anchor_is_at anchor_measure anchor_read`
    .split(/\s/)
    .forEach((name) => mergeInto(LibraryManager.library, { ['host_' + name]: function () {} }));
