// Rays, sight lines and sweeps that cross more ground than LOAM_RAY_REACH, or than memory holds.
#include "support/plain.h"
#include "support/volumes.h"

#include <pthread.h>
#include <stdatomic.h>

static loam_terrain add_plain(loam_world *world, double cell)
{
    loam_generate_desc desc = loam_generate_defaults();
    desc.endless = true;
    require(loam_fields_set(loam_generate_fields(), &desc, "shape", "flat", NULL));
    desc.cell = cell;
    const loam_terrain land = loam_generate(world, &desc, NULL);
    require(land.id);
    return land;
}

static loam_terrain add_wall(loam_world *world)
{
    const loam_terrain land = add_plain(world, 0.1);
    use_tool(world, land, "raise", loam_rectangle(6900, -5, 6901, 5), WORDS("amount", "30"));
    return land;
}

TEST(a_wall_beyond_the_reach_blocks_the_view_both_ways_singly_and_in_batches)
{
    loam_world *world = world_with_budget(0);
    const loam_terrain land = add_wall(world);
    const double y = loam_height_at(world, land, 0, 0) + 2;
    const loam_vec3 here = {0, y, 0}, there = {7000, y, 0}, before = {6890, y, 0};
    require(!loam_can_see(world, land, here, there) && !loam_can_see(world, land, there, here));
    require(loam_can_see(world, land, here, before) && loam_can_see(world, land, before, here));
    const loam_segment lines[] = {{here, there}, {there, here}, {here, before}, {here, {-1e6, y, 0}}};
    const loam_ray rays[] = {
        {here, {1, 0, 0}, 7000}, {here, {1, 0, 0}, 6890}, {here, {1, 0, 0}, INFINITY}, {here, {1, 0, 0}, 1e30}};
    // The second round finds the ground in memory.
    for (int round = 0; round < 2; round++) {
        loam_status seen[4];
        loam_sight_lines(world, LOAM_WHOLE_WORLD, lines, 4, seen);
        require(seen[0] == LOAM_EXACT && seen[1] == LOAM_EXACT && seen[2] == LOAM_NO_GROUND && seen[3] == LOAM_GAVE_UP);
        loam_hit hits[4];
        loam_cast_rays(world, land, rays, 4, hits);
        assert_near(hits[0].distance, 6900, 0.1);
        require(hits[1].status == LOAM_NO_GROUND && hits[2].status == LOAM_GAVE_UP && hits[3].status == LOAM_GAVE_UP);
    }
    require(!loam_can_see(world, land, lines[3].from, lines[3].to));
    assert_int_equal(loam_sweep_sphere(world, land, here, 0.2, (loam_vec3){7000, 0, 0}).status, LOAM_FAILED);
    loam_world_destroy(world);
}

TEST(a_hit_on_another_terrain_does_not_stand_in_for_ground_that_was_given_up)
{
    loam_world *world = world_with_budget(0);
    const loam_terrain land = add_wall(world);
    const double y = loam_height_at(world, land, 0, 0) + 2;
    const loam_density ball = loam_density_sphere((loam_vec3){0, 0, 0}, 10);
    const loam_terrain far = volume_of(world, &ball, 32, 16);
    const loam_ray ray = {{0, y, 0}, {1, 0, 0}, INFINITY};
    set_by_key(world, far, "position", "8000,2,0");
    const loam_hit hit = loam_cast_ray(world, LOAM_WHOLE_WORLD, ray);
    assert_int_equal(hit.terrain.id, land.id);
    assert_near(hit.distance, 6900, 0.1);
    set_by_key(world, far, "position", "-8000,2,0");
    assert_int_equal(loam_cast_ray(world, LOAM_WHOLE_WORLD, (loam_ray){ray.origin, {-1, 0, 0}, INFINITY}).terrain.id,
                     far.id);
    loam_world_destroy(world);
}

TEST(endless_voxels_are_followed_as_far)
{
    loam_world *world = world_with_budget(0);
    const loam_density ball = loam_density_sphere((loam_vec3){69000, 0, 0}, 10);
    const loam_terrain land = volume_of(world, &ball, 0, 16);
    const loam_vec3 here = {0, 0.5, 0.5}, there = {70000, 0.5, 0.5};
    require(!loam_can_see(world, land, here, there) && !loam_can_see(world, land, there, here));
    assert_near(loam_cast_ray(world, land, (loam_ray){here, {1, 0, 0}, 70000}).distance, 68990, 0.1);
    assert_int_equal(loam_cast_ray(world, land, (loam_ray){here, {1, 0, 0}, INFINITY}).status, LOAM_GAVE_UP);
    loam_world_destroy(world);
}

enum {
    BUDGET = 4 << 20,
    HEADER = 16 ///< Holds a block's size, and keeps its alignment.
};

typedef struct meter {
    _Atomic size_t bytes, peak;
} meter;

