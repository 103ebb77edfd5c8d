// Voxel terrain's terrain_kind: its grid, packing its chunks, and downsampling them for coarser levels of detail (LOD).
#include "voxel/voxel_kind.h"

#include "base/error.h"
#include "base/fields/fields.h"
#include "voxel/caves/caves.h"
#include "voxel/volume.h"

#include <assert.h>

static const loam_field lattice_fields[] = {
    {INT_FIELD(voxel_lattice, cells, 0, LOAM_MAX_VOXELS)},
    {INT_FIELD(voxel_lattice, chunk_cells, 8, MOST_CHUNK_CELLS), .initial = {16}},
    {NUMBER_FIELD(voxel_lattice, cell, 1e-5, 1e6), .initial = {1, 1, 1}, .unit = "m"},
    {NUMBER_FIELD(voxel_lattice, corner, -FARTHEST_PLACE, FARTHEST_PLACE), .unit = "m"},
};

static const loam_fields lattice_table = FIELD_TABLE(voxel_lattice, lattice_fields);
static const loam_field grid_fields[] = {{STRUCT_FIELD(grid, lattice, lattice_table)}};
static const loam_fields grid_table = FIELD_TABLE(grid, grid_fields);

// The rest of the grid follows from the lattice.
static int32_t accept_grid(grid *shape, loam_error *error)
{
    const voxel_lattice *lattice = &shape->lattice;
    const int32_t *cells = lattice->cells;
    const int32_t longest = MAX(MAX(cells[0], cells[1]), cells[2]);
    if (!loam_fields_check(&lattice_table, lattice, error)) {
        return 0;
    }
    if (lattice->chunk_cells & (lattice->chunk_cells - 1)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "chunk_cells must be 8, 16 or 32, not %d", lattice->chunk_cells);
    }
    if (longest > 0 && MIN(MIN(cells[0], cells[1]), cells[2]) < 2) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a volume needs at least 2 voxels each way, not %d x %d x %d", cells[0],
                    cells[1], cells[2]);
    }
    shape->domain = longest > 0 ? LOAM_DOMAIN_BOUNDED : LOAM_DOMAIN_ENDLESS;
    shape->cells = (loam_extent){cells[0], cells[2]};
    shape->cell = (loam_vec2){lattice->cell[0], lattice->cell[2]};
    shape->corner = (loam_vec2){lattice->corner[0], lattice->corner[2]};
    int32_t levels = 1;
    while (longest > lattice->chunk_cells << (levels - 1)) {
        levels++;
    }
    return longest > 0 ? levels : LOAM_VOXEL_LEVELS;
}

static bool has_chunk(const grid *shape, loam_chunk_key key)
{
    const int32_t at[3] = {key.x, key.y, key.z};
    const int64_t side = (int64_t)shape->lattice.chunk_cells << key.level;
    bool inside = true;
    for (int32_t axis = 0; axis < 3; axis++) {
        const int64_t cells = shape->lattice.cells[axis];
        const int64_t first = at[axis] * side;
        inside = inside && (cells > 0 ? first >= 0 && first < cells : first >= -VOXEL_REACH && first < VOXEL_REACH);
    }
    return inside;
}

static bool pack(const loam_allocator *allocator, const chunk *source, byte_writer *writer, loam_error *error)
{
    const voxel_chunk *rock = as_voxels(source);
    const int32_t layer_size = rock->side * rock->side;
    *writer->next++ = (uint8_t)voxel_extras(rock);
    for (int32_t y = 0; y < rock->side; y++) {
        BEST_KERNEL(lm_pack_floats)(rock->densities + y * layer_size, rock->side, writer);
        if (rock->paint && !lm_pack_items(allocator, rock->paint + y * layer_size, (size_t)layer_size,
                                          sizeof *rock->paint, writer, error)) {
            return false;
        }
    }
    if (rock->roof) {
        BEST_KERNEL(lm_pack_floats)(rock->roof->heights, CAVE_APRON_SIDE, writer);
    }
    return !rock->roof || lm_pack_items(allocator, rock->roof->columns, sizeof rock->roof->columns, 1, writer, error);
}

