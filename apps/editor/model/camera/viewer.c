#include "model/camera/viewer.h"

#include "model/common/vectors.h"

#define FIELD_OF_VIEW 50.0
#define WALKING_SPEED 4.5
#define JUMP_SPEED 4.5
#define FAST_FACTOR 3.0
/// The share of its distance by which the camera backs off from a framed terrain, to leave room to work on its edges.
#define FRAME_MARGIN 0.25
/// A walk starts on level ground that is at least this many metres across, and so not on a ledge or a summit.
#define CLEARING 12.0
/// Metres by which a spawn point that was chosen on coarse ground may move once the full detail is loaded.
#define NEARBY 64.0

enum {
    SPAWN_TRIES = 1500
};

static const loam_vec3 UP = {0, 1, 0};

static loam_vec3 direction_of(double heading, double pitch)
{
    const double level = cos(pitch * DEGREE);
    return (loam_vec3){sin(heading * DEGREE) * level, sin(pitch * DEGREE), -cos(heading * DEGREE) * level};
}

static loam_vec3 ahead(const viewer *view)
{
    return direction_of(view->heading, view->pitch);
}

static loam_vec3 rightwards(const viewer *view)
{
    return direction_of(view->heading + 90, 0);
}

static loam_vec3 upwards(const viewer *view)
{
    return direction_of(view->heading, view->pitch + 90);
}

// The height of the view frustum one metre from the eye. A portrait viewport gets a taller field of view, as it would
// otherwise show only a narrow slit.
static double frustum_height(const viewer *view)
{
    return 2 * tan(FIELD_OF_VIEW / 2 * DEGREE) / sqrt(clamp(view->aspect, 0.4, 1));
}

viewer viewer_make(void)
{
    return (viewer){.mode = CAMERA_ORBIT,
                    .eye = {0, 100, 300},
                    .pitch = 8,
                    .distance = 300,
                    .aspect = 1.5,
                    .walker = loam_walker_defaults()};
}

loam_camera viewer_camera(const viewer *view)
{
    loam_camera camera = loam_camera_defaults();
    camera.eye = view->eye;
    camera.look = add_scaled(view->eye, ahead(view), 100);
    camera.field_of_view = 2 * atan(frustum_height(view) / 2) / DEGREE;
    return camera;
}

bool steering_is_active(steering keys)
{
    return keys.forward != 0 || keys.right != 0 || keys.up != 0;
}

loam_ray viewer_ray(const viewer *view, viewport_point place)
{
    const loam_vec3 across =
        add_scaled(ahead(view), rightwards(view), (place.x - 0.5) * frustum_height(view) * view->aspect);
    return (loam_ray){view->eye, add_scaled(across, upwards(view), (0.5 - place.y) * frustum_height(view)), INFINITY};
}

bool viewer_project(const viewer *view, loam_vec3 point, viewport_point *place)
{
    const loam_vec3 offset = add_scaled(point, view->eye, -1);
    const double depth = dot(offset, ahead(view));
    *place = (viewport_point){0.5 + dot(offset, rightwards(view)) / (depth * frustum_height(view) * view->aspect),
                              0.5 - dot(offset, upwards(view)) / (depth * frustum_height(view))};
    return depth > 0.1;
}

static loam_hit look_ahead(const viewer *view, const loam_world *world)
{
    return loam_cast_ray(world, LOAM_WHOLE_WORLD, viewer_ray(view, (viewport_point){0.5, 0.5}));
}

void viewer_frame(viewer *view, const loam_world *world, loam_terrain terrain)
{
    loam_camera camera = viewer_camera(view);
    if (loam_camera_frame(&camera, world, terrain, view->aspect, NULL)) {
        const loam_vec3 way = add_scaled(camera.look, camera.eye, -1);
        view->mode = CAMERA_ORBIT;
        view->eye = add_scaled(camera.eye, way, -FRAME_MARGIN);
        view->distance = distance_between(view->eye, camera.look);
        view->heading = atan2(way.x, -way.z) / DEGREE;
        view->pitch = atan2(way.y, hypot(way.x, way.z)) / DEGREE;
    }
}

