// A batch: a list of packed edit commands that is applied as one undo step.
#pragma once

#include "tools/command/command.h"

/// A batch's state at some moment, to which it can be cut back.
typedef struct batch_mark {
    size_t size;
    loam_batch_reach reach;
} batch_mark;

struct loam_batch {
    loam_world *world;
    byte_buffer commands; ///< Packed commands, which own their lists.
    loam_batch_reach reach;
    uint64_t limit;          ///< The most samples that it may touch.
    terrain_change *applied; ///< The batch's own copy of the changes that it last made.
};

/// Appends a prepared command and takes over its lists. On failure it releases the command.
bool lm_batch_push(loam_batch *batch, edit_command *command, loam_error *error);

/// Drops the commands that were added after a mark.
void lm_batch_truncate(loam_batch *batch, batch_mark mark);

/// The batch's commands from byte `first` on, for lm_command_unpack.
static inline byte_reader batch_commands(const loam_batch *batch, size_t first)
{
    const uint8_t *bytes = batch->commands.bytes;
    return bytes ? (byte_reader){bytes + first, bytes + batch->commands.size} : (byte_reader){0};
}

static inline bool batch_given(const loam_batch *batch, loam_error *error)
{
    return batch || FAIL(error, LOAM_ERROR_ARGUMENT, "the batch is NULL");
}
