#include "base/maths/rect_tree.h"

#include <stdlib.h>

// The middle of a span in whole metres, offset to be positive. Infinite spans get 0, and so sort first.
static uint64_t middle_of(double low, double high)
{
    const double middle = (low + high) / 2;
    return fabs(middle) < 0x1p52 ? (uint64_t)(floor_to_int(middle) + ((int64_t)1 << 52)) : 0;
}

// Compares in Z order without interleaving bits: the axis that differs in the highest bit decides (Chan, "Closest-Point
// Problems Simplified on the RAM", 2002).
static int compare_entries(const void *first, const void *second)
{
    const rect_entry *a = first, *b = second;
    const uint64_t x[2] = {middle_of(a->bounds.min.x, a->bounds.max.x), middle_of(b->bounds.min.x, b->bounds.max.x)};
    const uint64_t z[2] = {middle_of(a->bounds.min.z, a->bounds.max.z), middle_of(b->bounds.min.z, b->bounds.max.z)};
    const uint64_t across = x[0] ^ x[1], down = z[0] ^ z[1];
    const uint64_t *axis = down < across && down < (down ^ across) ? x : z;
    return axis[0] != axis[1] ? (axis[0] < axis[1] ? -1 : 1) : (a->item > b->item) - (a->item < b->item);
}

void lm_rect_tree_sort(rect_tree tree)
{
    if (tree.count > 1) {
        qsort(tree.entries, tree.count, sizeof *tree.entries, compare_entries);
    }
}

void lm_rect_tree_merge(rect_tree *tree, rect_tree added)
{
    rect_entry *entries = tree->entries;
    size_t end = tree->count;
    tree->count += added.count;
    while (added.count-- > 0) {
        const rect_entry *last = &added.entries[added.count];
        size_t first = 0;
        for (size_t bound = end; first < bound;) {
            const size_t middle = first + (bound - first) / 2;
            if (compare_entries(&entries[middle], last) < 0) {
                first = middle + 1;
            } else {
                bound = middle;
            }
        }
        memmove(entries + first + added.count + 1, entries + first, (end - first) * sizeof *entries);
        entries[first + added.count] = *last;
        end = first;
    }
}

// A run at the end of the array may have no middle entry, and then has the bounds of its first half.
static loam_rect bounds_of_run(rect_tree tree, size_t first, size_t length)
{
    size_t half = length / 2;
    while (half > 0 && first + half >= tree.count) {
        half /= 2;
    }
    return half > 0 ? tree.entries[first + half].run : tree.entries[first].bounds;
}

void lm_rect_tree_build(rect_tree tree)
{
    for (size_t half = 1; half < tree.count; half *= 2) {
        for (size_t middle = half; middle < tree.count; middle += 2 * half) {
            tree.entries[middle].run =
                rect_union(bounds_of_run(tree, middle - half, half), bounds_of_run(tree, middle, half));
        }
    }
}
