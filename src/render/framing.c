// A camera that shows a whole world.
#include <loam/loam.h>

#include "base/error.h"
#include "base/fields.h"
#include "base/maths.h"
#include "render/scene.h"

#define SURVEY_PITCH 42.0
#define UNBOUNDED_CELLS 1024.0

typedef struct subject {
    loam_box box;
    bool unbounded, has_sea;
} subject;

static bool include_terrain(subject *shown, const loam_world *world, loam_terrain terrain, loam_error *error)
{
    loam_terrain_info info = loam_terrain_info_defaults();
    loam_properties properties = loam_properties_defaults();
    if (!loam_terrain_get_info(world, terrain, &info, error) ||
        !loam_terrain_get_properties(world, terrain, &properties, error)) {
        return false;
    }
    shown->has_sea |= lm_sea_of(&info, &properties) == LOAM_SEA_HORIZON;
    loam_box box = info.bounds;
    if (info.domain == LOAM_DOMAIN_ENDLESS) {
        const loam_vec3 half = {UNBOUNDED_CELLS * info.cell.x, 0, UNBOUNDED_CELLS * info.cell.z};
        box.min = vec3_subtract(loam_to_world(&info.transform, (loam_vec3){0, info.low, 0}), half);
        box.max = vec3_add(loam_to_world(&info.transform, (loam_vec3){0, info.high, 0}), half);
    }
    if (vec3_is_finite(box.min) && vec3_is_finite(box.max)) {
        const loam_box old = shown->box;
        shown->box.min = (loam_vec3){MIN(old.min.x, box.min.x), MIN(old.min.y, box.min.y), MIN(old.min.z, box.min.z)};
        shown->box.max = (loam_vec3){MAX(old.max.x, box.max.x), MAX(old.max.y, box.max.y), MAX(old.max.z, box.max.z)};
        shown->unbounded |= info.domain != LOAM_DOMAIN_BOUNDED;
    }
    return true;
}

static bool include_world(subject *shown, const loam_world *world, loam_error *error)
{
    const loam_allocator *allocator = &loam_world_get_desc(world)->allocator;
    const int32_t capacity = loam_world_terrains(world, NULL, 0);
    loam_terrain *terrains = lm_allocate(allocator, (size_t)capacity, sizeof *terrains, error);
    bool done = terrains != NULL;
    const int32_t count = done ? loam_world_terrains(world, terrains, capacity) : 0;
    for (int32_t i = 0; done && i < MIN(count, capacity); i++) {
        loam_properties properties = loam_properties_defaults();
        done = loam_terrain_get_properties(world, terrains[i], &properties, error) &&
               (properties.display.hidden || include_terrain(shown, world, terrains[i], error));
    }
    lm_release(allocator, terrains);
    return done;
}

// A corner of the box, along the camera's axes. Ground is seldom highest at its edge, so the upper ones are drawn in.
static loam_vec3 corner_in_view(loam_vec3 half, camera_axes axes, int index)
{
    const double inset = index & 4 ? 0.8 : 1;
    const loam_vec3 corner = {(index & 1 ? half.x : -half.x) * inset, index & 4 ? half.y : -half.y,
                              (index & 2 ? half.z : -half.z) * inset};
    return (loam_vec3){vec3_dot(corner, axes.right), vec3_dot(corner, axes.up), vec3_dot(corner, axes.forward)};
}

// In turn, backs off until every corner is in view, and slides until the margins above and below are equal.
static loam_vec3 tightest_eye(loam_vec3 half, camera_axes axes, double spread, double aspect)
{
    double back = 0, rise = 0;
    for (int round = 0; round < 12; round++) {
        double top = -INFINITY, bottom = INFINITY;
        back = 0;
        for (int i = 0; i < 8; i++) {
            const loam_vec3 corner = corner_in_view(half, axes, i);
            back = MAX(back, MAX(fabs(corner.x) / aspect, fabs(corner.y - rise)) / spread - corner.z);
        }
        for (int i = 0; i < 8; i++) {
            const loam_vec3 corner = corner_in_view(half, axes, i);
            top = MAX(top, (corner.y - rise) / (corner.z + back));
            bottom = MIN(bottom, (corner.y - rise) / (corner.z + back));
        }
        rise += 0.2 * back * (top + bottom);
    }
    return vec3_subtract(vec3_scale(axes.up, rise), vec3_scale(axes.forward, back));
}

bool loam_camera_frame(loam_camera *camera, const loam_world *world, loam_terrain terrain, double aspect,
                       loam_error *error)
{
    if (!camera || !world || !(aspect > 0) || !isfinite(aspect)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "framing needs a camera, a world, and an aspect above 0");
    }
    loam_camera full;
    subject shown = {.box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}};
    if (!lm_camera_accept(camera, &full, error) ||
        !(terrain.id == LOAM_WHOLE_WORLD.id ? include_world(&shown, world, error)
                                            : include_terrain(&shown, world, terrain, error))) {
        return false;
    }
    if (!(shown.box.min.x <= shown.box.max.x)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the world has no visible ground to look at");
    }
    const loam_vec3 half = vec3_scale(vec3_subtract(shown.box.max, shown.box.min), 0.5);
    // Where something reaches the horizon, that is in the picture. An island's corners are under the sea.
    const double pitch = shown.unbounded || shown.has_sea ? 0.37 * full.field_of_view : SURVEY_PITCH;
    const loam_vec3 kept = shown.has_sea ? (loam_vec3){0.61 * half.x, half.y, 0.61 * half.z} : half;
    full.up = (loam_vec3){0, 1, 0};
    const camera_axes axes = lm_axes_towards((loam_vec3){0, -lm_sin_degrees(pitch), -lm_cos_degrees(pitch)}, full.up);
    const double spread = 0.96 * lm_camera_spread(&full);
    const loam_vec3 offset =
        shown.unbounded ? (loam_vec3){0, half.y + 0.25 * half.z, half.z} : tightest_eye(kept, axes, spread, aspect);
    full.eye = vec3_add(vec3_add(shown.box.min, half), offset);
    full.look = vec3_add(full.eye, vec3_scale(axes.forward, vec3_length(offset)));
    return lm_options_return(&full, sizeof full, camera, "loam_camera_defaults", error);
}
