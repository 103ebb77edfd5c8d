// The capsule sweep against a search over every triangle, and the character controller (loam_walker) on ramps, ledges
// and rough ground.
#include "base/maths/maths.h"
#include "support/check.h"

#include <loam/loam.h>

enum {
    SIDE = 9,
    AXIS_STEPS = 200
};

typedef struct test_world {
    loam_world *world;
    loam_terrain land;
} test_world;

static test_world test_world_of(loam_heightfield_desc desc)
{
    loam_error error;
    test_world made = {.world = loam_world_create(NULL, NULL)};
    made.land = loam_heightfield_create(made.world, &desc, &error);
    assert_done(made.land.id, &error);
    return made;
}

static loam_vec3 random_vector(uint64_t *seed, double reach)
{
    const double x = random_between(seed, -reach, reach), y = random_between(seed, -reach, reach);
    return (loam_vec3){x, y, random_between(seed, -reach, reach)};
}

static double distance_to_edge(loam_vec3 point, loam_vec3 a, loam_vec3 b)
{
    const loam_vec3 edge = vec3_subtract(b, a), offset = vec3_subtract(point, a);
    const double along = vec3_dot(offset, edge) / vec3_dot(edge, edge);
    return vec3_length(vec3_subtract(offset, vec3_scale(edge, CLAMP(along, 0.0, 1.0))));
}

static double distance_to_triangle(loam_vec3 point, loam_vec3 a, loam_vec3 b, loam_vec3 c)
{
    const loam_vec3 e = vec3_subtract(b, a), f = vec3_subtract(c, a), p = vec3_subtract(point, a);
    const double ee = vec3_dot(e, e), ef = vec3_dot(e, f), ff = vec3_dot(f, f), area = ee * ff - ef * ef;
    const double u = (vec3_dot(p, e) * ff - vec3_dot(p, f) * ef) / area;
    const double v = (vec3_dot(p, f) * ee - vec3_dot(p, e) * ef) / area;
    if (u >= 0 && v >= 0 && u + v <= 1) {
        return vec3_length(vec3_subtract(p, vec3_add(vec3_scale(e, u), vec3_scale(f, v))));
    }
    return fmin(distance_to_edge(point, a, b), fmin(distance_to_edge(point, b, c), distance_to_edge(point, c, a)));
}

// `samples` are world points, NaN at holes.
static double distance_to_ground(const loam_vec3 *samples, loam_vec3 point)
{
    double least = INFINITY;
    for (const loam_vec3 *cell = samples; cell < samples + SIDE * (SIDE - 1); cell++) {
        if ((cell - samples) % SIDE < SIDE - 1 && !isnan(cell[0].y + cell[1].y + cell[SIDE].y + cell[SIDE + 1].y)) {
            least = fmin(least, distance_to_triangle(point, cell[0], cell[1], cell[SIDE]));
            least = fmin(least, distance_to_triangle(point, cell[SIDE + 1], cell[1], cell[SIDE]));
        }
    }
    return least;
}

static double gap_at(const loam_vec3 *samples, loam_capsule shape, loam_vec3 shift, int32_t steps)
{
    const loam_vec3 span = vec3_subtract(shape.to, shape.from);
    double least = INFINITY;
    for (int32_t i = 0; i <= (vec3_length(span) > 0 ? steps : 0); i++) {
        const loam_vec3 point = vec3_add(vec3_add(shape.from, shift), vec3_scale(span, (double)i / steps));
        least = fmin(least, distance_to_ground(samples, point));
    }
    return least - shape.radius;
}

