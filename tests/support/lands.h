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

/// The recipes, in the order above, ending with one that has no name. Each has ground at the origin, near a height of
/// 0.
extern const land_recipe small_lands[];

bool read_settings(const land_recipe *land, loam_generate_desc *desc, loam_error *error);
bool add_land(loam_world *world, const land_recipe *land, loam_error *error);

/// The path of a file that holds SMALL_PICTURE, which is enough to be taken for a PNG.
test_path small_picture(void);

/// Saves the edited land on first use, under a name that ends in `ending`, and returns the path.
test_path saved_land(const land_recipe *land, const char *ending);

/// These set up the world of a stage whose `given` is a recipe. The first builds it in memory; the second opens a saved
/// copy, of which no ground has been read yet.
bool make_edited_land(stage *on, loam_error *error);
bool open_edited_land(stage *on, loam_error *error);

bool run_script(loam_world *world, const char *json, loam_error *error);
