// Where instances of scatter have been felled. Each chunk keeps its own, so they are paged, saved, undone and sent
// with it.
#pragma once

#include "heightfield/height_chunk.h"
#include "world/edit/draft.h"

/// A place on a heightfield, to a 65,536th of a chunk. Rules that place alike share their stumps.
typedef struct stump {
    loam_chunk_key key;
    uint32_t mark; ///< z in the high half, and x in the low.
} stump;

/// At a local place on the terrain, or in a torus's first period.
stump lm_stump_at(const grid *shape, loam_vec2 place);

/// Whether a rule's instance there has been felled or cleared. `edit` may be NULL.
bool lm_is_felled_or_cleared(const terrain *land, const draft *edit, int32_t rule, stump place, bool *is_down,
                             loam_error *error);

bool lm_stump_add(draft *edit, terrain *land, stump felled, loam_error *error);
