// Creates a voxel terrain from its settings, and gives it the fill that samples its solid.
#include "voxel/volume.h"

#include "base/error.h"
#include "base/fields/fields.h"
#include "base/hash.h"
#include "base/text/json.h"
#include "base/text/text.h"
#include "generate/generator.h"
#include "world/new_terrain.h"

#include <assert.h>

#define DESC loam_voxel_desc

static const char *const shapes[] = {"caves", "arches", "sphere", NULL};

static const loam_field fields[] = {
    {CHOICE_FIELD(DESC, shape, shapes), .help = "Hills with tunnels, arches of rock, or a ball"},
    {SEED_FIELD(DESC, seed), .initial = {1}, .help = "Picks the land"},
    {NUMBER_FIELD(DESC, size, 1e-3, 1e9), .initial = {256, 128, 256}, .unit = "m", .help = "Width, height and depth"},
    {INT_FIELD(DESC, chunks, 0, (double)LOAM_MAX_VOXELS / MOST_CHUNK_CELLS), .help = "The size in chunks, where not 0"},
    {BOOL_FIELD(DESC, endless), .help = "No end along any axis"},
    {NUMBER_FIELD(DESC, cell, 1e-3, 1e4), .initial = {1}, .unit = "m", .help = "The side of a voxel"},
    {INT_FIELD(DESC, chunk_cells, 8, MOST_CHUNK_CELLS), .initial = {16}, .help = "Voxels along a chunk: 8, 16 or 32"},
    {NUMBER_FIELD(DESC, surface, -1e9, 1e9), .help = "The density at which the surface lies"},
    {VERSION_FIELD(DESC, LOAM_GENERATOR_VERSION),
     .help = "The version of the generator; a version never changes its shapes"},
};

static const loam_fields table = OPTIONS_TABLE(DESC, fields);

void loam_voxel_desc_init(loam_voxel_desc *desc, size_t size)
{
    lm_options_init(&table, desc, size);
}

const loam_fields *loam_voxel_fields(void)
{
    return &table;
}

static void sample_fill(const solid *shape, const sample_box *box, density_buffer to)
{
    if (shape) {
        BEST_KERNEL(lm_solid_sample)(shape, box, false, to);
        return;
    }
    for (size_t y = 0; y < (size_t)box->count[1]; y++) {
        for (size_t z = 0; z < (size_t)box->count[2]; z++) {
            for (size_t x = 0; x < (size_t)box->count[0]; x++) {
                to.first[y * to.layer_pitch + z * to.row_pitch + x] = UNDUG;
            }
        }
    }
}

void lm_volume_sample(const terrain *land, const sample_box *box, density_buffer to)
{
    sample_fill(solid_of(land), box, to);
}

static chunk *make_chunk(fill *self, chunk_site site, loam_error *error)
{
    voxel_chunk *rock = lm_voxel_chunk_create(site, NULL, 0, error);
    if (!rock) {
        return NULL;
    }
    const sample_box box = chunk_box(&site.grid->lattice, site.key, 0);
    sample_fill(((volume *)self)->shape, &box, dense_buffer(rock->densities, &box));
    return lm_voxel_chunk_seal(site, rock, error);
}

static height_range range_of_chunk(const fill *self, loam_chunk_key key)
{
    const solid *shape = ((const volume *)self)->shape;
    if (!shape) {
        return NO_RANGE;
    }
    const loam_box box = chunk_bounds(&shape->lattice, key);
    const height_range own = range_holding(box.min.y, box.max.y);
    const height_range range = {MAX(own.low, self->range.low), MIN(own.high, self->range.high)};
    return range.low <= range.high && lm_solid_may_cross(shape, box) ? range : NO_RANGE;
}

// Bisects for the height nearest to `inner` such that there can be no surface between it and `outer`.
static double find_limit(const solid *shape, loam_box box, double outer, double inner)
{
    const double end = outer;
    while (fabs(inner - outer) > shape->lattice.cell[1]) {
        const double middle = (inner + outer) / 2;
        box.min.y = MIN(middle, end);
        box.max.y = MAX(middle, end);
        *(lm_solid_may_cross(shape, box) ? &inner : &outer) = middle;
    }
    return outer;
}

// The heights between which the solid's surface may lie.
static height_range range_of_solid(const solid *shape)
{
    const voxel_lattice *lattice = &shape->lattice;
    double ends[2][3];
    for (int32_t axis = 0; axis < 3; axis++) {
        ends[0][axis] = lattice_place(lattice, axis, lattice->cells[axis] ? 0 : -VOXEL_REACH);
        ends[1][axis] = lattice_place(lattice, axis, lattice->cells[axis] ? lattice->cells[axis] : VOXEL_REACH);
    }
    const loam_box all = {{ends[0][0], ends[0][1], ends[0][2]}, {ends[1][0], ends[1][1], ends[1][2]}};
    // A crossing can lie up to a voxel from the sample that the limits are about.
    const double low = find_limit(shape, all, all.min.y, all.max.y) - lattice->cell[1];
    const double high = find_limit(shape, all, all.max.y, all.min.y) + lattice->cell[1];
    return lm_solid_may_cross(shape, all) ? range_holding(MAX(low, all.min.y), MIN(high, all.max.y)) : NO_RANGE;
}

