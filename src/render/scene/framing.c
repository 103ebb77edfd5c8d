// loam_camera_frame: places a camera so that a terrain, or the whole world, fills the picture.
#include <loam/loam.h>

#include "base/error.h"
#include "base/fields/fields.h"
#include "base/maths/box.h"
#include "base/memory.h"
#include "render/scene/terrain_kinds.h"

// Degrees by which the camera looks down on bounded land that has no sea.
#define SURVEY_PITCH 42.0

/// What the picture must hold.
typedef struct subject {
    const loam_world *world;
    loam_box box;
    bool unbounded, has_sea;
    ARRAY_OF(loam_vec3) points;
} subject;

static bool add_point(subject *framed, loam_vec3 point, loam_error *error)
{
    return ARRAY_ADD(&loam_world_get_desc(framed->world)->allocator, &framed->points, point, error);
}

// Adds the points of an island that lie above the sea, each with a margin of one sample. It reads the coarsest level,
// which is a single chunk.
static bool add_dry_ground(subject *framed, loam_terrain terrain, const loam_terrain_info *info, double sea_level,
                           loam_error *error)
{
    const level_axis across = axis_of(info, info->samples.x, info->levels - 1),
                     down = axis_of(info, info->samples.z, info->levels - 1);
    float heights[LOAM_TILE_TEXELS];
    bool done = loam_read_samples(framed->world, terrain, LOAM_CHANNEL_HEIGHT, across.level,
                                  (loam_window){0, 0, LOAM_TILE_SIDE, LOAM_TILE_SIDE}, heights, error);
    for (int32_t i = 0; done && i < LOAM_TILE_TEXELS; i++) {
        const bool is_dry = info->transform.position.y + heights[i] > sea_level;
        for (int32_t corner = 0; done && is_dry && corner < 4; corner++) {
            const int64_t x = axis_position(across, i % LOAM_TILE_SIDE + (corner & 1 ? 1 : -1));
            const int64_t z = axis_position(down, i / LOAM_TILE_SIDE + (corner & 2 ? 1 : -1));
            const loam_vec3 local = {info->corner.x + (double)x * info->cell.x, heights[i],
                                     info->corner.z + (double)z * info->cell.z};
            done = add_point(framed, loam_to_world(&info->transform, local), error);
        }
    }
    return done;
}

// Adds a box's corners. Ground is seldom highest at its edge, so the upper corners are moved inwards.
static bool add_corners(subject *framed, loam_box box, loam_error *error)
{
    const loam_vec3 half = vec3_scale(vec3_subtract(box.max, box.min), 0.5), middle = vec3_add(box.min, half);
    bool done = true;
    for (int index = 0; done && index < 8; index++) {
        const double inset = index & 4 ? 0.8 : 1;
        const loam_vec3 corner = {(index & 1 ? half.x : -half.x) * inset, index & 4 ? half.y : -half.y,
                                  (index & 2 ? half.z : -half.z) * inset};
        done = add_point(framed, vec3_add(middle, corner), error);
    }
    return done;
}

static bool include_terrain(subject *framed, const loam_world *world, loam_terrain terrain, loam_error *error)
{
    loam_terrain_info info = loam_terrain_info_defaults();
    loam_properties properties = loam_properties_defaults();
    if (!loam_terrain_get_info(world, terrain, &info, error) ||
        !loam_terrain_get_properties(world, terrain, &properties, error)) {
        return false;
    }
    if (info.parent.id) {
        return include_terrain(framed, world, info.parent, error);
    }
    const bool has_sea = info.sea == LOAM_SEA_HORIZON;
    framed->has_sea |= has_sea;
    const kind_drawing *kind = lm_kind_drawing(info.kind);
    const loam_box box = kind->framed_box(&info);
    if (!vec3_is_finite(box.min) || !vec3_is_finite(box.max)) {
        return true;
    }
    framed->box = box_joined(box_joined(framed->box, box.min), box.max);
    framed->unbounded |= info.domain != LOAM_DOMAIN_BOUNDED;
    const size_t before = framed->points.count;
    const bool is_island = has_sea && kind->has_heights && info.domain == LOAM_DOMAIN_BOUNDED;
    return (!is_island || add_dry_ground(framed, terrain, &info, properties.look.sea_level, error)) &&
           (framed->points.count > before || add_corners(framed, box, error));
}

static bool include_world(subject *framed, const loam_world *world, loam_error *error)
{
    const loam_allocator *allocator = &loam_world_get_desc(world)->allocator;
    const int32_t capacity = loam_terrain_list(world, NULL, 0);
    loam_terrain *terrains = lm_allocate(allocator, (size_t)capacity, sizeof *terrains, error);
    bool done = terrains != NULL;
    const int32_t count = done ? loam_terrain_list(world, terrains, capacity) : 0;
    for (int32_t i = 0; done && i < MIN(count, capacity); i++) {
        loam_properties properties = loam_properties_defaults();
        done = loam_terrain_get_properties(world, terrains[i], &properties, error) &&
               (properties.display.hidden || include_terrain(framed, world, terrains[i], error));
    }
    lm_release(allocator, terrains);
    return done;
}

