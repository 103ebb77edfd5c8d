// LOD selection and frustum culling: patches must cover the ground exactly once, and meet without cracks.
#include <loam/loam.h>

#include "base/maths/maths.h"
#include "support/check.h"

enum {
    MOST_PATCHES = 6000
};

typedef struct fixture {
    loam_world *world;
    loam_terrain land;
    loam_terrain_info info;
    loam_detail_viewer viewers[3];
    loam_detail_desc desc;
    loam_patch patches[MOST_PATCHES];
    int64_t count;
} fixture;

// Cliffs far higher than a patch is wide, which break selections that measure distance to each vertex.
static double cliffs(void *context, double x, double z)
{
    (void)context;
    return 20 * sin(x / 37) * cos(z / 23) + (sin(x / 190 + z / 260) > 0.5 ? 900 : 0);
}

static fixture *open_fixture(loam_extent samples, loam_vec2 cell, loam_domain domain)
{
    loam_error error;
    fixture *made = calloc(1, sizeof *made);
    require(made && (made->world = loam_world_create(NULL, &error)));
    if (domain == LOAM_DOMAIN_ENDLESS) {
        loam_generate_desc desc = loam_generate_defaults();
        desc.endless = true;
        made->land = loam_generate(made->world, &desc, &error);
    } else {
        loam_heightfield_desc desc = loam_heightfield_defaults();
        desc.samples = samples;
        desc.cell = cell;
        desc.wrap = domain == LOAM_DOMAIN_TORUS;
        desc.function = cliffs;
        made->land = loam_heightfield_create(made->world, &desc, &error);
    }
    assert_done(made->land.id, &error);
    made->desc = loam_detail_defaults();
    made->desc.viewers = made->viewers;
    made->desc.range = 128;
    return made;
}

static void close_fixture(fixture *closed)
{
    loam_world_destroy(closed->world);
    free(closed);
}

static void select_from(fixture *at, const loam_vec3 *eyes, int32_t count)
{
    loam_error error;
    at->info = loam_terrain_info_defaults();
    assert_done(loam_terrain_get_info(at->world, at->land, &at->info, &error), &error);
    for (int32_t i = 0; i < count; i++) {
        assert_done(loam_detail_viewer_at(at->world, at->land, eyes[i], &at->viewers[i], &error), &error);
    }
    at->desc.viewer_count = count;
    at->count = loam_patch_list(at->world, at->land, &at->desc, at->patches, MOST_PATCHES, &error);
    assert_done(at->count >= 0, &error);
    assert_in_range(at->count, 0, MOST_PATCHES);
}

// A patch's rectangle, in cells from the corner of the first period.
static loam_rect cells_of(const fixture *at, const loam_patch *patch)
{
    const bool ends = at->info.domain != LOAM_DOMAIN_ENDLESS;
    const double across = round(at->info.size.x / at->info.cell.x), down = round(at->info.size.z / at->info.cell.z);
    const double side = LOAM_PATCH_CELLS << patch->level, x = (double)patch->x, z = (double)patch->z;
    const loam_vec2 moved = {patch->copy.x * across, patch->copy.z * down};
    return (loam_rect){
        {moved.x + x, moved.z + z},
        {moved.x + (ends ? fmin(x + side, across) : x + side), moved.z + (ends ? fmin(z + side, down) : z + side)}};
}

static const loam_patch *patch_under(const fixture *at, loam_vec3 point)
{
    const loam_vec3 local = loam_to_local(&at->info.transform, point);
    const double x = (local.x - at->info.corner.x) / at->info.cell.x,
                 z = (local.z - at->info.corner.z) / at->info.cell.z;
    const loam_patch *found = NULL;
    for (int64_t i = 0; i < at->count; i++) {
        const loam_rect cells = cells_of(at, &at->patches[i]);
        if (x >= cells.min.x && x < cells.max.x && z >= cells.min.z && z < cells.max.z) {
            assert_null(found);
            found = &at->patches[i];
        }
    }
    return found;
}

static double morph_at(const fixture *at, const loam_patch *patch, double x, double z)
{
    double distance = INFINITY;
    for (int32_t i = 0; i < at->desc.viewer_count; i++) {
        const loam_detail_viewer *viewer = &at->viewers[i];
        distance =
            fmin(distance, fmax(viewer->clearance, hypot(at->info.corner.x + x * at->info.cell.x - viewer->local.x,
                                                         at->info.corner.z + z * at->info.cell.z - viewer->local.z)));
    }
    return isinf(patch->morph_start)
               ? 0
               : CLAMP((distance - patch->morph_start) / (patch->morph_end - patch->morph_start), 0, 1);
}

