// Fails each allocation of a call in turn: those of the world's allocator, and those of cJSON.
#pragma once

#include "support/plain.h"

#define FAMINE_WORLD "out.loam"

/// What a call works on. The world, the batch, the stroke and the delta are freed for it.
typedef struct stage {
    loam_world_desc desc; ///< For any world that the call makes.
    loam_world *world;
    loam_batch *batch;
    loam_stroke *stroke;
    loam_delta *delta;
    const void *given;
} stage;

typedef bool stage_function(stage *on, loam_error *error);

typedef struct trial {
    const char *name;
    stage_function *prepare; ///< Has all the memory that it wants. May be NULL.
    stage_function *call;
    const void *given;
    uint64_t budget; ///< Of the world, or 0 for the default.
    /// Whether a failure may leave files that FAMINE_WORLD does not refer to, for the next call to use or remove.
    bool leaves_files;
} trial;

/// A path in the folder whose files count as part of what a call changes. It is emptied before each `prepare`.
test_path famine_path(const char *name);

/// Each allocation fails alone, and then with all after it. The call must either give LOAM_ERROR_MEMORY, with the
/// world, its history and the files as they were, or succeed as it does with memory to spare. Nothing may leak.
void starve(trial tried);

/// How many allocations the worlds of any stage have asked for.
int64_t famine_requests(void);
loam_world_desc famine_desc(void);
