// Rolling hills from a few octaves of value noise.
#include "generate/generator.h"

#include "base/hash.h"
#include "base/maths.h"
#include "base/memory.h"

struct generator {
    const loam_world_desc *host;
    loam_generate_desc desc;
    generator_grid grid;
};

generator *lm_generator_create(const loam_generate_desc *desc, const loam_world_desc *host, loam_error *error)
{
    generator_grid grid;
    if (!lm_generator_grid(desc, &(loam_log){0}, &grid, error)) {
        return NULL;
    }
    generator *maker = lm_allocate(&host->allocator, 1, sizeof *maker, error);
    if (maker) {
        *maker = (generator){host, *desc, grid};
    }
    return maker;
}

void lm_generator_destroy(generator *maker)
{
    if (maker) {
        lm_release(&maker->host->allocator, maker);
    }
}

void lm_generator_range(const generator *maker, float *low, float *high)
{
    *low = 0;
    *high = (float)maker->desc.height;
}

typedef struct axis_place {
    uint64_t first, second;
    double weight;
} axis_place;

static axis_place place_on_axis(const generator *maker, int64_t sample, int32_t cells, double wavelength)
{
    const bool wrap = maker->grid.domain == LOAM_DOMAIN_TORUS;
    const int64_t period = MAX(1, (int64_t)(cells * maker->grid.cell / wavelength));
    const double at =
        wrap ? (double)(wrap_index(sample, cells) * period) / cells : (double)sample * maker->grid.cell / wavelength;
    const int64_t whole = floor_to_int(at);
    const double part = at - (double)whole;
    return (axis_place){(uint64_t)whole, (uint64_t)(wrap ? (whole + 1) % period : whole + 1),
                        part * part * (3 - 2 * part)};
}

static double along_x(uint64_t row, axis_place x)
{
    const double first = (double)(hash_mix(row, x.first) >> 40), second = (double)(hash_mix(row, x.second) >> 40);
    return (first + (second - first) * x.weight) * 0x1p-24;
}

static float height_at(const generator *maker, int64_t sample_x, int64_t sample_z)
{
    double sum = 0;
    for (int octave = 0; octave < 5; octave++) {
        const uint64_t seed = hash_mix(maker->desc.seed, (uint64_t)octave);
        const axis_place x = place_on_axis(maker, sample_x, maker->grid.cells.x, 400 >> octave);
        const axis_place z = place_on_axis(maker, sample_z, maker->grid.cells.z, 400 >> octave);
        const double first = along_x(hash_mix(seed, z.first), x), second = along_x(hash_mix(seed, z.second), x);
        sum += (first + (second - first) * z.weight) / (2 << octave);
    }
    return (float)(floor(sum * sum * maker->desc.height * 128) / 128);
}

bool lm_generator_fill(generator *maker, int32_t level, loam_window window, generated_ground *ground, loam_error *error)
{
    (void)error;
    const int64_t stride = (int64_t)1 << level;
    for (int32_t j = 0; j < window.depth; j++) {
        for (int32_t i = 0; i < window.width; i++) {
            ground->heights[j * window.width + i] = height_at(maker, (window.x + i) * stride, (window.z + j) * stride);
        }
    }
    ground->has_water = ground->has_drainage = false;
    return true;
}
