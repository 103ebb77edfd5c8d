// An open-world map: a level spawn, hamlets with building pads, a road to each, a forest, and a player who walks there.
#include "require.h"

#include <loam/loam.h>

#include <math.h>
#include <string.h>

enum {
    MOST_HAMLETS = 16,
    MOST_WAYPOINTS = 256,
    FOREST_RULE = LOAM_BUILT_IN_RULES // The first scatter rule that is not built in.
};

static const loam_vec3 spawn = {0, NAN, 0};

static void plant_forest(loam_world *world, loam_terrain land, double x, double z, double radius)
{
    // A biome region only marks a place. A scatter rule that names the biome decides what grows there.
    const loam_biome_region region = loam_biome_region_of("forest", x, z, radius);
    check(loam_biome_add(world, land, &region, &error));

    loam_properties properties = loam_properties_defaults();
    check(loam_terrain_get_properties(world, land, &properties, &error));
    loam_scatter_rule *spruces = &properties.scatter.rules[FOREST_RULE];
    *spruces = properties.scatter.rules[LOAM_RULE_CONIFERS];
    strcpy(spruces->model, "spruce");
    strcpy(spruces->biome, "forest");
    spruces->cover = 1;
    spruces->seed = 99;
    check(loam_terrain_set_properties(world, land, &properties, &error));
}

static void level_pad(loam_world *world, loam_terrain land, loam_footprint house)
{
    loam_paint_tool yard = loam_paint_tool_defaults();
    yard.layer = LOAM_LAYER_GRAVEL;
    loam_target pad = loam_pad(house);
    pad.feather = 2;
    check(loam_apply_paint(world, land, pad, &yard, &error));
    pad.feather = 10;
    check(loam_apply_flatten(world, land, pad, NULL, &error));
    check(loam_apply_clear(world, land, pad, NULL, &error));
    require(loam_foundation_at(world, land, house).relief < 0.1, "a pad is not level");
}

// Lays a road from the spawn to `end`. Fills in the waypoints along the road, and returns their number.
static int32_t lay_road(loam_world *world, loam_terrain land, loam_vec3 end, loam_vec3 *waypoints)
{
    const loam_vec3 bend = {0.5 * end.x + 0.15 * end.z, NAN, 0.5 * end.z - 0.15 * end.x};
    loam_road_tool road = loam_road_tool_defaults();
    road.points = (loam_points){(loam_vec3[]){spawn, bend, end}, 3};

    // A road is graded evenly between its points, so with only three it would cut through the hills.
    const int32_t count = loam_road_trace(&road, 30, waypoints, MOST_WAYPOINTS, &error);
    require(count > 0 && count <= MOST_WAYPOINTS, "a road is too long");
    road.points = (loam_points){waypoints, count};
    check(loam_apply_road(world, land, loam_whole(), &road, &error));
    return count;
}

// Walks a player along the waypoints, and returns the seconds that the walk takes.
static double walk(const loam_world *world, loam_terrain land, const loam_vec3 *waypoints, int32_t count)
{
    const double speed = 5, frame = 1.0 / 30;
    loam_walker player = loam_walker_defaults();
    player.position = loam_drop(world, land, spawn.x, spawn.z, 0);
    int frames = 0;
    for (int32_t next = 1; next < count; frames++) {
        const loam_vec2 way = {waypoints[next].x - player.position.x, waypoints[next].z - player.position.z};
        const double left = hypot(way.x, way.z);
        const loam_vec2 velocity = {speed * way.x / left, speed * way.z / left};
        check(loam_walker_move(world, land, &player, velocity, frame, &error));
        next += left < 1;
        require(frames * frame < 300, "the player is stuck");
        require(loam_layer_at(world, land, player.position.x, player.position.z) == LOAM_LAYER_GRAVEL,
                "the player has left the road");
    }
    return frames * frame;
}

int main(void)
{
    loam_world *world = loam_world_create(NULL, &error);
    loam_generate_desc desc = loam_generate_defaults();
    desc.shape = LOAM_SHAPE_HILLS;
    desc.seed = 3;
    desc.size = (loam_vec2){1024, 1024};
    desc.height = 70;
    desc.arenas = 1; // Arenas are level discs of ground. One is always at `desc.spawn`.
    desc.arena_spacing = 400;
    const loam_terrain land = loam_generate(world, &desc, &error);
    check(land.id != 0);

    plant_forest(world, land, -130, 140, 110);
    const loam_rect heart = {{-180, 90}, {-80, 190}};
    require(loam_scatter_list(world, land, FOREST_RULE, heart, NULL, 0, &error) > 100, "the forest is thin");
    require(loam_foundation_at(world, land, (loam_footprint){.size = {50, 50}}).relief < 0.01, "the spawn slopes");

    loam_arena arenas[MOST_HAMLETS];
    const int32_t count = loam_arena_list(world, land, NULL, arenas, MOST_HAMLETS, &error);
    require(count > 1 && count <= MOST_HAMLETS, "there are no hamlets, or too many");
    for (int32_t i = 0; i < count; i++) {
        const loam_vec3 centre = arenas[i].centre;
        check(loam_apply_clear(world, land, loam_brush(centre.x, centre.z, arenas[i].radius), NULL, &error));
        if (centre.x == spawn.x && centre.z == spawn.z) {
            continue;
        }
        level_pad(world, land, (loam_footprint){{centre.x - 20, centre.z}, {18, 12}, .turn = 20});
        level_pad(world, land, (loam_footprint){{centre.x + 55, centre.z}, {24, 14}, .turn = -35}); // On a slope.
        loam_vec3 waypoints[MOST_WAYPOINTS];
        const double seconds = walk(world, land, waypoints, lay_road(world, land, centre, waypoints));
        printf("The hamlet at (%.0f, %.0f) is a walk of %.0f s.\n", centre.x, centre.z, seconds);
    }

    check(loam_world_save(world, "open_world.loam", &error));
    loam_world_destroy(world);
    return 0;
}
