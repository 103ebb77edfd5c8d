// Heights, normals and slopes in world space.
#include "runtime/ground.h"

#include "runtime/cell_batch.h"
#include "runtime/voxel_surface.h"

static loam_status find_on_terrain(asking *ask, loam_vec2 point, bool clamp, found_ground *found)
{
    const placement *placed = found->placed;
    const double level = placed->transform.position.y;
    local_ray ray = ray_to_local(placed, (loam_vec3){point.x, level, point.z}, (loam_vec3){0, -1, 0});
    if (placed->is_tilted || found->land->kind != &lm_heightfield_kind) {
        ray.near = -INFINITY;
        ray.far = INFINITY;
        local_hit hit = {0};
        const loam_status status = cast_on_terrain(ask, found->land, &ray, &hit);
        found->place = hit.place;
        found->face = hit.normal;
        found->local = vec3_add(ray.origin, vec3_scale(ray.direction, hit.distance));
        found->height = level - hit.distance;
        // With no top to start from, a height is by definition that of the ground within reach of the origin.
        // After a coarse miss the error says that the ground is pending.
        return status == LOAM_COARSE_MISS ? LOAM_FAILED : status == LOAM_GAVE_UP ? LOAM_NO_GROUND : status;
    }
    if (!locate_cell(&found->land->grid, ray.origin.x, ray.origin.z, clamp, &found->place)) {
        return LOAM_NO_GROUND;
    }
    const loam_status status = lm_surface_resolve(&ask->scope, found->land, &found->place, &ask->error);
    if (loam_has_ground(status)) {
        found->height = level + height_in_cell(cell_heights(&found->place), found->place.u, found->place.v);
    }
    return status;
}

loam_status lm_find_ground(asking *ask, loam_vec2 point, bool clamp, found_ground *found)
{
    if (!isfinite(point.x + point.z)) {
        lm_error_set(&ask->error, LOAM_ERROR_ARGUMENT, "the x and z of a query must be finite");
        return asking_failed(ask);
    }
    asking_at(ask, (loam_vec3){point.x, 0, point.z});
    loam_status best = LOAM_NO_GROUND;
    for (int32_t i = 0; i < ask->count; i++) {
        found_ground here = {.land = ask->terrains[i], .placed = ask->terrains[i]->placement};
        const loam_status status = find_on_terrain(ask, point, clamp && !ask->is_whole_world, &here);
        if (status == LOAM_FAILED) {
            return asking_failed(ask);
        }
        if (loam_has_ground(status) && (!loam_has_ground(best) || here.height > found->height)) {
            *found = here;
        }
        // Coarse ground leaves it in doubt which terrain is the highest.
        best = status == LOAM_NO_GROUND || best == LOAM_COARSE ? best : status;
    }
    return best;
}

static loam_ground no_ground(loam_status status)
{
    return (loam_ground){.status = status, .point = {NAN, NAN, NAN}, .normal = {NAN, NAN, NAN}, .slope = NAN};
}

static loam_ground describe(const terrain *land, const placement *placed, loam_vec3 point, loam_vec3 local_normal)
{
    const loam_vec3 normal = placed->is_turned ? direction_to_world(&placed->transform, local_normal) : local_normal;
    return (loam_ground){LOAM_EXACT, {land->id}, point, normal, 1 - normal.y};
}

static loam_status smooth_normal(asking *ask, const found_ground *found, loam_vec3 *normal)
{
    if (found->place.ground) {
        return lm_surface_normal(&ask->scope, found->land, &found->place, normal, &ask->error);
    }
    if (ask->scope.never_waits && !lm_point_is_ready(found->land, found->local)) {
        *normal = found->face;
        return LOAM_COARSE;
    }
    voxel_vertex vertex;
    if (!lm_dress_point(found->land, found->local, false, &vertex, &ask->error)) {
        return LOAM_FAILED;
    }
    *normal = vec3_normalise((loam_vec3){vertex.normal[0], vertex.normal[1], vertex.normal[2]});
    return LOAM_EXACT;
}

static loam_ground ground_at(asking *ask, loam_vec2 point, bool clamp)
{
    found_ground found;
    const loam_status status = lm_find_ground(ask, point, clamp, &found);
    if (!loam_has_ground(status)) {
        return no_ground(status);
    }
    loam_vec3 normal;
    const loam_status normal_status = smooth_normal(ask, &found, &normal);
    if (normal_status == LOAM_FAILED) {
        return no_ground(asking_failed(ask));
    }
    loam_ground ground = describe(found.land, found.placed, (loam_vec3){point.x, found.height, point.z}, normal);
    ground.status = MAX(status, normal_status);
    return ground;
}

loam_ground lm_exact_ground(const loam_world *world, loam_terrain handle, loam_vec2 point, loam_error *error)
{
    asking ask;
    loam_ground ground = no_ground(LOAM_FAILED);
    if (asking_begin(&ask, world, handle)) {
        ask.scope.never_waits = false;
        ground = ground_at(&ask, point, false);
        asking_end(&ask);
    }
    if (ground.status == LOAM_FAILED) {
        pass_error(error, &ask.error);
    }
    return ground;
}

