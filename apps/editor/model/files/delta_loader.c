#include "model/files/delta_loader.h"

#include "model/common/paths.h"

#include <stdlib.h>

// The world's log tells the user of any conflicts.
static bool run_load(void *context, loam_error *error)
{
    const delta_loader *loader = context;
    size_t size = 0;
    void *bytes = path_read(loader->path.text, SIZE_MAX, &size, error);
    const bool done = bytes && loam_delta_apply(loader->document->world, bytes, size, error);
    free(bytes);
    return done;
}

static void finish_load(void *context, bool succeeded)
{
    const delta_loader *loader = context;
    if (succeeded) {
        messages_post(loader->messages, LOAM_LOG_NOTE, "Loaded %s", path_name(loader->path.text));
    }
}

void delta_loader_start(delta_loader *loader, const char *path)
{
    static const task load_task = {.title = "Loading", .run = run_load, .finish = finish_load};
    if (!tasks_claim_world(loader->tasks)) {
        return;
    }
    if (document_revision(loader->document) != loader->document->opened_revision) {
        messages_post(loader->messages, LOAM_LOG_WARNING, "Save this world and open it again, and then load %s.",
                      path_name(path));
    } else {
        loader->path = format_line("%s", path);
        tasks_start(loader->tasks, &load_task, loader);
    }
}
