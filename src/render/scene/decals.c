#include "render/scene/decals.h"

#include "base/error.h"
#include "base/fields/fields.h"

#include <assert.h>

static const char *const shapes[] = {"blot", "rectangle", NULL};

static const loam_field decal_fields[] = {
    {NUMBER_FIELD(loam_decal, centre, -1e15, 1e15), .unit = "m"},
    {NUMBER_FIELD(loam_decal, size, 1e-3, 1e6), .unit = "m"},
    {NUMBER_FIELD(loam_decal, turn, -1e6, 1e6), .unit = "degrees"},
    {NUMBER_FIELD(loam_decal, colour, 0, 1)},
    {NUMBER_FIELD(loam_decal, opacity, 0, 1)},
    {CHOICE_FIELD(loam_decal, shape, shapes)},
};
static const loam_fields decal_table = FIELD_TABLE(loam_decal, decal_fields);

static double reach_of(const loam_decal *decal)
{
    return 1.25 * MAX(decal->size.x, decal->size.z);
}

static double gap_to(const loam_decal *decal, loam_vec3 point)
{
    return vec3_length(vec3_subtract(decal->centre, point)) - reach_of(decal);
}

// Adds a decal to the scene. Past the limit it drops the farthest one, and keeps the order of the rest.
static void keep_decal(scene *shown, const loam_decal *decal)
{
    shown->decals[shown->decal_count++] = decal;
    if (shown->decal_count <= LOAM_MAX_DECALS) {
        return;
    }
    int32_t farthest = 0;
    for (int32_t i = 1; i < shown->decal_count; i++) {
        if (gap_to(shown->decals[i], shown->camera.eye) > gap_to(shown->decals[farthest], shown->camera.eye)) {
            farthest = i;
        }
    }
    shown->decal_count--;
    for (int32_t i = farthest; i < shown->decal_count; i++) {
        shown->decals[i] = shown->decals[i + 1];
    }
}

bool lm_decals_choose(scene *shown, loam_error *error)
{
    shown->decal_count = 0;
    if (shown->frame.decal_count > 0 && !shown->frame.decals) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "decals is NULL, though decal_count is not 0");
    }
    for (int32_t i = 0; i < shown->frame.decal_count; i++) {
        if (!loam_fields_check(&decal_table, &shown->frame.decals[i], error)) {
            lm_error_prefix(error, "decal %d", i);
            return false;
        }
        keep_decal(shown, &shown->frame.decals[i]);
    }
    return true;
}

uint32_t lm_decals_in_box(const scene *shown, const loam_transform *transform, loam_box box)
{
    assert(shown->decal_count <= LOAM_MAX_DECALS);
    uint32_t bits = 0;
    for (int32_t i = 0; i < shown->decal_count; i++) {
        const loam_decal *decal = shown->decals[i];
        bits |= (uint32_t)(distance_to_box(box, loam_to_local(transform, decal->centre)) < reach_of(decal)) << i;
    }
    return bits;
}

decal_uniforms lm_decal_describe(const scene *shown, const loam_decal *decal, int32_t texture_index)
{
    const double cosine = lm_cos_degrees(decal->turn), sine = lm_sin_degrees(decal->turn);
    const loam_vec2 rate = {2 / decal->size.x, 2 / decal->size.z};
    return (decal_uniforms){
        to_float4(vec3_subtract(decal->centre, shown->camera.eye), 1 / MAX(decal->size.x, decal->size.z)),
        {(float)(cosine * rate.x), (float)(sine * rate.z), (float)(-sine * rate.x), (float)(cosine * rate.z)},
        to_float4(lm_linear_colour(decal->colour), decal->opacity),
        {(float)decal->shape, (float)texture_index, (float)fmod(0.37 * decal->centre.x + 0.71 * decal->centre.z, 1),
         0}};
}
