// The heightfield's table of operations: `largest_packed` must hold the worst case.
#include "support/check.h"

#include "base/memory.h"
#include "heightfield/height_chunk.h"

TEST(the_fullest_chunk_packs_within_its_room)
{
    const loam_allocator allocator = {0};
    const uint32_t all = CHANNEL_BIT(CHANNEL_COUNT) - 1;
    height_chunk *ground = lm_height_chunk_create_with_stump_room(&allocator, NULL, all, MOST_STUMPS, NULL);
    uint8_t *bytes = malloc(2 * lm_kinds[LOAM_KIND_HEIGHTFIELD]->largest_packed);
    require(ground && bytes);
    uint64_t seed = 1;
    for (loam_channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        const size_t side = (size_t)channel_side(channel);
        for (size_t i = 0; i < side * side * lm_channels[channel].item_size; i++) {
            ((uint8_t *)ground->planes[channel])[i] = (uint8_t)random_int(&seed, 0, 255);
        }
    }
    for (int32_t i = 0; i < CHUNK_SAMPLES; i++) {
        ((float *)ground->planes[LOAM_CHANNEL_HEIGHT])[i] = (float)random_between(&seed, -1e7, 1e7);
    }
    for (ground->stump_count = 0; ground->stump_count < MOST_STUMPS; ground->stump_count++) {
        ground->stumps[ground->stump_count] = (uint32_t)ground->stump_count;
    }
    byte_writer writer = {bytes};
    require(lm_kinds[LOAM_KIND_HEIGHTFIELD]->pack(&allocator, (const chunk *)ground, &writer, NULL));
    assert_in_range(writer.next - bytes, 150000, lm_kinds[LOAM_KIND_HEIGHTFIELD]->largest_packed - PLANE_OVERHEAD);
    free(bytes);
    lm_release(&allocator, ground);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fullest_chunk_packs_within_its_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
