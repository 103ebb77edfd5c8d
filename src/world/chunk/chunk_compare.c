#include "world/chunk/chunk_compare.h"

#include <assert.h>
#include <stdlib.h>

chunk_part lm_parts_joined(chunk_part a, chunk_part b)
{
    for (int32_t axis = 0; axis < 3; axis++) {
        a.first[axis] = MIN(a.first[axis], b.first[axis]);
        a.last[axis] = MAX(a.last[axis], b.last[axis]);
    }
    a.planes |= b.planes;
    return a;
}

plane_view lm_plane_view(const terrain_kind *kind, const chunk_planes *view, int32_t plane)
{
    assert(plane >= 0 && plane < kind->plane_count && kind->plane_count <= MOST_PLANES);
    const plane_info *info = &kind->planes[plane];
    const int32_t side = ((view->side - 1) >> info->shift) + 1;
    const loam_extent end = {(int32_t)last_sample(view->end.x, info->shift),
                             (int32_t)last_sample(view->end.z, info->shift)};
    return (plane_view){info, view->planes[plane], side, side * side * view->layers, end};
}

static bool rows_match(const plane_view *one, const plane_view *other, int32_t first)
{
    const size_t size = one->info->item_size, offset = (size_t)first * size, length = (size_t)one->side * size;
    if (one->items && other->items) {
        return memcmp(one->items + offset, other->items + offset, length) == 0;
    }
    const uint8_t *row = (one->items ? one->items : other->items) + offset;
    return memcmp(row, one->info->blank, size) == 0 && memcmp(row, row + size, length - size) == 0;
}

int32_t lm_next_difference(const plane_view *one, const plane_view *other, int32_t index)
{
    assert(one->side == other->side && one->count == other->count);
    const int32_t side = one->side;
    if (one->items == other->items) {
        return one->count;
    }
    for (int32_t row = index / side, x = index % side; row * side < one->count; row++, x = 0) {
        if (row % side > one->end.z || (x == 0 && rows_match(one, other, row * side))) {
            continue;
        }
        for (; x <= one->end.x; x++) {
            if (item_at(one, row * side + x) != item_at(other, row * side + x)) {
                return row * side + x;
            }
        }
    }
    return one->count;
}

chunk_part lm_part_of_sample(const plane_view *plane, int32_t number, int32_t index)
{
    const int32_t side = plane->side, shift = plane->info->shift;
    const uint8_t x = (uint8_t)(index % side << shift), y = (uint8_t)(index / side / side),
                  z = (uint8_t)(index / side % side << shift);
    return (chunk_part){{x, y, z}, {x, y, z}, (uint8_t)(1 << number)};
}

// Finds only the first and last difference in each row, so that a row that has changed throughout is quick too.
static chunk_part plane_difference(plane_view one, plane_view other, int32_t number)
{
    plane_info every_bit = *one.info;
    every_bit.derived_bits = 0;
    one.info = other.info = &every_bit;
    chunk_part part = NO_PART;
    for (int32_t first = 0; (first = lm_next_difference(&one, &other, first)) < one.count;) {
        const int32_t next_row = (first / one.side + 1) * one.side;
        int32_t last = next_row - 1;
        while (item_at(&one, last) == item_at(&other, last)) {
            last--;
        }
        part = lm_parts_joined(part, lm_part_of_sample(&one, number, first));
        part = lm_parts_joined(part, lm_part_of_sample(&one, number, last));
        first = next_row;
    }
    return part;
}

static int compare_marks(const void *first, const void *second)
{
    const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

bool lm_has_mark(const chunk_planes *view, uint32_t mark)
{
    return view->mark_count > 0 && bsearch(&mark, view->marks, (size_t)view->mark_count, sizeof mark, compare_marks);
}

static chunk_part marks_only_in(const chunk_planes *one, const chunk_planes *other)
{
    chunk_part part = NO_PART;
    for (int32_t i = 0, theirs = 0; i < one->mark_count; i++) {
        while (theirs < other->mark_count && other->marks[theirs] < one->marks[i]) {
            theirs++;
        }
        if (theirs == other->mark_count || other->marks[theirs] != one->marks[i]) {
            const int32_t sample = sample_near_mark(one->marks[i]);
            const uint8_t x = (uint8_t)(sample % one->side), z = (uint8_t)(sample / one->side);
            part = lm_parts_joined(part, (chunk_part){{x, 0, z}, {x, 0, z}, MARKS_BIT});
        }
    }
    return part;
}

static chunk_part marks_difference(const chunk_planes *one, const chunk_planes *other)
{
    return lm_parts_joined(marks_only_in(one, other), marks_only_in(other, one));
}

chunk_part lm_chunk_difference(const terrain_kind *kind, chunk_site site, const chunk *one, const chunk *other)
{
    const chunk_planes a = kind->planes_of(site, one), b = kind->planes_of(site, other);
    chunk_part part = marks_difference(&a, &b);
    for (int32_t i = 0; i < kind->plane_count; i++) {
        part = lm_parts_joined(part, plane_difference(lm_plane_view(kind, &a, i), lm_plane_view(kind, &b, i), i));
    }
    return part;
}

bool lm_chunks_match(const terrain_kind *kind, chunk_site site, const chunk *one, const chunk *other)
{
    const chunk_planes a = kind->planes_of(site, one), b = kind->planes_of(site, other);
    bool match = !marks_difference(&a, &b).planes;
    for (int32_t i = 0; match && i < kind->plane_count; i++) {
        const plane_view first = lm_plane_view(kind, &a, i), second = lm_plane_view(kind, &b, i);
        match = lm_next_difference(&first, &second, 0) == first.count;
    }
    return match;
}
