// Samples a solid's density, a tile at a time. Each part of the CSG tree makes one pass over the tile.
#include "base/maths/maths.h"
#include "generate/density/density.h"

#include <assert.h>

enum {
    TILE_SIDE = 40,
    TILE_SAMPLES = 4096,
    /// Rows are written in whole vectors, each running over into the next.
    TILE_ROOM = TILE_SAMPLES + MOST_LANES
};

/// Densities stay within this, so that differences of them are finite.
#define MAX_DENSITY 1e30f

typedef struct tile {
    const voxel_lattice *lattice;
    sample_box box;
    int32_t count;
    bool skips_subtraction;
} tile;

static double place_in(const tile *part, int32_t axis, int32_t i)
{
    return lattice_place(part->lattice, axis, box_index(&part->box, axis, i));
}

// The signed distance to a sphere, plane or box, from a point that is given relative to its centre.
VECTOR_FUNCTION floats primitive_distance(const density_part *part, floats x, float y, float z)
{
    const loam_density *given = &part->given;
    if (given->type == LOAM_DENSITY_SPHERE) {
        return floats_sqrt(x * x + (y * y + z * z)) - (float)given->radius;
    }
    if (given->type == LOAM_DENSITY_PLANE) {
        return x * (float)part->normal.x + (y * (float)part->normal.y + z * (float)part->normal.z);
    }
    const float sine = (float)part->sine, cosine = (float)part->cosine;
    const floats across = floats_abs(x * cosine - z * sine) - (float)(given->size.x / 2);
    const floats up = floats_all(fabsf(y) - (float)(given->size.y / 2));
    const floats down = floats_abs(x * sine + z * cosine) - (float)(given->size.z / 2);
    const floats zero = {0};
    const floats a = floats_max(across, zero), b = floats_max(up, zero), c = floats_max(down, zero);
    return floats_sqrt(a * a + b * b + c * c) + floats_min(floats_max(floats_max(across, up), down), zero);
}

static void sample_primitive(const density_part *part, const tile *where, float *out)
{
    const int32_t *count = where->box.count;
    const loam_vec3 centre = part->given.centre;
    const float skin = part->given.type == LOAM_DENSITY_BOX ? (float)(SOLID_SKIN * where->lattice->cell[1]) : 0;
    float columns[TILE_SIDE + MOST_LANES] = {0};
    for (int32_t x = 0; x < count[0]; x++) {
        columns[x] = (float)(place_in(where, 0, x) - centre.x);
    }
    for (int32_t y = 0; y < count[1]; y++) {
        const float up = (float)(place_in(where, 1, y) - centre.y);
        for (int32_t z = 0; z < count[2]; z++, out += count[0]) {
            const float down = (float)(place_in(where, 2, z) - centre.z);
            for (int32_t x = 0; x < count[0]; x += LANES) {
                floats_store(out + x, primitive_distance(part, floats_load(columns + x), up, down) - skin);
            }
        }
    }
}

static loam_noise_grid noise_grid_of(const sample_box *box)
{
    const double stride = (double)((int64_t)1 << box->level);
    return (loam_noise_grid){{(double)box_index(box, 0, 0), (double)box_index(box, 1, 0), (double)box_index(box, 2, 0)},
                             {stride, stride, stride},
                             box->count[0],
                             box->count[1],
                             box->count[2]};
}

static void sample_ground(const density_part *part, const tile *where, float *out)
{
    const loam_density *given = &part->given;
    const int32_t width = where->box.count[0];
    const int32_t plan = width * where->box.count[2];
    float noise[TILE_SIDE * TILE_SIDE + MOST_LANES];
    const loam_noise_grid points = noise_grid_of(&where->box);
    if (!given->function.height) {
        KERNEL(lm_noise_grid_2d)(&part->noise[0], &points, noise);
    }
    for (int32_t i = 0; given->function.height && i < plan; i++) {
        const double value = given->function.height(given->function.context, place_in(where, 0, i % width),
                                                    place_in(where, 2, i / width));
        noise[i] = (float)CLAMP(value, -1.0, 1.0);
    }
    floats_store(noise + plan, (floats){0});
    for (int32_t y = 0; y < where->box.count[1]; y++, out += plan) {
        const float above = (float)(place_in(where, 1, y) - given->base);
        for (int32_t i = 0; i < plan; i += LANES) {
            floats_store(out + i, above - floats_load(noise + i) * (float)given->amplitude);
        }
    }
}

static void sample_function(const density_part *part, const tile *where, float *out)
{
    const loam_function *function = &part->given.function;
    for (int32_t y = 0; y < where->box.count[1]; y++) {
        const double height = place_in(where, 1, y);
        const double least = height >= part->ceiling ? height - part->ceiling : -MAX_DENSITY;
        const double most = height <= part->floor ? height - part->floor : MAX_DENSITY;
        for (int32_t z = 0; z < where->box.count[2]; z++) {
            for (int32_t x = 0; x < where->box.count[0]; x++) {
                const double value =
                    function->density(function->context, place_in(where, 0, x), height, place_in(where, 2, z));
                *out++ = (float)(isnan(value) ? most : CLAMP(value, least, most));
            }
        }
    }
}

static void sample_noise(const noise_field *field, const tile *where, float *out)
{
    const loam_noise_grid points = noise_grid_of(&where->box);
    KERNEL(lm_noise_grid_3d)(field, &points, out);
    floats_store(out + where->count, (floats){0});
}

// A function with a tile on its stack is never inlined, so that the recursion through `first`, which may be deep, has
// small frames.
#define OWN_FRAME static __attribute__((noinline))