typedef struct span {
    double least, most;
} span;

// The range of positions along one of the camera's axes from which every point is in view, for an eye that is as far
// forward as `middle`. The range is empty (least > most) until the eye backs off, which widens it by `spread` each way
// for each metre.
static span eye_span(const subject *framed, loam_vec3 middle, loam_vec3 axis, loam_vec3 forward, double spread)
{
    span bounds = {-INFINITY, INFINITY};
    for (size_t i = 0; i < framed->points.count; i++) {
        const loam_vec3 offset = vec3_subtract(framed->points.items[i], middle);
        bounds.least = MAX(bounds.least, vec3_dot(offset, axis) - spread * vec3_dot(offset, forward));
        bounds.most = MIN(bounds.most, vec3_dot(offset, axis) + spread * vec3_dot(offset, forward));
    }
    return bounds;
}

// Slides the eye until there is as much room above as below.
static loam_vec3 with_even_margins(const subject *framed, loam_vec3 middle, camera_axes axes, loam_vec3 eye,
                                   double back)
{
    for (int round = 0; round < 12; round++) {
        span seen = {INFINITY, -INFINITY};
        for (size_t i = 0; i < framed->points.count; i++) {
            const loam_vec3 offset = vec3_subtract(vec3_subtract(framed->points.items[i], middle), eye);
            const double height = vec3_dot(offset, axes.up) / MAX(vec3_dot(offset, axes.forward), 1e-9);
            seen = (span){MIN(seen.least, height), MAX(seen.most, height)};
        }
        eye = vec3_add(eye, vec3_scale(axes.up, 0.2 * back * (seen.least + seen.most)));
    }
    return eye;
}

static loam_vec3 tightest_eye(const subject *framed, loam_vec3 middle, camera_axes axes, double spread, double aspect)
{
    const span across = eye_span(framed, middle, axes.right, axes.forward, spread * aspect);
    const span upward = eye_span(framed, middle, axes.up, axes.forward, spread);
    const double back = MAX((across.least - across.most) / aspect, upward.least - upward.most) / (2 * spread);
    const loam_vec3 eye = vec3_subtract(vec3_add(vec3_scale(axes.right, (across.least + across.most) / 2),
                                                 vec3_scale(axes.up, (upward.least + upward.most) / 2)),
                                        vec3_scale(axes.forward, back));
    return with_even_margins(framed, middle, axes, eye, back);
}

static bool frame(loam_camera *camera, subject *framed, loam_terrain terrain, double aspect, loam_error *error)
{
    loam_camera full;
    if (!lm_camera_accept(camera, &full, error) ||
        !(terrain.id == LOAM_WHOLE_WORLD.id ? include_world(framed, framed->world, error)
                                            : include_terrain(framed, framed->world, terrain, error))) {
        return false;
    }
    if (framed->points.count == 0) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the world has no visible ground to look at");
    }
    const loam_vec3 half = vec3_scale(vec3_subtract(framed->box.max, framed->box.min), 0.5),
                    middle = vec3_add(framed->box.min, half);
    // Where land or sea reaches the horizon, the camera is pitched so that the horizon is in the picture.
    const double pitch = framed->unbounded || framed->has_sea ? 0.37 * full.field_of_view : SURVEY_PITCH;
    full.up = (loam_vec3){0, 1, 0};
    const camera_axes axes = lm_axes_towards((loam_vec3){0, -lm_sin_degrees(pitch), -lm_cos_degrees(pitch)}, full.up);
    const double spread = (framed->has_sea ? 0.9 : 0.96) * lm_camera_spread(&full);
    const loam_vec3 offset = framed->unbounded ? (loam_vec3){0, half.y + 0.25 * half.z, half.z}
                                               : tightest_eye(framed, middle, axes, spread, aspect);
    full.eye = vec3_add(middle, offset);
    full.look = vec3_add(full.eye, vec3_scale(axes.forward, MAX(vec3_length(offset), 1)));
    return lm_options_return(&full, sizeof full, camera, "loam_camera_defaults", error);
}

bool loam_camera_frame(loam_camera *camera, const loam_world *world, loam_terrain terrain, double aspect,
                       loam_error *error)
{
    if (!camera || !world || !(aspect > 0) || !isfinite(aspect)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "framing needs a camera, a world, and an aspect above 0");
    }
    subject framed = {.world = world, .box = EMPTY_BOX};
    const bool done = frame(camera, &framed, terrain, aspect, error);
    lm_release(&loam_world_get_desc(world)->allocator, framed.points.items);
    return done;
}