static void check_sweep(const loam_vec3 *samples, loam_capsule shape, loam_vec3 motion, loam_contact contact)
{
    const bool is_hit = contact.status == LOAM_EXACT;
    if (is_hit) {
        const double gap = gap_at(samples, shape, vec3_scale(motion, contact.fraction), AXIS_STEPS);
        assert_near(gap, -contact.depth, contact.depth > 0 ? 1e-2 : 2e-4);
        assert_near(distance_to_ground(samples, contact.point), 0, 1e-9);
        assert_near(vec3_length(contact.normal), 1, 1e-9);
        require(contact.depth > 0 || vec3_dot(contact.normal, motion) < 0);
    }
    for (int32_t i = 0; i <= 30 && !(contact.depth > 0); i++) {
        require(gap_at(samples, shape, vec3_scale(motion, (is_hit ? contact.fraction : 1) * i / 30), 8) > -1e-6);
    }
}

TEST(a_sweep_stops_where_a_search_of_every_triangle_finds_the_ground)
{
    uint64_t seed = 5;
    float heights[SIDE * SIDE];
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        heights[i] = i == 30 ? NAN : (float)random_between(&seed, -1, 1);
    }
    loam_properties properties = loam_properties_defaults();
    properties.position = (loam_vec3){100, -7, 30};
    properties.rotation = (loam_vec3){20, 35, -10};
    loam_heightfield_desc desc = loam_heightfield_defaults();
    desc.samples = (loam_extent){SIDE, SIDE};
    desc.cell = (loam_vec2){1, 1.5};
    desc.heights = heights;
    desc.nan_is_hole = true;
    desc.properties = &properties;
    const test_world rough = test_world_of(desc);
    loam_terrain_info info = loam_terrain_info_defaults();
    require(loam_terrain_get_info(rough.world, rough.land, &info, NULL));
    loam_vec3 samples[SIDE * SIDE];
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        const int32_t row = i / SIDE;
        samples[i] = loam_to_world(&info.transform, (loam_vec3){i % SIDE - 4, heights[i], 1.5 * (row - 4)});
    }
    int32_t hits = 0, overlaps = 0, misses = 0;
    for (int32_t i = 0; i < 600; i++) {
        const loam_vec3 from = vec3_add(properties.position, random_vector(&seed, 5));
        const loam_vec3 to = i % 2 ? from : vec3_add(from, random_vector(&seed, 1.5));
        const loam_capsule shape = {from, to, random_between(&seed, 0.2, 1.2)};
        const loam_vec3 motion = random_vector(&seed, 12);
        const loam_contact contact = loam_sweep_capsule(rough.world, LOAM_WHOLE_WORLD, shape, motion);
        check_sweep(samples, shape, motion, contact);
        hits += contact.depth == 0;
        overlaps += contact.depth > 0;
        misses += contact.status == LOAM_NO_GROUND;
    }
    require(hits > 60 && overlaps > 60 && misses > 60);
    loam_world_destroy(rough.world);
}

static double bumps(void *context, double x, double z)
{
    return *(const double *)context * (sin(x * PI / 4) * cos(z * PI / 8) + 0.3 * sin(z * PI / 2));
}

// Level up to x = 0, and then a ramp. The context holds the ramp's gradient and its greatest height.
static double bank(void *context, double x, double z)
{
    (void)z;
    const double *shape = context;
    return CLAMP(x * shape[0], 0, shape[1]);
}

static test_world shaped_world(loam_height_function *function, double *shape, double cell, bool wrap)
{
    loam_heightfield_desc desc = loam_heightfield_defaults();
    desc.samples = (loam_extent){256 + !wrap, 256 + !wrap};
    desc.cell = (loam_vec2){cell, cell};
    desc.function = function;
    desc.context = shape;
    desc.wrap = wrap;
    return test_world_of(desc);
}

TEST(a_torus_is_swept_alike_in_every_period_and_bad_shapes_are_refused)
{
    const test_world ring = shaped_world(bumps, &(double){1}, 1, true);
    const loam_vec3 motion = {30, -4, 11};
    const loam_contact here = loam_sweep_sphere(ring.world, ring.land, (loam_vec3){115, 4, 120}, 0.5, motion);
    const loam_contact there = loam_sweep_sphere(ring.world, ring.land, (loam_vec3){-653, 4, 376}, 0.5, motion);
    require(here.status == LOAM_EXACT && here.point.x > 128);
    assert_near(there.fraction, here.fraction, 1e-7);
    const double radii[] = {0, -1, NAN, 1e6};
    for (int32_t i = 0; i < 4; i++) {
        assert_int_equal(loam_sweep_sphere(ring.world, ring.land, motion, radii[i], motion).status, LOAM_FAILED);
    }
    loam_world_destroy(ring.world);
}

