#include "made.h"

#include "generate/generator.h"

#include "base/maths/maths.h"

#include <stdatomic.h>

enum {
    LARGEST_TILE = 150
};

static loam_generate_desc busy_land(loam_shape shape, int domain)
{
    loam_generate_desc desc = land_of(shape, 900);
    desc.size.z = 700;
    desc.feature_size = 260;
    desc.wrap = domain == LOAM_DOMAIN_TORUS;
    desc.endless = domain == LOAM_DOMAIN_ENDLESS;
    desc.arenas = 0.5;
    desc.arena_spacing = 200;
    desc.arena_radius = 12;
    return desc;
}

static void check_tile(const made_land *whole, const loam_generate_desc *desc, loam_window window)
{
    static float heights[LARGEST_TILE * LARGEST_TILE], water[LARGEST_TILE * LARGEST_TILE];
    static uint8_t flow[LARGEST_TILE * LARGEST_TILE], sediment[LARGEST_TILE * LARGEST_TILE];
    generated_ground tile = {.heights = heights, .water = water, .flow = flow, .sediment = sediment};
    generator *maker = lm_generator_create(desc, loam_world_get_desc(whole->world), NULL);
    require(maker && lm_generator_fill(maker, 0, window, &tile, NULL));
    lm_generator_destroy(maker);

    float *whole_heights = read_floats(whole->world, whole->terrain, LOAM_CHANNEL_HEIGHT, window);
    float *whole_water = read_floats(whole->world, whole->terrain, LOAM_CHANNEL_WATER, window);
    for (int32_t i = 0; i < window.width * window.depth; i++) {
        require(heights[i] == whole_heights[i] && (tile.has_water ? water[i] : LOAM_DRY) == whole_water[i]);
    }
    free(whole_heights);
    free(whole_water);
}

TEST(a_tile_made_alone_equals_that_part_of_the_whole)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 6; trial++) {
        const loam_generate_desc desc = busy_land((loam_shape)((trial + 2) % 5), trial % 3);
        made_land whole = make_land(&desc);
        for (int i = 0; i < 6; i++) {
            loam_window window;
            window.x = random_int(&seed, -100, 850);
            window.z = random_int(&seed, -100, 650);
            window.width = random_int(&seed, 1, LARGEST_TILE);
            window.depth = random_int(&seed, 1, LARGEST_TILE);
            check_tile(&whole, &desc, window);
        }
        free_land(&whole);
    }
}

// A step or a crease along a whole row or column would stand out from those beside it. Those within
// `margin` of the window's edges are not judged.
static void check_no_line_stands_out(const made_land *land, int32_t margin)
{
    const int32_t side = land->window.width;
    for (int axis = 0; axis < 2; axis++) {
        double *sums = calloc((size_t)side, sizeof *sums);
        require(sums);
        for (int32_t line = 1; line < side - 1; line++) {
            for (int32_t i = 1; i < side - 1; i++) {
                sums[line] += axis ? bend_at(land, i, line) : bend_at(land, line, i);
            }
        }
        for (int32_t line = margin; line < side - margin; line++) {
            if (sums[line] > 1.5 * MAX(sums[line - 4], sums[line + 4])) {
                fail_msg("line %d bends by %g, between %g and %g", line, sums[line], sums[line - 4], sums[line + 4]);
            }
        }
        free(sums);
    }
}

static void move_window(made_land *land, loam_window window)
{
    free(land->heights);
    land->window = window;
    land->heights = read_floats(land->world, land->terrain, LOAM_CHANNEL_HEIGHT, window);
}

TEST(every_shape_tiles_round_a_torus)
{
    for (int shape = 0; shape < LOAM_SHAPE_FLAT; shape++) {
        loam_generate_desc desc = land_of((loam_shape)shape, 677);
        desc.size.z = 555;
        desc.wrap = true;
        desc.erosion = shape == LOAM_SHAPE_HILLS ? 0.2 : NAN;
        made_land land = make_land(&desc);
        move_window(&land, (loam_window){-350, -350, 700, 700});
        check_no_line_stands_out(&land, 330);
        free_land(&land);
    }
}

static double mean_bend(const made_land *land)
{
    double sum = 0;
    const int32_t inner = land->window.width - 2;
    for (int32_t i = 0; i < inner * inner; i++) {
        sum += bend_at(land, 1 + i % inner, 1 + i / inner);
    }
    return sum / (inner * inner);
}

