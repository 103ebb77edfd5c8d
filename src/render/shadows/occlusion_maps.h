// Relief maps: the whole scene from above, at a few scales, with the shadows that its hills cast and the sky that they
// hide. They are made on the CPU, and again when the sun or the camera's surroundings change, or where the ground has.
#pragma once

#include "render/gpu/gl.h"
#include "render/scene/scene.h"

enum {
    RELIEF_MAPS = 4,
    RELIEF_FINER = 4 ///< How many times closer each map's texels are than the last one's.
};

/// Texel (0, 0) is at `corner`, in the world, and heights are measured from its y.
typedef struct relief_grid {
    loam_vec3 corner;
    double spacing;
    int32_t side;
} relief_grid;

typedef struct relief_map {
    relief_grid grid;
    float *heights;
    float *shadows;   ///< The height up to which each texel is in shadow.
    float *distances; ///< How far off the hill is that casts it, or 0 in the sun.
    uint16_t (*texels)[4];
    bool has_heights, has_shadows;
    uint64_t revision; ///< Of the ground that it shows.
    int32_t put_off;   ///< Frames for which a wide change has waited.
} relief_map;

typedef struct relief {
    texture texture;
    relief_map maps[RELIEF_MAPS]; ///< The widest first. It covers the scene, and the others follow the camera.
    int32_t planned;
    int32_t count;        ///< Those that can be used. In a world that never waits, the rest may lack their ground.
    uint64_t layout_hash; ///< Of which terrains there are, and where.
    uint64_t revision;    ///< Of their ground in the last frame.
    loam_vec3 sun;
} relief;

bool lm_relief_update(relief *maps, const gl_api *gl, scene *shown, int32_t side, loam_error *error);
void lm_relief_free(relief *maps, const gl_api *gl, const loam_allocator *allocator);

static inline loam_window all_texels(relief_grid grid)
{
    return (loam_window){0, 0, grid.side, grid.side};
}

// relief_heights.c

/// The height of the highest ground or sea at some of a grid's texels.
bool lm_relief_read_heights(const scene *shown, relief_grid grid, loam_window part, float *heights, loam_error *error);

/// Whether that would not have to wait. Otherwise the ground is asked for.
bool lm_relief_is_ready(const scene *shown, relief_grid grid, loam_window part);

/// The texels whose heights may have changed since a revision.
loam_window lm_relief_changed_texels(const scene *shown, relief_grid grid, uint64_t since);

// relief_light.c

/// These bring a map's texels up to date with its heights in `changed`, and return those that they have written.
loam_window lm_relief_find_openness(relief_map *map, loam_window changed, const loam_job_hooks *jobs);

/// `wider` is the map whose shadows come in at the edges, or NULL.
loam_window lm_relief_cast_shadows(relief_map *map, loam_window changed, const relief_map *wider, loam_vec3 sun);

/// Where there is neither.
#define RELIEF_VOID (-6e4f)
