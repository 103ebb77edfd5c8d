#include "support/check.h"

#include "generate/noise/noise_lanes.h"

#include "base/memory.h"

static double slow_sine(uint32_t angle)
{
    const double half_turns = (int32_t)angle * 0x1p-31;
    return 4 * half_turns * (1 - fabs(half_turns));
}

// The share and scrambled number of one of the two lattice lines round a position, and the way from it.
static double slow_side(const noise_axis *axis, double position, int side, uint32_t prime, uint32_t *key, double *away)
{
    const double at = position * axis->frequency + axis->offset;
    const double cell = floor(at + 0.5), t = at - cell + 0.5;
    int64_t line = (int64_t)cell + side;
    if (axis->period) {
        line = (line % axis->period + axis->period) % axis->period;
    }
    *key = (uint32_t)line * prime;
    *away = t - side;
    const double blend = 6 * pow(t, 5) - 15 * pow(t, 4) + 10 * pow(t, 3);
    return side ? blend : 1 - blend;
}

// The textbook form: a weighted sum, over the cell's corners, of each gradient times the way from its corner.
static double slow_octave(const noise_octave *octave, loam_vec3 at, bool solid)
{
    double sum = 0;
    for (int corner = 0; corner < (solid ? 8 : 4); corner++) {
        uint32_t x_key, y_key = 0, z_key;
        loam_vec3 away = {0};
        double weight = slow_side(&octave->x, at.x, corner & 1, X_PRIME, &x_key, &away.x) *
                        slow_side(&octave->z, at.z, corner >> 1 & 1, Z_PRIME, &z_key, &away.z);
        if (solid) {
            weight *= slow_side(&octave->y, at.y, corner >> 2, Y_PRIME, &y_key, &away.y);
        }
        const uint32_t key = x_key ^ (y_key + z_key + octave->seed), angle = (key ^ key >> 15) * 0x2c1b3c6du;
        const double rise = solid ? (float)(int32_t)(angle << 10) * 0x1p-31 : 0;
        const double level = slow_sine(angle + 0x40000000u) * away.x + slow_sine(angle) * away.z;
        sum += weight * (level * sqrt(1 - rise * rise) + rise * away.y);
    }
    return sum * (solid ? SCALE_3D : SCALE_2D) * 0x1p60;
}

static double slow_noise(const loam_noise_desc *desc, loam_vec3 at, bool solid)
{
    noise_field field;
    lm_noise_prepare(desc, &field);
    double sum = 0, total = 0, crest = 1;
    for (int i = 0; i < desc->octaves; i++) {
        if (field.is_rotated) {
            at = (loam_vec3){at.x * 0.8 + at.z * 0.6, at.y, at.z * 0.8 - at.x * 0.6};
        }
        const double octave = slow_octave(&field.octaves[i], at, solid);
        crest = pow(1 - fabs(octave), 2) * fmin(1, 1.5 * crest);
        sum += pow(desc->gain, i) * (field.ridged ? crest : octave);
        total += pow(desc->gain, i);
    }
    return sum / total;
}

static loam_noise_desc random_settings(uint64_t *seed)
{
    loam_noise_desc desc = loam_noise_defaults();
    desc.seed = (uint32_t)random_int(seed, 0, 1000000);
    desc.style = random_int(seed, 0, 3) ? LOAM_NOISE_FBM : LOAM_NOISE_RIDGED;
    desc.octaves = random_int(seed, 1, 11);
    desc.wavelength = random_between(seed, 3, 300);
    desc.lacunarity = random_between(seed, 1.5, 2.5);
    desc.gain = random_between(seed, 0.3, 0.7);
    if (random_int(seed, 0, 2) == 0) {
        desc.period = (loam_vec2){random_between(seed, 10, 900), random_between(seed, 10, 900)};
    }
    return desc;
}

static loam_vec3 random_point(uint64_t *seed, double reach)
{
    loam_vec3 point;
    point.x = random_between(seed, -reach, reach);
    point.y = random_between(seed, -reach, reach);
    point.z = random_between(seed, -reach, reach);
    return point;
}

TEST(points_match_a_slow_twin_near_and_far)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 3000; trial++) {
        const loam_noise_desc desc = random_settings(&seed);
        const loam_vec3 at = random_point(&seed, trial % 2 ? 1e3 : 1e9);
        assert_near(loam_noise_2d(&desc, at.x, at.z), slow_noise(&desc, at, false), 2e-5);
        assert_near(loam_noise_3d(&desc, at.x, at.y, at.z), slow_noise(&desc, at, true), 2e-5);
    }
}

static void check_grid(const loam_noise_desc *desc, loam_noise_grid grid, bool solid)
{
    const size_t count = (size_t)grid.width * (size_t)grid.depth * (size_t)(solid ? grid.height : 1);
    float *values = malloc(count * sizeof(float)), *others = malloc(count * sizeof(float));
    loam_vec2 *flat = malloc(count * sizeof *flat);
    loam_vec3 *points = malloc(count * sizeof *points);
    require(values && others && flat && points);
    for (size_t i = 0; i < count; i++) {
        const int column = (int)i % grid.width, row = (int)i / grid.width % grid.depth;
        const int layer = (int)i / grid.width / grid.depth;
        flat[i] = (loam_vec2){grid.origin.x + column * grid.step.x, grid.origin.z + row * grid.step.z};
        points[i] = (loam_vec3){flat[i].x, grid.origin.y + layer * grid.step.y, flat[i].z};
    }
    require((solid ? loam_noise_grid_3d : loam_noise_grid_2d)(desc, grid, values, NULL));
    require(solid ? loam_noise_points_3d(desc, points, count, others, NULL)
                  : loam_noise_points_2d(desc, flat, count, others, NULL));
    assert_memory_equal(values, others, count * sizeof(float));

    noise_field field;
    lm_noise_prepare(desc, &field);
    (solid ? lm_noise_grid_3d_baseline : lm_noise_grid_2d_baseline)(&field, &grid, others);
    assert_memory_equal(values, others, count * sizeof(float));
    free(values);
    free(others);
    free(flat);
    free(points);
}

