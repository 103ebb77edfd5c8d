// Each fuzz target on its seeds, and on mutations of them that are the same in every run.
#include "fuzz/fuzz.h"

static void run_target(void **state)
{
    const fuzz_target *target = *state;
    seed_list seeds = {0};
    target->add_seeds(&seeds);
    for (int32_t i = 0; i < seeds.count; i++) {
        if (!feed_target(target, seeds.items[i].bytes, seeds.items[i].size)) {
            fail_msg("seed %d is refused", i);
        }
    }
    static uint8_t bytes[LARGEST_INPUT];
    uint64_t seed = 1;
    int32_t accepted = 0;
    for (int32_t run = 0; run < target->seeded_runs; run++) {
        const fuzz_input start = seeds.items[run % seeds.count];
        require(start.size <= sizeof bytes);
        memcpy(bytes, start.bytes, start.size);
        size_t size = start.size;
        for (int32_t left = random_int(&seed, 1, 2); left > 0; left--) {
            size = mutate(bytes, size, sizeof bytes, &seed);
        }
        accepted += feed_target(target, bytes, size);
    }
    free_seeds(&seeds);
    // A target whose mutations all fail, as at a checksum that it has stopped mending, tests next to nothing.
    print_message("%d of %d mutations were accepted\n", accepted, target->seeded_runs);
    assert_in_range(accepted, target->seeded_runs / 20, target->seeded_runs - target->seeded_runs / 20);
}

int main(void)
{
    struct CMUnitTest tests[32];
    size_t count = 0;
    for (; fuzz_targets[count]; count++) {
        tests[count] = (struct CMUnitTest){
            .name = fuzz_targets[count]->name, .test_func = run_target, .initial_state = (void *)fuzz_targets[count]};
    }
    return _cmocka_run_group_tests("fuzz", tests, count, NULL, NULL);
}
