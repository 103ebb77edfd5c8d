// The dig, build and excavate tools: constructive solid geometry (CSG) on voxels. Densities near the surface are a
// signed distance field (SDF), so digging takes the maximum of the density and the shape's negated SDF. `excavate` does
// the same in a heightfield's caves, which it creates when they are first needed.
#include "base/text/text.h"
#include "tools/voxel_rows.h"
#include "voxel/caves/caves.h"

static const char *const shapes[] = {"sphere", "cube", NULL};

#define CSG_FIELDS(owner)                                                                                              \
    {CHOICE_FIELD(owner, shape, shapes), .help = "The shape of a brush; a cube's side is twice the radius"},           \
        {NUMBER_FIELD(owner, strength, 0, 1), .initial = {1}, .help = "How much of the way to the full shape to go"},  \
    {                                                                                                                  \
        NUMBER_FIELD(owner, falloff, 0, 1),                                                                            \
            .help = "The share of the shape, from its rim in, over which the strength fades"                           \
    }

static const loam_field dig_fields[] = {CSG_FIELDS(loam_dig_tool)};

static const loam_field excavate_fields[] = {
    CSG_FIELDS(loam_excavate_tool),
    {BOOL_FIELD(loam_excavate_tool, fill), .help = "Put back the rock that was dug"},
    {NUMBER_FIELD(loam_excavate_tool, cell, 0.01, 1000), .initial = {NAN}, .optional = true, .unit = "m",
     .help = "The largest voxel of a heightfield's first cave; by default 1 m. It is also at most half a cell"},
};

static const loam_fields dig_table = OPTIONS_TABLE(loam_dig_tool, dig_fields);
static const loam_fields excavate_table = OPTIONS_TABLE(loam_excavate_tool, excavate_fields);

typedef struct csg_edit {
    float sign;           ///< 1 to dig, and -1 to build, which is digging with rock and air swapped.
    float strength, fade; ///< `fade` is the metres inside the shape's rim over which the strength rises from 0.
    /// In metres: the narrow band, csg_margin, and the most that rock counts as deep.
    float band, margin, depth;
    float skin; ///< Added to what is built, so that shapes which touch are joined.
} csg_edit;

static void subtract_row(const void *context, const voxel_row *row)
{
    const csg_edit *work = context;
    for (int32_t i = 0; i < row->count; i++) {
        const float density = work->sign * row->densities[i], inside = work->skin - row->distances[i];
        const float weight = work->strength * (work->fade > 0 ? ease(inside / work->fade) : 1);
        // Air that is well clear of the surface stays as it is, so a dab in the sky changes nothing.
        if (density < 1.5f * work->band && inside > MAX(density, -1.01f * work->margin) && weight > LEAST_WEIGHT) {
            // The depth is clamped, so that about 1 / strength light dabs get through rock however deep it is.
            row->densities[i] = work->sign * move_towards(MAX(density, -work->depth), inside, weight);
        }
    }
}

// The radius of the largest ball that fits in a target.
static double inner_radius(const loam_target *target)
{
    loam_target unfeathered = *target;
    unfeathered.feather = 0;
    const loam_box box = lm_target_box(&unfeathered, 0);
    const loam_vec3 size = vec3_subtract(box.max, box.min);
    return MIN(MIN(size.x, size.y), size.z) / 2;
}

// Metres round a shape within which densities are updated. A large shape is visible at coarse levels of detail (LOD),
// whose samples lie farther from its surface, and so it needs a wider margin. Caves are shown at full detail only.
static double csg_margin(const terrain *land, const loam_target *target)
{
    const double band = narrow_band(&land->grid.lattice);
    return land->parent_id ? band : CLAMP(inner_radius(target) / 2, band, 8 * band);
}

static bool apply_csg(const tool_call *call, const loam_dig_tool *desc, float sign, loam_error *error)
{
    tool_call unfeathered = *call;
    unfeathered.target.feather = 0;
    const double radius = inner_radius(&call->target), band = narrow_band(&call->land->grid.lattice);
    const double margin = csg_margin(call->land, &call->target);
    const csg_edit work = {.sign = sign,
                           .strength = (float)desc->strength,
                           .fade = (float)MAX(desc->falloff * radius, call->target.feather),
                           .band = (float)band,
                           .margin = (float)margin,
                           .depth = (float)MAX(radius, band),
                           .skin = sign < 0 ? (float)(SOLID_SKIN * call->land->grid.lattice.cell[1]) : 0};
    const voxel_row_edit rows = {&unfeathered, desc->shape == LOAM_BRUSH_CUBE, margin, 0, subtract_row, &work};
    return lm_edit_voxel_rows(&rows, error);
}

