// Feeds the fuzz targets seeds that are cut short, with their sizes and checksums mended to match.
#include "fuzz/fuzz.h"

// At one of these lengths a region's last chunk has no bytes, which is how a chunk that was never stored looks.
TEST(a_region_cut_in_or_just_after_its_header_is_refused)
{
    seed_list seeds = {0};
    region_target.add_seeds(&seeds);
    const fuzz_input whole = seeds.items[0];
    require(whole.size > 250 && feed_target(&region_target, whole.bytes, whole.size));
    for (size_t size = 0; size < 250; size++) {
        assert_false(feed_target(&region_target, whole.bytes, size));
    }
    free_seeds(&seeds);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_region_cut_in_or_just_after_its_header_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
