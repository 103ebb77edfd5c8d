#include "base/maths/maths.h"
#include "support/volumes.h"

static double plain_least(double a, double b, double smoothness)
{
    const double share = smoothness > 0 ? fmax(1 - fabs(a - b) / smoothness, 0) : 0;
    return fmin(a, b) - share * share * smoothness / 4;
}

static double plain_noise(const loam_density *part, loam_vec3 at, bool is_flat)
{
    loam_noise_desc noise = loam_noise_defaults();
    noise.seed = part->seed;
    noise.octaves = part->octaves;
    noise.wavelength = part->wavelength;
    return is_flat ? loam_noise_2d(&noise, at.x, at.z) : loam_noise_3d(&noise, at.x, at.y, at.z);
}

static double plain_density(const loam_density *part, loam_vec3 at)
{
    const loam_vec3 p = vec3_subtract(at, part->centre);
    const double turn = part->turn * PI / 180;
    const loam_vec3 out = {fabs(p.x * cos(turn) - p.z * sin(turn)) - part->size.x / 2, fabs(p.y) - part->size.y / 2,
                           fabs(p.x * sin(turn) + p.z * cos(turn)) - part->size.z / 2};
    const double a = part->first ? plain_density(part->first, at) : 0,
                 b = part->second ? plain_density(part->second, at) : 0;
    switch (part->type) {
    case LOAM_DENSITY_SPHERE:
        return vec3_length(p) - part->radius;
    case LOAM_DENSITY_BOX:
        return hypot(hypot(fmax(out.x, 0), fmax(out.y, 0)), fmax(out.z, 0)) + fmin(fmax(fmax(out.x, out.y), out.z), 0);
    case LOAM_DENSITY_PLANE:
        return vec3_dot(p, vec3_normalise(part->normal));
    case LOAM_DENSITY_GROUND:
        return at.y - part->base - part->amplitude * plain_noise(part, at, true);
    case LOAM_DENSITY_ROUGHEN:
        return a - part->amplitude * plain_noise(part, at, false);
    case LOAM_DENSITY_UNION:
        return plain_least(a, b, part->smoothness);
    default:
        return -plain_least(-a, part->type == LOAM_DENSITY_SUBTRACT ? b : -b, part->smoothness);
    }
}

static const loam_density *random_solid(uint64_t *seed, loam_density **room, int32_t depth)
{
    loam_density *part = (*room)++;
    static const loam_density_type types[] = {LOAM_DENSITY_SPHERE,    LOAM_DENSITY_BOX,     LOAM_DENSITY_PLANE,
                                              LOAM_DENSITY_GROUND,    LOAM_DENSITY_ROUGHEN, LOAM_DENSITY_UNION,
                                              LOAM_DENSITY_INTERSECT, LOAM_DENSITY_SUBTRACT};
    const loam_density_type type = types[depth > 0 ? random_int(seed, 4, 7) : random_int(seed, 0, 3)];
    *part = loam_density_of(type, NULL, NULL, random_int(seed, 0, 1) * random_between(seed, 0, 9));
    part->centre = random_point(seed, 15);
    part->normal = random_point(seed, 3);
    part->size = vec3_add(random_point(seed, 15), (loam_vec3){20, 20, 20});
    part->radius = random_between(seed, 5, 25);
    part->turn = random_between(seed, -180, 180);
    part->amplitude = random_between(seed, 0, 6);
    part->wavelength = random_between(seed, 8, 40);
    part->first = depth > 0 ? random_solid(seed, room, depth - 1) : NULL;
    part->second = type > LOAM_DENSITY_ROUGHEN ? random_solid(seed, room, depth - 1) : NULL;
    return part;
}

enum {
    SIDE = 45
};

static float densities[SIDE * SIDE * SIDE];

TEST(random_solids_match_a_plain_twin_and_keep_within_their_bounds)
{
    uint64_t seed = 1;
    int32_t skipped = 0;
    for (int32_t round = 0; round < 20; round++) {
        loam_density parts[16], *room = parts;
        const loam_density *root = random_solid(&seed, &room, round % 4);
        loam_world *world = loam_world_create(NULL, NULL);
        const loam_terrain land = volume_of(world, root, 0, 8);
        require(loam_read_densities(world, land, 0, (loam_block){-24, -24, -24, SIDE, SIDE, SIDE}, densities, NULL));
        for (int32_t i = 0; i < SIDE * SIDE * SIDE; i += 37) {
            const int32_t x = i % SIDE, y = i / SIDE / SIDE, z = i / SIDE % SIDE;
            assert_near(densities[i], plain_density(root, (loam_vec3){x - 24, y - 24, z - 24}), 1e-3);
        }
        for (int32_t n = 0; n < 125; n++) {
            const loam_chunk_key key = {n % 5 - 3, n / 25 - 3, n / 5 % 5 - 3, 0};
            loam_chunk_info info;
            require(loam_chunk_get_info(world, land, key, &info, NULL));
            const float *first = densities + ((n / 25 * SIDE + n / 5 % 5) * SIDE + n % 5) * 8;
            for (int32_t i = 0; info.low > info.high && i < 9 * 9 * 9; i++) {
                require((first[(i / 81 * SIDE + i / 9 % 9) * SIDE + i % 9] < 0) == (*first < 0));
            }
            skipped += info.low > info.high;
        }
        loam_world_destroy(world);
    }
    assert_in_range(skipped, 1000, 2400);
}

