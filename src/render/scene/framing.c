// A camera that shows a whole world.
#include <loam/loam.h>

#include "base/error.h"
#include "base/fields/fields.h"
#include "base/maths/maths.h"
#include "render/renderer.h"

#define SURVEY_PITCH 42.0
#define UNBOUNDED_CELLS 1024.0

typedef struct subject {
    const loam_world *world;
    loam_box box;
    bool unbounded, has_sea;
    loam_vec3 *points; ///< That must be in the picture.
    size_t count, capacity;
} subject;

static bool add_point(subject *shown, loam_vec3 point, loam_error *error)
{
    if (!RESERVE(&loam_world_get_desc(shown->world)->allocator, shown->points, shown->capacity, shown->count + 1,
                 error)) {
        return false;
    }
    shown->points[shown->count++] = point;
    return true;
}

// The coarsest level is one chunk. What is under the sea may be left out, and the rest gets a sample's margin.
static bool add_dry_ground(subject *shown, loam_terrain terrain, const loam_terrain_info *info, double sea_level,
                           loam_error *error)
{
    const level_axis across = axis_of(info, info->samples.x, info->levels - 1),
                     down = axis_of(info, info->samples.z, info->levels - 1);
    float heights[LOAM_TILE_TEXELS];
    bool done = loam_read_samples(shown->world, terrain, LOAM_CHANNEL_HEIGHT, across.level,
                                  (loam_window){0, 0, LOAM_TILE_SIDE, LOAM_TILE_SIDE}, heights, error);
    for (int32_t i = 0; done && i < LOAM_TILE_TEXELS; i++) {
        const bool is_dry = info->transform.position.y + heights[i] > sea_level;
        for (int32_t corner = 0; done && is_dry && corner < 4; corner++) {
            const int64_t x = axis_position(across, i % LOAM_TILE_SIDE + (corner & 1 ? 1 : -1));
            const int64_t z = axis_position(down, i / LOAM_TILE_SIDE + (corner & 2 ? 1 : -1));
            const loam_vec3 local = {info->corner.x + (double)x * info->cell.x, heights[i],
                                     info->corner.z + (double)z * info->cell.z};
            done = add_point(shown, loam_to_world(&info->transform, local), error);
        }
    }
    return done;
}

// Ground is seldom highest at its edge, so the upper corners are drawn in.
static bool add_corners(subject *shown, loam_box box, loam_error *error)
{
    const loam_vec3 half = vec3_scale(vec3_subtract(box.max, box.min), 0.5), middle = vec3_add(box.min, half);
    bool done = true;
    for (int index = 0; done && index < 8; index++) {
        const double inset = index & 4 ? 0.8 : 1;
        const loam_vec3 corner = {(index & 1 ? half.x : -half.x) * inset, index & 4 ? half.y : -half.y,
                                  (index & 2 ? half.z : -half.z) * inset};
        done = add_point(shown, vec3_add(middle, corner), error);
    }
    return done;
}

static bool include_terrain(subject *shown, const loam_world *world, loam_terrain terrain, loam_error *error)
{
    loam_terrain_info info = loam_terrain_info_defaults();
    loam_properties properties = loam_properties_defaults();
    if (!loam_terrain_get_info(world, terrain, &info, error) ||
        !loam_terrain_get_properties(world, terrain, &properties, error)) {
        return false;
    }
    if (info.parent.id) {
        return include_terrain(shown, world, info.parent, error);
    }
    const bool has_sea = info.sea == LOAM_SEA_HORIZON;
    shown->has_sea |= has_sea;
    loam_box box = info.bounds;
    if (info.domain == LOAM_DOMAIN_ENDLESS) {
        // Endless voxels are drawn less far, and may have no top or bottom.
        const bool is_voxel = info.kind == LOAM_KIND_VOXEL;
        const double cells = is_voxel ? UNBOUNDED_CELLS / 8 : UNBOUNDED_CELLS,
                     depth = is_voxel ? cells * info.cell_y : INFINITY;
        const loam_vec3 half = {cells * info.cell.x, 0, cells * info.cell.z};
        info.high = CLAMP(info.high, -depth, depth);
        info.low = MAX(info.low, info.high - depth / 2);
        box.min = vec3_subtract(loam_to_world(&info.transform, (loam_vec3){0, info.low, 0}), half);
        box.max = vec3_add(loam_to_world(&info.transform, (loam_vec3){0, info.high, 0}), half);
    }
    if (info.kind == LOAM_KIND_VOXEL && info.domain == LOAM_DOMAIN_BOUNDED && info.transform.y_axis.y == 1) {
        box.min.y = info.transform.position.y + info.low;
        box.max.y = info.transform.position.y + info.high;
    }
    if (vec3_is_finite(box.min) && vec3_is_finite(box.max)) {
        const loam_box old = shown->box;
        shown->box.min = (loam_vec3){MIN(old.min.x, box.min.x), MIN(old.min.y, box.min.y), MIN(old.min.z, box.min.z)};
        shown->box.max = (loam_vec3){MAX(old.max.x, box.max.x), MAX(old.max.y, box.max.y), MAX(old.max.z, box.max.z)};
        shown->unbounded |= info.domain != LOAM_DOMAIN_BOUNDED;
        const size_t before = shown->count;
        const bool is_island = has_sea && info.kind == LOAM_KIND_HEIGHTFIELD && info.domain == LOAM_DOMAIN_BOUNDED;
        return (!is_island || add_dry_ground(shown, terrain, &info, properties.look.sea_level, error)) &&
               (shown->count > before || add_corners(shown, box, error));
    }
    return true;
}

