// A racing loop of tarmac between gravel verges, and a car whose grip comes from the layer under each wheel.
#include "require.h"

#include <loam/loam.h>

#include <math.h>

enum {
    TARMAC = LOAM_BUILT_IN_LAYERS, // The first layer that is not built in is dark grey by default.
    MOST_MARKS = 2048
};

// With a y of NaN the track meets the ground at each corner, and is graded evenly in between.
static const loam_vec3 corners[] = {{-220, NAN, -120}, {0, NAN, -200}, {230, NAN, -140}, {180, NAN, 20},
                                    {240, NAN, 170},   {20, NAN, 120}, {-190, NAN, 190}};

static double grip_at(const loam_world *world, loam_terrain land, double x, double z)
{
    const loam_layers ground = loam_layers_at(world, land, x, z);
    return 0.35 + 0.65 * ground.weights[TARMAC] + 0.25 * ground.weights[LOAM_LAYER_GRAVEL];
}

// The mean grip of the four wheels, for a car that heads along `ahead`, `offset` metres to the right of a mark.
static double car_grip(const loam_world *world, loam_terrain land, loam_vec3 mark, loam_vec2 ahead, double offset)
{
    double sum = 0;
    for (int wheel = 0; wheel < 4; wheel++) {
        const double forward = wheel < 2 ? 1.3 : -1.3, right = offset + (wheel % 2 ? 0.9 : -0.9);
        sum += grip_at(world, land, mark.x + forward * ahead.x - right * ahead.z,
                       mark.z + forward * ahead.z + right * ahead.x);
    }
    return sum / 4;
}

// Seconds for a lap. Grip limits both how hard the car speeds up and how fast it takes a bend.
static double lap_time(const loam_world *world, loam_terrain land, loam_points line, double offset)
{
    double speed = 0, seconds = 0;
    for (int32_t i = 0; i < line.count; i++) {
        const loam_vec3 a = line.items[i], b = line.items[(i + 1) % line.count], c = line.items[(i + 2) % line.count];
        const double step = hypot(b.x - a.x, b.z - a.z);
        const loam_vec2 ahead = {(b.x - a.x) / step, (b.z - a.z) / step};
        const double curvature = hypot(a.x - 2 * b.x + c.x, a.z - 2 * b.z + c.z) / (step * step);
        const double traction = 9.81 * car_grip(world, land, a, ahead, offset);
        speed = fmin(sqrt(speed * speed + traction * step), sqrt(traction / fmax(curvature, 0.002)));
        seconds += step / speed;
    }
    return seconds;
}

int main(void)
{
    loam_world *world = loam_world_create(NULL, &error);
    loam_generate_desc desc = loam_generate_defaults();
    desc.shape = LOAM_SHAPE_HILLS;
    desc.size = (loam_vec2){768, 768};
    desc.height = 40;
    const loam_terrain land = loam_generate(world, &desc, &error);
    check(land.id != 0);

    // A wide road of gravel, and a narrower one of tarmac on top of it.
    loam_road_tool track = loam_road_tool_defaults();
    track.points = (loam_points){corners, sizeof corners / sizeof corners[0]};
    track.closed = true;
    track.width = 24;
    track.banks = 24;
    check(loam_apply_road(world, land, loam_whole(), &track, &error));
    track.width = 12;
    track.banks = 1;
    track.layer = (loam_layer)TARMAC;
    check(loam_apply_road(world, land, loam_whole(), &track, &error));

    static loam_vec3 marks[MOST_MARKS];
    const loam_points line = {marks, loam_road_trace(&track, 2, marks, MOST_MARKS, &error)};
    require(line.count > 0 && line.count <= MOST_MARKS, "the track is too long");
    const double clean = lap_time(world, land, line, 0);
    const double ragged = lap_time(world, land, line, 6.5);
    const double wide = lap_time(world, land, line, 9);
    printf("A lap takes %.1f s on tarmac, %.1f s with two wheels off it, and %.1f s on gravel.\n", clean, ragged, wide);
    require(clean + 1 < ragged && ragged + 1 < wide, "the ground makes no difference");

    check(loam_world_save(world, "racing_loop.loam", &error));
    loam_world_destroy(world);
    return 0;
}
