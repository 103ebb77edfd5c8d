// A batch's insides.
#pragma once

#include "tools/order.h"

struct loam_batch {
    loam_world *world;
    order *orders;
    size_t count, capacity;
    uint64_t samples, limit;
    terrain_change *applied; ///< Its own record of the chunks that it last changed.
};

/// Takes a finished order, and releases it on failure.
bool lm_batch_push(loam_batch *batch, order *task, loam_error *error);

/// Drops the orders after the first `count`.
void lm_batch_truncate(loam_batch *batch, size_t count);

static inline bool batch_given(const loam_batch *batch, loam_error *error)
{
    return batch || FAIL(error, LOAM_ERROR_ARGUMENT, "the batch is NULL");
}
