// Lays a racing loop over generated land, and asks what is under the wheels on and off the track.
#include <loam/loam.h>

#include <math.h>
#include <stdio.h>

static const loam_vec3 corners[] = {{-220, NAN, -120}, {0, NAN, -200}, {230, NAN, -140}, {180, NAN, 20},
                                    {240, NAN, 170},   {20, NAN, 120}, {-190, NAN, 190}};

static double grip_at(const loam_world *world, loam_terrain land, double x, double z)
{
    const loam_layers ground = loam_layers_at(world, land, x, z);
    return 0.4 + 0.6 * ground.weights[LOAM_LAYER_GRAVEL] + 0.3 * ground.weights[LOAM_LAYER_ROCK];
}

int main(void)
{
    loam_error error;
    loam_world *world = loam_world_create(NULL, &error);
    loam_generate_desc desc = loam_generate_defaults();
    desc.size = (loam_vec2){768, 768};
    desc.height = 50;
    const loam_terrain land = loam_generate(world, &desc, &error);

    // Each corner has a y of NaN, so the track meets the ground there and is graded evenly in between.
    loam_road_tool track = loam_road_tool_defaults();
    track.points = (loam_points){corners, sizeof corners / sizeof corners[0]};
    track.closed = true;
    track.width = 14;
    track.banks = 20;
    const bool done = land.id != 0 && loam_apply_road(world, land, loam_whole(), &track, &error) &&
                      loam_world_save(world, "racing_loop.loam", &error);
    if (done) {
        printf("Grip is %.2f on the track and %.2f in the infield.\n", grip_at(world, land, corners[0].x, corners[0].z),
               grip_at(world, land, 0, 0));
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    loam_world_destroy(world);
    return done ? 0 : 1;
}
