// A bounding volume hierarchy (BVH) of rectangles, for finding the few that lie near a place.
//
// The tree is implicit in an array with one entry for each rectangle, and a search returns entries in array order. Each
// aligned run of 2, 4, 8 and so on entries is a node, whose bounds are stored in its middle entry. So searches are fast
// if neighbours in the array are near in space.
#pragma once

#include "base/maths/rect.h"

typedef struct rect_entry {
    loam_rect bounds; ///< May be infinite.
    size_t item;      ///< The owner's number for it.
    loam_rect run;    ///< The bounds of the run whose middle entry this is.
} rect_entry;

typedef struct rect_tree {
    rect_entry *entries;
    size_t count;
} rect_tree;

/// Sorts entries in Z order (Morton, 1966). For entries that have no useful order of their own.
void lm_rect_tree_sort(rect_tree tree);

/// Adds sorted entries to a sorted tree that has room for them.
void lm_rect_tree_merge(rect_tree *tree, rect_tree added);

/// Computes the bounds of the runs, after which the tree can be searched.
void lm_rect_tree_build(rect_tree tree);

/// A search's test. If it passes for a rectangle, it must pass for every rectangle that contains that one.
typedef bool rect_test(const void *context, const loam_rect *bounds);

/// The next entry at or after *place that passes a test, or NULL.
static inline const rect_entry *rect_tree_next(rect_tree tree, size_t *place, rect_test *test, const void *context)
{
    for (size_t at = *place; at < tree.count;) {
        size_t half = (at ? at & -at : (size_t)2 << (63 - __builtin_clzll(tree.count))) / 2;
        while (half > 0 && (at + half >= tree.count || test(context, &tree.entries[at + half].run))) {
            half /= 2;
        }
        if (half == 0 && test(context, &tree.entries[at].bounds)) {
            *place = at + 1;
            return &tree.entries[at];
        }
        at += MAX(2 * half, 1);
    }
    return NULL;
}

/// A rect_test whose context is a rectangle. Edges count.
static inline bool rect_meets(const void *context, const loam_rect *bounds)
{
    const loam_rect *area = context;
    return area->min.x <= bounds->max.x && bounds->min.x <= area->max.x && area->min.z <= bounds->max.z &&
           bounds->min.z <= area->max.z;
}

#define FOR_EACH_IN_TREE(entry, tree, test, context)                                                                   \
    for (size_t tree_place_ = 0; ((entry) = rect_tree_next(tree, &tree_place_, test, context));)
