#pragma once

#include "delta/segments.h"
#include "world/paging/snapshot.h"
#include <loam/assets.h>

typedef struct asset_name {
    char text[LOAM_ASSET_NAME_SIZE];
    bool is_in_use; ///< Otherwise only an undo or a delta could bring it back.
} asset_name;

typedef struct save_job {
    loam_world *world;
    shared_folder *target;
    known_path *seen;
    bool is_copy;
    bool has_our_regions; ///< The target holds the world as it was last opened or saved.

    // The snapshot.
    uint64_t revision;
    ARRAY_OF(terrain *) terrains;   ///< Each with a reference.
    ARRAY_OF(saved_region) regions; ///< In the order of their terrains.
    ARRAY_OF(asset_name) assets;
    cJSON *manifest;
    bool is_served; ///< The world has clients, so its segments are kept even while there are none.
    name_array segments;
    delta_plan segment; ///< From the base to the snapshot, in a world that has clients.

    ARRAY_OF(saved_region *) pending;
    size_t first_pending;
    name_array kept; ///< Of the files that must stay.
} save_job;

static inline bool save_out_of_memory(loam_error *error)
{
    return FAIL(error, LOAM_ERROR_MEMORY, "out of memory while writing world.json");
}

bool lm_save_take_snapshot(save_job *work, loam_error *error);

void lm_save_release_terrains(save_job *work);

bool lm_save_write_snapshot(save_job *work, loam_error *error);
