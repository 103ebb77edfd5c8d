#include "model/document/selection.h"

void selection_select(selection_state *selection, loam_terrain terrain)
{
    if (tasks_are_busy(selection->tasks)) {
        return;
    }
    selection_show_page(selection, terrain.id ? PAGE_TERRAIN : PAGE_GENERATE);
    if (terrain.id != selection->terrain.id) {
        selection->terrain = terrain;
        selection->listener.did_select(selection->listener.context);
    }
}

void selection_show_page(selection_state *selection, panel_page page)
{
    if (tasks_are_busy(selection->tasks)) {
        return;
    }
    drag_end(selection->drag);
    selection->page = page;
    selection->listener.did_show_page(selection->listener.context);
}

void selection_close_page(selection_state *selection)
{
    selection_select(selection, selection->terrain);
}

bool selection_exists(const selection_state *selection)
{
    return loam_terrain_exists(selection->document->world, selection->terrain);
}

loam_terrain_info selection_info(const selection_state *selection)
{
    loam_terrain_info info = loam_terrain_info_defaults();
    loam_terrain_get_info(selection->document->world, selection->terrain, &info, NULL);
    return info;
}

loam_terrain selection_parent_or_self(const selection_state *selection)
{
    const loam_terrain parent = selection_info(selection).parent;
    return parent.id ? parent : selection->terrain;
}

void selection_remove_terrain(selection_state *selection)
{
    if (!selection->terrain.id || !tasks_claim_world(selection->tasks)) {
        return;
    }
    const text_line label = document_terrain_label(selection->document, selection->terrain);
    loam_error error;
    if (loam_terrain_remove(selection->document->world, selection->terrain, &error)) {
        messages_post(selection->messages, LOAM_LOG_NOTE, "Removed %s. Undo brings it back.", label.text);
    } else {
        messages_post_error(selection->messages, &error);
    }
    document_refresh(selection->document);
}
