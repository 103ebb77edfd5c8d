// Cave mouths: marking holes in the heightfield wherever digging comes near its ground.
#include "voxel/caves/stitch.h"

#include <assert.h>

typedef struct mouth_tile {
    loam_window window;
    uint8_t holes[MOST_TILE_SIDE * MOST_TILE_SIDE];
} mouth_tile;

// Whether digging has touched a sample that shapes the ground, or the collar, in the cells round (x, z).
static bool is_dug_near_ground(const stitch_job *work, const float *heights, const voxel_chunk *rock,
                               loam_chunk_key key, int32_t x, int32_t z)
{
    height_range ground = NO_RANGE;
    for (int32_t i = 0; i < 9; i++) {
        const float height = heights[(z + i / 3) * CAVE_APRON_SIDE + x + i % 3];
        ground = join_ranges(ground, (height_range){height, height});
    }
    const double cell = work->caves->grid.lattice.cell[1];
    const double first = (double)key.y * CAVE_CHUNK_CELLS + work->caves->grid.lattice.corner[1] / cell;
    const double low = MAX(ceil(ground.low / cell - COLLAR_SINK - 1 - first), 0);
    const double high = MIN(floor(ground.high / cell + 1 - first), CAVE_CHUNK_CELLS);
    for (int32_t y = low <= high ? (int32_t)low : INT32_MAX; y <= high; y++) {
        if (rock->densities[voxel_index(rock->side, x, y, z)] != UNDUG) {
            return true;
        }
    }
    return false;
}

// Marks in a tile the mouths that the chunks of one column call for.
static bool find_mouths(const stitch_job *work, loam_chunk_key column, mouth_tile *tile, loam_error *error)
{
    column_ground under;
    float heights[CAVE_APRON_SIDE * CAVE_APRON_SIDE];
    loam_chunk_key key;
    bool done = true, has_ground = false;
    for (size_t next = start_of_column(work, column); done && next_in_column(work, column, &next, &key);
         has_ground = true) {
        done = has_ground || read_ground(work, column, &under, error);
        for (int32_t i = 0; done && !has_ground && i < COUNT_OF(heights); i++) {
            heights[i] = ground_height(work, &under, i % CAVE_APRON_SIDE - 1, i / CAVE_APRON_SIDE - 1);
        }
        reader scope = reader_begin(work->edit->world);
        const voxel_chunk *rock = done ? as_voxels(lm_draft_read(&scope, work->edit, work->caves, key, error)) : NULL;
        for (int32_t z = 0; rock && z < CAVE_CHUNK_CELLS; z++) {
            const int64_t row = nearest_sample(work, under.z + z) - tile->window.z;
            for (int32_t x = 0; row >= 0 && row < tile->window.depth && x < CAVE_CHUNK_CELLS; x++) {
                const int64_t across = nearest_sample(work, under.x + x) - tile->window.x;
                if (across >= 0 && across < tile->window.width && is_dug_near_ground(work, heights, rock, key, x, z)) {
                    tile->holes[row * tile->window.width + across] |= LOAM_HOLE_MOUTH;
                }
            }
        }
        reader_end(&scope);
        done = rock != NULL;
    }
    return done;
}

static bool write_mouths(const void *context, const edit_tile *part, loam_error *error)
{
    (void)error;
    const mouth_tile *tile = context;
    const loam_window window = part->window;
    for (int32_t z = 0; z < window.depth; z++) {
        memcpy((uint8_t *)part->ground->planes[LOAM_CHANNEL_HOLE] + part->first + z * CHUNK_SIDE,
               tile->holes + (window.z + z - tile->window.z) * tile->window.width + (window.x - tile->window.x),
               (size_t)window.width);
    }
    return true;
}

// The columns of chunks that hold the caves' samples under a window of the heightfield, and `margin` more each way.
static loam_window columns_under(const stitch_job *work, loam_window window, int64_t margin)
{
    const int64_t k = work->division;
    const int64_t x = floor_divide(window.x * k - margin, CAVE_CHUNK_CELLS);
    const int64_t z = floor_divide(window.z * k - margin, CAVE_CHUNK_CELLS);
    return (loam_window){x, z,
                         (int32_t)(floor_divide((window.x + window.width - 1) * k + margin, CAVE_CHUNK_CELLS) - x + 1),
                         (int32_t)(floor_divide((window.z + window.depth - 1) * k + margin, CAVE_CHUNK_CELLS) - z + 1)};
}

bool lm_caves_cut_mouths(stitch_job *work, loam_chunk_key place, loam_error *error)
{
    const grid *shape = &work->parent->grid;
    const int64_t side = work->tile_side;
    assert(side <= MOST_TILE_SIDE);
    mouth_tile tile = {.window = {place.x * side, place.z * side, (int32_t)side, (int32_t)side}};
    loam_window *window = &tile.window;
    if (shape->domain == LOAM_DOMAIN_BOUNDED) {
        window->width = (int32_t)CLAMP(shape->cells.x + 1 - window->x, 0, place.x < 0 ? 0 : side);
        window->depth = (int32_t)CLAMP(shape->cells.z + 1 - window->z, 0, place.z < 0 ? 0 : side);
    }
    const size_t count = (size_t)window->width * (size_t)window->depth;
    uint8_t before[sizeof tile.holes];
    bool done = lm_samples_read(work->parent, work->edit, LOAM_CHANNEL_HOLE, 0, *window, before, error);
    for (size_t i = 0; done && i < count; i++) {
        tile.holes[i] = before[i] & LOAM_HOLE_CUT;
    }
    const loam_window near = columns_under(work, *window, work->division / 2);
    for (int32_t i = 0; done && count > 0 && !work->is_gone && i < near.width * near.depth; i++) {
        done = find_mouths(work, key_in_window(near, i), &tile, error);
    }
    const edit_recipe recipe = {.kernel = write_mouths, .context = &tile, .channels = CHANNEL_BIT(LOAM_CHANNEL_HOLE)};
    const bool has_changed = done && memcmp(before, tile.holes, count) != 0;
    // Filling a hole beside a mouth opens cells too, perhaps in a column that has no chunk yet.
    const bool may_open = done && memchr(tile.holes, LOAM_HOLE_MOUTH, count);
    return done && (!has_changed || lm_samples_edit(work->edit, work->parent, *window, &recipe, error)) &&
           (!(has_changed || may_open) ||
            add_window(&work->columns, columns_under(work, *window, work->division + 2), error));
}
