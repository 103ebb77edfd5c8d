#include "support/plain.h"

#include "base/maths/maths.h"

#include <stdio.h>

plain_field plain_level(int32_t width, int32_t depth)
{
    plain_field field = {.samples = {width, depth}, .cell = {1, 1}};
    field.heights = calloc((size_t)width * (size_t)depth, sizeof(float));
    require(field.heights);
    return field;
}

plain_field plain_random(uint64_t *seed, int32_t most_samples, double hole_share)
{
    const int32_t width = random_int(seed, 2, most_samples);
    plain_field field = plain_level(width, random_int(seed, 2, most_samples));
    field.cell.x = random_between(seed, 0.2, 4);
    field.cell.z = random_between(seed, 0.2, 4);
    field.corner.x = random_between(seed, -300, 100);
    field.corner.z = random_between(seed, -300, 100);
    const double phase = random_between(seed, 0, 6);
    for (int32_t z = 0; z < field.samples.z; z++) {
        for (int32_t x = 0; x < field.samples.x; x++) {
            const double height = 20 * sin(x * 0.05 + phase) * cos(z * 0.07) + random_between(seed, -2, 2);
            *plain_at(&field, x, z) = random_between(seed, 0, 1) < hole_share ? NAN : (float)height;
        }
    }
    return field;
}

void plain_free(plain_field *field)
{
    free(field->heights);
    field->heights = NULL;
}

float *plain_at(const plain_field *field, int64_t x, int64_t z)
{
    x = field->wrap ? wrap_index(x, field->samples.x) : CLAMP(x, 0, field->samples.x - 1);
    z = field->wrap ? wrap_index(z, field->samples.z) : CLAMP(z, 0, field->samples.z - 1);
    return &field->heights[z * field->samples.x + x];
}

loam_terrain plain_add(loam_world *world, const plain_field *field)
{
    loam_heightfield_desc desc = loam_heightfield_defaults();
    desc.samples = field->samples;
    desc.cell = field->cell;
    desc.corner = field->corner;
    desc.wrap = field->wrap;
    desc.nan_is_hole = true;
    desc.heights = field->heights;
    loam_error error = {0};
    const loam_terrain terrain = loam_heightfield_create(world, &desc, &error);
    assert_done(terrain.id, &error);
    return terrain;
}

static loam_vec3 vertex(const plain_field *field, int32_t x, int32_t z)
{
    return (loam_vec3){field->corner.x + x * field->cell.x, *plain_at(field, x, z),
                       field->corner.z + z * field->cell.z};
}

static double hit_triangle(loam_vec3 origin, loam_vec3 direction, const loam_vec3 *corners, loam_vec3 *normal)
{
    const loam_vec3 first = vec3_subtract(corners[1], corners[0]);
    const loam_vec3 second = vec3_subtract(corners[2], corners[0]);
    const loam_vec3 offset = vec3_subtract(origin, corners[0]);
    const loam_vec3 p = vec3_cross(direction, second);
    const loam_vec3 q = vec3_cross(offset, first);
    const double determinant = vec3_dot(first, p);
    const double u = vec3_dot(offset, p) / determinant;
    const double v = vec3_dot(direction, q) / determinant;
    const double distance = vec3_dot(second, q) / determinant;
    if (!(u >= -1e-9 && v >= -1e-9 && u + v <= 1 + 1e-9 && distance >= 0)) {
        return INFINITY;
    }
    *normal = vec3_normalise(vec3_cross(first, second));
    return distance;
}

double plain_cast(const plain_field *field, loam_vec3 origin, loam_vec3 unit_direction, loam_vec3 *normal)
{
    double nearest = INFINITY;
    for (int32_t z = 0; z < field->samples.z - !field->wrap; z++) {
        for (int32_t x = 0; x < field->samples.x - !field->wrap; x++) {
            const loam_vec3 a = vertex(field, x, z);
            const loam_vec3 b = vertex(field, x + 1, z);
            const loam_vec3 c = vertex(field, x, z + 1);
            const loam_vec3 d = vertex(field, x + 1, z + 1);
            const loam_vec3 triangles[2][3] = {{a, c, b}, {b, c, d}};
            for (int32_t i = 0; i < 2 && !isnan(a.y + b.y + c.y + d.y); i++) {
                loam_vec3 face = {0};
                const double distance = hit_triangle(origin, unit_direction, triangles[i], &face);
                if (distance < nearest) {
                    nearest = distance;
                    *normal = face;
                }
            }
        }
    }
    return nearest;
}

static void assert_same_level(const loam_world *world, loam_terrain terrain, const plain_field *field, int32_t level)
{
    const int32_t step = 1 << level;
    const loam_extent cells = {field->samples.x - !field->wrap, field->samples.z - !field->wrap};
    const loam_window window = {0, 0, (cells.x + step - 1) / step + 1, (cells.z + step - 1) / step + 1};
    float *heights = malloc((size_t)window.width * (size_t)window.depth * sizeof(float));
    uint8_t *holes = malloc((size_t)window.width * (size_t)window.depth);
    loam_error error = {0};
    require(heights && holes);
    assert_done(loam_read_samples(world, terrain, LOAM_CHANNEL_HEIGHT, level, window, heights, &error), &error);
    assert_done(loam_read_samples(world, terrain, LOAM_CHANNEL_HOLE, level, window, holes, &error), &error);
    for (int32_t z = 0, i = 0; z < window.depth; z++) {
        for (int32_t x = 0; x < window.width; x++, i++) {
            const float expected = *plain_at(field, MIN(x * step, cells.x), MIN(z * step, cells.z));
            if (isnan(expected) ? !holes[i] : holes[i] || float_bits(heights[i]) != float_bits(expected)) {
                fail_msg("level %d, sample (%d, %d): %.9g, not %.9g", level, x, z, heights[i], expected);
            }
        }
    }
    free(heights);
    free(holes);
}

void assert_same_ground(const loam_world *world, loam_terrain terrain, const plain_field *field)
{
    const loam_terrain_info info = info_of(world, terrain);
    assert_int_equal(info.samples.x, field->samples.x);
    assert_int_equal(info.samples.z, field->samples.z);
    for (int32_t level = 0; level < info.levels; level++) {
        assert_same_level(world, terrain, field, level);
    }
}

loam_terrain_info info_of(const loam_world *world, loam_terrain terrain)
{
    loam_terrain_info info = loam_terrain_info_defaults();
    loam_error error = {0};
    assert_done(loam_terrain_get_info(world, terrain, &info, &error), &error);
    return info;
}

void set_by_key(loam_world *world, loam_terrain terrain, const char *key, const char *text)
{
    loam_error error;
    loam_properties properties = loam_properties_defaults();
    assert_done(loam_terrain_get_properties(world, terrain, &properties, &error) &&
                    loam_fields_set(loam_properties_fields(), &properties, key, text, &error) &&
                    loam_terrain_set_properties(world, terrain, &properties, &error),
                &error);
}

loam_world *world_with_budget(uint64_t budget)
{
    loam_world_desc desc = loam_world_defaults();
    desc.memory_budget = budget ? budget : desc.memory_budget;
    loam_error error = {0};
    loam_world *world = loam_world_create(&desc, &error);
    assert_done(world, &error);
    return world;
}

static void record_message(void *context, loam_log_level level, const char *message)
{
    (void)level;
    log_record *record = context;
    record->count++;
    snprintf(record->last, sizeof record->last, "%s", message);
}

loam_log recording_log(log_record *record)
{
    *record = (log_record){0};
    return (loam_log){.write = record_message, .context = record};
}
