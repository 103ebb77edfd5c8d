// A batch's insides.
#pragma once

#include "tools/command/command.h"

/// How far a batch has got, to which it can go back.
typedef struct batch_mark {
    size_t size;
    loam_batch_reach reach;
} batch_mark;

struct loam_batch {
    loam_world *world;
    byte_buffer commands; ///< Packed orders, which own their lists.
    loam_batch_reach reach;
    uint64_t limit;
    terrain_change *applied; ///< Its own record of the chunks that it last changed.
};

/// Takes a finished order, and releases it on failure.
bool lm_batch_push(loam_batch *batch, edit_command *task, loam_error *error);

/// Drops the orders after a mark.
void lm_batch_truncate(loam_batch *batch, batch_mark mark);

/// The batch's orders from a number of bytes on, for lm_command_unpack.
static inline byte_reader batch_commands(const loam_batch *batch, size_t first)
{
    const uint8_t *bytes = batch->commands.bytes;
    return bytes ? (byte_reader){bytes + first, bytes + batch->commands.size} : (byte_reader){0};
}

static inline bool batch_given(const loam_batch *batch, loam_error *error)
{
    return batch || FAIL(error, LOAM_ERROR_ARGUMENT, "the batch is NULL");
}
