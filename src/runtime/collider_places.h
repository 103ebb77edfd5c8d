// Which chunks lie near a ball. A place is a level 0 key whose x and z go on counting through the copies of a torus.
#pragma once

#include <loam/collider.h>

typedef struct chunk_place {
    loam_chunk_key key;
    loam_extent copy;
    loam_window window; ///< The chunk's samples.
    loam_box box;       ///< Terrain-local, in that copy. A heightfield's has no top or bottom.
} chunk_place;

chunk_place lm_chunk_place(const loam_terrain_info *info, loam_chunk_key place);

/// Goes through the places that a ball touches.
typedef struct place_walk {
    const loam_terrain_info *info;
    loam_vec3 centre; ///< Terrain-local.
    double radius;
    loam_chunk_key first, last, next;
    double most; ///< There are no more places than this.
} place_walk;

place_walk lm_place_walk(const loam_terrain_info *info, loam_interest ball);

/// Metres from the ball's centre to a place.
double lm_place_gap(const place_walk *walk, loam_chunk_key place);

/// The next place and its gap. False at the end.
bool lm_place_next(place_walk *walk, loam_chunk_key *place, double *gap);

/// The revision of the chunk at a place; with `is_wide`, the newest among it and those that it touches.
bool lm_place_revision(const loam_world *world, loam_terrain terrain, const loam_terrain_info *info,
                       loam_chunk_key place, bool is_wide, uint64_t *revision, loam_error *error);
