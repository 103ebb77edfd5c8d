// The cache of scattered instances round the camera. An instance batch is all that one scatter rule draws on one
// terrain. It is divided into scatter cells, which are squares of ground. A cell's instances are listed by the core
// (loam_scatter_list) when it first comes into view, and again where the ground changes.
#pragma once

#include "render/models/models.h"

enum {
    CELLS_IN_RADIUS = 8, ///< Scatter cells from the viewer to the rule's radius.
    BATCH_SIDE = 2 * CELLS_IN_RADIUS + 2,
    BATCH_CELLS = BATCH_SIDE * BATCH_SIDE
};

typedef struct scatter_cell {
    int64_t x, z; ///< In scatter cells, from the terrain's local origin.
    bool is_listed, is_uploaded;
    loam_window stale; ///< The samples that have changed since it was listed.
    uint64_t biome_hash;
    loam_vec3 origin; ///< In the world. The positions of `instances` are relative to this.
    loam_box feet;    ///< The bounds of those positions, in the world.
    gpu_instance *instances;
    int32_t count;
    double distance; ///< From the eye, in the last pass that found it.
    GLuint buffer;   ///< The same instances, for impostors: relative to `sorted_from`, and nearest to it first.
    loam_vec3 sorted_from;
    uint32_t stamped[2]; ///< For each canopy map, the generation that it was last stamped into.
} scatter_cell;

typedef struct instance_batch {
    struct instance_batch *next;
    loam_terrain terrain;
    int32_t rule;
    int32_t model; ///< An index into the model library.
    uint64_t settings_hash, revision;
    double cell_size;     ///< Metres along a scatter cell's side.
    int64_t most_in_cell; ///< 0 where the rule is off.
    loam_biome_region *regions;
    size_t region_count, region_capacity;
    /// A toroidal grid round the viewer: a cell that falls out of range gives its place to one that comes into range.
    scatter_cell cells[BATCH_CELLS];
} instance_batch;

/// Marks the cells that the terrain's changes have reached, so that they are listed again.
bool lm_batch_follow_changes(instance_batch *batch, const scene *shown, const scene_terrain *land, loam_error *error);

/// Finds the cells that have instances within `radius` of the eye and within `margin` of the view's frustum, listing
/// them if need be. Writes them nearest first, and returns how many there are, or -1 on failure. In a world that never
/// waits, each call lists only the nearest few whose ground is in memory.
int32_t lm_batch_visible_cells(instance_batch *batch, scene *shown, const scene_terrain *land, const pass_view *view,
                               double margin, double radius, scatter_cell *found[BATCH_CELLS], loam_error *error);

void lm_batch_free(instance_batch *batch, const gl_api *gl, const loam_allocator *allocator);
