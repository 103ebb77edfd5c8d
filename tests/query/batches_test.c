// Batches of rays and heights take other code paths than single queries do, and must give the same bits.
#include "base/maths/maths.h"
#include "support/plain.h"

enum {
    RAYS = 1500
};

static bool same_bits(const void *first, const void *second, size_t size)
{
    return memcmp(first, second, size) == 0;
}

// Some of the rays are vertical, level, along an axis, on the grid's lines, short, or invalid.
static loam_ray random_ray(uint64_t *seed, loam_box box)
{
    loam_ray ray = {.max_distance = random_int(seed, 0, 2) ? 3000 : random_between(seed, 0, 60)};
    ray.origin.x = random_between(seed, box.min.x - 5, box.max.x + 5);
    ray.origin.y = random_between(seed, box.min.y - 2, box.max.y + 10);
    ray.origin.z = random_between(seed, box.min.z - 5, box.max.z + 5);
    ray.origin.x = random_int(seed, 0, 4) ? ray.origin.x : round(ray.origin.x);
    ray.direction.x = random_int(seed, 0, 3) ? random_between(seed, -1, 1) : 0;
    ray.direction.y = random_int(seed, 0, 3) ? random_between(seed, -0.3, 0.1) : 0;
    ray.direction.z = random_int(seed, 0, 3) ? random_between(seed, -1, 1) : 0;
    return ray;
}

static void assert_batches_equal_singles(const loam_world *world, loam_terrain land, loam_box box, uint64_t *seed)
{
    static loam_ray rays[RAYS];
    static loam_hit hits[RAYS];
    static loam_segment lines[RAYS];
    static loam_status sights[RAYS];
    for (int i = 0; i < RAYS; i++) {
        rays[i] = random_ray(seed, box);
        lines[i] = (loam_segment){rays[i].origin, vec3_add(rays[i].origin, vec3_scale(rays[i].direction, 150))};
    }
    loam_cast_rays(world, land, rays, RAYS, hits);
    loam_sight_lines(world, land, lines, RAYS, sights);
    int met = 0;
    for (int i = 0; i < RAYS; i++) {
        const loam_hit single = loam_cast_ray(world, land, rays[i]);
        assert_true(same_bits(&single, &hits[i], sizeof single));
        met += single.status == LOAM_EXACT;
        const double length = 150 * vec3_length(rays[i].direction);
        const loam_hit first = loam_cast_ray(world, land, (loam_ray){rays[i].origin, rays[i].direction, length});
        if (!(first.distance < 0.002 || first.distance > length - 0.002)) {
            assert_int_equal(sights[i], first.status == LOAM_EXACT ? LOAM_EXACT : LOAM_NO_GROUND);
        }
        assert_int_equal(loam_can_see(world, land, lines[i].from, lines[i].to), sights[i] == LOAM_NO_GROUND);
    }
    assert_in_range(met, RAYS / 50, RAYS);
}

TEST(batches_equal_single_rays_with_holes_seams_turns_and_several_terrains)
{
    uint64_t seed = 1;
    for (int round = 0; round < 12; round++) {
        loam_world *world = world_with_budget(0);
        loam_terrain land = {0};
        for (int i = 0; i <= round % 2; i++) {
            plain_field field = plain_random(&seed, 300, round % 3 ? 0 : 0.02);
            field.wrap = round % 4 == 2;
            land = plain_add(world, &field);
            plain_free(&field);
        }
        set_by_key(world, land, "rotation", round < 8 ? "0,0,0" : "7,50,3");
        assert_batches_equal_singles(world, round % 2 ? LOAM_WHOLE_WORLD : land, info_of(world, land).bounds, &seed);
        loam_world_destroy(world);
    }
}

