// Which chunks of a terrain lie near a sphere, and where each of them is.
//
// The keys here are unwrapped: on a torus their x and z go on counting through its copies, so that each copy of a chunk
// has a key, and a collider, of its own. On other terrain an unwrapped key is the chunk's ordinary key.
#pragma once

#include <loam/collider.h>

/// The space and the samples that an unwrapped key stands for.
typedef struct chunk_footprint {
    loam_chunk_key key; ///< The ordinary key.
    loam_extent copy;   ///< Which copy of a torus.
    loam_window window; ///< The chunk's samples, on a heightfield.
    loam_box box;       ///< Terrain-local, in that copy. On a heightfield it spans all heights.
} chunk_footprint;

/// Whether a terrain has chunks above one another. Where it has not, each chunk is a column without end.
static inline bool chunks_are_stacked(const loam_terrain_info *info)
{
    return info->cell_y > 0;
}

/// The shorter horizontal side of a chunk of level 0.
static inline double chunk_metres(const loam_terrain_info *info)
{
    return info->chunk_cells * (info->cell.x < info->cell.z ? info->cell.x : info->cell.z);
}

chunk_footprint lm_chunk_footprint(const loam_terrain_info *info, loam_chunk_key unwrapped);

/// An iterator over the unwrapped keys of one level in the bounding box of a sphere.
typedef struct nearby_chunks {
    const loam_terrain_info *info;
    loam_vec3 centre; ///< Terrain-local.
    double radius;
    loam_chunk_key first, last, next;
    double key_count; ///< How many keys the box holds. A double, since the product may be huge.
} nearby_chunks;

nearby_chunks lm_nearby_chunks_begin(const loam_terrain_info *info, loam_interest sphere, int32_t level);

/// The level at which to start searching a sphere. Most of a volume is air or rock, so a large sphere starts from a
/// level whose chunks are about its size. On a heightfield it is always 0.
int32_t lm_level_for_sphere(const loam_terrain_info *info, double radius);

/// Metres from the sphere's centre to a chunk. NaN where the chunk is off the terrain.
double lm_nearby_chunk_distance(const nearby_chunks *nearby, loam_chunk_key unwrapped);

/// Gives the next key. False at the end.
bool lm_nearby_chunks_next(nearby_chunks *nearby, loam_chunk_key *unwrapped);

/// The revision of a chunk of level 0 or, with `with_neighbours`, the newest among that chunk and those that touch it.
bool lm_newest_revision(const loam_world *world, loam_terrain terrain, const loam_terrain_info *info,
                        loam_chunk_key unwrapped, bool with_neighbours, uint64_t *revision, loam_error *error);
