// The parts of the heightfield's terrain_kind that have files of their own.
#pragma once

#include "collision/kind_colliders.h"
#include "query/kind_queries.h"
#include "world/streaming/stream_plan.h"

extern const kind_streaming lm_heightfield_streaming;
extern const kind_queries lm_heightfield_queries;
extern const kind_colliders lm_heightfield_colliders;
