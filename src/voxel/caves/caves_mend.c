// Keeping caves joined to their heightfield: mouths wherever digging comes near the ground, and roofs over the chunks.
#include "base/error.h"
#include "base/memory.h"
#include "heightfield/samples.h"
#include "voxel/caves/caves.h"

enum {
    /// Mouths are cut in tiles of samples that span about this many voxels.
    TILE_VOXELS = 32,
    MOST_TILE_SIDE = TILE_VOXELS / 2,
    /// The heightfield's samples under a roof, with the cells round it.
    MOST_UNDER_ROOF = CAVE_APRON_SIDE / 2 + 4,
    /// Every layer of chunks that a mouth passes through is stored, so one tall spike could otherwise ask for millions.
    MOST_OPEN_LAYERS = 256
};

/// Voxels by which the collar dives under the rim of a mouth.
#define COLLAR_SINK 1.0

typedef struct mending {
    draft *edit;
    terrain *parent, *caves;
    bool is_gone;
    int64_t division, tile_side;
    key_list written; ///< Near the changes, and sorted.
    key_list columns; ///< Of the caves' chunks, whose roofs may have changed. Their y is 0.
    key_list tiles;
} mending;

// The heightfield's sample that is nearest to one of the caves', along x or z.
static int64_t nearest_sample(const mending *work, int64_t index)
{
    return floor_divide(index + work->division / 2, work->division);
}

/// The heightfield under one column of chunks.
typedef struct ground_plan {
    int64_t x, z; ///< The chunks' first sample.
    loam_window window;
    float heights[MOST_UNDER_ROOF * MOST_UNDER_ROOF];
    uint8_t holes[MOST_UNDER_ROOF * MOST_UNDER_ROOF];
} ground_plan;

static bool read_plan(const mending *work, loam_chunk_key column, ground_plan *plan, loam_error *error)
{
    plan->x = (int64_t)column.x * CAVE_CHUNK_CELLS;
    plan->z = (int64_t)column.z * CAVE_CHUNK_CELLS;
    const int32_t side = (int32_t)(CAVE_APRON_SIDE / work->division) + 4;
    plan->window =
        (loam_window){floor_divide(plan->x - 2, work->division), floor_divide(plan->z - 2, work->division), side, side};
    return lm_samples_read(work->parent, work->edit, LOAM_CHANNEL_HEIGHT, 0, plan->window, plan->heights, error) &&
           lm_samples_read(work->parent, work->edit, LOAM_CHANNEL_HOLE, 0, plan->window, plan->holes, error);
}

// On the heightfield's own triangles, whose edges all run through the caves' samples.
static float ground_height(const mending *work, const ground_plan *plan, int32_t x, int32_t z)
{
    const int32_t k = (int32_t)work->division;
    const int32_t across = (int32_t)(plan->x - plan->window.x * k) + x,
                  down = (int32_t)(plan->z - plan->window.z * k) + z;
    const int32_t u = across % k, v = down % k;
    const int32_t pitch = plan->window.width;
    const float *cell = plan->heights + down / k * pitch + across / k;
    const double sum =
        u + v <= k ? (double)cell[0] * (k - u - v) + (double)cell[1] * u + (double)cell[pitch] * v
                   : (double)cell[pitch + 1] * (u + v - k) + (double)cell[1] * (k - v) + (double)cell[pitch] * (k - u);
    return (float)(sum / k);
}

// What the heightfield's cell over a cell of the caves asks of them, before any collar is added.
static cave_column column_under(const mending *work, const ground_plan *plan, int32_t x, int32_t z)
{
    const grid *shape = &work->parent->grid;
    const int64_t across = floor_divide(plan->x + x, work->division), down = floor_divide(plan->z + z, work->division);
    if (shape->domain == LOAM_DOMAIN_BOUNDED &&
        (across < 0 || down < 0 || across >= shape->cells.x || down >= shape->cells.z)) {
        return COLUMN_OUTSIDE;
    }
    const int32_t pitch = plan->window.width;
    const uint8_t *cell = plan->holes + (down - plan->window.z) * pitch + (across - plan->window.x);
    return (cell[0] | cell[1] | cell[pitch] | cell[pitch + 1]) == LOAM_HOLE_MOUTH ? COLUMN_OPEN : COLUMN_COVERED;
}

