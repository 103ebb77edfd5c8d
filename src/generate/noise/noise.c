// The public noise calls. They check the settings, prepare the octaves, and run a kernel.
#include "generate/noise/noise.h"

#include "base/error.h"
#include "base/fields/fields.h"
#include "base/hash.h"
#include "base/maths/maths.h"

#include <assert.h>

#define DESC loam_noise_desc

enum {
    WARP_BATCH = 256
};

static const char *const styles[] = {"fbm", "ridged", NULL};

static const loam_field fields[] = {
    {SEED_FIELD(DESC, seed), .initial = {1}, .help = "Picks the pattern"},
    {CHOICE_FIELD(DESC, style, styles), .help = "Rolling from -1 to 1, or with sharp crests from 0 to 1"},
    {INT_FIELD(DESC, octaves, 1, MOST_OCTAVES), .initial = {6}, .help = "Layers of ever finer noise"},
    {NUMBER_FIELD(DESC, wavelength, 1e-6, 1e12), .initial = {256}, .unit = "m", .help = "Of the first octave"},
    {NUMBER_FIELD(DESC, lacunarity, 1, 8), .initial = {2}, .help = "How many times finer each octave is than the last"},
    {NUMBER_FIELD(DESC, gain, 0, 2), .initial = {0.5}, .help = "The strength of each octave beside the last"},
    {NUMBER_FIELD(DESC, period, 0, 1e12), .unit = "m", .help = "After which it repeats along x and z, or 0 for never"},
};
static const loam_fields table = OPTIONS_TABLE(DESC, fields);

void loam_noise_desc_init(loam_noise_desc *desc, size_t size)
{
    lm_options_init(&table, desc, size);
}

const loam_fields *loam_noise_fields(void)
{
    return &table;
}

// Each octave's lattice has an offset of its own, or all octaves would be zero together at the origin.
static noise_axis axis_of(double frequency, double period, uint64_t bits)
{
    noise_axis axis = {frequency, (double)(bits & 0x3ff) * 0x1p-10, 0};
    if (period > 0) {
        axis.period = (int32_t)CLAMP(period * frequency + 0.5, 1, 0x1p30);
        axis.frequency = axis.period / MAX(period, 1e-6);
    }
    return axis;
}

void lm_noise_prepare(const loam_noise_desc *desc, noise_field *field)
{
    assert(desc->octaves >= 1 && desc->octaves <= MOST_OCTAVES);
    double total = 0, amplitude = 1, frequency = 1 / desc->wavelength;
    for (int32_t i = 0; i < desc->octaves; i++) {
        total = total * desc->gain + 1;
    }
    field->count = desc->octaves;
    field->ridged = desc->style == LOAM_NOISE_RIDGED;
    field->is_rotated = field->ridged && desc->period.x == 0 && desc->period.z == 0;
    for (int32_t i = 0; i < desc->octaves; i++) {
        const uint64_t bits = hash_mix(desc->seed, (uint64_t)i + 1);
        field->octaves[i] = (noise_octave){
            .x = axis_of(frequency, desc->period.x, bits),
            .y = axis_of(frequency, 0, bits >> 10),
            .z = axis_of(frequency, desc->period.z, bits >> 20),
            .seed = (uint32_t)(bits >> 32),
            .amplitude = (float)(amplitude / total),
        };
        amplitude *= desc->gain;
        frequency *= desc->lacunarity;
    }
}

static bool accept_settings(const loam_noise_desc *desc, noise_field *field, loam_error *error)
{
    // This runs for every single point too, so settings of the current size are checked in place and not copied over
    // the defaults.
    loam_noise_desc full;
    const bool current = desc && desc->struct_size == sizeof full;
    if (current ? !loam_fields_check(&table, desc, error)
                : !lm_options_accept(&table, desc, &full, "loam_noise_defaults", error)) {
        return false;
    }
    lm_noise_prepare(current ? desc : &full, field);
    return true;
}

float loam_noise_2d(const loam_noise_desc *desc, double x, double z)
{
    float value = NAN;
    loam_noise_points_2d(desc, &(loam_vec2){x, z}, 1, &value, NULL);
    return value;
}

