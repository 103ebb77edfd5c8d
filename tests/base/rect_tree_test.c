// The bounding volume hierarchy of rectangles, against brute force.
#include "support/check.h"

#include "base/maths/rect_tree.h"

enum {
    MOST = 300
};

static loam_rect random_rect(uint64_t *seed, double widest)
{
    const double x = random_between(seed, -500, 500), z = random_between(seed, -500, 500);
    const loam_rect rect = {{x, z}, {x + random_between(seed, 0, widest), z + random_between(seed, 0, widest)}};
    return random_int(seed, 0, 99) == 0 ? rect_widened(rect, INFINITY) : rect;
}

TEST(a_search_finds_in_order_what_looking_at_each_finds)
{
    uint64_t seed = 9;
    for (size_t count = 0; count < MOST; count++) {
        rect_entry entries[MOST], sorted[MOST], added[MOST];
        for (size_t i = 0; i < count; i++) {
            entries[i] = sorted[i] = added[i] = (rect_entry){.bounds = random_rect(&seed, 60), .item = i};
        }
        rect_tree tree = {entries, (size_t)random_int(&seed, 0, (int32_t)count)};
        const rect_tree rest = {added + tree.count, count - tree.count};
        lm_rect_tree_sort(tree);
        lm_rect_tree_sort(rest);
        lm_rect_tree_merge(&tree, rest);
        lm_rect_tree_sort((rect_tree){sorted, count});
        require(tree.count == count);
        lm_rect_tree_build(tree);
        const loam_rect area = random_rect(&seed, 400);
        size_t place = 0;
        for (size_t i = 0; i < count; i++) {
            require(entries[i].item == sorted[i].item);
            const loam_rect common = rect_overlap(area, entries[i].bounds);
            if (common.min.x <= common.max.x && common.min.z <= common.max.z) {
                require(rect_tree_next(tree, &place, rect_meets, &area) == &entries[i]);
            }
        }
        require(rect_tree_next(tree, &place, rect_meets, &area) == NULL);
    }
}

static int tests_made;

static bool counted(const void *context, const loam_rect *bounds)
{
    tests_made++;
    return rect_meets(context, bounds);
}

TEST(a_search_among_ten_thousand_looks_at_a_hundredth)
{
    static rect_entry entries[10000];
    const rect_tree tree = {entries, 10000};
    for (size_t i = 0; i < tree.count; i++) {
        const size_t shuffled = i * 7919 % tree.count, row = shuffled / 100;
        const loam_vec2 middle = {(double)(shuffled % 100) * 30 - 999, (double)row * 30 - 1777};
        entries[i] = (rect_entry){.bounds = rect_widened((loam_rect){middle, middle}, 15), .item = i};
    }
    lm_rect_tree_sort(tree);
    lm_rect_tree_build(tree);
    for (size_t i = 0; i < tree.count; i++) {
        const loam_rect area = rect_widened(entries[i].bounds, -1);
        const rect_entry *found = NULL;
        FOR_EACH_IN_TREE (found, tree, counted, &area) {
            require(found == &entries[i]);
        }
    }
    require(tests_made < 100 * 10000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_search_finds_in_order_what_looking_at_each_finds),
        cmocka_unit_test(a_search_among_ten_thousand_looks_at_a_hundredth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
