// Fuzz targets. libFuzzer runs them for as long as it is asked to, and seeded_test.c briefly in every test run.
//
// A target feeds one input to a parser and uses what comes of it. Besides what the sanitizers see, it fails where a
// refusal has no message or has changed something, and where what was accepted does not survive a save.
#pragma once

#include "base/memory.h"
#include "support/check.h"

#include <loam/loam.h>

enum {
    MOST_SEEDS = 32,
    LARGEST_INPUT = 96 << 10
};

typedef struct fuzz_input {
    uint8_t *bytes;
    size_t size;
} fuzz_input;

typedef struct seed_list {
    fuzz_input items[MOST_SEEDS];
    int32_t count;
} seed_list;

typedef struct fuzz_target {
    const char *name;
    void (*add_seeds)(seed_list *seeds); ///< Adds the seed corpus, of valid inputs. It is called once, before `feed`.
    bool (*feed)(fuzz_input input);      ///< Returns whether the input was accepted. A zero follows its bytes.
    int32_t seeded_runs;
} fuzz_target;

extern const fuzz_target manifest_target, region_target, tar_target, delta_target, script_target, document_target,
    asc_target, raw_target, image_target, colour_target, settings_target, density_target;

/// Closed by NULL.
extern const fuzz_target *const fuzz_targets[];

/// Runs a target on a copy of the bytes, in a block of just their size so that reading past them is seen.
bool feed_target(const fuzz_target *target, const uint8_t *bytes, size_t size);

/// Adds to an input, which starts zeroed, and keeps a zero after it.
void append_bytes(fuzz_input *input, const void *bytes, size_t size);
void append_text(fuzz_input *input, const char *text);
fuzz_input *new_seed(seed_list *seeds);
void seed_texts(seed_list *seeds, const char *const *texts, size_t count);
void free_seeds(seed_list *seeds);

/// Changes an input a little, in room for `capacity` bytes, and returns its new size. It knows numbers and JSON.
size_t mutate(uint8_t *bytes, size_t size, size_t capacity, uint64_t *seed);

/// The call succeeded, or its error says why not. `error` must have started zeroed.
bool explained(bool done, const loam_error *error);