bool lm_volume_attach(terrain *land, solid *shape, loam_error *error)
{
    assert(!land->fill);
    volume *made = lm_allocate(&land->world->desc.allocator, 1, sizeof *made, error);
    if (!made) {
        lm_release(&land->world->desc.allocator, shape);
        return false;
    }
    *made = (volume){
        {.make = make_chunk,
         .range_of = range_of_chunk,
         .range = shape ? range_of_solid(shape) : NO_RANGE,
         .hash = hash_mix(shape ? lm_solid_hash(shape) : 0, lm_fields_hash(land->kind->grid_fields, &land->grid))},
        shape};
    land->fill = &made->fill;
    land->range = pack_range(made->fill.range);
    return true;
}

void lm_volume_free(terrain *land)
{
    if (land->fill) {
        lm_release(&land->world->desc.allocator, ((volume *)land->fill)->shape);
        lm_release(&land->world->desc.allocator, land->fill);
    }
}

bool lm_volume_save(const terrain *land, cJSON *entry)
{
    const solid *shape = solid_of(land);
    return shape ? lm_json_add(entry, "surface", lm_json_number(shape->surface)) &&
                       lm_json_add(entry, "density", lm_solid_to_json(shape))
                 : lm_json_add(entry, "parent", lm_json_number(land->parent_id));
}

bool lm_volume_restore(terrain *land, const cJSON *entry, loam_error *error)
{
    const double parent = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(entry, "parent"));
    if (parent >= 1 && parent <= INT32_MAX) {
        land->parent_id = (uint32_t)parent;
        return lm_volume_attach(land, NULL, error);
    }
    const double surface = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(entry, "surface"));
    if (!(fabs(surface) <= loam_fields_find(&table, "surface")->max)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a voxel terrain needs a parent, or a surface and a density");
    }
    solid *shape =
        lm_solid_from_json(&land->world->desc.allocator, cJSON_GetObjectItemCaseSensitive(entry, "density"),
                           &land->grid.lattice, land->world->desc.functions, land->world->desc.function_count, error);
    if (shape) {
        shape->surface = surface;
    }
    return shape && lm_volume_attach(land, shape, error);
}

static bool make_lattice(const loam_voxel_desc *desc, const loam_log *log, voxel_lattice *lattice, loam_error *error)
{
    const double size[3] = {desc->size.x, desc->size.y, desc->size.z};
    double made[3] = {0};
    bool is_rounded = false;
    *lattice = (voxel_lattice){.chunk_cells = desc->chunk_cells, .cell = {desc->cell, desc->cell, desc->cell}};
    for (int32_t axis = 0; axis < 3 && !desc->endless; axis++) {
        const double wanted = desc->chunks[axis] ? desc->chunks[axis] * desc->chunk_cells : size[axis] / desc->cell;
        const double cells = ceil(wanted - 1e-6);
        if (cells < 2 || cells > LOAM_MAX_VOXELS) {
            return FAIL(error, LOAM_ERROR_ARGUMENT,
                        "a volume has from 2 to %d voxels each way, not %.0f; change its size or its cell",
                        LOAM_MAX_VOXELS, cells);
        }
        is_rounded = is_rounded || cells - wanted > 1e-6;
        made[axis] = cells * desc->cell;
        lattice->cells[axis] = (int32_t)cells;
        lattice->corner[axis] = -made[axis] / 2;
    }
    if (is_rounded) {
        lm_log(log, LOAM_LOG_NOTE, "the size is rounded up to whole voxels: %s x %s x %s m",
               lm_format_rounded(made[0]).text, lm_format_rounded(made[1]).text, lm_format_rounded(made[2]).text);
    }
    return true;
}

static solid *describe_solid(const terrain *land, const loam_voxel_desc *desc, loam_error *error)
{
    const loam_allocator *allocator = &land->world->desc.allocator;
    const voxel_lattice *lattice = &land->grid.lattice;
    if (desc->density && desc->density_json) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT, "give a density or a density_json, not both");
        return NULL;
    }
    if (!desc->density_json) {
        return desc->density ? lm_solid_create(allocator, desc->density, lattice, error)
                             : lm_generator_voxel_shape(allocator, desc, lattice, error);
    }
    cJSON *root = lm_json_parse(desc->density_json, LOAM_ERROR_ARGUMENT, error);
    solid *shape = root ? lm_solid_from_json(allocator, root, lattice, NULL, 0, error) : NULL;
    cJSON_Delete(root);
    if (!shape) {
        lm_error_prefix(error, "density");
    }
    return shape;
}

loam_terrain loam_voxel_create(loam_world *world, const loam_voxel_desc *given, loam_error *error)
{
    loam_voxel_desc desc;
    grid shape = {0};
    if (!lm_world_given(world, error) || !lm_options_accept(&table, given, &desc, "loam_voxel_defaults", error) ||
        !make_lattice(&desc, &world->desc.log, &shape.lattice, error)) {
        return (loam_terrain){0};
    }
    terrain *land = lm_terrain_create(world, LOAM_KIND_VOXEL, &shape, desc.properties, error);
    solid *described = land ? describe_solid(land, &desc, error) : NULL;
    if (described) {
        described->surface = desc.surface;
    }
    return lm_terrain_finish(land, described && lm_volume_attach(land, described, error), error);
}