TEST(batches_equal_single_rays_on_endless_land_that_is_loaded_and_evicted_meanwhile)
{
    uint64_t seed = 2;
    loam_world *world = world_with_budget(4 << 20);
    loam_generate_desc desc = loam_generate_defaults();
    desc.endless = true;
    desc.erosion = 0;
    desc.height = 30;
    desc.cell = 4;
    const loam_terrain land = loam_generate(world, &desc, NULL);
    require(loam_apply_raise(world, land, loam_brush(0, 0, 100), NULL, NULL));
    assert_batches_equal_singles(world, land, (loam_box){{-300, 0, -300}, {300, 30, 300}}, &seed);
    loam_world_destroy(world);
}

// The points lie in regions that share a shortcut, on both sides of where a cell's index stops fitting 32 bits, and at
// NaN or out of reach.
TEST(batches_of_any_length_equal_single_heights_however_far_apart)
{
    uint64_t seed = 4;
    loam_world *world = world_with_budget(0);
    loam_generate_desc desc = loam_generate_defaults();
    desc.endless = true;
    desc.erosion = 0;
    desc.cell = 1;
    const loam_terrain land = loam_generate(world, &desc, NULL);
    const loam_vec2 places[] = {{0, 0},       {0, 8192},    {8192, -512}, {131072, 0}, {0x1p30, 0},
                                {0, -0x1p30}, {-0x1p31, 0}, {0x1p32, 0},  {NAN, 0},    {0, 1e300}};
    loam_vec2 points[300];
    double heights[300];
    for (int count = 1; count <= 300; count += count < 40 ? 1 : 37) {
        for (int i = 0; i < count; i++) {
            points[i] = places[random_int(&seed, 0, 9)];
            points[i].x += random_between(&seed, -2, 2);
            points[i].z += random_int(&seed, -2, 2);
        }
        loam_heights_at(world, land, points, (size_t)count, heights);
        for (int i = 0; i < count; i++) {
            const double single = loam_height_at(world, land, points[i].x, points[i].z);
            require(same_bits(&single, &heights[i], sizeof single));
        }
    }
    // Each place has ground of its own, and none is answered from the region of another.
    for (int i = 1; i < 8; i++) {
        require(loam_height_at(world, land, places[i].x, places[i].z) != loam_height_at(world, land, 0, 0));
    }
    loam_world_destroy(world);
}

// A strip is long enough for several tiles and the nodes above them, and narrow enough for brute force.
TEST(long_rays_in_a_batch_agree_with_brute_force_across_tiles)
{
    uint64_t seed = 3;
    for (int along_z = 0; along_z < 2; along_z++) {
        plain_field field = plain_level(along_z ? 4 : 9001, along_z ? 9001 : 4);
        for (int i = 0; i < 4 * 9001; i++) {
            field.heights[i] = (float)(random_int(&seed, 0, 3000) ? random_between(&seed, 0, 1) : 30);
        }
        loam_world *world = world_with_budget(0);
        const loam_terrain land = plain_add(world, &field);
        loam_ray rays[100];
        loam_hit hits[100];
        for (int i = 0; i < 100; i++) {
            const loam_vec3 from = {random_between(&seed, 0, 9000), random_between(&seed, 1, 30),
                                    random_between(&seed, 0, 3)};
            const loam_vec3 way = vec3_subtract((loam_vec3){i % 2 * 9000, 0.5, 1.3}, from);
            rays[i] = along_z ? (loam_ray){{from.z, from.y, from.x}, {way.z, way.y, way.x}, INFINITY}
                              : (loam_ray){from, way, INFINITY};
        }
        loam_cast_rays(world, land, rays, 100, hits);
        for (int i = 0; i < 100; i++) {
            loam_vec3 normal;
            const double distance = plain_cast(&field, rays[i].origin, vec3_normalise(rays[i].direction), &normal);
            assert_near(fmin(hits[i].distance, 1e9), fmin(distance, 1e9), 1e-6);
        }
        plain_free(&field);
        loam_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batches_equal_single_rays_with_holes_seams_turns_and_several_terrains),
        cmocka_unit_test(batches_equal_single_rays_on_endless_land_that_is_loaded_and_evicted_meanwhile),
        cmocka_unit_test(batches_of_any_length_equal_single_heights_however_far_apart),
        cmocka_unit_test(long_rays_in_a_batch_agree_with_brute_force_across_tiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