TEST(grids_batches_and_instruction_sets_give_the_same_bits)
{
    uint64_t seed = 2;
    for (int trial = 0; trial < 80; trial++) {
        const bool solid = trial % 2;
        const loam_noise_desc desc = random_settings(&seed);
        loam_noise_grid grid = {.origin = random_point(&seed, 1e7)};
        grid.step = random_point(&seed, 4);
        grid.width = random_int(&seed, 1, 40);
        grid.height = random_int(&seed, 1, 20);
        grid.depth = random_int(&seed, 1, solid ? 40 : 300);
        check_grid(&desc, grid, solid);
    }
}

TEST(one_octave_fills_its_range_evenly_at_any_distance)
{
    loam_noise_desc desc = loam_noise_defaults();
    desc.octaves = 1;
    desc.wavelength = 1;
    static float values[300 * 300];
    const double distances[] = {0, -1e6, 1e12};
    for (int trial = 0; trial < 6; trial++) {
        const double far = distances[trial / 2];
        const loam_noise_grid grid = {{far, far, far}, {0.37, 1, 0.37}, 300, 1, 300};
        require((trial % 2 ? loam_noise_grid_3d : loam_noise_grid_2d)(&desc, grid, values, NULL));
        double sum = 0, squares = 0, most = 0;
        for (int i = 0; i < COUNT_OF(values); i++) {
            sum += values[i];
            squares += values[i] * values[i];
            most = fmax(most, fabsf(values[i]));
        }
        assert_near(sum / COUNT_OF(values), 0, 0.01);
        assert_near(sqrt(squares / COUNT_OF(values)), trial % 2 ? 0.2 : 0.3, 0.04);
        assert_true(most > 0.6 && most <= 1);
    }
}

TEST(noise_with_a_period_repeats)
{
    uint64_t seed = 3;
    for (int trial = 0; trial < 300; trial++) {
        loam_noise_desc desc = random_settings(&seed);
        desc.period = (loam_vec2){700, 123.5};
        const loam_vec3 at = random_point(&seed, 1000);
        assert_near(loam_noise_2d(&desc, at.x, at.z), loam_noise_2d(&desc, at.x - 700, at.z + 247), 1e-5);
    }
}

TEST(a_warp_moves_each_axis_by_itself_and_no_further_than_asked)
{
    const loam_noise_desc desc = loam_noise_defaults();
    uint64_t seed = 4;
    double across = 0, along = 0;
    for (int trial = 0; trial < 2000; trial++) {
        const loam_vec3 at = random_point(&seed, 1e5);
        const loam_vec2 moved = loam_noise_warp(&desc, at.x, at.z, 30);
        assert_true(fabs(moved.x - at.x) <= 30 && fabs(moved.z - at.z) <= 30);
        across += (moved.x - at.x) * (moved.z - at.z);
        along += (moved.x - at.x) * (moved.x - at.x);
    }
    assert_true(along > 2000 * 9 && fabs(across) < 0.1 * along);
}

TEST(points_warp_in_place_as_they_do_singly)
{
    enum {
        COUNT = 601
    };
    const loam_noise_desc desc = loam_noise_defaults();
    loam_vec2 points[COUNT], expected[COUNT];
    uint64_t seed = 5;
    for (int i = 0; i < COUNT; i++) {
        const loam_vec3 at = random_point(&seed, 1e5);
        points[i] = (loam_vec2){at.x, at.z};
        expected[i] = loam_noise_warp(&desc, at.x, at.z, 30);
    }
    assert_true(loam_noise_warp_points(&desc, points, COUNT, 30, points, NULL));
    for (int i = 0; i < COUNT; i++) {
        assert_true(points[i].x == expected[i].x && points[i].z == expected[i].z);
    }
    loam_error error = {0};
    assert_false(loam_noise_warp_points(&desc, points, COUNT, 30, NULL, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "must not be NULL");
}

TEST(bad_settings_are_refused_by_name)
{
    loam_noise_desc desc = loam_noise_defaults();
    loam_error error = {0};
    float value = 7;
    assert_true(isnan(loam_noise_2d(&desc, INFINITY, 0)) && isnan(loam_noise_3d(&desc, 0, NAN, 0)));
    assert_false(loam_noise_grid_2d(&desc, (loam_noise_grid){.width = 1}, &value, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "at least 1 point");
    desc.octaves = 25;
    assert_false(loam_noise_points_2d(&desc, &(loam_vec2){0}, 1, &value, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "octaves must be a whole number from 1 to 24");
    assert_true(value == 7 && isnan(loam_noise_2d(&desc, 0, 0)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_match_a_slow_twin_near_and_far),
        cmocka_unit_test(grids_batches_and_instruction_sets_give_the_same_bits),
        cmocka_unit_test(one_octave_fills_its_range_evenly_at_any_distance),
        cmocka_unit_test(noise_with_a_period_repeats),
        cmocka_unit_test(a_warp_moves_each_axis_by_itself_and_no_further_than_asked),
        cmocka_unit_test(points_warp_in_place_as_they_do_singly),
        cmocka_unit_test(bad_settings_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
