// One tiny terrain of each kind and domain, with edits in all of its channels.
#pragma once

#include "support/failing_allocator.h"

#define SMALL_GROUP "small"
#define SMALL_PICTURE "\x89PNG"

typedef struct land_recipe {
    const char *name;
    bool is_voxel, edits_make_caves;
    const char *settings; ///< JSON, for the generator or for a volume.
    const char *density;
    const char *edits; ///< A script. May be NULL.
} land_recipe;

enum {
    BOUNDED_LAND,
    TORUS_LAND,
    ENDLESS_LAND,
    VOXEL_LAND,
    CAVE_LAND
};

/// In that order, and closed by one with no name. Each has ground at the origin, near a height of 0.
extern const land_recipe small_lands[];

bool read_settings(const land_recipe *land, loam_generate_desc *desc, loam_error *error);
bool add_land(loam_world *world, const land_recipe *land, loam_error *error);

/// A file of SMALL_PICTURE, which passes for a PNG.
test_path small_picture(void);

/// The path of the edited land, saved once with this ending.
test_path saved_land(const land_recipe *land, const char *ending);

/// These give a stage, whose `given` is a recipe, its world: with all in memory, or with nothing read yet.
bool make_edited_land(stage *on, loam_error *error);
bool open_edited_land(stage *on, loam_error *error);

bool run_script(loam_world *world, const char *json, loam_error *error);
