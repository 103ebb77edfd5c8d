#include "world/chunk/grid.h"

#include "base/error.h"
#include "base/fields/fields.h"

#include <loam/heightfield.h>

static const char *const domains[] = {"bounded", "torus", "endless", NULL};

static const loam_field fields[] = {
    {CHOICE_FIELD(grid, domain, domains)},
    {INT_FIELD(grid, cells, 0, LOAM_MAX_SAMPLES)},
    {NUMBER_FIELD(grid, cell, 1e-4, 1e6), .initial = {1, 1}, .unit = "m"},
    {NUMBER_FIELD(grid, corner, -FARTHEST_PLACE, FARTHEST_PLACE), .unit = "m"},
};

const loam_fields lm_grid_fields = FIELD_TABLE(grid, fields);

static bool check_grid(const grid *shape, loam_error *error)
{
    if (!loam_fields_check(&lm_grid_fields, shape, error)) {
        return false;
    }
    if (shape->domain == LOAM_DOMAIN_ENDLESS) {
        return (shape->cells.x == 0 && shape->cells.z == 0) ||
               FAIL(error, LOAM_ERROR_ARGUMENT, "endless land has no count of cells");
    }
    const loam_extent samples = grid_samples(shape);
    if (samples.x < 2 || samples.z < 2) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a terrain needs at least 2 x 2 samples, not %d x %d", samples.x,
                    samples.z);
    }
    if ((int64_t)samples.x * samples.z > LOAM_MAX_AREA) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    "%d x %d samples are too many: the most is 131073 x 131073; use larger cells, or endless land",
                    samples.x, samples.z);
    }
    return true;
}

int32_t lm_grid_accept(grid *shape, loam_error *error)
{
    if (!check_grid(shape, error)) {
        return 0;
    }
    if (shape->domain == LOAM_DOMAIN_ENDLESS) {
        return ENDLESS_LEVELS;
    }
    int32_t levels = 1;
    while (MAX(shape->cells.x, shape->cells.z) > CHUNK_CELLS << (levels - 1)) {
        levels++;
    }
    return levels;
}

bool lm_grid_has_chunk(const grid *shape, loam_chunk_key key)
{
    if (key.y != 0) {
        return false;
    }
    if (shape->domain == LOAM_DOMAIN_ENDLESS) {
        const int64_t reach = ENDLESS_REACH >> (CHUNK_SHIFT + key.level);
        return key.x >= -reach && key.x < reach && key.z >= -reach && key.z < reach;
    }
    const loam_extent chunks = grid_chunks(shape, key.level);
    return key.x >= 0 && key.x < chunks.x && key.z >= 0 && key.z < chunks.z;
}

loam_extent lm_grid_chunk_end(const grid *shape, loam_chunk_key key)
{
    if (shape->domain == LOAM_DOMAIN_ENDLESS) {
        return (loam_extent){CHUNK_CELLS, CHUNK_CELLS};
    }
    return (loam_extent){(int32_t)MIN(CHUNK_CELLS, last_sample(shape->cells.x, key.level) - key.x * CHUNK_CELLS),
                         (int32_t)MIN(CHUNK_CELLS, last_sample(shape->cells.z, key.level) - key.z * CHUNK_CELLS)};
}

loam_extent lm_grid_own_samples(const grid *shape, loam_chunk_key key)
{
    const loam_extent end = lm_grid_chunk_end(shape, key);
    if (shape->domain != LOAM_DOMAIN_BOUNDED) {
        return end;
    }
    const loam_extent chunks = grid_chunks(shape, key.level);
    return (loam_extent){end.x + (key.x == chunks.x - 1), end.z + (key.z == chunks.z - 1)};
}
