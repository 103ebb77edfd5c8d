// Loading a delta, such as a player's save game, into the open world.
#include "editor.h"

#include <stdlib.h>
#include <string.h>

bool path_is_delta(const char *path)
{
    const char *extension = strrchr(path_name(path), '.');
    return extension && strcmp(extension, ".delta") == 0;
}

void *merge_read_file(const char *path, size_t *size, loam_error *error)
{
    const loam_file_hooks files = loam_system_files();
    uint64_t length = 0;
    if (!files.measure(NULL, path, &length, error)) {
        return NULL;
    }
    *size = (size_t)length;
    void *bytes = length < SIZE_MAX ? malloc(*size + 1) : NULL;
    if (!bytes) {
        *error = (loam_error){.code = LOAM_ERROR_MEMORY, .message = "there is not enough memory to read the delta"};
    } else if (!files.read(NULL, path, 0, bytes, *size, error)) {
        free(bytes);
        return NULL;
    }
    return bytes;
}

// The world's log tells the user of any conflicts.
static bool run_merge(void *context, loam_error *error)
{
    editor *ed = context;
    size_t size = 0;
    void *bytes = merge_read_file(ed->task_path.text, &size, error);
    const bool done = bytes && loam_delta_apply(ed->world, bytes, size, error);
    free(bytes);
    return done;
}

static void finish_merge(editor *ed, bool succeeded)
{
    if (succeeded) {
        editor_say(ed, LOAM_LOG_NOTE, line_of("Loaded %s", path_name(ed->task_path.text)).text);
    }
}

// A delta takes the place of earlier changes, and cannot be undone. So it goes only onto a world that has none.
void editor_merge(editor *ed, const char *path)
{
    static const task merging = {.title = "Loading", .run = run_merge, .finish = finish_merge};
    if (!editor_take_turn(ed)) {
        return;
    }
    if (loam_world_get_stats(ed->world).revision != ed->opened_revision) {
        editor_say(ed, LOAM_LOG_WARNING,
                   line_of("Save this world and open it again, and then load %s.", path_name(path)).text);
    } else {
        ed->task_path = line_of("%s", path);
        editor_start(ed, &merging);
    }
}
