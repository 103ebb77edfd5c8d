#include "generate/v1/user_functions.h"

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/text/text.h"

#include <loam/heightfield.h>

// The terrain-local place to pass to the caller's functions. It is kept on the terrain, because erosion and warping
// look past the edges, where those functions need not make sense.
static loam_vec2 local_place(const landform *form, double x, double z)
{
    loam_vec2 place = lm_first_period(form, (loam_vec2){x, z});
    if (form->grid.domain == LOAM_DOMAIN_BOUNDED) {
        place.x = CLAMP(place.x, -form->size.x / 2, form->size.x / 2);
        place.z = CLAMP(place.z, -form->size.z / 2, form->size.z / 2);
    }
    return (loam_vec2){place.x + form->centre.x, place.z + form->centre.z};
}

// Clamps a height to the limits of endless land. Gives NaN for a height that no terrain can hold.
static double within_limits(const landform *form, double y)
{
    if (!(fabs(y) <= LOAM_MAX_HEIGHT)) {
        return NAN;
    }
    return form->desc.endless ? CLAMP(y, form->desc.limits[0], form->desc.limits[1]) : y;
}

float lm_user_relief(const landform *form, double x, double z)
{
    const loam_generate_desc *desc = &form->desc;
    const loam_vec2 place = local_place(form, x, z);
    double value = desc->function.height(desc->function.context, place.x, place.z);
    if (!desc->function_in_metres) {
        return isfinite(value) ? (float)CLAMP(value, 0, 1) : NAN;
    }
    return (float)((within_limits(form, desc->base + value) - desc->base) / desc->height);
}

float lm_apply_after(const landform *form, float y, double x, double z)
{
    const loam_function *after = &form->desc.after;
    if (!after->after) {
        return y;
    }
    const loam_vec2 place = local_place(form, x, z);
    return (float)within_limits(form, after->after(after->context, y, place.x, place.z));
}

bool lm_check_user_height(const landform *form, float y, loam_vec2 place, loam_error *error)
{
    if (isfinite(y)) {
        return true;
    }
    const char *culprit = !form->desc.after.after ? "function" : form->has_user_shape ? "function or after" : "after";
    place = local_place(form, place.x, place.z);
    return FAIL(error, LOAM_ERROR_ARGUMENT, "%s must give a finite height within %.0f m of 0, and does not near %s, %s",
                culprit, LOAM_MAX_HEIGHT, lm_format_rounded(place.x).text, lm_format_rounded(place.z).text);
}