static bool is_dry_and_level(const loam_world *world, const loam_ground *ground)
{
    const loam_footprint clearing = {{ground->point.x, ground->point.z}, {CLEARING, CLEARING}, 0};
    return ground->slope <= 0.1 && loam_water_depth_at(world, ground->terrain, ground->point.x, ground->point.z) == 0 &&
           !(loam_foundation_at(world, ground->terrain, clearing).relief > CLEARING / 3);
}

// Scatter rules 0 and 1 are the trees. If a world that never waits has not loaded their ground, the place counts as
// clear.
static bool is_among_trees(const loam_world *world, const loam_ground *ground)
{
    loam_terrain_info info = loam_terrain_info_defaults();
    loam_terrain_get_info(world, ground->terrain, &info, NULL);
    const loam_vec3 at = loam_to_local(&info.transform, ground->point);
    const loam_rect around = {{at.x - CLEARING, at.z - CLEARING}, {at.x + CLEARING, at.z + CLEARING}};
    return (loam_stream_may_wait(world) || loam_scatter_is_ready(world, ground->terrain, around)) &&
           (loam_scatter_list(world, ground->terrain, 0, around, NULL, 0, NULL) > 0 ||
            loam_scatter_list(world, ground->terrain, 1, around, NULL, 0, NULL) > 0);
}

// Searches a golden-angle spiral for a place to start walking, and avoids trees during the first half of the search. If
// no place is dry and level, it takes the highest ground, which is the likeliest to be dry.
static bool find_spawn(const loam_world *world, loam_vec3 near, double reach, loam_vec3 *spawn)
{
    bool has_ground = false;
    for (int32_t i = 0; i < SPAWN_TRIES; i++) {
        const loam_vec3 place = add_scaled(near, direction_of(137.508 * i, 0), reach * pow((double)i / SPAWN_TRIES, 2));
        const loam_ground ground = loam_ground_at(world, LOAM_WHOLE_WORLD, place.x, place.z);
        if (loam_has_ground(ground.status) && is_dry_and_level(world, &ground) &&
            (i > SPAWN_TRIES / 2 || !is_among_trees(world, &ground))) {
            *spawn = ground.point;
            return true;
        }
        if (loam_has_ground(ground.status) && (!has_ground || ground.point.y > spawn->y)) {
            *spawn = ground.point;
            has_ground = true;
        }
    }
    return has_ground;
}

static bool start_walking(viewer *view, const loam_world *world, loam_terrain terrain)
{
    loam_terrain_info info = loam_terrain_info_defaults();
    if (!loam_terrain_get_info(world, terrain, &info, NULL)) {
        return false;
    }
    loam_vec3 near = view->mode == CAMERA_ORBIT ? add_scaled(view->eye, ahead(view), view->distance) : view->eye;
    if (info.domain == LOAM_DOMAIN_BOUNDED &&
        !loam_has_ground(loam_ground_at(world, LOAM_WHOLE_WORLD, near.x, near.z).status)) {
        near = add_scaled(info.bounds.min, add_scaled(info.bounds.max, info.bounds.min, -1), 0.5);
    }
    const double reach = info.domain == LOAM_DOMAIN_ENDLESS ? 4000 : fmax(info.size.x, info.size.z);
    view->walker = loam_walker_defaults();
    if (!find_spawn(world, near, reach, &view->walker.position)) {
        return false;
    }
    view->eye = add_scaled(view->walker.position, UP, EYE_HEIGHT);
    view->pitch = -5;
    view->is_spawning = true;
    view->is_spawn_provisional = !loam_stream_may_wait(world);
    return true;
}

// Once the ground round a provisional spawn point is loaded, searches again close by.
static void review_spawn(viewer *view, const loam_world *world)
{
    const loam_vec3 feet = view->walker.position;
    view->is_spawn_provisional = false;
    for (int32_t x = -1; x <= 1; x++) {
        for (int32_t z = -1; z <= 1; z++) {
            view->is_spawn_provisional |=
                !loam_ground_is_ready(world, LOAM_WHOLE_WORLD, feet.x + x * NEARBY, feet.z + z * NEARBY);
        }
    }
    if (!view->is_spawn_provisional) {
        // The first half of the search, which avoids trees, covers a quarter of its reach.
        find_spawn(world, feet, 4 * (NEARBY - CLEARING), &view->walker.position);
    }
}

