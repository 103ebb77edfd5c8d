// An Emscripten library. It only declares the imports of bridge.c: src/module.ts replaces them as it loads the module.
/* global mergeInto, LibraryManager */
'height after density paint pause log progress measure read write sync rename remove make_folder list'
    .split(' ')
    .forEach((name) => mergeInto(LibraryManager.library, { ['host_' + name]: function () {} }));
