// What the tools need to know of scatter.
#pragma once

#include "heightfield/felled_instances.h"

/// The local place that an instance's id stands for, and the stump that it would leave. Fails where it names none.
bool lm_scatter_place(const loam_world *world, loam_terrain handle, uint64_t id, loam_vec2 *place, stump *felled,
                      loam_error *error);
