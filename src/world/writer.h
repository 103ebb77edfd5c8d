#pragma once

#include <loam/world.h>

/// Takes and gives up the turn to change a world. Its terrains cannot go away in between.
bool lm_world_begin_writing(loam_world *world, loam_error *error);

void lm_world_end_writing(loam_world *world);