static void *metered_allocate(void *context, size_t size)
{
    meter *counted = context;
    char *block = malloc(size + HEADER);
    require(block);
    memcpy(block, &size, sizeof size);
    const size_t bytes = atomic_fetch_add(&counted->bytes, size) + size;
    size_t peak = counted->peak;
    while (bytes > peak && !atomic_compare_exchange_weak(&counted->peak, &peak, bytes)) {
    }
    return block + HEADER;
}

static void metered_release(void *context, void *given)
{
    char *block = (char *)given - HEADER;
    size_t size = 0;
    memcpy(&size, block, sizeof size);
    ((meter *)context)->bytes -= size;
    free(block);
}

static loam_world *metered_world(meter *counted)
{
    loam_world_desc desc = loam_world_defaults();
    desc.allocator = (loam_allocator){.allocate = metered_allocate, .release = metered_release, .context = counted};
    desc.memory_budget = BUDGET;
    desc.threads = 1;
    loam_world *world = loam_world_create(&desc, NULL);
    loam_history_set_recording(world, false);
    return world;
}

static void assert_peak(meter *counted, size_t most)
{
    assert_in_range(counted->peak, BUDGET, most);
    counted->peak = 0;
}

// Each of these queries passes over 12 MB of chunks or more.
TEST(one_long_query_keeps_to_the_budget)
{
    meter counted = {0};
    loam_world *world = metered_world(&counted);
    const loam_terrain land = add_plain(world, 1);
    use_tool(world, land, "raise", loam_brush(0, -50, 4), WORDS("amount", "30"));
    const double y = loam_height_at(world, land, 0, 0);
    const size_t most = counted.bytes + 2 * (size_t)BUDGET;
    require(loam_can_see(world, LOAM_WHOLE_WORLD, (loam_vec3){0, y + 1e-5, 0}, (loam_vec3){1e5, y + 1e-5, 0}));
    assert_peak(&counted, most);
    const loam_contact swept = loam_sweep_sphere(world, land, (loam_vec3){0, y + 2, 0}, 1, (loam_vec3){0, 0, 6e4});
    assert_int_equal(swept.status, LOAM_NO_GROUND);
    assert_peak(&counted, most);
    loam_vec2 corners[256];
    loam_ground grounds[256];
    for (int i = 0; i < 256; i++) {
        corners[i] = (loam_vec2){-128.0 * i, 640};
    }
    loam_grounds_at(world, land, corners, 256, grounds);
    assert_near(grounds[255].point.y, y, 0);
    assert_peak(&counted, most);

    const loam_density ground = loam_density_plane((loam_vec3){0, 5.5, 0}, (loam_vec3){0, 1, 0});
    const loam_terrain rock = volume_of(world, &ground, 0, 16);
    require(loam_can_see(world, rock, (loam_vec3){0, 5.6, 0.5}, (loam_vec3){2e4, 5.6, 0.5}));
    assert_peak(&counted, most);
    loam_world_destroy(world);
    assert_int_equal(counted.bytes, 0);
}

typedef struct sight_thread {
    loam_world *world;
    double y;
    _Atomic int looks, blocked;
    _Atomic bool is_done;
} sight_thread;

static void *test_sight_until_done(void *context)
{
    sight_thread *sight = context;
    while (!sight->is_done) {
        const loam_vec3 from = {0, sight->y, 500}, to = {6e4, sight->y, 500};
        sight->blocked += !loam_can_see(sight->world, LOAM_WHOLE_WORLD, from, to);
        sight->looks++;
    }
    return NULL;
}

TEST(dabs_keep_to_the_budget_while_a_thread_casts_long_rays_and_terrains_come_and_go)
{
    meter counted = {0};
    loam_world *world = metered_world(&counted);
    const loam_terrain land = add_plain(world, 1);
    sight_thread sight = {.world = world, .y = loam_height_at(world, land, 0, 0) + 1e-5};
    const size_t most = counted.bytes + 3 * (size_t)BUDGET;
    pthread_t thread;
    require(pthread_create(&thread, NULL, test_sight_until_done, &sight) == 0);
    uint64_t seed = 3;
    for (int i = 0; i < 3000 || sight.looks < 2; i++) {
        const double x = random_between(&seed, -200, 200);
        use_tool(world, land, "raise", loam_brush(x, random_between(&seed, -200, 200), 3), WORDS("amount", "0.1"));
        if (i % 500 == 0) {
            require(loam_terrain_remove(world, noisy_ball(world, 16, 8), NULL));
        }
    }
    sight.is_done = true;
    pthread_join(thread, NULL);
    assert_int_equal(sight.blocked, 0);
    assert_peak(&counted, most);
    loam_world_destroy(world);
    assert_int_equal(counted.bytes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wall_beyond_the_reach_blocks_the_view_both_ways_singly_and_in_batches),
        cmocka_unit_test(a_hit_on_another_terrain_does_not_stand_in_for_ground_that_was_given_up),
        cmocka_unit_test(endless_voxels_are_followed_as_far),
        cmocka_unit_test(one_long_query_keeps_to_the_budget),
        cmocka_unit_test(dabs_keep_to_the_budget_while_a_thread_casts_long_rays_and_terrains_come_and_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
