// A small hill-shaded map of the heightfield that the generator's settings would give. It is made from a coarse world
// of its own, by a job of its own, so it never makes the editor busy.
#pragma once

#include "model/common/form.h"
#include "model/common/job.h"

enum {
    PREVIEW_SIDE = 128
};

typedef struct preview_state {
    job job;
    loam_generate_desc desc;                         ///< The job's copy of the settings.
    uint32_t form_edits;                             ///< The form's count of edits when that copy was made.
    uint8_t draft[PREVIEW_SIDE * PREVIEW_SIDE * 4];  ///< The job draws here.
    uint8_t pixels[PREVIEW_SIDE * PREVIEW_SIDE * 4]; ///< The last finished map, as RGBA.
    uint32_t version;                                ///< Rises whenever `pixels` changes, from 0 before the first map.
    loam_error problem; ///< Set if the settings conflict with each other, though each field is valid.
} preview_state;

/// Collects a finished map, and if `may_start` is set, starts another when the settings have changed. `settings` edits
/// a loam_generate_desc. Returns whether a map is being made.
bool preview_update(preview_state *preview, const form *settings, bool may_start);

/// Cancels the job, and waits for it.
void preview_stop(preview_state *preview);