// Checks that wherever two patches touch, level plus morph is the same on both sides. Returns how many of those borders
// are between different levels.
static int check_borders(const fixture *at)
{
    int steps = 0;
    for (int64_t i = 0; i < at->count; i++) {
        const loam_rect one = cells_of(at, &at->patches[i]);
        for (int64_t j = 0; j < i; j++) {
            const loam_rect other = cells_of(at, &at->patches[j]);
            const loam_rect shared = {{fmax(one.min.x, other.min.x), fmax(one.min.z, other.min.z)},
                                      {fmin(one.max.x, other.max.x), fmin(one.max.z, other.max.z)}};
            if (shared.min.x > shared.max.x || shared.min.z > shared.max.z) {
                continue;
            }
            assert_true(shared.min.x == shared.max.x || shared.min.z == shared.max.z);
            steps += at->patches[i].level != at->patches[j].level;
            for (int step = 0; step <= 4; step++) {
                const double x = shared.min.x + (shared.max.x - shared.min.x) * step / 4;
                const double z = shared.min.z + (shared.max.z - shared.min.z) * step / 4;
                assert_near(at->patches[i].level + morph_at(at, &at->patches[i], x, z),
                            at->patches[j].level + morph_at(at, &at->patches[j], x, z), 0);
            }
        }
    }
    return steps;
}

static void check_random_viewers(fixture *at, loam_vec3 centre, double spread)
{
    uint64_t seed = 3;
    int steps = 0;
    for (int round = 0; round < 6; round++) {
        loam_vec3 eyes[3];
        for (int i = 0; i < 3; i++) {
            eyes[i] = (loam_vec3){centre.x + random_between(&seed, -spread, spread), random_between(&seed, 0, 1100),
                                  centre.z + random_between(&seed, -spread, spread)};
        }
        select_from(at, eyes, 1 + round % 3);
        steps += check_borders(at);
        for (int i = 0; i < 200; i++) {
            const double x = eyes[0].x + random_between(&seed, -1000, 1000),
                         z = eyes[0].z + random_between(&seed, -1000, 1000);
            const loam_ground ground = loam_ground_at(at->world, at->land, x, z);
            const loam_patch *patch = patch_under(at, (loam_vec3){x, 0, z});
            assert_int_equal(patch != NULL, ground.status == LOAM_EXACT);
            assert_true(!patch || (ground.point.y >= patch->low - 1e-3 && ground.point.y <= patch->high + 1e-3));
        }
    }
    assert_true(steps > 0);
    close_fixture(at);
}

TEST(patches_cover_bounded_land_of_any_size_once_and_meet_without_steps)
{
    check_random_viewers(open_fixture((loam_extent){1301, 778}, (loam_vec2){1, 2.5}, LOAM_DOMAIN_BOUNDED),
                         (loam_vec3){0}, 800);
}

TEST(patches_cover_the_copies_of_a_torus_far_from_its_first_period)
{
    fixture *at = open_fixture((loam_extent){700, 450}, (loam_vec2){1, 1}, LOAM_DOMAIN_TORUS);
    at->desc.distance = 2000;
    check_random_viewers(at, (loam_vec3){-3e7, 0, 5e6}, 900);
}

TEST(patches_cover_endless_land_a_million_kilometres_out)
{
    fixture *at = open_fixture((loam_extent){0}, (loam_vec2){0}, LOAM_DOMAIN_ENDLESS);
    at->desc.distance = 3000;
    check_random_viewers(at, (loam_vec3){-1e9, 0, 1e9}, 900);
}

TEST(two_viewers_2_km_apart_each_get_full_detail)
{
    fixture *at = open_fixture((loam_extent){2300, 200}, (loam_vec2){1, 1}, LOAM_DOMAIN_BOUNDED);
    const loam_vec3 eyes[] = {loam_drop(at->world, at->land, -1000, 0, 2), loam_drop(at->world, at->land, 1000, 0, 2)};
    select_from(at, eyes, 1);
    assert_true(patch_under(at, eyes[1])->level >= 3);
    select_from(at, eyes, 2);
    assert_int_equal(patch_under(at, eyes[0])->level, 0);
    assert_int_equal(patch_under(at, eyes[1])->level, 0);
    assert_true(patch_under(at, (loam_vec3){0})->level >= 2);
    close_fixture(at);
}

