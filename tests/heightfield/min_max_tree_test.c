// Both builds of the kernel for a chunk's min/max tree, against a plain loop.
#include "heightfield/height_chunk.h"
#include "support/plain.h"

static height_chunk ground;

static bool build(bool is_best)
{
    bool (*const kernels[2])(height_chunk *) = {lm_build_height_tree_baseline, BEST_KERNEL(lm_build_height_tree)};
    return kernels[is_best](&ground);
}

static void assert_range(float low, float high, int32_t first_x, int32_t first_z, int32_t cells)
{
    float least = INFINITY, most = -INFINITY;
    for (int32_t z = first_z; z <= first_z + cells; z++) {
        for (int32_t x = first_x; x <= first_x + cells; x++) {
            least = fminf(least, ground.heights[z * CHUNK_SIDE + x]);
            most = fmaxf(most, ground.heights[z * CHUNK_SIDE + x]);
        }
    }
    require(low == least && high == most);
}

TEST(each_block_has_the_least_and_the_most_of_its_samples)
{
    uint64_t seed = 1;
    for (int round = 0; round < 20; round++) {
        for (int32_t i = 0; i < CHUNK_SAMPLES; i++) {
            ground.heights[i] = (float)random_between(&seed, -1e7, 1e7);
        }
        require(build(round % 2));
        assert_range(ground.base.range.low, ground.base.range.high, 0, 0, CHUNK_CELLS);
        for (int32_t large = 0; large < 16; large++) {
            const int32_t x = large % 4 * 16, z = large / 4 * 16;
            assert_range(ground.large_blocks.low[large], ground.large_blocks.high[large], x, z, 16);
            const block_ranges *within = &ground.small_blocks[large];
            for (int32_t i = 0; i < 16; i++) {
                assert_range(within->low[i], within->high[i], x + i % 4 * 4, z + i / 4 * 4, 4);
            }
        }
    }
}

TEST(one_bad_height_is_found_wherever_it_lies)
{
    const float bad[] = {NAN, INFINITY, -INFINITY, 2e7f, -2e7f};
    memset(ground.heights, 0, sizeof ground.heights);
    for (int32_t i = 0; i < CHUNK_SAMPLES; i++) {
        for (int kind = 0; kind < 5; kind++) {
            ground.heights[i] = bad[kind];
            require(!build(false) && !build(true));
        }
        ground.heights[i] = 0;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_block_has_the_least_and_the_most_of_its_samples),
        cmocka_unit_test(one_bad_height_is_found_wherever_it_lies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
