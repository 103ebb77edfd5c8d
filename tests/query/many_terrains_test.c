// Many terrains, viewers and biome regions: the spatial indexes must find what asking each one in turn would find.
#include "support/plain.h"

#include "base/maths/maths.h"

#include <stdio.h>

enum {
    TERRAINS = 40,
    REACH = 300
};

static loam_vec3 random_place(uint64_t *seed, double reach)
{
    const double x = random_between(seed, -reach, reach), y = random_between(seed, -9, 9);
    return (loam_vec3){x, y, random_between(seed, -reach, reach)};
}

static void place_at_random(uint64_t *seed, loam_world *world, loam_terrain land)
{
    loam_properties properties = loam_properties_defaults();
    properties.position = random_place(seed, REACH);
    properties.rotation.y = random_int(seed, 0, 1) * random_between(seed, -180, 180);
    properties.rotation.x = random_int(seed, 0, 9) == 0 ? 25 : 0;
    properties.physics.enabled = random_int(seed, 0, 3) > 0;
    snprintf(properties.group, sizeof properties.group, "%s", random_int(seed, 0, 1) ? "odd" : "even");
    require(loam_terrain_set_properties(world, land, &properties, NULL));
}

static loam_world *world_of_many_terrains(uint64_t *seed)
{
    loam_world *world = world_with_budget(0);
    for (int i = 0; i < TERRAINS; i++) {
        plain_field field = plain_random(seed, 90, 0);
        field.wrap = false;
        field.corner = (loam_vec2){-20, -30};
        place_at_random(seed, world, plain_add(world, &field));
        plain_free(&field);
    }
    return world;
}

// Compares queries of the whole world with the same queries of each terrain. Returns how many found ground.
static int compare_queries(uint64_t *seed, const loam_world *world)
{
    loam_terrain all[TERRAINS];
    const int32_t count = loam_terrain_list(world, all, TERRAINS);
    int found = 0;
    for (int round = 0; round < 40; round++) {
        const loam_vec3 from = random_place(seed, REACH), way = random_place(seed, round % 4 ? 60 : 900);
        const loam_ray ray = {from, way, round % 2 ? INFINITY : 50};
        double height = NAN, distance = NAN, fraction = NAN;
        bool is_clear = true;
        for (int32_t i = 0; i < count; i++) {
            height = fmax(height, loam_ground_at(world, all[i], from.x, from.z).point.y);
            distance = fmin(distance, loam_cast_ray(world, all[i], ray).distance);
            const loam_contact contact = loam_sweep_sphere(world, all[i], from, 6, vec3_scale(way, 0.05));
            fraction = fmin(fraction, contact.status == LOAM_EXACT ? contact.fraction : NAN);
            is_clear = is_clear && loam_can_see(world, all[i], from, vec3_add(from, way));
        }
        const double highest = loam_height_at(world, LOAM_WHOLE_WORLD, from.x, from.z);
        const double nearest = loam_cast_ray(world, LOAM_WHOLE_WORLD, ray).distance;
        const loam_contact first = loam_sweep_sphere(world, LOAM_WHOLE_WORLD, from, 6, vec3_scale(way, 0.05));
        require(isnan(height) ? isnan(highest) : highest == height);
        require(isnan(distance) ? isnan(nearest) : nearest == distance);
        require(isnan(fraction) ? first.status == LOAM_NO_GROUND : fabs(first.fraction - fraction) < 1e-3);
        require(loam_can_see(world, LOAM_WHOLE_WORLD, from, vec3_add(from, way)) == is_clear);
        found += !isnan(height) + !isnan(distance);
    }
    return found;
}

TEST(the_whole_world_answers_as_its_terrains_do_while_they_move_go_and_come_back)
{
    uint64_t seed = 1;
    loam_world *world = world_of_many_terrains(&seed);
    int found = 0;
    for (uint32_t round = 1; round <= 8; round++) {
        place_at_random(&seed, world, (loam_terrain){round});
        require(loam_terrain_remove(world, (loam_terrain){20 + round}, NULL));
        found += compare_queries(&seed, world);
        require(loam_group_shift(world, "odd", random_place(&seed, 60), NULL));
        require(loam_group_remove(world, "even", NULL) && loam_undo(world, NULL));
        found += compare_queries(&seed, world);
    }
    require(loam_world_save(world, scratch_path("crowd.tar").text, NULL));
    loam_world_destroy(world);
    world = loam_world_open(scratch_path("crowd.tar").text, NULL, NULL);
    require(found > 200 && compare_queries(&seed, world) > 0);
    loam_world_destroy(world);
}

TEST(ground_under_each_of_many_viewers_is_streamed_and_solid)
{
    uint64_t seed = 2;
    loam_world *world = world_of_many_terrains(&seed);
    require(loam_world_save(world, scratch_path("solid.tar").text, NULL));
    loam_world_destroy(world);
    world = loam_world_open(scratch_path("solid.tar").text, NULL, NULL);
    loam_stream_viewer viewers[TERRAINS];
    loam_interest balls[TERRAINS];
    for (uint32_t i = 0; i < TERRAINS; i++) {
        balls[i] = (loam_interest){info_of(world, (loam_terrain){i + 1}).origin, 1};
        viewers[i] = (loam_stream_viewer){balls[i].position, 1, 0};
    }
    require(loam_stream_update(world, viewers, TERRAINS, 0, NULL));
    loam_stream_finish(world);
    for (uint32_t i = 0; i < TERRAINS; i++) {
        require(loam_window_is_ready(world, (loam_terrain){i + 1}, 0, (loam_window){0, 0, 2, 2}));
    }
    loam_colliders *colliders = loam_colliders_create(world, NULL, NULL);
    require(loam_colliders_update(colliders, balls, TERRAINS, NULL));
    for (uint32_t i = 0; i < TERRAINS; i++) {
        loam_properties properties = loam_properties_defaults();
        require(loam_terrain_get_properties(world, (loam_terrain){i + 1}, &properties, NULL));
        int32_t ids[4 * TERRAINS];
        bool has_own = false;
        for (int32_t left = loam_colliders_list_near(colliders, balls[i], ids, 4 * TERRAINS); left > 0; left--) {
            has_own = has_own || loam_colliders_get(colliders, ids[left - 1])->terrain.id == i + 1;
        }
        require(has_own == properties.physics.enabled && loam_colliders_are_ready(colliders, balls[i]));
    }
    loam_colliders_destroy(colliders);
    loam_world_destroy(world);
}

