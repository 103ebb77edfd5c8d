// In a world that never waits, no query reads a file or generates a heightfield's chunk, and each says when its answer
// is an estimate.
#include "support/lands.h"
#include "support/volumes.h"

static const loam_terrain first = {1};

// Opens a world that loads nothing except during loam_stream_finish.
static loam_world *open_cold(const char *path)
{
    loam_world_desc desc = loam_world_defaults();
    desc.stream_threads = 0;
    loam_world *world = loam_world_open(path, &desc, NULL);
    require(world);
    loam_stream_set_waiting(world, false);
    return world;
}

static void warm_up(loam_world *world, loam_vec3 point)
{
    for (int i = 0; i < 4; i++) {
        loam_density_sample_at(world, first, point);
        loam_ground_at(world, first, point.x, point.z);
        loam_stream_finish(world);
    }
}

static uint64_t work_done(const loam_world *world)
{
    const loam_world_stats stats = loam_world_get_stats(world);
    return stats.bytes_read + stats.resident_chunks;
}

TEST(density_and_water_on_cold_heights_are_estimates_that_say_so)
{
    loam_world *whole = world_with_budget(0);
    plain_field field = plain_level(513, 513);
    plain_add(whole, &field);
    plain_free(&field);
    use_tool(whole, first, "lower", loam_brush(101, 101, 3), WORDS("amount", "4"));
    use_tool(whole, first, "water", loam_brush(101, 101, 3), WORDS("level", "-1"));
    require(loam_world_save(whole, scratch_path("pond.loam").text, NULL));
    const loam_vec3 point = {101, 2, 101};
    loam_world *world = open_cold(scratch_path("pond.loam").text);
    const uint64_t before = work_done(world);
    const loam_density_sample rough = loam_density_sample_at(world, first, point);
    require(rough.status == LOAM_COARSE && rough.density == 2 && loam_density_at(world, LOAM_WHOLE_WORLD, point) == 2);
    assert_int_equal(loam_water_sample_at(world, first, 101, 101).status, LOAM_COARSE);
    assert_int_equal(loam_water_sample_at(world, first, -5, 101).status, LOAM_NO_GROUND);
    assert_int_equal(loam_density_sample_at(world, first, (loam_vec3){-5, 0, 0}).status, LOAM_NO_GROUND);
    assert_int_equal(work_done(world), before);

    loam_stream_finish(world);
    const loam_density_sample density = loam_density_sample_at(world, first, point);
    const loam_water_sample water = loam_water_sample_at(world, first, 101, 101);
    require(density.status == LOAM_EXACT && density.density == 6 && water.status == LOAM_EXACT && water.depth >= 3);
    assert_near(water.depth, loam_water_depth_at(whole, first, 101, 101), 0);
    loam_world_destroy(world);
    loam_world_destroy(whole);
}

TEST(endless_land_is_not_generated_for_a_density)
{
    loam_world *world = open_cold(saved_land(&small_lands[ENDLESS_LAND], ".loam").text);
    const loam_vec3 point = {5e4, 0, 5e4};
    const uint64_t before = work_done(world);
    const loam_density_sample sample = loam_density_sample_at(world, first, point);
    require(sample.status == LOAM_FAILED && isnan(sample.density) && work_done(world) == before);
    warm_up(world, point);
    assert_near(loam_density_at(world, first, point), -loam_height_at(world, first, point.x, point.z), 1e-9);
    loam_world_destroy(world);
}

TEST(voxels_that_are_still_in_their_file_are_not_read_and_are_no_clear_view)
{
    loam_world *whole = world_with_budget(0);
    const loam_density ground = loam_density_plane((loam_vec3){0, 5.5, 0}, (loam_vec3){0, 1, 0});
    volume_of(whole, &ground, 0, 16);
    use_tool(whole, first, "build", loam_ball((loam_vec3){8, 8, 8}, 3), NULL);
    require(loam_world_save(whole, scratch_path("rock.loam").text, NULL));
    loam_world *world = open_cold(scratch_path("rock.loam").text);
    const loam_vec3 inside = {8, 8, 8}, left = {1, 8, 8}, right = {15, 8, 8};
    const uint64_t before = work_done(world);
    const loam_density_sample rough = loam_density_sample_at(world, first, inside);
    require(rough.status == LOAM_COARSE && rough.density == 2.5 && !loam_can_see(world, first, left, right));
    const loam_density_sample unedited = loam_density_sample_at(world, first, (loam_vec3){900.3, 5.7, 900.1});
    assert_int_equal(unedited.status, LOAM_EXACT);
    assert_near(unedited.density, loam_density_at(whole, first, (loam_vec3){900.3, 5.7, 900.1}), 0);
    assert_int_equal(work_done(world), before);
    warm_up(world, inside);
    const loam_density_sample exact = loam_density_sample_at(world, first, inside);
    require(exact.status == LOAM_EXACT && exact.density < 0 && exact.density == loam_density_at(whole, first, inside));
    loam_world_destroy(world);
    loam_world_destroy(whole);
}

TEST(no_query_reads_a_file_whichever_chunks_have_come)
{
    for (const land_recipe *land = small_lands; land->name; land++) {
        loam_world *world = open_cold(saved_land(land, ".loam").text);
        uint64_t seed = 9;
        for (int i = 0; i < 600; i++) {
            const loam_vec3 point = random_point(&seed, 20);
            const uint64_t before = loam_world_get_stats(world).bytes_read;
            loam_density_sample_at(world, first, point);
            loam_water_sample_at(world, first, point.x, point.z);
            loam_ground_at(world, first, point.x, point.z);
            loam_layers_at(world, first, point.x, point.z);
            loam_sweep_sphere(world, first, point, 1, (loam_vec3){0, -3, 0});
            assert_int_equal(loam_world_get_stats(world).bytes_read, before);
            if (i % 2) {
                loam_stream_finish(world);
            }
        }
        loam_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(density_and_water_on_cold_heights_are_estimates_that_say_so),
        cmocka_unit_test(endless_land_is_not_generated_for_a_density),
        cmocka_unit_test(voxels_that_are_still_in_their_file_are_not_read_and_are_no_clear_view),
        cmocka_unit_test(no_query_reads_a_file_whichever_chunks_have_come),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
