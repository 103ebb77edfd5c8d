#include "heightfield/felled_instances.h"

#include "base/error.h"
#include "base/memory.h"

#include <assert.h>
#include <stdlib.h>

#define MARKS_IN_CELL (65536.0 / CHUNK_CELLS)

stump lm_stump_at(const grid *shape, loam_vec2 place)
{
    const int64_t x = floor_to_int((place.x - shape->corner.x) / shape->cell.x * MARKS_IN_CELL);
    const int64_t z = floor_to_int((place.z - shape->corner.z) / shape->cell.z * MARKS_IN_CELL);
    return (stump){{(int32_t)(x >> 16), 0, (int32_t)(z >> 16), 0},
                   (uint32_t)(z & 0xffff) << 16 | (uint32_t)(x & 0xffff)};
}

static int by_mark(const void *first, const void *second)
{
    const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

static bool has_stump(const height_chunk *ground, uint32_t mark)
{
    return ground->stump_count > 0 && bsearch(&mark, ground->stumps, (size_t)ground->stump_count, sizeof mark, by_mark);
}

bool lm_is_felled_or_cleared(const terrain *land, const draft *edit, int32_t rule, stump place, bool *is_down,
                             loam_error *error)
{
    assert(rule >= 0 && rule < LOAM_MAX_SCATTER_RULES);
    *is_down = true;
    if (!lm_grid_has_chunk(&land->grid, place.key)) {
        return true;
    }
    reader scope = reader_begin(land->world);
    const height_chunk *ground = as_heights(lm_draft_read(&scope, edit, land, place.key, error));
    if (ground) {
        const uint32_t *cleared = ground->planes[LOAM_CHANNEL_CLEARED];
        *is_down = (cleared && cleared[sample_near_mark(place.mark)] >> rule & 1) || has_stump(ground, place.mark);
    }
    reader_end(&scope);
    return ground != NULL;
}

// An unsealed copy of a chunk with one more stump, inserted in order.
static height_chunk *with_stump(const loam_allocator *allocator, const height_chunk *source, uint32_t mark,
                                loam_error *error)
{
    assert(source->stump_count <= MOST_STUMPS && !has_stump(source, mark));
    if (source->stump_count == MOST_STUMPS) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT,
                     "%d instances have been felled within these 64 x 64 cells, which is the most; use clear",
                     MOST_STUMPS);
        return NULL;
    }
    height_chunk *ground = lm_height_chunk_create_with_stump_room(allocator, source, 0, 1, error);
    if (ground) {
        int32_t place = ground->stump_count++;
        for (; place > 0 && ground->stumps[place - 1] > mark; place--) {
            ground->stumps[place] = ground->stumps[place - 1];
        }
        ground->stumps[place] = mark;
    }
    return ground;
}

bool lm_stump_add(draft *edit, terrain *land, stump felled, loam_error *error)
{
    const chunk_site site = terrain_site(land, felled.key);
    reader scope = reader_begin(land->world);
    const height_chunk *source = as_heights(lm_draft_read(&scope, edit, land, felled.key, error));
    const bool was_felled = source && has_stump(source, felled.mark);
    height_chunk *ground = source && !was_felled ? with_stump(site.allocator, source, felled.mark, error) : NULL;
    reader_end(&scope);
    if (!ground) {
        return was_felled;
    }
    return lm_draft_put_chunk(edit, land, felled.key, lm_height_chunk_seal(site, ground, error), false, error);
}
