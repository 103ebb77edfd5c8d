// One target under libFuzzer, which has the command line to itself. LOAM_FUZZ names the target, and without it the
// names are listed. Its seeds are written into the folder LOAM_FUZZ_SEEDS, where that is set.
#include "fuzz/fuzz.h"

#include <stdio.h>

// NOLINTBEGIN(readability-identifier-naming)
int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned int seed);
// NOLINTEND(readability-identifier-naming)

static const fuzz_target *chosen;

static void write_seeds(const seed_list *seeds, const char *folder)
{
    for (int32_t i = 0; i < seeds->count; i++) {
        test_path path;
        loam_error error;
        snprintf(path.text, sizeof path.text, "%s/seed-%d", folder, i);
        assert_done(loam_system_files().write(NULL, path.text, seeds->items[i].bytes, seeds->items[i].size, &error),
                    &error);
    }
}

int LLVMFuzzerInitialize(int *count, char ***arguments) // NOLINT(readability-non-const-parameter)
{
    (void)count;
    (void)arguments;
    const char *name = getenv("LOAM_FUZZ"), *folder = getenv("LOAM_FUZZ_SEEDS");
    for (const fuzz_target *const *target = fuzz_targets; *target; target++) {
        if (!name) {
            puts((*target)->name);
        } else if (strcmp(name, (*target)->name) == 0) {
            chosen = *target;
        }
    }
    if (!chosen) {
        exit(name ? 2 : 0);
    }
    // Outside a test, cmocka would end the program without a word.
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    seed_list seeds = {0};
    chosen->add_seeds(&seeds);
    if (folder) {
        write_seeds(&seeds, folder);
    }
    free_seeds(&seeds);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    feed_target(chosen, bytes, size);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned int seed)
{
    uint64_t state = seed;
    return seed % 2 ? mutate(bytes, size, capacity, &state) : LLVMFuzzerMutate(bytes, size, capacity);
}
