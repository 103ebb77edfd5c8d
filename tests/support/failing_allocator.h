// Allocation-failure injection. A test describes one call as a `trial`, and fail_each_allocation runs that call many
// times, failing a different allocation each time. It covers the world's allocator and cJSON's.
#pragma once

#include "support/plain.h"

#define TRIAL_WORLD "out.loam"

/// The objects that the call under test works on. The harness frees the world, batch, stroke and delta.
typedef struct stage {
    loam_world_desc desc; ///< For any world that the call makes.
    loam_world *world;
    loam_batch *batch;
    loam_stroke *stroke;
    loam_delta *delta;
    const void *given; ///< The trial's `given`.
} stage;

typedef bool stage_function(stage *on, loam_error *error);

typedef struct trial {
    const char *name;
    stage_function *prepare; ///< Sets up the stage; none of its allocations fails. May be NULL.
    stage_function *call;
    const void *given;
    uint64_t budget; ///< The world's memory budget, or 0 for the default.
    /// Whether a failure may leave files that TRIAL_WORLD does not refer to, for the next call to use or remove.
    bool leaves_files;
} trial;

/// A path in the trial's folder, whose files the harness checks for changes. It is emptied before each `prepare`.
test_path trial_path(const char *name);

/// Fails each allocation of the call in turn: first alone, and then together with all later ones. The call must either
/// give LOAM_ERROR_MEMORY and leave the world, its history and the files as they were, or succeed with its usual
/// result. Nothing may leak.
void fail_each_allocation(trial tried);

/// How many allocations have been requested from this allocator so far.
int64_t failing_allocator_requests(void);

/// Settings for a single-threaded world that uses this allocator and does not sync its files.
loam_world_desc failing_allocator_desc(void);