static bool dig(const tool_call *call, loam_error *error)
{
    return apply_csg(call, call->desc, 1, error);
}

static bool build(const tool_call *call, loam_error *error)
{
    return apply_csg(call, call->desc, -1, error);
}

static voxel_lattice lattice_asked_for(const terrain *land, const loam_excavate_tool *desc)
{
    return lm_cave_lattice(&land->grid, isnan(desc->cell) ? 1 : desc->cell);
}

static voxel_lattice lattice_of_caves(const terrain *land, const void *desc)
{
    const reader scope = reader_begin(land->world);
    const terrain *caves = lm_child_of(NULL, land);
    const voxel_lattice lattice = caves ? caves->grid.lattice : lattice_asked_for(land, desc);
    reader_end(&scope);
    return lattice;
}

// Whether the target reaches under the heightfield's ground, judged at its voxels' spacing.
static bool reaches_ground(const tool_call *call, double step, bool *reaches, loam_error *error)
{
    const loam_box box = lm_target_box(&call->target, 0);
    const int32_t across = (int32_t)ceil((box.max.x - box.min.x) / step),
                  down = (int32_t)ceil((box.max.z - box.min.z) / step);
    *reaches = false;
    for (int64_t i = 0; !*reaches && i < (int64_t)(across + 1) * (down + 1); i++) {
        const int64_t column = i % (across + 1), row = i / (across + 1);
        const loam_vec2 place = {box.min.x + (double)column * step, box.min.z + (double)row * step};
        double height = 0;
        if (!lm_draft_height(call->edit, call->land, place, &height, error)) {
            return false;
        }
        *reaches = height > box.min.y - step;
    }
    return true;
}

static bool excavate(const tool_call *call, loam_error *error)
{
    const loam_excavate_tool *desc = call->desc;
    tool_call below = *call;
    below.land = lm_child_of(call->edit, call->land);
    const voxel_lattice asked = lattice_asked_for(call->land, desc);
    const voxel_lattice lattice = below.land ? below.land->grid.lattice : asked;
    if (!isnan(desc->cell) && asked.cell[0] != lattice.cell[0] && !call->edit->stroke &&
        call->edit->cause == CAUSE_EDIT) {
        lm_log(&call->edit->world->desc.log, LOAM_LOG_WARNING,
               "excavate: a cell of %s m is not used, since this terrain's caves already have voxels of %s m",
               lm_format_number(desc->cell).text, lm_format_number(lattice.cell[0]).text);
    }
    bool is_needed = below.land != NULL;
    if (!desc->fill && !reaches_ground(call, lattice.cell[1], &is_needed, error)) {
        return false;
    }
    if (!is_needed) {
        return true;
    }
    below.land = below.land ? below.land : lm_caves_add(call->edit, call->land, &lattice, 0, error);
    const loam_dig_tool shaped = {.shape = desc->shape, .strength = desc->strength, .falloff = desc->falloff};
    return below.land && apply_csg(&below, &shaped, desc->fill ? -1 : 1, error);
}

enum {
    SHAPED_TARGET = 1 << LOAM_TARGET_RECT | 1 << LOAM_TARGET_BRUSH
};

const tool lm_dig_tool = {
    {"dig", "Take a ball, a cube or a box out of the rock", VOXELS, SHAPED_TARGET, .fields = &dig_table},
    .has_hard_edge = true,
    .margin = csg_margin,
    .run = {[LOAM_KIND_VOXEL] = dig}};
const tool lm_build_tool = {
    {"build", "Add a ball, a cube or a box of rock", VOXELS, SHAPED_TARGET, .fields = &dig_table},
    .has_hard_edge = true,
    .margin = csg_margin,
    .run = {[LOAM_KIND_VOXEL] = build}};
const tool lm_excavate_tool = {{"excavate", "Dig a cave or a tunnel into the ground", HEIGHTFIELDS, SHAPED_TARGET,
                                .fields = &excavate_table, .is_in_volume = true},
                               .has_hard_edge = true,
                               .lattice_of = lattice_of_caves,
                               .run = {[LOAM_KIND_HEIGHTFIELD] = excavate}};
