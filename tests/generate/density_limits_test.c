// What a caller states of its own density function spares calls, and moves no surface.
#include "support/plain.h"
#include "support/volumes.h"

#include <stdatomic.h>

static double level(void *calls, double x, double y, double z)
{
    (void)x;
    (void)z;
    ++*(_Atomic int64_t *)calls;
    return y - 5;
}

// Its slope is under 3.
static double swell(void *context, double x, double y, double z)
{
    (void)context;
    return 2 * y - 20 * sin(x / 15) * cos(z / 17) + sin(y / 2);
}

static loam_density stated(loam_function function, int form, double slope, double reach)
{
    loam_density density = loam_density_from(function);
    density.slope = form & 1 ? slope : NAN;
    density.bottom = form & 2 ? -reach : NAN;
    density.top = form & 2 ? reach : NAN;
    return density;
}

TEST(a_height_costs_hundreds_of_calls_also_after_saving)
{
    _Atomic int64_t calls = 0;
    const loam_function function = {.name = "level", .density = level, .context = (void *)&calls};
    loam_world_desc desc = loam_world_defaults();
    desc.functions = &function;
    desc.function_count = 1;
    for (int form = 1; form <= 3; form++) {
        loam_world *world = world_with_budget(0);
        const loam_density density = stated(function, form, 1, 10);
        const loam_terrain land = volume_of(world, &density, 0, 16);
        const uint64_t hash = info_of(world, land).hash;
        require(loam_world_save(world, scratch_path("level.loam").text, NULL));
        loam_world_destroy(world);
        world = loam_world_open(scratch_path("level.loam").text, &desc, NULL);
        assert_int_equal(info_of(world, land).hash, hash);
        for (int i = -3; i <= 3; i++) {
            calls = 0;
            assert_near(loam_height_at(world, land, 1234.5 * i, 777.7 * i), 5, 0.01);
            assert_in_range(calls, 1, 400);
        }
        loam_world_destroy(world);
    }
}

TEST(heights_and_rays_are_those_of_the_bare_function)
{
    loam_world *world = world_with_budget(0);
    loam_terrain lands[4];
    for (int form = 0; form < 4; form++) {
        const loam_density own = stated((loam_function){.density = swell}, form, 3, 11);
        const loam_density hole = loam_density_sphere((loam_vec3){0, 0, 0}, 9);
        const loam_density both = loam_density_subtract(&own, &hole, 0);
        lands[form] = volume_of(world, &both, 128, 8);
    }
    uint64_t seed = 4;
    for (int i = 0; i < 300; i++) {
        const loam_vec3 point = random_point(&seed, 60);
        const loam_ray ray = {{point.x, 40, point.z}, {random_between(&seed, -0.1, 0.1), -1, 0}, 60};
        // The first is found from one column of samples, and the second in the chunks that the ray has made.
        const double height = loam_height_at(world, lands[0], point.x, point.z);
        const loam_hit hit = loam_cast_ray(world, lands[0], ray);
        for (int form = 0; form < 4; form++) {
            assert_near(loam_height_at(world, lands[form], point.x, point.z), height, 0);
            const loam_hit other = loam_cast_ray(world, lands[form], ray);
            require(other.status == hit.status && !(fabs(other.distance - hit.distance) > 1e-9));
        }
    }
    loam_world_destroy(world);
}

TEST(a_bottom_over_the_top_is_refused)
{
    loam_world *world = world_with_budget(0);
    const loam_density density = stated((loam_function){.density = swell}, 2, NAN, -1);
    loam_voxel_desc desc = loam_voxel_defaults();
    desc.density = &density;
    loam_error error;
    require(!loam_voxel_create(world, &desc, &error).id);
    assert_error(&error, LOAM_ERROR_ARGUMENT, "bottom");
    loam_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_height_costs_hundreds_of_calls_also_after_saving),
        cmocka_unit_test(heights_and_rays_are_those_of_the_bare_function),
        cmocka_unit_test(a_bottom_over_the_top_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
