// loam_heightfield_create: makes a heightfield from the caller's array, height function or row callback. It works on
// one strip of chunks at a time, so that it never holds a second copy of all the heights.
#include "base/error.h"
#include "base/fields/fields.h"
#include "base/jobs.h"
#include "heightfield/height_chunk.h"
#include "world/new_terrain.h"
#include "world/terrain.h"

#include <assert.h>

static const loam_field fields[] = {
    {INT_FIELD(loam_heightfield_desc, samples, 2, LOAM_MAX_SAMPLES), .help = "Samples along x and z"},
    {NUMBER_FIELD(loam_heightfield_desc, cell, 1e-4, 1e6), .initial = {1, 1}, .unit = "m",
     .help = "Distance between samples along x and z"},
    {NUMBER_FIELD(loam_heightfield_desc, corner, -FARTHEST_PLACE, FARTHEST_PLACE), .initial = {NAN, NAN},
     .optional = true, .unit = "m", .help = "Where sample (0, 0) lies; by default the terrain is centred"},
    {BOOL_FIELD(loam_heightfield_desc, wrap), .help = "Repeat for ever, as a torus"},
    {BOOL_FIELD(loam_heightfield_desc, nan_is_hole), .help = "Make a hole where a height is NaN"},
};

static const loam_fields table = OPTIONS_TABLE(loam_heightfield_desc, fields);

const loam_fields *loam_heightfield_fields(void)
{
    return &table;
}

void loam_heightfield_desc_init(loam_heightfield_desc *desc, size_t size)
{
    lm_options_init(&table, desc, size);
}

/// The rows of samples of one strip of chunks. After them, at FIRST_ROW_COPY, is a copy of the terrain's first row,
/// because a torus ends with that row too.
typedef struct strip {
    const loam_heightfield_desc *desc;
    terrain *land;
    int32_t number; ///< The z of the strip's chunks.
    size_t pitch;
    float *heights; ///< NULL where chunks can be copied straight from the caller's array.
    uint8_t *holes;
} strip;

enum {
    FIRST_ROW_COPY = CHUNK_SIDE
};

static bool fetch_row(const strip *rows, int32_t z, float *row, loam_error *error)
{
    const loam_heightfield_desc *desc = rows->desc;
    const grid *shape = &rows->land->grid;
    const size_t width = (size_t)desc->samples.x;
    if (desc->rows) {
        loam_error caught = {.code = LOAM_ERROR_CANCELLED, .message = "the row function failed"};
        return desc->rows(desc->context, z, row, &caught) || pass_error(error, &caught);
    }
    if (desc->heights) {
        memcpy(row, desc->heights + (size_t)z * width, width * sizeof *row);
    } else if (desc->function) {
        for (size_t x = 0; x < width; x++) {
            const double y = desc->function(desc->context, shape->corner.x + (double)x * shape->cell.x,
                                            shape->corner.z + z * shape->cell.z);
            row[x] = fabs(y) > LOAM_MAX_HEIGHT ? INFINITY : (float)y;
        }
    } else {
        memset(row, 0, width * sizeof *row);
    }
    return true;
}

// Turns a row's NaNs into holes. A hole sample takes a neighbour's height, which compresses well and keeps the ranges
// in the min/max tree tight.
static void mark_holes(float *row, const float *above, uint8_t *holes, int32_t width)
{
    int32_t first_ground = 0;
    while (first_ground < width && isnan(row[first_ground])) {
        first_ground++;
    }
    for (int32_t x = 0; x < width; x++) {
        holes[x] = (uint8_t)(isnan(row[x]) ? 1 : 0);
        if (holes[x] && first_ground == width) {
            row[x] = above ? above[x] : 0;
        } else if (holes[x]) {
            row[x] = row[x < first_ground ? first_ground : x - 1];
        }
    }
}

static void copy_row(const strip *rows, size_t to, size_t from)
{
    assert(rows->heights && to <= FIRST_ROW_COPY && from <= FIRST_ROW_COPY && to != from);
    memcpy(rows->heights + to * rows->pitch, rows->heights + from * rows->pitch, rows->pitch * sizeof(float));
    memcpy(rows->holes + to * rows->pitch, rows->holes + from * rows->pitch, rows->pitch);
}

static bool fetch_row_of_strip(void *job, int32_t index, loam_error *error)
{
    const strip *rows = job;
    const int32_t row = index + (rows->number > 0);
    const int32_t z = rows->number * CHUNK_CELLS + row;
    return z >= rows->desc->samples.z || fetch_row(rows, z, rows->heights + (size_t)row * rows->pitch, error);
}

