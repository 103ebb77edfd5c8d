#include "model/document/document.h"

#include "model/common/job.h"
#include "model/common/paths.h"

#include <assert.h>

bool document_init(open_document *document, const loam_world_desc *host, loam_error *error)
{
    document->host = host ? *host : loam_world_defaults();
    document->host.log = messages_log_hook(document->messages);
    document->host.progress = job_progress();
    document->world = loam_world_create(&document->host, error);
    return document->world != NULL;
}

static void close_world(open_document *document)
{
    document->listener.will_close(document->listener.context);
    loam_world_destroy(document->world);
    document->world = NULL;
}

void document_free(open_document *document)
{
    close_world(document);
}

void document_replace(open_document *document, loam_world *world, text_line path)
{
    assert(world && world != document->world);
    close_world(document);
    document->world = world;
    document->worlds_opened++;
    document->path = path;
    document->opened_revision = document->saved_revision = document_revision(document);
    document->listener.did_open(document->listener.context);
}

void document_refresh(open_document *document)
{
    const loam_history_info history = loam_history_get_info(document->world);
    document->cancelled_steps = history.redo_steps > 0 ? document->cancelled_steps : 0;
    document->undo_steps = history.undo_steps;
    document->redo_steps = history.redo_steps - document->cancelled_steps;
    assert(document->redo_steps >= 0);
    if (document_revision(document) != document->seen_revision) {
        document->seen_revision = document_revision(document);
        document->last_change = document->clock;
    }
    document->listener.did_refresh(document->listener.context);
}

uint64_t document_revision(const open_document *document)
{
    return loam_world_get_stats(document->world).revision;
}

bool document_is_unsaved(const open_document *document)
{
    return document_revision(document) != document->saved_revision;
}

void document_set_saved(open_document *document, bool is_saved)
{
    document->saved_revision = is_saved ? document_revision(document) : UINT64_MAX;
}

text_line document_title(const open_document *document)
{
    const char *path = document->path.text;
    return format_line("%s%s", path[0] ? path_name(path) : "Untitled", document_is_unsaved(document) ? " *" : "");
}

text_line document_terrain_label(const open_document *document, loam_terrain terrain)
{
    loam_properties properties = loam_properties_defaults();
    loam_terrain_get_properties(document->world, terrain, &properties, NULL);
    return format_line("%s", properties.name[0] ? properties.name : "terrain");
}

loam_terrain document_first_terrain(const open_document *document)
{
    loam_terrain first = {0};
    loam_terrain_list(document->world, &first, 1);
    return first;
}

bool document_is_streaming(const open_document *document)
{
    return document->never_waits && loam_stream_get_stats(document->world).waiting_chunks > 0;
}

checkpoint document_checkpoint(const open_document *document)
{
    return (checkpoint){document_revision(document), !document_is_unsaved(document)};
}

void document_roll_back(open_document *document, checkpoint start)
{
    loam_error error;
    if (document_revision(document) == start.revision) {
        return;
    }
    if (!loam_undo(document->world, &error)) {
        messages_post_error(document->messages, &error);
        return;
    }
    document->cancelled_steps = 1;
    if (start.was_saved) {
        document_set_saved(document, true);
    }
}