static void draw_roof(const mending *work, const ground_plan *plan, cave_roof *roof)
{
    enum {
        RIM = 2,
        SIDE = CAVE_CHUNK_CELLS + 2 * RIM
    };
    uint8_t cells[SIDE][SIDE];
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        cells[i / SIDE][i % SIDE] = (uint8_t)column_under(work, plan, i % SIDE - RIM, i / SIDE - RIM);
    }
    bool in_mouth[CAVE_APRON_SIDE][CAVE_APRON_SIDE];
    const float sink = (float)(COLLAR_SINK * work->caves->grid.lattice.cell[1]);
    for (int32_t z = 0; z < CAVE_APRON_SIDE; z++) {
        for (int32_t x = 0; x < CAVE_APRON_SIDE; x++) {
            in_mouth[z][x] = (cells[z][x] | cells[z][x + 1] | cells[z + 1][x] | cells[z + 1][x + 1]) & COLUMN_OPEN;
            roof->heights[z * CAVE_APRON_SIDE + x] =
                ground_height(work, plan, x - 1, z - 1) - (in_mouth[z][x] ? 0 : sink);
        }
    }
    for (int32_t z = 1; z <= CAVE_CHUNK_CELLS; z++) {
        for (int32_t x = 1; x <= CAVE_CHUNK_CELLS; x++) {
            const bool meets_mouth =
                in_mouth[z][x] || in_mouth[z][x + 1] || in_mouth[z + 1][x] || in_mouth[z + 1][x + 1];
            const uint8_t own = cells[z + 1][x + 1];
            roof->columns[(z - 1) * CAVE_CHUNK_CELLS + x - 1] =
                meets_mouth && own != COLUMN_OUTSIDE ? COLUMN_OPEN : own;
        }
    }
}

// The written chunks of a column are those from `*next` on that this is true of.
static bool next_in_column(const mending *work, loam_chunk_key column, size_t *next, loam_chunk_key *key)
{
    if (*next >= work->written.count) {
        return false;
    }
    *key = work->written.keys[(*next)++];
    return key->x == column.x && key->z == column.z;
}

static size_t start_of_column(const mending *work, loam_chunk_key column)
{
    return lm_key_list_find(&work->written, (loam_chunk_key){column.x, INT32_MIN, column.z, 0});
}

typedef struct mouth_tile {
    loam_window window;
    uint8_t holes[MOST_TILE_SIDE * MOST_TILE_SIDE];
} mouth_tile;

// Whether digging has touched a sample that shapes the ground, or the collar, in the cells round (x, z).
static bool is_dug_near_ground(const mending *work, const float *heights, const voxel_chunk *rock, loam_chunk_key key,
                               int32_t x, int32_t z)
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

