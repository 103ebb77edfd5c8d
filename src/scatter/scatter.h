// What the tools that fell vegetation need to know of scatter.
#pragma once

#include "heightfield/felled_instances.h"

/// Finds the terrain-local place that an instance's id stands for, and the stump that felling it would leave. Fails
/// where the id names no candidate.
bool lm_scatter_place(const loam_world *world, loam_terrain handle, uint64_t id, loam_vec2 *place, stump *felled,
                      loam_error *error);