TEST(each_patch_has_the_distance_of_the_nearest_of_many_viewers)
{
    uint64_t seed = 3;
    loam_world *world = world_with_budget(0);
    loam_generate_desc land = loam_generate_defaults();
    land.shape = LOAM_SHAPE_FLAT;
    land.endless = true;
    const loam_terrain_info info = info_of(world, loam_generate(world, &land, NULL));
    loam_detail_viewer viewers[150];
    for (int i = 0; i < 150; i++) {
        viewers[i] = (loam_detail_viewer){random_place(&seed, i < 80 ? 20 : 5000), random_between(&seed, 0, 400)};
    }
    loam_detail_desc desc = loam_detail_defaults();
    desc.viewers = viewers;
    desc.viewer_count = 150;
    desc.distance = 1500;
    static loam_patch patches[30000];
    const int64_t count = loam_patch_list(world, (loam_terrain){1}, &desc, patches, 30000, NULL);
    require(count > 1000 && count <= 30000);
    for (const loam_patch *patch = patches; patch < patches + count; patch++) {
        const double side = ldexp(LOAM_PATCH_CELLS * info.cell.x, patch->level);
        const double x = info.corner.x + (double)patch->x * info.cell.x,
                     z = info.corner.z + (double)patch->z * info.cell.z;
        double nearest = INFINITY;
        for (int i = 0; i < 150; i++) {
            const loam_vec3 eye = viewers[i].local;
            const double gap = hypot(eye.x - CLAMP(eye.x, x, x + side), eye.z - CLAMP(eye.z, z, z + side));
            nearest = fmin(nearest, fmax(gap, viewers[i].clearance));
        }
        assert_near(patch->distance, nearest, 1e-3);
    }
    loam_world_destroy(world);
}

enum {
    STEPS = 200
};

typedef struct region_set {
    loam_biome_region items[STEPS];
    int32_t count;
} region_set;

static void compare_regions(uint64_t *seed, const loam_world *world, loam_terrain land, const region_set *expected,
                            double period)
{
    loam_biome_region listed[STEPS];
    require(loam_biome_list(world, land, listed, STEPS, NULL) == expected->count);
    const loam_vec3 place = random_place(seed, REACH);
    double greatest = 0;
    for (int32_t i = 0; i < expected->count; i++) {
        require(listed[i].id == expected->items[i].id);
        for (int copy = 0; copy < 81; copy++) {
            const int across = copy % 9 - 4, down = copy / 9 - 4;
            greatest = fmax(greatest, loam_biome_region_weight(&expected->items[i], place.x + across * period,
                                                               place.z + down * period));
        }
    }
    assert_near(loam_biome_weight_at(world, land, "forest", place.x, place.z), greatest, 1e-9);
}

TEST(many_biome_regions_are_added_removed_undone_and_weighed_as_in_a_plain_list)
{
    static region_set past[STEPS + 1];
    for (int wraps = 0; wraps < 2; wraps++) {
        uint64_t seed = 4;
        loam_world *world = world_with_budget(0);
        plain_field field = plain_level(200, 200);
        field.wrap = wraps;
        const loam_terrain land = plain_add(world, &field);
        int32_t step = 0;
        for (int round = 0; round < STEPS; round++) {
            const int32_t choice = past[step].count > 0 ? random_int(&seed, 0, 9) : 9;
            if (choice == 0) {
                require(loam_undo(world, NULL) && loam_redo(world, NULL) && loam_undo(world, NULL));
                step--;
                continue;
            }
            past[step + 1] = past[step];
            region_set *now = &past[++step];
            loam_biome_region *gone = &now->items[random_int(&seed, 0, MAX(now->count - 1, 0))];
            if (choice == 1) {
                require(loam_biome_remove(world, land, gone->id, NULL));
                memmove(gone, gone + 1, (size_t)(now->items + --now->count - gone) * sizeof *gone);
            } else {
                const loam_vec3 centre = random_place(&seed, REACH);
                loam_biome_region *added = &now->items[now->count++];
                *added = loam_biome_region_of("forest", centre.x, centre.z, 1 + fabs(centre.y));
                added->feather = random_between(&seed, 0, 40);
                added->id = loam_biome_add(world, land, added, NULL);
            }
            compare_regions(&seed, world, land, now, wraps * 200);
        }
        plain_free(&field);
        loam_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_whole_world_answers_as_its_terrains_do_while_they_move_go_and_come_back),
        cmocka_unit_test(ground_under_each_of_many_viewers_is_streamed_and_solid),
        cmocka_unit_test(each_patch_has_the_distance_of_the_nearest_of_many_viewers),
        cmocka_unit_test(many_biome_regions_are_added_removed_undone_and_weighed_as_in_a_plain_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