static bool find_mouths(const mending *work, loam_chunk_key column, mouth_tile *tile, loam_error *error)
{
    ground_plan plan;
    float heights[CAVE_APRON_SIDE * CAVE_APRON_SIDE];
    loam_chunk_key key;
    bool done = true, has_plan = false;
    for (size_t next = start_of_column(work, column); done && next_in_column(work, column, &next, &key);
         has_plan = true) {
        done = has_plan || read_plan(work, column, &plan, error);
        for (int32_t i = 0; done && !has_plan && i < COUNT_OF(heights); i++) {
            heights[i] = ground_height(work, &plan, i % CAVE_APRON_SIDE - 1, i / CAVE_APRON_SIDE - 1);
        }
        reader scope = reader_begin(work->edit->world);
        const voxel_chunk *rock = done ? as_voxels(lm_draft_read(&scope, work->edit, work->caves, key, error)) : NULL;
        for (int32_t z = 0; rock && z < CAVE_CHUNK_CELLS; z++) {
            const int64_t row = nearest_sample(work, plan.z + z) - tile->window.z;
            for (int32_t x = 0; row >= 0 && row < tile->window.depth && x < CAVE_CHUNK_CELLS; x++) {
                const int64_t across = nearest_sample(work, plan.x + x) - tile->window.x;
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
static loam_window columns_under(const mending *work, loam_window window, int64_t margin)
{
    const int64_t k = work->division;
    const int64_t x = floor_divide(window.x * k - margin, CAVE_CHUNK_CELLS);
    const int64_t z = floor_divide(window.z * k - margin, CAVE_CHUNK_CELLS);
    return (loam_window){x, z,
                         (int32_t)(floor_divide((window.x + window.width - 1) * k + margin, CAVE_CHUNK_CELLS) - x + 1),
                         (int32_t)(floor_divide((window.z + window.depth - 1) * k + margin, CAVE_CHUNK_CELLS) - z + 1)};
}

static loam_chunk_key key_in_window(loam_window window, int32_t index)
{
    return (loam_chunk_key){.x = (int32_t)(window.x + index % window.width),
                            .z = (int32_t)(window.z + index / window.width)};
}

static bool add_window(key_list *list, loam_window window, loam_error *error)
{
    bool done = true;
    for (int32_t i = 0; done && i < window.width * window.depth; i++) {
        done = lm_key_list_add(list, key_in_window(window, i), error);
    }
    return done;
}

static bool cut_mouths(mending *work, loam_chunk_key place, loam_error *error)
{
    const grid *shape = &work->parent->grid;
    const int64_t side = work->tile_side;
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

// The layers of chunks that the ground passes through where it is open: none if first > last.
static void find_open_layers(const mending *work, const cave_roof *roof, int32_t *first, int32_t *last)
{
    height_range ground = NO_RANGE;
    for (int32_t i = 0; i < COUNT_OF(roof->columns); i++) {
        for (int32_t corner = 0; roof->columns[i] == COLUMN_OPEN && corner < 4; corner++) {
            const float height =
                roof_height(roof, i % CAVE_CHUNK_CELLS + (corner & 1), i / CAVE_CHUNK_CELLS + corner / 2);
            ground = join_ranges(ground, (height_range){height, height});
        }
    }
    const double cell = work->caves->grid.lattice.cell[1], reach = (double)VOXEL_REACH / 2;
    const double low = ground.low - work->caves->grid.lattice.corner[1],
                 high = ground.high - work->caves->grid.lattice.corner[1];
    const bool is_open = low <= high;
    *first = is_open ? (int32_t)floor(CLAMP(low / cell - 0.5, -reach, reach) / CAVE_CHUNK_CELLS) : 1;
    *last = is_open ? (int32_t)floor(CLAMP(high / cell + 0.5, -reach, reach) / CAVE_CHUNK_CELLS) : 0;
}

static bool is_same_roof(const cave_roof *one, const cave_roof *other)
{
    bool is_same = memcmp(one->columns, other->columns, sizeof one->columns) == 0;
    for (int32_t i = 0; i < COUNT_OF(one->heights); i++) {
        is_same &= float_bits(one->heights[i]) == float_bits(other->heights[i]);
    }
    return is_same;
}

static bool is_untouched(const voxel_chunk *rock)
{
    const size_t count = (size_t)rock->side * (size_t)rock->side * (size_t)rock->side;
    return !rock->paint && rock->densities[0] == UNDUG &&
           memcmp((const char *)rock->densities, rock->densities + 1, (count - 1) * sizeof(float)) == 0;
}

// A chunk with nothing dug and no open ground goes back to the fill.
static bool put_roof(const mending *work, loam_chunk_key key, const cave_roof *roof, bool is_open, loam_error *error)
{
    terrain *caves = work->caves;
    const chunk_site site = terrain_site(caves, key);
    reader scope = reader_begin(caves->world);
    page *held = lm_draft_page(&scope, work->edit, caves, key, error);
    const voxel_chunk *rock = as_voxels(held ? page_chunk(&scope, caves, key, held, error) : NULL);
    const bool is_fill = rock && !is_open && is_untouched(rock);
    const bool stays = rock && (is_fill ? held->is_fill : rock->roof && is_same_roof(rock->roof, roof));
    voxel_chunk *roofed = rock && !stays && !is_fill ? lm_voxel_chunk_create(site, rock, WITH_ROOF, error) : NULL;
    reader_end(&scope);
    if (stays) {
        return true;
    }
    if (roofed) {
        *roofed->roof = *roof;
    }
    chunk *made = is_fill  ? caves->fill->make(caves->fill, site, error)
                  : roofed ? lm_voxel_chunk_seal(site, roofed, error)
                           : NULL;
    return lm_draft_put_chunk(work->edit, caves, key, made, is_fill, error);
}

static bool copy_roof(const mending *work, loam_chunk_key column, loam_error *error)
{
    ground_plan plan;
    cave_roof roof;
    if (!read_plan(work, column, &plan, error)) {
        return false;
    }
    draw_roof(work, &plan, &roof);
    int32_t first = 0, last = 0;
    find_open_layers(work, &roof, &first, &last);
    if (last - first > MOST_OPEN_LAYERS) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    "a cliff at a cave's mouth would be over %d voxels tall, which is the limit",
                    MOST_OPEN_LAYERS * CAVE_CHUNK_CELLS);
    }
    bool done = true;
    loam_chunk_key key;
    for (size_t next = start_of_column(work, column); done && next_in_column(work, column, &next, &key);) {
        done = (key.y >= first && key.y <= last) || put_roof(work, key, &roof, false, error);
    }
    for (column.y = first; done && column.y <= last; column.y++) {
        done = put_roof(work, column, &roof, true, error);
    }
    return done;
}

// Whether any of the heightfield's chunks under a column's roof is in the draft.
static bool lies_under_change(const mending *work, const key_map *changed, loam_chunk_key column)
{
    const int64_t side = work->division * CHUNK_CELLS;
    for (int32_t corner = 0; changed && corner < 4; corner++) {
        const int64_t x = (int64_t)column.x * CAVE_CHUNK_CELLS + (corner & 1 ? CAVE_CHUNK_CELLS + 2 : -2);
        const int64_t z = (int64_t)column.z * CAVE_CHUNK_CELLS + (corner & 2 ? CAVE_CHUNK_CELLS + 2 : -2);
        if (key_map_find(changed,
                         (loam_chunk_key){.x = (int32_t)floor_divide(x, side), .z = (int32_t)floor_divide(z, side)})) {
            return true;
        }
    }
    return false;
}

// The columns whose chunks mending may read: those of the changes, the tiles over them, and the roofs round those.
static loam_rect columns_in_reach(const mending *work, const terrain_change *above, const terrain_change *below)
{
    loam_rect reach = EMPTY_RECT;
    const double in_chunk = (double)(work->division * CHUNK_CELLS) / CAVE_CHUNK_CELLS;
    const chunk_change *change = NULL;
    FOR_EACH_IN_MAP (change, above ? above->chunks : NULL) {
        const loam_vec2 first = {change->key.x * in_chunk, change->key.z * in_chunk};
        reach = rect_joined(rect_joined(reach, first), (loam_vec2){first.x + in_chunk, first.z + in_chunk});
    }
    FOR_EACH_IN_MAP (change, below ? below->chunks : NULL) {
        reach = rect_joined(reach, (loam_vec2){change->key.x, change->key.z});
    }
    return rect_widened(reach, 4 + (double)((work->tile_side + 2) * work->division) / CAVE_CHUNK_CELLS);
}

static bool list_work(mending *work, loam_error *error)
{
    const terrain_change *above = lm_draft_find(work->edit, work->parent);
    const terrain_change *below = lm_draft_find(work->edit, work->caves);
    const loam_rect reach = columns_in_reach(work, above, below);
    // Caves that come back to a heightfield which has been without them need all their mouths again.
    const bool is_everywhere =
        work->is_gone || (below && below->presence == PRESENCE_ADDED && !(above && above->presence == PRESENCE_ADDED));
    bool done = lm_list_written(work->caves, work->edit, is_everywhere ? NULL : &reach, &work->written, error);
    lm_key_list_sort(&work->written);
    for (size_t i = 0; done && i < work->written.count; i++) {
        const loam_chunk_key key = work->written.keys[i];
        if (is_everywhere || (below && key_map_find(below->chunks, key)) ||
            lies_under_change(work, above ? above->chunks : NULL, key)) {
            done = lm_key_list_add(&work->columns, (loam_chunk_key){.x = key.x, .z = key.z}, error);
        }
    }
    lm_key_list_sort(&work->columns);
    for (size_t i = 0; done && i < work->columns.count; i++) {
        const int64_t first[2] = {(int64_t)work->columns.keys[i].x * CAVE_CHUNK_CELLS,
                                  (int64_t)work->columns.keys[i].z * CAVE_CHUNK_CELLS};
        int64_t ends[2][2];
        for (int32_t end = 0; end < 4; end++) {
            const int64_t sample = nearest_sample(work, first[end / 2] + end % 2 * CAVE_CHUNK_CELLS);
            ends[end / 2][end % 2] = floor_divide(sample, work->tile_side);
        }
        done = add_window(&work->tiles,
                          (loam_window){ends[0][0], ends[1][0], (int32_t)(ends[0][1] - ends[0][0] + 1),
                                        (int32_t)(ends[1][1] - ends[1][0] + 1)},
                          error);
    }
    lm_key_list_sort(&work->tiles);
    return done;
}

bool lm_caves_stitch(draft *edit, terrain *parent, terrain *caves, bool is_gone, loam_error *error)
{
    const key_list none = {.allocator = &edit->world->desc.allocator};
    const int32_t division = cave_division(parent, caves);
    mending work = {edit, parent, caves, is_gone, division, MAX(TILE_VOXELS / division, 1), none, none, none};
    bool done = list_work(&work, error);
    for (size_t i = 0; done && i < work.tiles.count; i++) {
        done = cut_mouths(&work, work.tiles.keys[i], error);
    }
    lm_key_list_sort(&work.columns);
    for (size_t i = 0; done && !is_gone && i < work.columns.count; i++) {
        done = copy_roof(&work, work.columns.keys[i], error);
    }
    lm_key_list_free(&work.written);
    lm_key_list_free(&work.columns);
    lm_key_list_free(&work.tiles);
    return done;
}
