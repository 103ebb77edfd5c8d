// Matching the terrains that a delta names with those of this world, where they may have other ids.
#pragma once

#include "delta/apply/delta_load.h"

/// A terrain as the sender knows it.
typedef struct sent_terrain {
    const cJSON *entry; ///< The content of its FRAME_TERRAIN.
    uint32_t id;
    terrain_identity identity;
} sent_terrain;

/// The terrain of the draft that best matches, or NULL.
terrain *lm_find_sent_terrain(const delta_load *work, const sent_terrain *sent);

/// The id for a terrain that the delta adds: the sender's `id`, unless this world has given that to another terrain.
uint32_t lm_choose_local_id(delta_load *work, uint32_t id, terrain_identity identity, uint32_t parent_id);

/// Finds a terrain that the delta adds but that this world has already, from an earlier delta or because its own code
/// made the same. The draft may have removed it. NULL if there is none.
terrain *lm_find_sent_addition(const delta_load *work, const sent_terrain *sent, uint64_t first_version);

/// Finds the result of the same resize from an earlier delta, which the draft has removed. NULL if there is none.
terrain *lm_find_sent_successor(const delta_load *work, const sent_terrain *sent, const grid *shape);
