// Which terrain is selected, and which page the side panel shows. Neither can be changed while the editor is busy.
#pragma once

#include "model/common/messages.h"
#include "model/document/document.h"
#include "model/document/drag.h"
#include "model/document/tasks.h"

/// What the side panel shows under the list of terrains.
typedef enum panel_page {
    PAGE_TERRAIN,
    PAGE_PROPERTIES,
    PAGE_TOOL,
    PAGE_GENERATE,
    PAGE_IMPORT,
    PAGE_EXPORT
} panel_page;

/// How the editor hears of changes, so that the selection need not know the parts that follow it.
typedef struct selection_listener {
    void (*did_select)(void *context);    ///< Another terrain has been selected.
    void (*did_show_page)(void *context); ///< A page has been opened, or opened afresh.
    void *context;
} selection_listener;

typedef struct selection_state {
    message_log *messages;
    open_document *document;
    drag_state *drag;
    task_runner *tasks;
    selection_listener listener;

    loam_terrain terrain; ///< Its id is 0 in an empty world.
    panel_page page;
} selection_state;

/// Selects a terrain and shows its main page. With no terrain it shows the generator.
void selection_select(selection_state *selection, loam_terrain terrain);
void selection_show_page(selection_state *selection, panel_page page);

/// Goes back to the selected terrain's main page, which also puts any tool away.
void selection_close_page(selection_state *selection);

/// False if nothing is selected, or if the terrain has since been removed.
bool selection_exists(const selection_state *selection);

/// Holds only defaults if no terrain is selected.
loam_terrain_info selection_info(const selection_state *selection);

/// The selected terrain, or its parent heightfield if it is that heightfield's caves.
loam_terrain selection_parent_or_self(const selection_state *selection);

/// Removes the selected terrain from the world, as one undo step.
void selection_remove_terrain(selection_state *selection);
