// The scratch file, which holds unsaved chunks that have been evicted.
#include "base/memory.h"
#include "store/region_file.h"
#include "store/scratch.h"
#include "support/check.h"

#include <string.h>

// A voxel chunk with noisy densities and paint can come close to the largest size.
TEST(blocks_up_to_the_largest_packed_chunk_come_back_and_their_room_is_reused)
{
    static uint8_t written[LARGEST_PACKED_CHUNK], found[LARGEST_PACKED_CHUNK];
    const uint32_t sizes[] = {1, 256, 257, 192 << 10, (192 << 10) + 1, 400 << 10, LARGEST_PACKED_CHUNK};
    const loam_allocator allocator = {0};
    scratch store = {0};
    lm_scratch_init(&store, &allocator);
    uint64_t offsets[COUNT_OF(sizes)];
    for (int32_t i = 0; i < COUNT_OF(sizes); i++) {
        memset(written, i + 1, sizes[i]);
        assert_true(lm_scratch_put(&store, written, sizes[i], &offsets[i], NULL));
    }
    for (int32_t i = 0; i < COUNT_OF(sizes); i++) {
        memset(written, i + 1, sizes[i]);
        assert_true(lm_scratch_get(&store, offsets[i], found, sizes[i], NULL));
        assert_memory_equal(found, written, sizes[i]);

        uint64_t reused = 0;
        lm_scratch_forget(&store, offsets[i], sizes[i]);
        assert_true(lm_scratch_put(&store, written, sizes[i], &reused, NULL));
        assert_int_equal(reused, offsets[i]);
    }
    lm_scratch_destroy(&store);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_up_to_the_largest_packed_chunk_come_back_and_their_room_is_reused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
