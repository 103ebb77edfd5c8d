// The insides of loam_colliders. The set tracks every terrain of its world, and within each terrain the chunks that are
// near a sphere of interest. collider_set.c updates it, and collider_queries.c reads it.
#pragma once

#include "base/maths/rect_tree.h"
#include "collision/collider_pool.h"
#include "collision/kind_colliders.h"
#include "world/chunk/key_map.h"

/// A chunk that an interest is near, and its colliders.
typedef struct tracked_chunk {
    loam_chunk_key key;      ///< Unwrapped, as in nearby_chunks.h.
    int32_t ground, scatter; ///< Ids in the pool, or NO_COLLIDER.
    uint64_t last_wanted;    ///< The number of the last update in which an interest was near.
    bool is_current;         ///< Whether it was brought up to date with `revision`.
    /// Above level 0 a chunk has no colliders. This says that it has no surface, so its children need none.
    bool is_blank;
    uint64_t revision, settings; ///< The terrain's revision and `settings_and_biomes` when it was last checked.
    uint64_t input_hash;         ///< A hash of all that its colliders were built from.
} tracked_chunk;

typedef struct tracked_terrain {
    collider_source source;
    key_map *chunks; ///< Of tracked_chunk. NULL before the first is added.
} tracked_terrain;

struct loam_colliders {
    const loam_world *world;
    const loam_allocator *allocator;
    loam_colliders_desc desc;
    collider_pool pool;
    tracked_terrain *terrains; ///< In the order of their ids.
    size_t terrain_count, terrain_capacity;
    rect_tree terrain_tree; ///< The bounds, seen from above, of the terrains that have physics. Items index `terrains`.
    size_t terrain_tree_capacity;
    bool has_current_terrains; ///< Whether `terrains` is up to date with `world_revision`.
    uint64_t world_revision;
    uint64_t updates;     ///< The number of the current update.
    int32_t wanted_count; ///< The chunks wanted so far in this update.
};

static inline bool is_valid_sphere(loam_interest sphere)
{
    return vec3_is_finite(sphere.position) && sphere.radius >= 0;
}

/// A rect_test for a loam_interest.
static inline bool rect_meets_sphere(const void *context, const loam_rect *bounds)
{
    const loam_interest *sphere = context;
    const loam_vec2 place = {sphere->position.x, sphere->position.z};
    const loam_rect area = rect_widened((loam_rect){place, place}, sphere->radius);
    return rect_meets(&area, bounds);
}

// Whether a sphere certainly needs more than `max_chunks`, so that iterating over its box would be wasted. The box has
// up to twice the chunks of the sphere, and the limit also allows for the hysteresis margin.
static inline bool is_too_wide(const loam_colliders *set, const nearby_chunks *nearby)
{
    return nearby->key_count > 4.0 * set->desc.max_chunks + 64;
}

static inline bool chunk_is_current(const tracked_terrain *land, const tracked_chunk *found)
{
    return found && found->is_current && found->revision == land->source.info.revision;
}
