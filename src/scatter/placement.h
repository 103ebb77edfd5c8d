// How vegetation and rocks are placed, whatever the version.
//
// Saved games name felled instances by their places, so a released version never moves an instance. A terrain's
// `scatter.version` picks one. To add a version, fill in a scatter_placement in a folder of its own, list it in
// versions.c, and raise LOAM_SCATTER_VERSION.
#pragma once

#include <loam/loam.h>

#include "heightfield/felled_instances.h"

enum {
    /// An instance's id has the index of its rule from this bit up. The lower bits are the placement's.
    ID_RULE_SHIFT = 58
};

/// One rule on one terrain, with what a placement needs to know of the terrain.
typedef struct scatter_site {
    const loam_world *world;
    loam_terrain terrain;
    terrain *land; ///< The caller holds a reference. It is NULL where candidates are only counted.
    loam_terrain_info info;
    loam_scatter_rule rule;
    int32_t index; ///< Of the rule.
    double sea_level;
    bool has_sea;
    bool is_on; ///< Whether the rule places anything on this terrain.
    const struct scatter_placement *placement;
} scatter_site;

/// One version of the placement. Areas and places are terrain-local.
typedef struct scatter_placement {
    /// The most instances that an area of this size can hold, whatever the ground.
    double (*count_candidates)(const scatter_site *site, loam_vec2 size);
    /// The body of loam_scatter_list, for a rule that is on and an area that has been checked.
    int64_t (*list)(const scatter_site *site, loam_rect area, loam_instance *instances, int64_t capacity,
                    loam_error *error);
    /// Where the instance with an id would stand, and the stump that it would leave. False if that is out of reach.
    bool (*locate)(const scatter_site *site, uint64_t id, loam_vec2 *place, stump *felled);
} scatter_placement;

/// Version n is at index n - 1.
extern const scatter_placement *const lm_scatter_versions[];

/// The most cells of a lattice that an area of some size can touch.
static inline double cells_within(loam_vec2 pitch, loam_vec2 size)
{
    return (floor(MAX(size.x, 0) / pitch.x) + 2) * (floor(MAX(size.z, 0) / pitch.z) + 2);
}