static loam_walker walk_bank(double gradient, double height, loam_vec3 start, loam_vec2 velocity)
{
    const test_world hill = shaped_world(bank, (double[]){gradient, height}, 0.1, false);
    loam_walker walker = loam_walker_defaults();
    walker.position = start;
    loam_error error;
    assert_done(loam_walker_move(hill.world, hill.land, &walker, velocity, 3, &error), &error);
    loam_world_destroy(hill.world);
    return walker;
}

TEST(a_walker_climbs_up_to_its_slope_limit_and_slides_along_what_is_steeper)
{
    const loam_walker gentle = walk_bank(1, 50, (loam_vec3){-1, 0, 0}, (loam_vec2){2, 0});
    require(gentle.on_ground && gentle.position.y > 2);
    const loam_walker steep = walk_bank(1.5, 50, (loam_vec3){-1, 0, 0}, (loam_vec2){2, 1});
    require(steep.on_ground && steep.position.y < 0.05);
    assert_near(steep.position.z, 3, 0.05);
}

TEST(a_walker_stands_still_on_a_slope_and_slides_down_a_cliff)
{
    const loam_walker standing = walk_bank(0.8, 50, (loam_vec3){5, 4.5, 0}, (loam_vec2){0, 0});
    require(standing.on_ground);
    assert_near(standing.position.x, 5, 1e-9);
    const loam_walker fallen = walk_bank(2, 50, (loam_vec3){3, 7, 0}, (loam_vec2){0, 0});
    require(fallen.on_ground && fallen.position.y < 0.05);
}

TEST(a_walker_steps_onto_a_low_ledge_and_not_a_high_one)
{
    const loam_walker low = walk_bank(100, 0.35, (loam_vec3){-1, 0, 0}, (loam_vec2){1.5, 0});
    require(low.on_ground && low.position.x > 2);
    assert_near(low.position.y, 0.35, 0.01);
    const loam_walker high = walk_bank(100, 0.5, (loam_vec3){-1, 0, 0}, (loam_vec2){1.5, 0});
    require(high.position.x < 0 && high.position.y < 0.01);
}