bool viewer_set_mode(viewer *view, const loam_world *world, loam_terrain terrain, camera_mode wanted)
{
    if (wanted == view->mode) {
        return true;
    }
    if (wanted == CAMERA_WALK && !start_walking(view, world, terrain)) {
        return false;
    }
    if (wanted == CAMERA_ORBIT && view->mode == CAMERA_WALK) {
        view->pitch = -30;
        view->distance = 60;
        view->eye = add_scaled(view->walker.position, ahead(view), -view->distance);
    } else if (wanted == CAMERA_ORBIT) {
        const loam_hit hit = look_ahead(view, world);
        view->distance = loam_has_ground(hit.status) ? hit.distance : view->distance;
    }
    view->mode = wanted;
    view->is_resuming = false;
    return true;
}

void viewer_turn(viewer *view, double right_degrees, double up_degrees)
{
    const loam_vec3 pivot = add_scaled(view->eye, ahead(view), view->distance);
    view->heading = fmod(view->heading + right_degrees, 360);
    view->pitch = clamp(view->pitch + up_degrees, -89, 89);
    if (view->mode == CAMERA_ORBIT) {
        view->eye = add_scaled(pivot, ahead(view), -view->distance);
    }
}

void viewer_pan(viewer *view, viewport_point shift)
{
    if (view->mode != CAMERA_WALK) {
        const double metres = view->distance * frustum_height(view);
        view->eye = add_scaled(view->eye, rightwards(view), -shift.x * metres * view->aspect);
        view->eye = add_scaled(view->eye, direction_of(view->heading, 0),
                               shift.y * metres / fmax(0.3, fabs(sin(view->pitch * DEGREE))));
    }
}

void viewer_zoom(viewer *view, const loam_world *world, double notches)
{
    if (view->mode != CAMERA_WALK) {
        const loam_hit hit = look_ahead(view, world);
        const double before = loam_has_ground(hit.status) ? hit.distance : view->distance;
        view->distance = clamp(before * pow(0.85, notches), 2, 1e6);
        view->eye = add_scaled(view->eye, ahead(view), before - view->distance);
    }
}

static loam_vec3 level_direction(const viewer *view, steering keys)
{
    const double length = fmax(1, hypot(keys.forward, keys.right));
    const loam_vec3 direction = add_scaled((loam_vec3){0}, direction_of(view->heading, 0), keys.forward / length);
    return add_scaled(direction, rightwards(view), keys.right / length);
}

static bool walk(viewer *view, const loam_world *world, steering keys, double seconds)
{
    if (view->is_spawn_provisional) {
        review_spawn(view, world);
        return true;
    }
    loam_walker next = view->walker;
    const loam_vec3 feet = next.position;
    if (view->is_spawning && !loam_ground_is_ready(world, LOAM_WHOLE_WORLD, feet.x, feet.z)) {
        return true;
    }
    const loam_ground ground = loam_ground_at(world, LOAM_WHOLE_WORLD, feet.x, feet.z);
    if (ground.status != LOAM_EXACT) {
        view->mode = ground.status == LOAM_COARSE ? CAMERA_WALK : CAMERA_FLY;
        return true;
    }
    // The spawn point may have been chosen on a coarse level of detail, whose height differs.
    next.position.y = view->is_spawning && !loam_stream_may_wait(world) ? ground.point.y : feet.y;
    view->is_spawning = false;
    const loam_vec3 direction = level_direction(view, keys);
    // In a cave the highest ground is not the one underfoot.
    const loam_hit floor = loam_cast_ray(world, LOAM_WHOLE_WORLD, (loam_ray){add_scaled(feet, UP, 1), {0, -1, 0}, 3});
    const double slope =
        ground.point.y > feet.y + 1 && loam_has_ground(floor.status) ? 1 - floor.normal.y : ground.slope;
    const double speed = WALKING_SPEED * (keys.is_fast ? FAST_FACTOR : 1) * clamp(1 - 1.5 * slope, 0.4, 1);
    next.climb = keys.up > 0 && next.on_ground ? JUMP_SPEED : next.climb;
    loam_walker stayed = next;
    loam_walker_move(world, LOAM_WHOLE_WORLD, &next, (loam_vec2){direction.x * speed, direction.z * speed}, seconds,
                     NULL);
    // There is nothing to fall onto past the edge of the land or in a hole, so the walker stops at the brink.
    if (loam_ground_at(world, LOAM_WHOLE_WORLD, next.position.x, next.position.z).status != LOAM_EXACT) {
        loam_walker_move(world, LOAM_WHOLE_WORLD, &stayed, (loam_vec2){0}, seconds, NULL);
        next = stayed;
    }
    view->walker = next;
    if (distance_between(view->eye, add_scaled(next.position, UP, EYE_HEIGHT)) > 1e-4) {
        view->eye = add_scaled(next.position, UP, EYE_HEIGHT);
    }
    return !next.on_ground;
}

