#include "support/volumes.h"

#include "base/maths/maths.h"

loam_terrain volume_of(loam_world *world, const loam_density *density, double size, int32_t chunk_cells)
{
    loam_voxel_desc desc = loam_voxel_defaults();
    desc.density = density;
    desc.chunk_cells = chunk_cells;
    desc.endless = size == 0;
    desc.size = size > 0 ? (loam_vec3){size, size, size} : desc.size;
    loam_error error;
    const loam_terrain land = loam_voxel_create(world, &desc, &error);
    assert_done(land.id != 0, &error);
    return land;
}

loam_terrain noisy_ball(loam_world *world, double size, int32_t chunk_cells)
{
    const loam_density ball = loam_density_sphere((loam_vec3){0, 0, 0}, 0.35 * size);
    loam_density rough = loam_density_roughen(&ball, 5, 11, 0.14 * MIN(size, 100));
    rough.octaves = 3;
    return volume_of(world, &rough, size, chunk_cells);
}

void use_tool(loam_world *world, loam_terrain land, const char *tool, loam_target target, const char *const *words)
{
    loam_edit edit = loam_edit_of(land, tool, target, NULL);
    edit.words = words;
    loam_error error;
    assert_done(loam_apply(world, &edit, &error), &error);
}

loam_terrain_info facts_of(const loam_world *world, loam_terrain land)
{
    loam_terrain_info info = loam_terrain_info_defaults();
    loam_error error;
    assert_done(loam_terrain_get_info(world, land, &info, &error), &error);
    return info;
}

loam_vec3 random_point(uint64_t *seed, double reach)
{
    const double x = random_between(seed, -reach, reach), y = random_between(seed, -reach, reach);
    return (loam_vec3){x, y, random_between(seed, -reach, reach)};
}

loam_vec3 random_direction(uint64_t *seed)
{
    return vec3_normalise(random_point(seed, 1));
}

double bumpy_ridge(void *context, double x, double z)
{
    (void)context;
    return 10 + 24 / (1 + x * x * x * x / 160000) + 0.8 * sin(x / 3) * cos(z / 4);
}
