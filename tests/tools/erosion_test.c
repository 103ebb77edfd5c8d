// The erosion kernel beside its slow twin, in which each sample in turn hands out its soil, water and load.
#include "support/check.h"

#include "tools/sculpt/erosion.h"

#include "base/maths/maths.h"

enum {
    WIDEST = 40,
    ROOM = WIDEST * WIDEST + MOST_LANES
};

typedef struct planes {
    float water[ROOM], load[ROOM], change[ROOM];
} planes;

static void slow_sample(const erosion_grid *ground, const loam_erode_tool *desc, int32_t at, const planes *last,
                        planes *next)
{
    const float cell = (float)MIN(ground->cell.x, ground->cell.z), strength = (float)desc->strength;
    const float rest_slope = (float)(lm_sin_degrees(desc->rest_angle) / lm_cos_degrees(desc->rest_angle));
    float slopes[9], steepest = 0, deepest = 0, least_rise = INFINITY;
    int32_t others[9];
    for (int32_t way = 0; way < 9; way++) {
        const int32_t x = way % 3 - 1, z = way / 3 - 1;
        others[way] = at + z * ground->width + x;
        const float drop = ground->heights[at] - ground->heights[others[way]];
        const double distance = vec3_length((loam_vec3){x * ground->cell.x, 0, z * ground->cell.z});
        slopes[way] = drop > 0 ? drop * (float)(1 / distance) : 0;
        steepest = fmaxf(steepest, slopes[way]);
        deepest = fmaxf(deepest, drop);
        least_rise = drop < 0 ? fminf(least_rise, -drop) : least_rise;
    }
    const float water = last->water[at] + 1, power = sqrtf(fminf(water, 400)) * fminf(steepest, 1) * strength * cell;
    const float cut = fminf(0.04f * power, 0.3f * deepest), overload = fmaxf(last->load[at] - 0.12f * power * water, 0);
    const float settled = fminf(overload * (steepest > 0 ? 0.12f : 1), cut + (isinf(least_rise) ? 0 : least_rise / 2));
    next->change[at] += settled - cut;
    float shares[9], total = 0, lost = 0;
    for (int32_t way = 0; way < 9; way++) {
        const float relative = steepest > 0 ? slopes[way] / steepest : 0;
        total += shares[way] = (relative * relative) * (relative * relative);
        const float sliding = fmaxf(slopes[way] - rest_slope, 0) * ((float)desc->slumping / 8);
        const float moved = (sliding + 0.035f * strength * slopes[way]) * cell;
        next->change[others[way]] += moved;
        lost += moved;
    }
    next->change[at] -= lost;
    for (int32_t way = 0; steepest > 0 && way < 9; way++) {
        next->water[others[way]] += water / total * shares[way];
        next->load[others[way]] += (last->load[at] + cut - settled) / total * shares[way];
    }
}

static bool is_inner(const erosion_grid *ground, int32_t at)
{
    const int32_t x = at % ground->width, z = at / ground->width;
    return x > 0 && z > 0 && x < ground->width - 1 && z < ground->depth - 1;
}

static void slow_erode(const erosion_grid *ground, const loam_erode_tool *desc)
{
    planes last = {0};
    for (int32_t pass = 0; pass < desc->passes; pass++) {
        planes next = {0};
        for (int32_t at = 0; at < ground->width * ground->depth; at++) {
            if (is_inner(ground, at)) {
                slow_sample(ground, desc, at, &last, &next);
            }
        }
        for (int32_t at = 0; at < ground->width * ground->depth; at++) {
            ground->heights[at] += is_inner(ground, at) ? next.change[at] : 0;
        }
        last = next;
    }
}

TEST(the_kernel_gives_the_bits_of_its_twin_on_grids_with_holes_and_flats)
{
    uint64_t seed = 5;
    for (int round = 0; round < 120; round++) {
        float slow[ROOM], fast[ROOM];
        for (int32_t i = 0; i < ROOM; i++) {
            const double chance = random_between(&seed, 0, 1);
            fast[i] = slow[i] = chance < 0.02 ? NAN : chance < 0.3 ? 2 : (float)random_between(&seed, 0, 6);
        }
        const loam_erode_tool desc = {.passes = random_int(&seed, 1, 12),
                                      .strength = random_between(&seed, 0, 1),
                                      .slumping = random_between(&seed, 0, 1),
                                      .rest_angle = random_between(&seed, 5, 85)};
        erosion_grid ground = {.width = random_int(&seed, 1, WIDEST), .heights = slow};
        ground.depth = random_int(&seed, 1, WIDEST);
        ground.cell = (loam_vec2){1.5, random_between(&seed, 0.5, 3)};
        slow_erode(&ground, &desc);
        ground.heights = fast;
        require(BEST_KERNEL(lm_erode_grid)(&(loam_allocator){0}, &ground, &desc, NULL));
        for (int32_t i = 0; i < ROOM; i++) {
            require(isnan(slow[i]) ? isnan(fast[i]) : fast[i] == slow[i]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_kernel_gives_the_bits_of_its_twin_on_grids_with_holes_and_flats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
