#include "generate/generator.h"

#include "base/error.h"
#include "base/fields/fields.h"

#include <assert.h>
#include <math.h>

static const generator_version *version_numbered(int32_t number)
{
    assert(number >= 1 && lm_generator_versions[number - 1]);
    return lm_generator_versions[number - 1];
}

bool lm_generator_grid(const loam_generate_desc *desc, const loam_log *log, generator_grid *grid, loam_error *error)
{
    loam_generate_desc checked;
    return lm_generator_settings_accept(desc, &checked, error) &&
           version_numbered(checked.version)->grid(&checked, log, grid, error);
}

generator *lm_generator_create(const loam_generate_desc *desc, const loam_world_desc *host, loam_error *error)
{
    loam_generate_desc checked;
    if (!lm_generator_settings_accept(desc, &checked, error)) {
        return NULL;
    }
    const generator_version *version = version_numbered(checked.version);
    generator *maker = version->create(&checked, host, error);
    if (maker) {
        maker->version = version;
    }
    return maker;
}

void lm_generator_destroy(generator *maker)
{
    if (maker) {
        maker->version->destroy(maker);
    }
}

bool lm_generator_fill(generator *maker, int32_t level, loam_window window, generated_ground *ground, loam_error *error)
{
    assert(level >= 0);
    return maker->version->fill(maker, level, window, ground, error);
}

bool lm_generator_plan_waters(generator *maker, loam_rect area, water_plan *plan, loam_error *error)
{
    return maker->version->plan_waters(maker, area, plan, error);
}

bool lm_generator_visit_arenas(const loam_generate_desc *desc, loam_rect area, arena_visitor *visit, void *context,
                               loam_error *error)
{
    // The caller's functions have no say in where arenas lie, and a caller's shape has the defaults of flat land.
    loam_generate_desc plain = *desc, checked;
    plain.shape = desc->function.name ? LOAM_SHAPE_FLAT : desc->shape;
    plain.function = plain.after = (loam_function){0};
    return lm_generator_settings_accept(&plain, &checked, error) &&
           version_numbered(checked.version)->visit_arenas(&checked, area, visit, context, error);
}

void lm_generator_apply_climate(const loam_generate_desc *desc, const loam_fields *table, loam_properties *properties)
{
    loam_properties defaults, suited;
    lm_fields_reset(table, &defaults);
    // Starting from the original defaults keeps a version's land the same when a later release changes a default.
    lm_fields_reset_original(table, &suited);
    const double elevation = properties->position.y + desc->base - properties->look.sea_level;
    version_numbered(desc->version)->set_climate(desc, elevation, table, &suited);
    lm_fields_merge(table, &suited, &defaults, properties);
    *properties = suited;
}

solid *lm_generator_voxel_shape(const loam_allocator *allocator, const loam_voxel_desc *desc,
                                const voxel_lattice *lattice, loam_error *error)
{
    return version_numbered(desc->version)->voxel_shape(allocator, desc, lattice, error);
}

bool loam_shape_heights(const loam_generate_desc *desc, const loam_vec2 *points, size_t count, float *heights,
                        loam_error *error)
{
    if (count > 0 && (!points || !heights)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "points and heights must not be NULL");
    }
    for (size_t i = 0; i < count; i++) {
        if (!(fabs(points[i].x) <= 1e12 && fabs(points[i].z) <= 1e12)) {
            return FAIL(error, LOAM_ERROR_ARGUMENT, "point %zu must be finite, and within 1e12 m of the origin", i);
        }
    }
    loam_generate_desc checked;
    return lm_generator_settings_accept(desc, &checked, error) &&
           version_numbered(checked.version)->shape_heights(&checked, points, count, heights, error);
}

double loam_shape_height(const loam_generate_desc *desc, double x, double z)
{
    float height;
    return loam_shape_heights(desc, &(loam_vec2){x, z}, 1, &height, NULL) ? height : NAN;
}