TEST(endless_land_is_as_good_a_million_kilometres_out)
{
    loam_generate_desc desc = land_of(LOAM_SHAPE_MOUNTAINS, 1000);
    desc.endless = true;
    desc.feature_size = 300;
    made_land land = make_land(&desc);
    // Basins are 32 features wide, so the second window lies on the corner of four.
    const int64_t corners[][2] = {{-400, -400}, {4400, -5200}, {-1000000000, 1000000000}};
    double at_origin = 0;
    for (int i = 0; i < 3; i++) {
        move_window(&land, (loam_window){corners[i][0], corners[i][1], 800, 800});
        check_no_line_stands_out(&land, 5);
        at_origin = i ? at_origin : mean_bend(&land);
        assert_true(mean_bend(&land) > 0.3 * at_origin && mean_bend(&land) < 2 * at_origin);
    }
    free_land(&land);
}

TEST(coarse_levels_of_endless_land_stay_near_the_ground)
{
    loam_generate_desc desc = loam_generate_defaults();
    desc.shape = LOAM_SHAPE_MOUNTAINS;
    desc.endless = true;
    made_land land = make_land(&desc);
    for (int32_t level = 1; level <= 8; level++) {
        const int32_t side = MAX(4, 512 >> level);
        float *coarse = malloc((size_t)side * (size_t)side * sizeof(float));
        require(coarse);
        require(loam_read_samples(land.world, land.terrain, LOAM_CHANNEL_HEIGHT, level, (loam_window){0, 0, side, side},
                                  coarse, NULL));
        double error = 0;
        for (int32_t i = 0; i < side * side; i++) {
            error += fabs(coarse[i] - loam_height_at(land.world, land.terrain, i % side << level, i / side << level));
        }
        assert_true(error / (side * side) < 0.8 * (1 << level));
        free(coarse);
    }
    free_land(&land);
}

typedef struct ledger {
    _Atomic int64_t bytes, most, calls;
    int64_t failing_call;
} ledger;

static void *counted_allocate(void *context, size_t size)
{
    ledger *books = context;
    int64_t *start = ++books->calls == books->failing_call ? NULL : malloc(size + 16);
    if (!start) {
        return NULL;
    }
    *start = (int64_t)size;
    books->bytes += *start;
    books->most = MAX(books->most, books->bytes);
    return start + 2;
}

static void counted_release(void *context, void *memory)
{
    int64_t *start = (int64_t *)memory - 2;
    ((ledger *)context)->bytes -= *start;
    free(start);
}

TEST(a_long_journey_keeps_the_cache_bounded_and_comes_home_to_the_same_ground)
{
    ledger books = {0};
    const loam_world_desc host = {.allocator = {counted_allocate, counted_release, .context = &books}};
    const loam_generate_desc desc = busy_land(LOAM_SHAPE_MOUNTAINS, LOAM_DOMAIN_ENDLESS);
    generator *maker = lm_generator_create(&desc, &host, NULL);
    require(maker);
    float heights[2][16], water[16];
    uint8_t flow, sediment;
    for (int stop = 0; stop <= 60; stop++) {
        generated_ground tile = {.heights = heights[stop > 0], .water = water, .flow = &flow, .sediment = &sediment};
        require(lm_generator_fill(maker, 0, (loam_window){stop % 60 * 520, 0, 4, 4}, &tile, NULL));
    }
    assert_memory_equal(heights[0], heights[1], sizeof heights[0]);
    assert_true(books.most > 24 << 20 && books.most < 34 << 20);
    lm_generator_destroy(maker);
    assert_true(books.bytes == 0);
}

TEST(each_allocation_may_fail)
{
    loam_generate_desc desc = busy_land(LOAM_SHAPE_MOUNTAINS, LOAM_DOMAIN_TORUS);
    desc.size = (loam_vec2){128, 128};
    desc.cell = 2;
    desc.feature_size = 40;
    for (int64_t failing = 1;; failing++) {
        ledger books = {0};
        loam_world_desc host = loam_world_defaults();
        host.threads = 1;
        host.allocator = (loam_allocator){.allocate = counted_allocate, .release = counted_release, .context = &books};
        loam_world *world = loam_world_create(&host, NULL);
        books.failing_call = books.calls + failing;
        loam_error error = {0};
        const loam_terrain land = loam_generate(world, &desc, &error);
        loam_waters *waters = land.id ? loam_waters_create(world, land, NULL, &error) : NULL;
        assert_true(waters ? waters->river_count > 0 : error.code == LOAM_ERROR_MEMORY);
        assert_int_equal(loam_terrain_list(world, NULL, 0), land.id != 0);
        loam_waters_destroy(waters);
        loam_world_destroy(world);
        assert_true(books.bytes == 0);
        if (books.calls < books.failing_call) {
            break;
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tile_made_alone_equals_that_part_of_the_whole),
        cmocka_unit_test(every_shape_tiles_round_a_torus),
        cmocka_unit_test(endless_land_is_as_good_a_million_kilometres_out),
        cmocka_unit_test(coarse_levels_of_endless_land_stay_near_the_ground),
        cmocka_unit_test(a_long_journey_keeps_the_cache_bounded_and_comes_home_to_the_same_ground),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
