// Where instances of scatter have been felled. Each chunk keeps its own, so they are paged, saved, undone and sent
// with it.
#pragma once

#include "terrain/draft.h"
#include "terrain/height_chunk.h"

/// A place on a heightfield, to a 65,536th of a chunk. Rules that place alike share their stumps.
typedef struct stump {
    loam_chunk_key key;
    uint32_t mark; ///< z in the high half, and x in the low.
} stump;

/// At a local place on the terrain, or in a torus's first period.
stump lm_stump_at(const grid *shape, loam_vec2 place);

/// The index, in its chunk's planes, of the sample that is nearest to a mark.
static inline int32_t sample_near_mark(uint32_t mark)
{
    const int32_t shift = 16 - CHUNK_SHIFT, half = 1 << (shift - 1);
    return (((int32_t)(mark >> 16) + half) >> shift) * CHUNK_SIDE + (((int32_t)(mark & 0xffff) + half) >> shift);
}

/// Whether a rule's instance there has been felled or cleared. `edit` may be NULL.
bool lm_is_cut_down(const terrain *land, const draft *edit, int32_t rule, stump place, bool *is_down,
                    loam_error *error);

bool lm_stump_add(draft *edit, terrain *land, stump felled, loam_error *error);