bool loam_ground_is_ready(const loam_world *world, loam_terrain handle, double x, double z)
{
    asking ask;
    if (!asking_begin(&ask, world, handle)) {
        return false;
    }
    ask.scope.never_waits = true;
    const loam_status status = ground_at(&ask, (loam_vec2){x, z}, false).status;
    asking_end(&ask);
    return status == LOAM_EXACT || status == LOAM_NO_GROUND;
}

static void grounds_at(const loam_world *world, loam_terrain handle, const loam_vec2 *points, size_t count, bool clamp,
                       loam_ground *grounds)
{
    for (size_t first = 0; first < count; first += QUESTIONS_PER_READER) {
        asking ask;
        bool can_ask = asking_begin(&ask, world, handle);
        for (size_t i = first; i < MIN(count, first + QUESTIONS_PER_READER); i++) {
            can_ask = can_ask && asking_refresh(&ask, handle);
            grounds[i] = can_ask ? ground_at(&ask, points[i], clamp) : no_ground(LOAM_FAILED);
        }
        if (can_ask) {
            asking_end(&ask);
        }
    }
}

void loam_grounds_at(const loam_world *world, loam_terrain handle, const loam_vec2 *points, size_t count,
                     loam_ground *grounds)
{
    grounds_at(world, handle, points, count, false, grounds);
}

static loam_ground one_ground(const loam_world *world, loam_terrain handle, loam_vec2 point, bool clamp)
{
    loam_ground ground;
    grounds_at(world, handle, &point, 1, clamp, &ground);
    return ground;
}

loam_ground loam_ground_at(const loam_world *world, loam_terrain handle, double x, double z)
{
    return one_ground(world, handle, (loam_vec2){x, z}, false);
}

loam_vec3 loam_normal_at(const loam_world *world, loam_terrain handle, double x, double z)
{
    return one_ground(world, handle, (loam_vec2){x, z}, true).normal;
}

double loam_slope_at(const loam_world *world, loam_terrain handle, double x, double z)
{
    return one_ground(world, handle, (loam_vec2){x, z}, true).slope;
}

static double height_at(asking *ask, loam_vec2 point)
{
    found_ground found;
    return loam_has_ground(lm_find_ground(ask, point, true, &found)) ? found.height : NAN;
}

// The usual batch: one terrain that is not turned. All the cells are found and fetched before any is read, so that
// their cache misses overlap. What is not resident, or is near a hole, is left as NaN for the general way.
static void find_resident_heights(const terrain *land, const placement *placed, const loam_vec2 *points, size_t count,
                                  double *heights)
{
    const loam_vec3 position = placed->transform.position;
    _Static_assert(QUESTIONS_PER_READER <= (int)MOST_CELLS, "a reader's points are found together");
    found_cells found;
    BEST_KERNEL(lm_find_cells)(land, position, points, count, &found);
    for (size_t i = 0; i < count; i++) {
        heights[i] = found.grounds[i] ? position.y + found.heights[i] : NAN;
    }
}

void loam_heights_at(const loam_world *world, loam_terrain handle, const loam_vec2 *points, size_t count,
                     double *heights)
{
    for (size_t first = 0; first < count; first += QUESTIONS_PER_READER) {
        const size_t end = MIN(count, first + QUESTIONS_PER_READER);
        asking ask;
        bool can_ask = asking_begin(&ask, world, handle);
        const placement *placed = can_ask && !ask.is_whole_world ? ask.terrains[0]->placement : NULL;
        const bool is_plain =
            count > 1 && placed && !placed->is_turned && ask.terrains[0]->kind == &lm_heightfield_kind;
        if (is_plain) {
            find_resident_heights(ask.terrains[0], placed, points + first, end - first, heights + first);
        }
        for (size_t i = first; i < end; i++) {
            if (!is_plain || isnan(heights[i])) {
                can_ask = can_ask && asking_refresh(&ask, handle);
                heights[i] = can_ask ? height_at(&ask, points[i]) : NAN;
            }
        }
        if (can_ask) {
            asking_end(&ask);
        }
    }
}

double loam_height_at(const loam_world *world, loam_terrain handle, double x, double z)
{
    double height = NAN;
    loam_heights_at(world, handle, &(loam_vec2){x, z}, 1, &height);
    return height;
}

loam_vec3 loam_drop(const loam_world *world, loam_terrain handle, double x, double z, double offset)
{
    return (loam_vec3){x, loam_height_at(world, handle, x, z) + offset, z};
}

loam_ground loam_ground_at_sample(const loam_world *world, loam_terrain handle, int64_t x, int64_t z)
{
    reader scope;
    loam_error error;
    const terrain *land = lm_reader_begin_on(&scope, world, handle, &error);
    loam_ground ground = no_ground(LOAM_FAILED);
    if (land) {
        const grid *shape = &land->grid;
        const placement *placed = land->placement;
        loam_vec3 local = {shape->corner.x + (double)x * shape->cell.x, 0, shape->corner.z + (double)z * shape->cell.z};
        loam_vec3 normal;
        const loam_status status = lm_surface_sample(land, x, z, &local.y, &normal, &error);
        ground = status == LOAM_EXACT ? describe(land, placed, loam_to_world(&placed->transform, local), normal)
                                      : no_ground(status);
        reader_end(&scope);
    }
    if (ground.status == LOAM_FAILED) {
        lm_world_report(world, &error);
    }
    return ground;
}
