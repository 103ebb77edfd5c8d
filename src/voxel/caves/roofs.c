// Cave roofs: copying the heightfield's ground into each chunk of its caves, so that the chunk can be meshed and
// queried alone.
#include "base/error.h"
#include "voxel/caves/stitch.h"

enum {
    /// Every layer of chunks that a mouth passes through is stored, so one tall spike could otherwise ask for millions.
    MOST_OPEN_LAYERS = 256
};

// What a column of cells must show, going by the heightfield's cell over it, before any collar is added.
static cave_column column_under(const stitch_job *work, const column_ground *under, int32_t x, int32_t z)
{
    const grid *shape = &work->parent->grid;
    const int64_t across = floor_divide(under->x + x, work->division),
                  down = floor_divide(under->z + z, work->division);
    if (shape->domain == LOAM_DOMAIN_BOUNDED &&
        (across < 0 || down < 0 || across >= shape->cells.x || down >= shape->cells.z)) {
        return COLUMN_OUTSIDE;
    }
    const int32_t pitch = under->window.width;
    const uint8_t *cell = under->holes + (down - under->window.z) * pitch + (across - under->window.x);
    return (cell[0] | cell[1] | cell[pitch] | cell[pitch + 1]) == LOAM_HOLE_MOUTH ? COLUMN_OPEN : COLUMN_COVERED;
}

static void make_roof(const stitch_job *work, const column_ground *under, cave_roof *roof)
{
    enum {
        RIM = 2,
        SIDE = CAVE_CHUNK_CELLS + 2 * RIM
    };
    uint8_t cells[SIDE][SIDE];
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        cells[i / SIDE][i % SIDE] = (uint8_t)column_under(work, under, i % SIDE - RIM, i / SIDE - RIM);
    }
    bool in_mouth[CAVE_APRON_SIDE][CAVE_APRON_SIDE];
    const float sink = (float)(COLLAR_SINK * work->caves->grid.lattice.cell[1]);
    for (int32_t z = 0; z < CAVE_APRON_SIDE; z++) {
        for (int32_t x = 0; x < CAVE_APRON_SIDE; x++) {
            in_mouth[z][x] = (cells[z][x] | cells[z][x + 1] | cells[z + 1][x] | cells[z + 1][x + 1]) & COLUMN_OPEN;
            roof->heights[z * CAVE_APRON_SIDE + x] =
                ground_height(work, under, x - 1, z - 1) - (in_mouth[z][x] ? 0 : sink);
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

// The layers of chunks that the ground passes through in open columns. There are none if first > last.
static void find_open_layers(const stitch_job *work, const cave_roof *roof, int32_t *first, int32_t *last)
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

// Gives a chunk its roof. A chunk with nothing dug and no open ground becomes fill again, and takes no space.
static bool put_roof(const stitch_job *work, loam_chunk_key key, const cave_roof *roof, bool is_open, loam_error *error)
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

bool lm_caves_update_roofs(const stitch_job *work, loam_chunk_key column, loam_error *error)
{
    column_ground under;
    cave_roof roof;
    if (!read_ground(work, column, &under, error)) {
        return false;
    }
    make_roof(work, &under, &roof);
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