OWN_FRAME void sample_caves(const density_part *part, const tile *where, float *out)
{
    float floors[TILE_ROOM];
    sample_noise(&part->noise[0], where, out);
    sample_noise(&part->noise[1], where, floors);
    const float scale = (float)(TUNNEL_SCALE * part->given.wavelength);
    for (int32_t i = 0; i < where->count; i += LANES) {
        const floats a = floats_load(out + i), b = floats_load(floors + i) * 0.75f;
        floats_store(out + i, floats_sqrt(a * a + b * b) * scale - (float)part->given.radius);
    }
}

OWN_FRAME void roughen(const density_part *part, const tile *where, float *out)
{
    float noise[TILE_ROOM];
    sample_noise(&part->noise[0], where, noise);
    for (int32_t i = 0; i < where->count; i += LANES) {
        floats_store(out + i, floats_load(out + i) - floats_load(noise + i) * (float)part->given.amplitude);
    }
}

static void sample_part(const density_part *part, const tile *where, float *out);

// Union, intersection and subtraction are all a smooth minimum, of the densities or of their negations.
OWN_FRAME void join(const density_part *part, const tile *where, float *out)
{
    float other[TILE_ROOM];
    sample_part(part->second, where, other);
    const float first_sign = part->given.type == LOAM_DENSITY_UNION ? 1 : -1;
    const float second_sign = part->given.type == LOAM_DENSITY_INTERSECT ? -1 : 1;
    const float smoothness = (float)part->given.smoothness;
    const float rounding = smoothness > 1e-9f ? 1 / (4 * smoothness) : 0;
    for (int32_t i = 0; i < where->count; i += LANES) {
        const floats a = floats_load(out + i) * first_sign, b = floats_load(other + i) * second_sign;
        const floats overlap = floats_max(smoothness - floats_abs(a - b), (floats){0});
        floats_store(out + i, (floats_min(a, b) - overlap * overlap * rounding) * first_sign);
    }
}

OWN_FRAME void sample_leaf(const density_part *part, const tile *where, float *out)
{
    if (part->given.type == LOAM_DENSITY_GROUND) {
        sample_ground(part, where, out);
    } else if (part->given.type == LOAM_DENSITY_CAVES) {
        sample_caves(part, where, out);
    } else if (part->given.type == LOAM_DENSITY_FUNCTION) {
        sample_function(part, where, out);
    } else {
        sample_primitive(part, where, out);
    }
    floats_store(out + where->count, (floats){0});
}

static void sample_part(const density_part *part, const tile *where, float *out)
{
    if (!part->first) {
        sample_leaf(part, where, out);
        return;
    }
    sample_part(part->first, where, out);
    if (!part->second) {
        roughen(part, where, out);
    } else if (!where->skips_subtraction || part->given.type != LOAM_DENSITY_SUBTRACT) {
        join(part, where, out);
    }
}

// Metres by which a sample lies on or beyond the sides of a bounded volume, or -DENSEST where it is inside.
static float beyond_sides(const tile *where, int32_t axis, int32_t i)
{
    const int64_t cells = where->lattice->cells[axis];
    const int64_t index = box_index(&where->box, axis, i);
    const int64_t beyond = MAX(-index, index - cells);
    return cells > 0 && beyond >= 0 ? (float)((double)beyond * where->lattice->cell[axis]) : -MAX_DENSITY;
}

// Copies a tile to the caller's buffer, subtracting `surface` and closing the solid off at the sides of a bounded
// volume.
static void write_tile(const tile *where, float surface, const float *values, density_buffer to)
{
    const int32_t *count = where->box.count;
    float columns[TILE_SIDE + MOST_LANES] = {0};
    for (int32_t x = 0; x < count[0]; x++) {
        columns[x] = beyond_sides(where, 0, x);
    }
    for (int32_t y = 0; y < count[1]; y++) {
        const float layer_least = beyond_sides(where, 1, y);
        for (int32_t z = 0; z < count[2]; z++, values += count[0]) {
            const float row_least = beyond_sides(where, 2, z);
            const floats least = floats_all(MAX(layer_least, row_least));
            float *row = to.first + (size_t)y * to.layer_pitch + (size_t)z * to.row_pitch;
            for (int32_t x = 0; x < count[0]; x += LANES) {
                // The last vector steps back, so as to end with the row.
                const int32_t at = MAX(MIN(x, count[0] - LANES), 0);
                const floats closed = floats_max(floats_load(values + at) - surface, floats_load(columns + at));
                floats_store_some(row + at, floats_max(closed, least), (size_t)(count[0] - at));
            }
        }
    }
}

void KERNEL(lm_solid_sample)(const solid *shape, const sample_box *box, bool skips_subtraction, density_buffer to)
{
    float values[TILE_ROOM];
    const int32_t layers = TILE_SAMPLES / (MIN(box->count[0], TILE_SIDE) * MIN(box->count[2], TILE_SIDE));
    for (int32_t y = 0; y < box->count[1]; y += layers) {
        for (int32_t z = 0; z < box->count[2]; z += TILE_SIDE) {
            for (int32_t x = 0; x < box->count[0]; x += TILE_SIDE) {
                const sample_box part = {{box->first[0] + x, box->first[1] + y, box->first[2] + z},
                                         {MIN(TILE_SIDE, box->count[0] - x), MIN(layers, box->count[1] - y),
                                          MIN(TILE_SIDE, box->count[2] - z)},
                                         box->level};
                const tile where = {&shape->lattice, part, box_samples(&part), skips_subtraction};
                assert(where.count <= TILE_SAMPLES);
                sample_part(shape->parts, &where, values);
                density_buffer corner = to;
                corner.first += (size_t)y * to.layer_pitch + (size_t)z * to.row_pitch + (size_t)x;
                write_tile(&where, (float)shape->surface, values, corner);
            }
        }
    }
}
