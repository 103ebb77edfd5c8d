// Where scattered instances, such as trees, have been felled. The record of one is a stump, as in the world format.
// Each chunk keeps its own stumps, so they are paged, saved, undone and sent in deltas with it.
#pragma once

#include "heightfield/height_chunk.h"
#include "world/edit/draft.h"

/// A position on a heightfield, to a 65,536th of a chunk. Scatter rules that put instances at the same positions share
/// their stumps.
typedef struct stump {
    loam_chunk_key key;
    uint32_t mark; ///< The position within the chunk: z in the high 16 bits, and x in the low.
} stump;

/// The stump at a terrain-local position. On a torus the position must lie in the first period.
stump lm_stump_at(const grid *shape, loam_vec2 place);

/// Finds whether a rule's instance at that position has been felled or cleared. `edit` may be NULL.
bool lm_is_felled_or_cleared(const terrain *land, const draft *edit, int32_t rule, stump place, bool *is_down,
                             loam_error *error);

/// Adds a stump in a draft. Adding one that is already there succeeds and changes nothing.
bool lm_stump_add(draft *edit, terrain *land, stump felled, loam_error *error);