static chunk *unpack(chunk_site site, byte_reader *bytes, loam_error *error)
{
    const uint32_t known = WITH_PAINT | (site.grid->lattice.chunk_cells == CAVE_CHUNK_CELLS ? WITH_ROOF : 0);
    const uint32_t extras = bytes->next < bytes->end ? *bytes->next++ : UINT32_MAX;
    if (extras & ~known) {
        lm_error_set(error, LOAM_ERROR_DAMAGED, "a chunk has channels that this Loam does not know");
        return NULL;
    }
    voxel_chunk *rock = lm_voxel_chunk_create(site, NULL, extras, error);
    bool done = rock != NULL;
    for (int32_t y = 0; done && y < rock->side; y++) {
        const int32_t layer_size = rock->side * rock->side;
        done = BEST_KERNEL(lm_unpack_floats)(bytes, rock->side, rock->densities + y * layer_size, error) &&
               (!rock->paint || lm_unpack_items(site.allocator, bytes, (size_t)layer_size, sizeof *rock->paint,
                                                rock->paint + y * layer_size, error));
    }
    if (done && rock->roof) {
        done = BEST_KERNEL(lm_unpack_floats)(bytes, CAVE_APRON_SIDE, rock->roof->heights, error) &&
               lm_unpack_items(site.allocator, bytes, sizeof rock->roof->columns, 1, rock->roof->columns, error);
    }
    if (!done) {
        lm_release(site.allocator, rock);
        return NULL;
    }
    return lm_voxel_chunk_seal(site, rock, error);
}

// Copies every second sample of a child into its octant of the coarse chunk.
static void coarsen_eighth(voxel_chunk *rock, const voxel_chunk *fine, int32_t child)
{
    assert(fine->side == rock->side);
    const int32_t side = rock->side;
    const int32_t half = side / 2;
    const int32_t first = voxel_index(side, (child & 1) * half, (child >> 2) * half, (child >> 1 & 1) * half);
    for (int32_t y = 0; y <= half; y++) {
        for (int32_t z = 0; z <= half; z++) {
            for (int32_t x = 0; x <= half; x++) {
                const int32_t step = voxel_index(side, x, y, z);
                rock->densities[first + step] = fine->densities[2 * step];
                if (rock->paint) {
                    rock->paint[first + step] = fine->paint ? fine->paint[2 * step] : (loam_layer_mix){0};
                }
            }
        }
    }
}

static chunk *coarsen(chunk_site site, const chunk *base, const chunk *const *children, loam_error *error)
{
    uint32_t extras = 0;
    for (int32_t child = 0; child < MOST_CHILDREN; child++) {
        extras |= voxel_extras(as_voxels(children[child])) & WITH_PAINT;
    }
    voxel_chunk *rock = lm_voxel_chunk_create(site, as_voxels(base), extras, error);
    for (int32_t child = 0; rock && child < MOST_CHILDREN; child++) {
        if (children[child]) {
            coarsen_eighth(rock, as_voxels(children[child]), child);
        }
    }
    return rock ? lm_voxel_chunk_seal(site, rock, error) : NULL;
}

static const loam_layer_mix no_paint;

static const plane_info planes[] = {
    {"density", sizeof(float), .is_smooth = true, .blank = &no_paint, .rule = MERGE_DENSITIES},
    {"paint", sizeof(loam_layer_mix), .blank = &no_paint},
};

static chunk_planes planes_of(chunk_site site, const chunk *source)
{
    (void)site;
    voxel_chunk *rock = (voxel_chunk *)source;
    return (chunk_planes){.side = rock->side,
                          .layers = rock->side,
                          .end = {rock->side - 1, rock->side - 1},
                          .planes = {rock->densities, rock->paint},
                          .has_derived_data = rock->roof != NULL};
}

static chunk *copy(chunk_site site, const chunk *source, uint32_t wanted, const uint32_t *marks, int32_t mark_count,
                   loam_error *error)
{
    (void)marks;
    (void)mark_count;
    return (chunk *)lm_voxel_chunk_create(site, as_voxels(source), wanted >> 1 & 1 ? WITH_PAINT : 0, error);
}

static chunk *seal(chunk_site site, chunk *unsealed, loam_error *error)
{
    return lm_voxel_chunk_seal(site, (voxel_chunk *)unsealed, error);
}

const terrain_kind lm_voxel_kind = {
    .id = LOAM_KIND_VOXEL,
    .name = "voxel",
    .noun = "voxel terrain",
    .is_volumetric = true,
    .child_count = MOST_CHILDREN,
    .least_chunk_size = sizeof(voxel_chunk),
    .largest_packed = LARGEST_PACKED_CHUNK,
    .grid_fields = &grid_table,
    .accept_grid = accept_grid,
    .has_chunk = has_chunk,
    .pack = pack,
    .unpack = unpack,
    .coarsen = coarsen,
    .planes = planes,
    .plane_count = COUNT_OF(planes),
    .planes_of = planes_of,
    .copy = copy,
    .seal = seal,
    .save_origin = lm_volume_save,
    .restore_origin = lm_volume_restore,
    .free_origin = lm_volume_free,
    .before_commit = lm_caves_before_commit,
    .streaming = &lm_voxel_streaming,
    .queries = &lm_voxel_queries,
    .colliders = &lm_voxel_colliders,
};
