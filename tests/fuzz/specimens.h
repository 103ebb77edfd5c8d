// Specimens are the small saved worlds from which fuzz seeds are made. Between them they have every kind, domain and
// channel.
#pragma once

#include "fuzz/trial.h"

#include "world/terrain.h"

enum {
    SPECIMEN_COUNT = 4
};

typedef enum specimen_delta {
    WHOLE_DELTA,
    UPDATE_OF_AREA,
    DELTA_OF_TERRAINS, ///< Whole, after terrains have been added, resized and given a texture as well.
    SPECIMEN_DELTAS
} specimen_delta;

typedef struct specimen {
    fuzz_input before, after; ///< Tar files, of the world as it was made and after its edits.
    fuzz_input patched;       ///< A later version of the world as it was made, with other edits in the same places.
    fuzz_input deltas[SPECIMEN_DELTAS]; ///< Of those edits, with no frame compressed.
    const char *edits;
    trial opened; ///< After the edits.
} specimen;

/// Made when it is first asked for. Any number picks one.
specimen *specimen_at(uint32_t number);

/// Adds the files of one of those tar files to TRIAL_FOLDER.
void trial_unpack(trial *run, fuzz_input tar);

/// Opens a world as the trial's own, and returns whether that worked.
bool trial_open(trial *run, const char *path);

/// Where packed bytes decode to a chunk of that terrain, gives the hash and the count of holes that go with them.
void mend_chunk(const terrain *land, loam_chunk_key key, fuzz_input packed, uint64_t *hash, uint32_t *holes);
