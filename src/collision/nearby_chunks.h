// Which chunks lie near a ball. A place is a key whose x and z go on counting through the copies of a torus.
#pragma once

#include <loam/collider.h>

typedef struct chunk_footprint {
    loam_chunk_key key;
    loam_extent copy;
    loam_window window; ///< A heightfield's samples.
    loam_box box;       ///< Terrain-local, in that copy. A heightfield's has all heights.
} chunk_footprint;

/// Whether a terrain has chunks above one another. Where it has not, each chunk is a column without end.
static inline bool chunks_are_stacked(const loam_terrain_info *info)
{
    return info->cell_y > 0;
}

static inline double chunk_metres(const loam_terrain_info *info)
{
    return info->chunk_cells * (info->cell.x < info->cell.z ? info->cell.x : info->cell.z);
}

chunk_footprint lm_chunk_footprint(const loam_terrain_info *info, loam_chunk_key place);

/// Goes through the places round a ball.
typedef struct place_walk {
    const loam_terrain_info *info;
    loam_vec3 centre; ///< Terrain-local.
    double radius;
    loam_chunk_key first, last, next;
    double most; ///< There are no more places than this.
} place_walk;

place_walk lm_place_walk(const loam_terrain_info *info, loam_interest ball, int32_t level);

/// Most of a volume is air or rock, so a large ball starts from a level whose chunks are about its size. 0 on a
/// heightfield.
int32_t lm_level_for_ball(const loam_terrain_info *info, double radius);

/// Metres from the ball's centre to a place. NaN where that is off the terrain.
double lm_place_gap(const place_walk *walk, loam_chunk_key place);

/// The next place in the box round the ball. False at the end.
bool lm_place_next(place_walk *walk, loam_chunk_key *place);

/// The revision of the chunk at a place; with `is_wide`, the newest among it and those that it touches.
bool lm_newest_revision(const loam_world *world, loam_terrain terrain, const loam_terrain_info *info,
                        loam_chunk_key place, bool is_wide, uint64_t *revision, loam_error *error);