TEST(a_walker_jumps_as_high_as_it_should_and_is_lifted_out_of_raised_ground)
{
    const test_world level = shaped_world(bumps, &(double){0}, 1, false);
    loam_walker walker = loam_walker_defaults();
    walker.climb = 4.905;
    require(loam_walker_move(level.world, level.land, &walker, (loam_vec2){0, 0}, 0.5, NULL));
    assert_near(walker.position.y, 4.905 * 0.5 / 2, 0.01);
    loam_raise_tool raise = loam_raise_tool_defaults();
    raise.amount = 20;
    require(loam_apply_raise(level.world, level.land, loam_whole(), &raise, NULL));
    require(loam_walker_move(level.world, level.land, &walker, (loam_vec2){0, 0}, 0.5, NULL) && walker.on_ground);
    assert_near(walker.position.y, 20, 0.01);
    loam_error error;
    require(!loam_walker_move(level.world, level.land, &walker, (loam_vec2){NAN, 0}, 0.1, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "m/s");
    loam_world_destroy(level.world);
}

TEST(a_walker_on_rough_ground_never_sinks_into_it)
{
    const test_world rough = shaped_world(bumps, &(double){1.5}, 1, true);
    loam_walker walker = loam_walker_defaults();
    uint64_t seed = 9;
    loam_vec3 wish = {0};
    double travelled = 0;
    for (int32_t i = 0; i < 2000; i++) {
        const loam_vec3 before = walker.position;
        wish = i % 40 ? wish : random_vector(&seed, 12);
        walker.climb = i % 97 == 0 && walker.on_ground ? 5 : walker.climb;
        require(loam_walker_move(rough.world, rough.land, &walker, (loam_vec2){wish.x, wish.z}, 0.03, NULL));
        const loam_vec3 foot = vec3_add(walker.position, (loam_vec3){0, walker.radius, 0});
        require(!(loam_sweep_sphere(rough.world, rough.land, foot, walker.radius, (loam_vec3){0}).depth > 1e-3));
        require(foot.y > loam_height_at(rough.world, rough.land, foot.x, foot.z));
        travelled += vec3_length(vec3_subtract(walker.position, before));
    }
    require(travelled > 200);
    loam_world_destroy(rough.world);
}

static double gentle_ramp(void *context, double x, double z)
{
    (void)context;
    return 0.1 * x + 0.3 * sin(z);
}

TEST(in_a_world_that_never_waits_sweeps_are_coarse_and_a_walker_stays_until_its_ground_comes)
{
    loam_heightfield_desc field = loam_heightfield_defaults();
    field.samples = (loam_extent){513, 513};
    field.function = gentle_ramp;
    const test_world whole = test_world_of(field);
    const loam_vec3 centre = {30, 20, 30}, down = {0, -30, 0};
    const loam_contact exact = loam_sweep_sphere(whole.world, whole.land, centre, 1, down);
    require(loam_world_save(whole.world, scratch_path("ramp").text, NULL));
    loam_world_destroy(whole.world);

    loam_world_desc desc = loam_world_defaults();
    desc.stream_threads = 0;
    loam_world *world = loam_world_open(scratch_path("ramp").text, &desc, NULL);
    loam_stream_set_waiting(world, false);
    const uint64_t read = loam_world_get_stats(world).bytes_read;
    const loam_contact coarse = loam_sweep_sphere(world, whole.land, centre, 1, down);
    require(coarse.status == LOAM_COARSE);
    assert_near(coarse.point.y, exact.point.y, 0.7);
    require(loam_sweep_sphere(world, whole.land, centre, 1, (loam_vec3){1, 0, 0}).status == LOAM_COARSE_MISS);
    loam_walker walker = loam_walker_defaults();
    walker.position = (loam_vec3){30, 3.4, 30};
    require(loam_walker_move(world, whole.land, &walker, (loam_vec2){2, 0}, 1, NULL));
    require(walker.is_waiting && walker.position.x == 30 && walker.position.y == 3.4);
    assert_int_equal(loam_world_get_stats(world).bytes_read, read);

    loam_stream_finish(world);
    require(loam_sweep_sphere(world, whole.land, centre, 1, down).fraction == exact.fraction);
    require(loam_walker_move(world, whole.land, &walker, (loam_vec2){2, 0}, 1, NULL));
    require(!walker.is_waiting && walker.on_ground && walker.position.x > 31.5);
    loam_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sweep_stops_where_a_search_of_every_triangle_finds_the_ground),
        cmocka_unit_test(a_torus_is_swept_alike_in_every_period_and_bad_shapes_are_refused),
        cmocka_unit_test(a_walker_climbs_up_to_its_slope_limit_and_slides_along_what_is_steeper),
        cmocka_unit_test(a_walker_stands_still_on_a_slope_and_slides_down_a_cliff),
        cmocka_unit_test(a_walker_steps_onto_a_low_ledge_and_not_a_high_one),
        cmocka_unit_test(a_walker_jumps_as_high_as_it_should_and_is_lifted_out_of_raised_ground),
        cmocka_unit_test(a_walker_on_rough_ground_never_sinks_into_it),
        cmocka_unit_test(in_a_world_that_never_waits_sweeps_are_coarse_and_a_walker_stays_until_its_ground_comes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
