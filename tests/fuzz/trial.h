// A trial is one run of a fuzz target: a world whose files are in memory, and the uses that a program would make of it.
#pragma once

#include "fuzz/fuzz.h"

#include "store/archive.h"

/// The world folder that a trial's files make up. Other worlds may be saved under it.
#define TRIAL_FOLDER "trial"

typedef struct trial {
    loam_world_desc desc;
    archive *files;
    loam_world *world; ///< Made or opened by the target, with `desc`.
    int32_t patience;  ///< How many more progress reports are allowed before a long call is cancelled.
} trial;

/// The trial must not move afterwards.
void trial_begin(trial *run);
void trial_begin_empty(trial *run);
void trial_end(trial *run);

void trial_write(trial *run, const char *path, fuzz_input content);
fuzz_input trial_read(trial *run, const char *path);

/// A hash of all terrains' ids, ground and properties.
uint64_t world_hash(const loam_world *world);

/// Queries each terrain, edits it and undoes that. Any of these may fail, since ground is read late.
void use_world(loam_world *world);

/// Where the world can be saved, what was saved must open and be the same. Returns whether it could be.
bool save_and_compare(trial *run, const char *path);
