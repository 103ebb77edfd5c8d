#include "collision/engine.h"

#include "base/maths/maths.h"

engine attach(loam_world *world, loam_terrain land)
{
    loam_error error;
    engine made = {.world = world, .land = land, .set = loam_colliders_create(world, NULL, &error)};
    assert_done(made.set, &error);
    set_by_key(world, land, "physics.enabled", "true");
    return made;
}

engine attach_to_field(plain_field field)
{
    loam_world *world = world_with_budget(0);
    const loam_terrain land = plain_add(world, &field);
    plain_free(&field);
    return attach(world, land);
}

void detach(engine *at)
{
    loam_colliders_destroy(at->set);
    loam_world_destroy(at->world);
}

void catch_up(engine *at)
{
    loam_collider_change changes[2 * MOST_IDS];
    const int32_t count = loam_colliders_list_changes(at->set, at->seen, changes, 2 * MOST_IDS);
    memset(at->events, 0, sizeof at->events);
    for (int32_t i = 0; i < count; i++) {
        const loam_collider_event event = changes[i].event;
        require(changes[i].id < MOST_IDS);
        require(event == LOAM_COLLIDER_DROPPED || !at->held[changes[i].id] == (event == LOAM_COLLIDER_ADDED));
        at->held[changes[i].id] = event == LOAM_COLLIDER_DROPPED ? NULL : loam_colliders_get(at->set, changes[i].id);
        at->events[event]++;
    }
    at->seen = loam_colliders_get_revision(at->set);
    for (int32_t id = 0; id < MOST_IDS; id++) {
        assert_ptr_equal(at->held[id], loam_colliders_get(at->set, id));
    }
}

void update(engine *at, loam_interest ball)
{
    loam_error error;
    assert_done(loam_colliders_update(at->set, &ball, 1, &error), &error);
    catch_up(at);
}

double grid_height(const loam_collider *collider, double x, double z, int *layer)
{
    const loam_collider_grid *grid = &collider->grid;
    const loam_vec3 local = loam_to_local(&collider->transform, (loam_vec3){x, 0, z});
    const double across = local.x / grid->cell.x, down = local.z / grid->cell.z;
    if (across < 0 || down < 0 || across >= grid->samples.x - 1 || down >= grid->samples.z - 1) {
        return NAN;
    }
    const int i = (int)across, j = (int)down, width = grid->samples.x;
    const double u = across - i, v = down - j;
    const float *h = grid->heights + j * width + i;
    *layer = grid->layers[j * (width - 1) + i];
    const double height = u + v <= 1 ? h[0] * (1 - u - v) + h[1] * u + h[width] * v
                                     : h[width + 1] * (u + v - 1) + h[1] * (1 - v) + h[width] * (1 - u);
    return grid->holes && grid->holes[j * (width - 1) + i] ? NAN : collider->transform.position.y + height;
}

double engine_height(const engine *at, double x, double z, int *layer)
{
    for (int id = 0; id < MOST_IDS; id++) {
        const loam_collider *collider = at->held[id];
        const double height = collider && collider->grid.heights ? grid_height(collider, x, z, layer) : NAN;
        if (!isnan(height)) {
            return height;
        }
    }
    return NAN;
}

void assert_same_height(double height, const engine *at, double x, double z)
{
    const loam_ground ground = loam_ground_at(at->world, at->land, x, z);
    assert_int_equal(isnan(height) != 0, ground.status == LOAM_NO_GROUND);
    if (!isnan(height)) {
        assert_near(height, ground.point.y, 1e-6);
    }
}

void assert_one_surface(const engine *at, loam_interest ball, int points, uint64_t *seed)
{
    for (int i = 0; i < points; i++) {
        const double x = ball.position.x + random_between(seed, -0.7, 0.7) * ball.radius;
        const double z = ball.position.z + random_between(seed, -0.7, 0.7) * ball.radius;
        int layer;
        assert_same_height(engine_height(at, x, z, &layer), at, x, z);
    }
}

void raise_ground(const engine *at, double x, double z, double radius)
{
    loam_error error;
    assert_done(loam_apply_raise(at->world, at->land, loam_brush(x, z, radius), NULL, &error), &error);
}
