#pragma once

#include "delta/apply/delta_load.h"

/// A terrain as the sender knows it.
typedef struct sent_terrain {
    const cJSON *entry;
    uint32_t id;
    terrain_identity identity;
} sent_terrain;

terrain *lm_find_sent_terrain(const delta_load *work, const sent_terrain *sent);

uint32_t lm_choose_local_id(delta_load *work, uint32_t id, terrain_identity identity, uint32_t parent_id);

terrain *lm_find_sent_addition(const delta_load *work, const sent_terrain *sent, uint64_t first_version);

terrain *lm_find_sent_successor(const delta_load *work, const sent_terrain *sent, const grid *shape);