float loam_noise_3d(const loam_noise_desc *desc, double x, double y, double z)
{
    float value = NAN;
    loam_noise_points_3d(desc, &(loam_vec3){x, y, z}, 1, &value, NULL);
    return value;
}

loam_vec2 loam_noise_warp(const loam_noise_desc *desc, double x, double z, double distance)
{
    loam_vec2 moved = {NAN, NAN};
    loam_noise_warp_points(desc, &(loam_vec2){x, z}, 1, distance, &moved, NULL);
    return moved;
}

static bool check_batch(const void *points, size_t count, const void *answers, loam_error *error)
{
    return count == 0 || (points && answers) ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "the points, and the room for their answers, must not be NULL");
}

bool loam_noise_points_2d(const loam_noise_desc *desc, const loam_vec2 *points, size_t count, float *values,
                          loam_error *error)
{
    noise_field field;
    if (!accept_settings(desc, &field, error) || !check_batch(points, count, values, error)) {
        return false;
    }
    BEST_KERNEL(lm_noise_points_2d)(&field, points, count, values);
    return true;
}

bool loam_noise_points_3d(const loam_noise_desc *desc, const loam_vec3 *points, size_t count, float *values,
                          loam_error *error)
{
    noise_field field;
    if (!accept_settings(desc, &field, error) || !check_batch(points, count, values, error)) {
        return false;
    }
    BEST_KERNEL(lm_noise_points_3d)(&field, points, count, values);
    return true;
}

static noise_field reseeded(noise_field field)
{
    for (int32_t i = 0; i < field.count; i++) {
        field.octaves[i].seed = (uint32_t)hash_mix(field.octaves[i].seed, 1);
    }
    return field;
}

bool loam_noise_warp_points(const loam_noise_desc *desc, const loam_vec2 *points, size_t count, double distance,
                            loam_vec2 *moved, loam_error *error)
{
    noise_field field;
    if (!accept_settings(desc, &field, error) || !check_batch(points, count, moved, error)) {
        return false;
    }
    const noise_field along_x = reseeded(field), along_z = reseeded(along_x);
    for (size_t first = 0; first < count; first += WARP_BATCH) {
        const size_t some = MIN(count - first, WARP_BATCH);
        float x[WARP_BATCH], z[WARP_BATCH];
        BEST_KERNEL(lm_noise_points_2d)(&along_x, points + first, some, x);
        BEST_KERNEL(lm_noise_points_2d)(&along_z, points + first, some, z);
        for (size_t i = 0; i < some; i++) {
            const loam_vec2 point = points[first + i];
            moved[first + i] = (loam_vec2){point.x + x[i] * distance, point.z + z[i] * distance};
        }
    }
    return true;
}

static bool check_grid(const loam_noise_grid *grid, const float *values, loam_error *error)
{
    if (grid->width < 1 || grid->height < 1 || grid->depth < 1) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a noise grid needs at least 1 point each way, not %d x %d x %d",
                    grid->width, grid->height, grid->depth);
    }
    if (!vec3_is_finite(grid->origin) || !vec3_is_finite(grid->step)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a noise grid's origin and step must be finite");
    }
    return values || FAIL(error, LOAM_ERROR_ARGUMENT, "values must not be NULL");
}

bool loam_noise_grid_2d(const loam_noise_desc *desc, loam_noise_grid grid, float *values, loam_error *error)
{
    grid.origin.y = grid.step.y = 0;
    grid.height = 1;
    noise_field field;
    if (!accept_settings(desc, &field, error) || !check_grid(&grid, values, error)) {
        return false;
    }
    BEST_KERNEL(lm_noise_grid_2d)(&field, &grid, values);
    return true;
}

bool loam_noise_grid_3d(const loam_noise_desc *desc, loam_noise_grid grid, float *values, loam_error *error)
{
    noise_field field;
    if (!accept_settings(desc, &field, error) || !check_grid(&grid, values, error)) {
        return false;
    }
    BEST_KERNEL(lm_noise_grid_3d)(&field, &grid, values);
    return true;
}