TEST(a_sample_has_the_same_bits_in_any_block_and_at_any_level)
{
    loam_world *world = loam_world_create(NULL, NULL);
    loam_voxel_desc desc = loam_voxel_defaults();
    desc.cell = 0.7;
    desc.endless = true;
    const loam_terrain land = loam_voxel_create(world, &desc, NULL);
    require(loam_read_densities(world, land, 0, (loam_block){1000, -44, -20, SIDE, SIDE, SIDE}, densities, NULL));
    float coarse[11 * 11 * 11];
    require(loam_read_densities(world, land, 2, (loam_block){251, -10, -4, 11, 11, 11}, coarse, NULL));
    for (int32_t i = 0; i < 11 * 11 * 11; i++) {
        require(coarse[i] == densities[4 * (((i / 121 + 1) * SIDE + i / 11 % 11 + 1) * SIDE + i % 11 + 1)]);
    }
    loam_world_destroy(world);
}

static double waves(void *context, double x, double y, double z)
{
    return y - *(const double *)context * sin(x / 5) * cos(z / 7);
}

static double ramp(void *context, double x, double z)
{
    (void)context;
    return (x + z) / 20;
}

TEST(functions_are_saved_by_name_and_the_surface_can_be_moved)
{
    double amplitude = 3;
    const loam_function functions[] = {{.name = "waves", .density = waves, .context = &amplitude},
                                       {.name = "ramp", .height = ramp}};
    const loam_density own = loam_density_from(functions[0]);
    loam_density slope = loam_density_ground(0, 1, -10, 20);
    slope.function = functions[1];
    const loam_density both = loam_density_union(&own, &slope, 0);
    loam_voxel_desc desc = loam_voxel_defaults();
    desc.density = &both;
    desc.surface = 2;
    loam_world *world = loam_world_create(NULL, NULL);
    const loam_terrain land = loam_voxel_create(world, &desc, NULL);
    const uint64_t hash = facts_of(world, land).hash;
    loam_error error;
    assert_done(loam_world_save(world, scratch_path("own.loam").text, &error), &error);
    loam_world_destroy(world);

    assert_null(loam_world_open(scratch_path("own.loam").text, NULL, &error));
    assert_error(&error, LOAM_ERROR_MISSING, "'waves'");
    loam_world_desc host = loam_world_defaults();
    host.functions = functions;
    host.function_count = 2;
    world = loam_world_open(scratch_path("own.loam").text, &host, &error);
    assert_done(world, &error);
    assert_int_equal(facts_of(world, land).hash, hash);
    assert_near(loam_height_at(world, land, -8, 0), 2 + 3 * sin(-1.6), 2e-3);
    assert_near(loam_height_at(world, land, 60, 30), 12, 2e-3);
    assert_near(loam_density_at(world, land, (loam_vec3){0, 20, 0}), 20, 1e-4);
    loam_world_destroy(world);
}

static void refuse(const loam_density *density, const char *json, const char *words)
{
    loam_world *world = loam_world_create(NULL, NULL);
    loam_voxel_desc desc = loam_voxel_defaults();
    desc.density = density;
    desc.density_json = json;
    loam_error error;
    assert_int_equal(loam_voxel_create(world, &desc, &error).id, 0);
    assert_error(&error, LOAM_ERROR_ARGUMENT, words);
    assert_int_equal(loam_terrain_list(world, NULL, 0), 0);
    loam_world_destroy(world);
}

TEST(bad_descriptions_are_refused_with_their_cause)
{
    loam_density part = loam_density_sphere((loam_vec3){0, NAN, 0}, 1);
    refuse(&part, NULL, "centre");
    part = loam_density_plane((loam_vec3){0, 0, 0}, (loam_vec3){0, 0, 0});
    refuse(&part, NULL, "normal");
    part = loam_density_roughen(&part, 1, 1, 1);
    refuse(&part, NULL, "512 parts");
    part = loam_density_union(&part, &part, 0);
    refuse(&part, NULL, "nest");
    refuse(NULL, "{\"type\": \"union\", \"first\": {\"type\": \"box\"}}", "second");
    refuse(NULL, "{\"type\": \"sphere\", \"size\": [1, 2, 3]}", "sphere has no size");
    refuse(NULL, "{\"type\": \"spere\"}", "did you mean 'sphere'");
    refuse(NULL, "[]", "\"type\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_solids_match_a_plain_twin_and_keep_within_their_bounds),
        cmocka_unit_test(a_sample_has_the_same_bits_in_any_block_and_at_any_level),
        cmocka_unit_test(functions_are_saved_by_name_and_the_surface_can_be_moved),
        cmocka_unit_test(bad_descriptions_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
