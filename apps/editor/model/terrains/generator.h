// The settings of the Generate page, and the task that adds a generated terrain to the world.
#pragma once

#include "model/camera/viewer.h"
#include "model/common/form.h"
#include "model/common/messages.h"
#include "model/document/document.h"
#include "model/document/selection.h"
#include "model/document/tasks.h"
#include "model/terrains/preview.h"

enum {
    GENERATOR_KINDS = LOAM_KIND_VOXEL + 1
};

typedef struct generator_state {
    message_log *messages;
    open_document *document;
    task_runner *tasks;
    selection_state *selection;
    viewer *viewer;
    const preview_state *preview;

    loam_kind kind;              ///< The kind of terrain to generate.
    form forms[GENERATOR_KINDS]; ///< By kind: a loam_generate_desc and a loam_voxel_desc.
    /// If no cell size is given, a heightfield gets at most this many samples along a side. 0 for no limit.
    int32_t most_samples;
    loam_terrain made; ///< The task's result.
} generator_state;

/// Returns false if memory runs out.
bool generator_init(generator_state *generator);
void generator_free(generator_state *generator);

/// The settings for the chosen kind.
form *generator_form(generator_state *generator);

/// Whether the preview shows the chosen kind.
bool generator_has_preview(const generator_state *generator);

/// Why the settings cannot be used, or NULL.
const char *generator_problem(const generator_state *generator);

/// Starts the task, unless a field is invalid or the editor is busy.
void generator_start(generator_state *generator);
