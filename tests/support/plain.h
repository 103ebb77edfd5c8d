// The reference heightfield. A `plain_field` is one flat array of heights, queried by brute force, and tests compare
// Loam's chunks and min/max trees with it. A few helpers for worlds and logs follow at the end.
#pragma once

#include <loam/loam.h>

#include "support/check.h"

typedef struct plain_field {
    loam_extent samples;
    loam_vec2 cell, corner;
    bool wrap;
    float *heights; ///< NaN at a hole sample.
} plain_field;

/// Flat ground at height 0, with 1 m cells and its corner at the origin.
plain_field plain_level(int32_t width, int32_t depth);

/// Rough hills of a random size and spacing. About `hole_share` of the samples are holes.
plain_field plain_random(uint64_t *seed, int32_t most_samples, double hole_share);

void plain_free(plain_field *field);

/// The sample at any index: clamped, or on a torus wrapped.
float *plain_at(const plain_field *field, int64_t x, int64_t z);

/// Adds the field to a world as a terrain.
loam_terrain plain_add(loam_world *world, const plain_field *field);

/// The distance to the nearest triangle, or INFINITY for a miss. It runs the Moller-Trumbore test on every triangle,
/// and on a torus covers one period only.
double plain_cast(const plain_field *field, loam_vec3 origin, loam_vec3 unit_direction, loam_vec3 *normal);

/// Fails unless the terrain's samples equal the field's, bit for bit, at every level.
void assert_same_ground(const loam_world *world, loam_terrain terrain, const plain_field *field);

loam_terrain_info info_of(const loam_world *world, loam_terrain terrain);

/// Sets one property from text, as `loam set` does.
void set_by_key(loam_world *world, loam_terrain terrain, const char *key, const char *text);

/// A world with a budget in bytes, or the default for 0.
loam_world *world_with_budget(uint64_t budget);

/// Counts what a world logs, and keeps the last message.
typedef struct log_record {
    int count;
    char last[1024];
} log_record;

loam_log recording_log(log_record *record);