// A strip's first row is the last row of the strip before it, so the caller is asked for each row only once.
static bool fill_strip(strip *rows, loam_error *error)
{
    const loam_heightfield_desc *desc = rows->desc;
    const int32_t first = rows->number > 0;
    if (first) {
        copy_row(rows, 0, CHUNK_CELLS);
    }
    const loam_job_hooks jobs = desc->function ? rows->land->world->desc.jobs : (loam_job_hooks){0};
    if (!lm_parallel_for(&jobs, CHUNK_SIDE - first, fetch_row_of_strip, rows, error)) {
        return false;
    }
    const int32_t last = lm_grid_chunk_end(&rows->land->grid, (loam_chunk_key){.z = rows->number}).z;
    for (int32_t row = first; row <= last; row++) {
        const int32_t z = rows->number * CHUNK_CELLS + row;
        float *heights = rows->heights + (size_t)row * rows->pitch;
        uint8_t *holes = rows->holes + (size_t)row * rows->pitch;
        if (z == desc->samples.z) {
            copy_row(rows, (size_t)row, FIRST_ROW_COPY);
            continue;
        }
        if (desc->nan_is_hole) {
            mark_holes(heights, z > 0 ? heights - rows->pitch : NULL, holes, desc->samples.x);
        }
        if (desc->wrap) {
            heights[desc->samples.x] = heights[0];
            holes[desc->samples.x] = holes[0];
        }
        if (z == 0) {
            copy_row(rows, FIRST_ROW_COPY, 0);
        }
    }
    return true;
}

static bool make_chunk_of_strip(void *job, int32_t index, loam_error *error)
{
    const strip *rows = job;
    const chunk_site site = terrain_site(rows->land, (loam_chunk_key){.x = index, .z = rows->number});
    const loam_extent end = lm_grid_chunk_end(site.grid, site.key);
    const size_t first = (size_t)index * CHUNK_CELLS;
    const size_t width = (size_t)end.x + 1;
    bool has_holes = false;
    for (size_t z = 0; rows->desc->nan_is_hole && !has_holes && z <= (size_t)end.z; z++) {
        has_holes = memchr(rows->holes + z * rows->pitch + first, 1, width);
    }
    const float *heights =
        rows->heights ? rows->heights : rows->desc->heights + (size_t)rows->number * CHUNK_CELLS * rows->pitch;
    height_chunk *ground =
        lm_height_chunk_create(site.allocator, NULL, has_holes ? CHANNEL_BIT(LOAM_CHANNEL_HOLE) : 0, error);
    for (size_t z = 0; ground && z <= (size_t)end.z; z++) {
        const float *row = heights + z * rows->pitch + first;
        memcpy(ground->heights + z * CHUNK_SIDE, row, width * sizeof(float));
        // The next chunk continues along these rows, and there are more of them than the hardware prefetcher can
        // follow.
        for (size_t x = width + 15; x < MIN(width + CHUNK_CELLS, rows->pitch - first); x += 16) {
            __builtin_prefetch(row + x);
        }
        if (has_holes) {
            memcpy((uint8_t *)ground->planes[LOAM_CHANNEL_HOLE] + z * CHUNK_SIDE, rows->holes + z * rows->pitch + first,
                   width);
        }
    }
    return ground && lm_terrain_put(rows->land, site.key, lm_height_chunk_seal(site, ground, error), error);
}

static bool fill_terrain(terrain *land, const loam_heightfield_desc *desc, loam_error *error)
{
    const loam_world_desc *host = &land->world->desc;
    const loam_extent chunks = grid_chunks(&land->grid, 0);
    strip rows = {.desc = desc, .land = land, .pitch = (size_t)land->grid.cells.x + 1};
    bool done = true;
    if (!desc->heights || desc->wrap || desc->nan_is_hole) {
        rows.heights = lm_allocate(&host->allocator, rows.pitch, (FIRST_ROW_COPY + 1) * sizeof(float), error);
        rows.holes = rows.heights ? lm_allocate_zeroed(&host->allocator, rows.pitch, FIRST_ROW_COPY + 1, error) : NULL;
        done = rows.holes != NULL;
    }
    for (; done && rows.number < chunks.z; rows.number++) {
        done = (!rows.heights || fill_strip(&rows, error)) &&
               lm_parallel_for(&host->jobs, chunks.x, make_chunk_of_strip, &rows, error) &&
               lm_progress(&host->progress, "reading heights", (rows.number + 1.0) / chunks.z, error);
    }
    lm_release(&host->allocator, rows.heights);
    lm_release(&host->allocator, rows.holes);
    return done;
}

loam_terrain loam_heightfield_create(loam_world *world, const loam_heightfield_desc *given, loam_error *error)
{
    loam_heightfield_desc desc;
    if (!lm_options_accept(&table, given, &desc, "loam_heightfield_defaults", error)) {
        return (loam_terrain){0};
    }
    if ((desc.heights != NULL) + (desc.function != NULL) + (desc.rows != NULL) > 1) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT, "give only one of heights, function and rows");
        return (loam_terrain){0};
    }
    grid shape = {.domain = desc.wrap ? LOAM_DOMAIN_TORUS : LOAM_DOMAIN_BOUNDED,
                  .cells = {desc.samples.x - !desc.wrap, desc.samples.z - !desc.wrap},
                  .cell = desc.cell};
    shape.corner.x = isnan(desc.corner.x) ? -0.5 * shape.cells.x * desc.cell.x : desc.corner.x;
    shape.corner.z = isnan(desc.corner.z) ? -0.5 * shape.cells.z * desc.cell.z : desc.corner.z;
    terrain *land = lm_terrain_create(world, LOAM_KIND_HEIGHTFIELD, &shape, desc.properties, error);
    const bool is_made =
        land && lm_biomes_give(land, desc.regions, desc.region_count, error) && fill_terrain(land, &desc, error);
    return lm_terrain_finish(land, is_made, error);
}
