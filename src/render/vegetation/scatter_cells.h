// A grove is what one scatter rule places round the camera, kept in square stands that are listed when first seen.
#pragma once

#include "render/models/models.h"
#include "render/scene/scene.h"

enum {
    STANDS_IN_RADIUS = 8,
    GROVE_SIDE = 2 * STANDS_IN_RADIUS + 2,
    GROVE_STANDS = GROVE_SIDE * GROVE_SIDE
};

typedef struct stand {
    int64_t x, z;
    bool is_listed, is_uploaded;
    loam_window stale; ///< The samples that have changed since it was listed.
    uint64_t biome_hash;
    loam_vec3 origin; ///< In the world. Its instances count from here.
    loam_box feet;    ///< Round where they stand, in the world.
    gpu_instance *instances;
    int32_t count;
    double distance; ///< From the eye, when it was last found.
    GLuint buffer;   ///< The same instances for drawing cards, from `sorted_from` and nearest to it first.
    loam_vec3 sorted_from;
    uint32_t stamped[2]; ///< The editions of the canopy maps that it is in.
} stand;

/// Stands wrap round the array, so one that falls out of range makes room for one that comes into it.
typedef struct grove {
    struct grove *next;
    loam_terrain terrain;
    int32_t rule, model;
    uint64_t settings_hash, revision;
    double stand_size;
    int64_t most_in_stand; ///< 0 where the rule is off.
    loam_biome_region *regions;
    size_t region_count, region_capacity;
    stand stands[GROVE_STANDS];
} grove;

/// Marks the stands that the terrain's changes have reached.
bool lm_grove_follow(grove *trees, const scene *shown, const scene_terrain *land, loam_error *error);

/// Lists the stands within `radius` that may have something within `margin` of the view. Writes those that have any
/// instances, nearest first, and returns how many there are, or -1. In a world that never waits it lists only the
/// nearest few whose ground has come.
int32_t lm_grove_stands(grove *trees, scene *shown, const scene_terrain *land, const pass_view *view, double margin,
                        double radius, stand *found[GROVE_STANDS], loam_error *error);

void lm_grove_free(grove *trees, const gl_api *gl, const loam_allocator *allocator);
