// The lattices that erosion is solved on, one for each level, and how their cells are grouped into blocks.
#include "generate/v1/erosion/drainage.h"

#include "base/maths/maths.h"

#include <assert.h>

enum {
    CELLS_A_FEATURE = 8, ///< At level 0.
    FINEST_CELL = 4,     ///< In samples. The last level's cells are at least this wide, and under twice that.
    BLOCK_CELLS = 128,   ///< Along a side, at most.
    ENDLESS_BASIN = 256, ///< Cells along the side of a basin of endless land.
    LARGEST_BASIN = 1000 ///< Other land is one basin, whose cells grow to keep within this many a side.
};

static lattice_axis axis_of(loam_domain domain, double size, double spacing, int32_t level)
{
    const int64_t split = (int64_t)1 << level;
    if (domain == LOAM_DOMAIN_ENDLESS) {
        // The origin lies in the middle of a basin, and of a block.
        const int64_t cells = level ? BLOCK_CELLS : ENDLESS_BASIN;
        return (lattice_axis){0, spacing / (double)split, -cells / 2, cells, 1};
    }
    lattice_axis axis = {.origin = -size / 2, .spacing = spacing / (double)split};
    if (domain == LOAM_DOMAIN_TORUS) {
        axis.cells = MAX(4, floor_to_int(size / spacing + 0.5)) * split;
        axis.spacing = size / (double)axis.cells;
    } else {
        axis.first = -LATTICE_MARGIN;
        axis.cells = (int64_t)ceil(size / axis.spacing) + 2 * LATTICE_MARGIN;
    }
    axis.blocks = level ? (int32_t)((axis.cells + BLOCK_CELLS - 1) / BLOCK_CELLS) : 1;
    return axis;
}

void lm_lattices_init(drainage *land)
{
    const landform *form = land->form;
    const loam_generate_desc *desc = &form->desc;
    const double least = FINEST_CELL * form->grid.cell;
    const double spacing =
        fmax(fmax(desc->feature_size / CELLS_A_FEATURE, 2 * least), fmax(form->size.x, form->size.z) / LARGEST_BASIN);
    for (int32_t level = 0; level < MOST_LEVELS; level++) {
        const erosion_lattice grid = {axis_of(form->grid.domain, form->size.x, spacing, level),
                                      axis_of(form->grid.domain, form->size.z, spacing, level)};
        if (level > 1 && fmax(grid.x.spacing, grid.z.spacing) < least) {
            break;
        }
        land->levels[level] = grid;
        land->finest = level;
    }
}

static int64_t block_start(const lattice_axis *axis, int64_t number)
{
    return axis->first + floor_divide(number * axis->cells, axis->blocks);
}

static int64_t block_holding(const drainage *land, const lattice_axis *axis, int64_t cell)
{
    const int64_t number = floor_divide((cell - axis->first + 1) * axis->blocks - 1, axis->cells);
    return land->form->grid.domain == LOAM_DOMAIN_BOUNDED ? CLAMP(number, 0, axis->blocks - 1) : number;
}

static cell_rect rect_between(int64_t x, int64_t z, int64_t end_x, int64_t end_z)
{
    return (cell_rect){x, z, (int32_t)(end_x - x), (int32_t)(end_z - z)};
}

cell_rect lm_blocks_over(const drainage *land, int32_t level, cell_rect cells)
{
    const erosion_lattice *grid = &land->levels[level];
    return rect_between(block_holding(land, &grid->x, cells.x), block_holding(land, &grid->z, cells.z),
                        block_holding(land, &grid->x, cells.x + cells.width - 1) + 1,
                        block_holding(land, &grid->z, cells.z + cells.depth - 1) + 1);
}

cell_rect lm_block_cells(const drainage *land, block_key key)
{
    assert(key.level >= 0 && key.level <= land->finest);
    const erosion_lattice *grid = &land->levels[key.level];
    return rect_between(block_start(&grid->x, key.x), block_start(&grid->z, key.z), block_start(&grid->x, key.x + 1),
                        block_start(&grid->z, key.z + 1));
}

block_key lm_first_copy(const drainage *land, block_key key)
{
    const erosion_lattice *grid = &land->levels[key.level];
    if (!land->form->desc.wrap) {
        return key;
    }
    return (block_key){wrap_index(key.x, grid->x.blocks), wrap_index(key.z, grid->z.blocks), key.level};
}

static int64_t cell_at(const lattice_axis *axis, double position)
{
    return floor_to_int((position - axis->origin) / axis->spacing);
}

cell_rect lm_cells_over(const drainage *land, int32_t level, loam_rect metres, int32_t margin)
{
    const erosion_lattice *grid = &land->levels[level];
    return rect_between(cell_at(&grid->x, metres.min.x) - margin, cell_at(&grid->z, metres.min.z) - margin,
                        cell_at(&grid->x, metres.max.x) + margin + 1, cell_at(&grid->z, metres.max.z) + margin + 1);
}