static bool include_world(subject *shown, const loam_world *world, loam_error *error)
{
    const loam_allocator *allocator = &loam_world_get_desc(world)->allocator;
    const int32_t capacity = loam_terrain_list(world, NULL, 0);
    loam_terrain *terrains = lm_allocate(allocator, (size_t)capacity, sizeof *terrains, error);
    bool done = terrains != NULL;
    const int32_t count = done ? loam_terrain_list(world, terrains, capacity) : 0;
    for (int32_t i = 0; done && i < MIN(count, capacity); i++) {
        loam_properties properties = loam_properties_defaults();
        done = loam_terrain_get_properties(world, terrains[i], &properties, error) &&
               (properties.display.hidden || include_terrain(shown, world, terrains[i], error));
    }
    lm_release(allocator, terrains);
    return done;
}

typedef struct span {
    double least, most;
} span;

// Where along one of its axes an eye at the middle would see every point. It is inside out until the eye backs off,
// which widens it by `spread` each way for each metre.
static span eye_span(const subject *shown, loam_vec3 middle, loam_vec3 axis, loam_vec3 forward, double spread)
{
    span bounds = {-INFINITY, INFINITY};
    for (const loam_vec3 *point = shown->points; point < shown->points + shown->count; point++) {
        const loam_vec3 offset = vec3_subtract(*point, middle);
        bounds.least = MAX(bounds.least, vec3_dot(offset, axis) - spread * vec3_dot(offset, forward));
        bounds.most = MIN(bounds.most, vec3_dot(offset, axis) + spread * vec3_dot(offset, forward));
    }
    return bounds;
}

// Slides the eye until there is as much room above as below.
static loam_vec3 with_even_margins(const subject *shown, loam_vec3 middle, camera_axes axes, loam_vec3 eye, double back)
{
    for (int round = 0; round < 12; round++) {
        span seen = {INFINITY, -INFINITY};
        for (const loam_vec3 *point = shown->points; point < shown->points + shown->count; point++) {
            const loam_vec3 offset = vec3_subtract(vec3_subtract(*point, middle), eye);
            const double height = vec3_dot(offset, axes.up) / MAX(vec3_dot(offset, axes.forward), 1e-9);
            seen = (span){MIN(seen.least, height), MAX(seen.most, height)};
        }
        eye = vec3_add(eye, vec3_scale(axes.up, 0.2 * back * (seen.least + seen.most)));
    }
    return eye;
}

static loam_vec3 tightest_eye(const subject *shown, loam_vec3 middle, camera_axes axes, double spread, double aspect)
{
    const span across = eye_span(shown, middle, axes.right, axes.forward, spread * aspect);
    const span upward = eye_span(shown, middle, axes.up, axes.forward, spread);
    const double back = MAX((across.least - across.most) / aspect, upward.least - upward.most) / (2 * spread);
    const loam_vec3 eye = vec3_subtract(vec3_add(vec3_scale(axes.right, (across.least + across.most) / 2),
                                                 vec3_scale(axes.up, (upward.least + upward.most) / 2)),
                                        vec3_scale(axes.forward, back));
    return with_even_margins(shown, middle, axes, eye, back);
}

static bool frame(loam_camera *camera, subject *shown, loam_terrain terrain, double aspect, loam_error *error)
{
    loam_camera full;
    if (!lm_camera_accept(camera, &full, error) ||
        !(terrain.id == LOAM_WHOLE_WORLD.id ? include_world(shown, shown->world, error)
                                            : include_terrain(shown, shown->world, terrain, error))) {
        return false;
    }
    if (shown->count == 0) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the world has no visible ground to look at");
    }
    const loam_vec3 half = vec3_scale(vec3_subtract(shown->box.max, shown->box.min), 0.5),
                    middle = vec3_add(shown->box.min, half);
    // Where something reaches the horizon, that is in the picture.
    const double pitch = shown->unbounded || shown->has_sea ? 0.37 * full.field_of_view : SURVEY_PITCH;
    full.up = (loam_vec3){0, 1, 0};
    const camera_axes axes = lm_axes_towards((loam_vec3){0, -lm_sin_degrees(pitch), -lm_cos_degrees(pitch)}, full.up);
    const double spread = (shown->has_sea ? 0.9 : 0.96) * lm_camera_spread(&full);
    const loam_vec3 offset = shown->unbounded ? (loam_vec3){0, half.y + 0.25 * half.z, half.z}
                                              : tightest_eye(shown, middle, axes, spread, aspect);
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
    subject shown = {world, {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}, .points = NULL};
    const bool done = frame(camera, &shown, terrain, aspect, error);
    lm_release(&loam_world_get_desc(world)->allocator, shown.points);
    return done;
}