TEST(planes_keep_all_ground_inside_them_on_a_tilted_terrain)
{
    fixture *at = open_fixture((loam_extent){600, 500}, (loam_vec2){2, 1}, LOAM_DOMAIN_BOUNDED);
    loam_properties properties = loam_properties_defaults();
    properties.position = (loam_vec3){5000, -70, 300};
    properties.rotation = (loam_vec3){20, 130, -35};
    require(loam_terrain_set_properties(at->world, at->land, &properties, NULL));
    select_from(at, &properties.position, 1);
    const int64_t all = at->count;
    const loam_plane planes[] = {{{1, 0, 0}, -5000}, {{0, 0.6, 0.8}, -200}};
    at->desc.planes = planes;
    at->desc.plane_count = 2;
    select_from(at, &properties.position, 1);
    assert_in_range(at->count, 1, all * 2 / 3);
    uint64_t seed = 9;
    int inside = 0;
    for (int i = 0; i < 4000; i++) {
        const loam_vec3 point =
            loam_ground_at_sample(at->world, at->land, random_int(&seed, 1, 598), random_int(&seed, 1, 498)).point;
        if (vec3_dot(planes[0].normal, point) + planes[0].offset > 1 &&
            vec3_dot(planes[1].normal, point) + planes[1].offset > 1) {
            assert_non_null(patch_under(at, point));
            inside++;
        }
    }
    assert_true(inside > 200);
    close_fixture(at);
}

TEST(clearance_never_passes_the_distance_to_the_ground_and_never_jumps)
{
    fixture *at = open_fixture((loam_extent){300, 200}, (loam_vec2){1, 1}, LOAM_DOMAIN_BOUNDED);
    double last = NAN;
    for (int step = 0; step < 400; step++) {
        const loam_vec3 eye = {-400 + 2.0 * step, 1200 - 2.0 * step, 30};
        select_from(at, &eye, 1);
        const loam_vec3 below = loam_drop(at->world, at->land, CLAMP(eye.x, -149, 149), eye.z, 0);
        assert_true(at->viewers[0].clearance <= vec3_length(vec3_subtract(eye, below)) + 1e-6);
        assert_false(fabs(at->viewers[0].clearance - last) > sqrt(8) + 1e-6);
        assert_true(step > 0 || at->viewers[0].clearance > 250);
        last = at->viewers[0].clearance;
    }
    close_fixture(at);
}

TEST(a_fixed_level_is_used_everywhere_and_a_short_buffer_still_gets_the_count)
{
    fixture *at = open_fixture((loam_extent){257, 130}, (loam_vec2){1, 1}, LOAM_DOMAIN_BOUNDED);
    at->desc.fixed_level = 1;
    select_from(at, &(loam_vec3){1e5, 0, 0}, 1);
    assert_int_equal(at->count, 4 * 3);
    for (int64_t i = 0; i < at->count; i++) {
        assert_true(at->patches[i].level == 1 && isinf(at->patches[i].morph_start));
    }
    assert_int_equal(loam_patch_list(at->world, at->land, &at->desc, NULL, 0, NULL), 12);
    close_fixture(at);
}

TEST(bad_viewers_ranges_and_terrains_are_refused_by_name)
{
    fixture *at = open_fixture((loam_extent){64, 64}, (loam_vec2){1, 1}, LOAM_DOMAIN_TORUS);
    loam_error error;
    assert_false(loam_detail_viewer_at(at->world, at->land, (loam_vec3){NAN, 0, 0}, at->viewers, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "finite");
    assert_false(loam_detail_viewer_at(at->world, at->land, (loam_vec3){1e300, 0, 0}, at->viewers, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "within");
    assert_int_equal(loam_patch_list(at->world, at->land, &at->desc, NULL, 0, &error), -1);
    assert_error(&error, LOAM_ERROR_ARGUMENT, "viewer_count");
    at->desc.viewer_count = 1;
    assert_int_equal(loam_patch_list(at->world, (loam_terrain){99}, &at->desc, NULL, 0, &error), -1);
    assert_int_equal(error.code, LOAM_ERROR_TERRAIN);
    at->desc.range = 10;
    assert_int_equal(loam_patch_list(at->world, at->land, &at->desc, NULL, 0, &error), -1);
    assert_error(&error, LOAM_ERROR_ARGUMENT, "range");
    close_fixture(at);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patches_cover_bounded_land_of_any_size_once_and_meet_without_steps),
        cmocka_unit_test(patches_cover_the_copies_of_a_torus_far_from_its_first_period),
        cmocka_unit_test(patches_cover_endless_land_a_million_kilometres_out),
        cmocka_unit_test(two_viewers_2_km_apart_each_get_full_detail),
        cmocka_unit_test(planes_keep_all_ground_inside_them_on_a_tilted_terrain),
        cmocka_unit_test(clearance_never_passes_the_distance_to_the_ground_and_never_jumps),
        cmocka_unit_test(a_fixed_level_is_used_everywhere_and_a_short_buffer_still_gets_the_count),
        cmocka_unit_test(bad_viewers_ranges_and_terrains_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