static void fly(viewer *view, const loam_world *world, steering keys, double seconds)
{
    const double altitude = view->eye.y - loam_ground_at(world, LOAM_WHOLE_WORLD, view->eye.x, view->eye.z).point.y;
    const bool is_in_cave =
        altitude < 0 && loam_density_at(world, LOAM_WHOLE_WORLD, view->eye) > -1 &&
        loam_has_ground(loam_cast_ray(world, LOAM_WHOLE_WORLD, (loam_ray){view->eye, {0, -1, 0}, 100}).status);
    const double scale = is_in_cave                                      ? 0
                         : view->mode == CAMERA_ORBIT || isnan(altitude) ? view->distance / 2
                                                                         : fabs(altitude);
    const double metres = fmax(15, scale) * (keys.is_fast ? FAST_FACTOR : 1) * seconds;
    const loam_vec3 direction =
        view->mode == CAMERA_ORBIT
            ? level_direction(view, keys)
            : add_scaled(add_scaled((loam_vec3){0}, ahead(view), keys.forward), rightwards(view), keys.right);
    view->eye = add_scaled(view->eye, add_scaled(direction, UP, keys.up), metres);
    // Lift the eye out of the ground only if it is just below. A user who is deep under it, or in a cave, means to be.
    if (!is_in_cave && altitude < 0.5 && altitude > -fmax(20, metres)) {
        view->eye.y += 0.501 - altitude;
    }
}

void viewer_resume(viewer *view)
{
    view->walker.position = add_scaled(view->eye, UP, -EYE_HEIGHT);
    view->is_resuming = true;
}

// Holds the eye still until its surroundings are loaded. Before that, an eye in a cave seems to be in solid ground, and
// would be lifted out.
static void finish_resuming(viewer *view, const loam_world *world)
{
    const loam_status below = loam_cast_ray(world, LOAM_WHOLE_WORLD, (loam_ray){view->eye, {0, -1, 0}, 100}).status;
    view->is_resuming = !loam_ground_is_ready(world, LOAM_WHOLE_WORLD, view->eye.x, view->eye.z) ||
                        (below != LOAM_EXACT && below != LOAM_NO_GROUND);
    // A world that has been republished may now be solid there, in which case the walker goes to the surface.
    view->is_spawning = !view->is_resuming && loam_density_at(world, LOAM_WHOLE_WORLD, view->eye) < 0;
}

bool viewer_update(viewer *view, const loam_world *world, steering keys, double seconds)
{
    const bool is_steered = steering_is_active(keys);
    if (view->is_resuming && (view->mode == CAMERA_WALK || !is_steered)) {
        finish_resuming(view, world);
        return true;
    }
    view->is_resuming = false;
    if (view->mode == CAMERA_WALK) {
        return walk(view, world, keys, seconds) || is_steered;
    }
    fly(view, world, keys, seconds);
    return is_steered;
}
