// The state of one save, which save.c, take_snapshot.c and write_snapshot.c share.
#pragma once

#include "delta/segments.h"
#include "world/paging/snapshot.h"
#include <loam/assets.h>

typedef struct asset_name {
    char text[LOAM_ASSET_NAME_SIZE];
    bool is_in_use; ///< A terrain uses it now. If not, only an undo or a delta could bring it back.
} asset_name;

typedef struct save_job {
    loam_world *world;
    shared_folder *target;
    known_path *seen;     ///< The world's record of the target path.
    bool is_copy;         ///< The world goes on reading from its former folder.
    bool has_our_regions; ///< The target holds the world as it was last opened or saved.

    // The snapshot.
    uint64_t revision;
    ARRAY_OF(terrain *) terrains;   ///< Each with a reference.
    ARRAY_OF(saved_region) regions; ///< In the order of their terrains.
    ARRAY_OF(asset_name) assets;
    cJSON *manifest;
    bool is_served;      ///< The world has clients, so world.json gets a list of segments, even an empty one.
    name_array segments; ///< The names of the segment files.
    delta_plan segment;  ///< From the base to the snapshot, in a world that has clients.

    ARRAY_OF(saved_region *) pending; ///< The regions that must be written.
    size_t first_pending;             ///< The start of the batch that is being written.
    name_array kept;                  ///< The names of the files in data/ that must not be deleted afterwards.
} save_job;

static inline bool save_out_of_memory(loam_error *error)
{
    return FAIL(error, LOAM_ERROR_MEMORY, "out of memory while writing world.json");
}

/// Fills in the snapshot. It becomes the world's writer for the time that this takes. In take_snapshot.c.
bool lm_save_take_snapshot(save_job *work, loam_error *error);

void lm_save_release_terrains(save_job *work);

/// Writes the regions, assets, index and segments, and then world.json. In write_snapshot.c.
bool lm_save_write_snapshot(save_job *work, loam_error *error);
