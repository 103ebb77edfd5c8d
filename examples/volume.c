// A volume built from primitives: a dome on rough ground, hollowed out and given a door. The example then
// gets the volume's meshes, as any renderer would.
#include <loam/loam.h>

#include <math.h>
#include <stdio.h>

static loam_terrain make_dome(loam_world *world, loam_error *error)
{
    const loam_density ground = loam_density_ground(7, 60, 0, 2);
    const loam_density outside = loam_density_sphere((loam_vec3){0, 0, 0}, 20);
    const loam_density inside = loam_density_sphere((loam_vec3){0, 0, 0}, 17);
    const loam_density door = loam_density_box((loam_vec3){0, 3, 18}, (loam_vec3){5, 8, 10});
    const loam_density shell = loam_density_subtract(&outside, &inside, 0);
    const loam_density dome = loam_density_subtract(&shell, &door, 1);
    const loam_density all = loam_density_union(&ground, &dome, 2);

    loam_voxel_desc desc = loam_voxel_defaults();
    desc.size = (loam_vec3){96, 64, 96};
    desc.cell = 0.5;
    desc.density = &all;
    return loam_voxel_create(world, &desc, error);
}

int main(void)
{
    loam_error error;
    loam_world *world = loam_world_create(NULL, &error);
    const loam_terrain land = make_dome(world, &error);
    const loam_vec3 eye = {0, 3, 40};
    loam_voxel_stream *stream = land.id ? loam_voxel_stream_create(world, land, NULL, &error) : NULL;

    // A game would call loam_voxel_stream_update once a frame, and upload the pieces whose ids are new.
    const bool done = stream && loam_apply_dig(world, land, loam_ball((loam_vec3){0, 19, 0}, 4), NULL, &error) &&
                      loam_voxel_stream_finish(stream, &eye, 1, &error);
    if (done) {
        const loam_voxel_pieces view = loam_voxel_stream_get_pieces(stream);
        unsigned triangles = 0;
        for (int32_t i = 0; i < view.count; i++) {
            triangles += view.pieces[i].mesh->triangle_count;
        }
        const loam_hit wall = loam_cast_ray(world, land, (loam_ray){eye, {0, 0, -1}, INFINITY});
        printf("%d meshes have %u triangles. Through the door, the far wall is %.0f m away.\n", view.count, triangles,
               wall.distance);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    loam_voxel_stream_destroy(stream);
    loam_world_destroy(world);
    return done ? 0 : 1;
}
