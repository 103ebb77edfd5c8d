// The field table of loam_density, and the checking and copying that make a solid from a tree of them.
#include "generate/density/density.h"

#include "base/error.h"
#include "base/fields/fields.h"
#include "base/hash.h"
#include "base/maths/maths.h"
#include "base/text/text.h"

#include <stdio.h>

#define DESC loam_density
#define FAR 1e12

static const char *const types[] = {"sphere",  "box",   "plane",     "ground",   "caves", "function",
                                    "roughen", "union", "intersect", "subtract", NULL};

static const loam_field fields[] = {
    {CHOICE_FIELD(DESC, type, types), .help = "A solid, or a way to change or join others"},
    {NUMBER_FIELD(DESC, smoothness, 0, 1e6), .unit = "m", .help = "Over which a join is rounded"},
    {NUMBER_FIELD(DESC, centre, -FAR, FAR), .unit = "m", .help = "Of a sphere or a box; a point of a plane"},
    {NUMBER_FIELD(DESC, size, 0, FAR), .initial = {1, 1, 1}, .unit = "m", .help = "Of a box"},
    {NUMBER_FIELD(DESC, normal, -FAR, FAR), .initial = {0, 1, 0}, .help = "Of a plane, towards the air"},
    {NUMBER_FIELD(DESC, radius, 0, FAR), .initial = {4}, .unit = "m", .help = "Of a sphere, or of tunnels"},
    {NUMBER_FIELD(DESC, turn, -360, 360), .unit = "degrees", .help = "Of a box, about y"},
    {NUMBER_FIELD(DESC, base, -FAR, FAR), .unit = "m", .help = "The height of ground where its noise is 0"},
    {NUMBER_FIELD(DESC, amplitude, 0, 1e7), .initial = {16}, .unit = "m", .help = "How far noise moves the surface"},
    {SEED_FIELD(DESC, seed), .initial = {1}, .help = "Picks the noise"},
    {INT_FIELD(DESC, octaves, 1, MOST_OCTAVES), .initial = {4}, .help = "Layers of ever finer noise"},
    {NUMBER_FIELD(DESC, wavelength, 1e-3, FAR), .initial = {64}, .unit = "m", .help = "Of the first octave"},
    {BOOL_FIELD(DESC, ridged), .help = "Noise from 0 to 1 with sharp crests, for ground and roughening"},
    {NUMBER_FIELD(DESC, slope, 0, FAR), .initial = {NAN}, .optional = true,
     .help = "The most that a function's density changes in a metre"},
    {NUMBER_FIELD(DESC, bottom, -FAR, FAR), .initial = {NAN}, .optional = true, .unit = "m",
     .help = "Under which a function gives only rock"},
    {NUMBER_FIELD(DESC, top, -FAR, FAR), .initial = {NAN}, .optional = true, .unit = "m",
     .help = "Over which a function gives only air"},
};

static const loam_fields table = OPTIONS_TABLE(DESC, fields);

void loam_density_init(loam_density *density, size_t size)
{
    lm_options_init(&table, density, size);
}

const loam_fields *loam_density_fields(void)
{
    return &table;
}

// Makes a noise axis take sample indices in place of metres.
static void fit_axis(noise_axis *along, const voxel_lattice *lattice, int32_t axis, double squeeze)
{
    along->offset += lattice->corner[axis] * along->frequency * squeeze;
    along->frequency *= lattice->cell[axis] * squeeze;
}

// `squeeze` makes the noise that many times finer along y.
static void prepare_noise(const loam_density *given, const voxel_lattice *lattice, uint32_t seed, double squeeze,
                          noise_field *field)
{
    loam_noise_desc desc = loam_noise_defaults();
    desc.seed = seed;
    desc.style = given->ridged && given->type != LOAM_DENSITY_CAVES ? LOAM_NOISE_RIDGED : LOAM_NOISE_FBM;
    desc.octaves = given->octaves;
    desc.wavelength = given->wavelength;
    lm_noise_prepare(&desc, field);
    field->is_rotated = false;
    for (noise_octave *octave = field->octaves; octave < field->octaves + field->count; octave++) {
        fit_axis(&octave->x, lattice, 0, 1);
        fit_axis(&octave->y, lattice, 1, squeeze);
        fit_axis(&octave->z, lattice, 2, 1);
    }
}

static bool keep_function(density_part *part, loam_error *error)
{
    loam_function *function = &part->given.function;
    const loam_density_type type = part->given.type;
    if (type != LOAM_DENSITY_FUNCTION && !(type == LOAM_DENSITY_GROUND && function->height)) {
        *function = (loam_function){0};
        return true;
    }
    if (function->name && (strlen(function->name) >= LOAM_NAME_SIZE || !lm_is_printable(function->name))) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the name of a function must be UTF-8 text of at most %d bytes",
                    LOAM_NAME_SIZE - 1);
    }
    snprintf(part->function_name, sizeof part->function_name, "%s", function->name ? function->name : "");
    function->name = part->function_name;
    if (type == LOAM_DENSITY_FUNCTION && part->given.bottom > part->given.top) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a function's bottom must not lie over its top");
    }
    return type == LOAM_DENSITY_GROUND || function->density ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "a function's density is NULL");
}

bool lm_density_check_normal(const loam_density *given, loam_error *error)
{
    return given->type != LOAM_DENSITY_PLANE || vec3_is_finite(vec3_normalise(given->normal)) ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "a plane's normal must not be zero");
}

// Checks a part's settings, and works out what follows from them.
static bool prepare_part(density_part *part, const voxel_lattice *lattice, loam_error *error)
{
    const loam_density *given = &part->given;
    part->sine = lm_sin_degrees(given->turn);
    part->cosine = lm_cos_degrees(given->turn);
    part->floor = given->bottom - lattice->cell[1];
    part->ceiling = given->top + lattice->cell[1];
    part->normal = vec3_normalise(given->normal);
    if (given->type == LOAM_DENSITY_CAVES) {
        // Tunnels run where two noises are both 0. The first is stretched along y, so it is 0 on upright sheets. The
        // second is squashed, so it is 0 on level sheets. So the tunnels are level enough to walk.
        prepare_noise(given, lattice, given->seed, 0.6, &part->noise[0]);
        prepare_noise(given, lattice, (uint32_t)hash_mix(given->seed, 0), 1.8, &part->noise[1]);
    } else {
        prepare_noise(given, lattice, given->seed, 1, &part->noise[0]);
    }
    return keep_function(part, error) && lm_density_check_normal(given, error);
}

// Checks each part, and counts them. The limit on parts also stops a description that contains itself.
static bool count_parts(const loam_density *given, int32_t depth, int32_t *count, loam_error *error)
{
    loam_density full;
    for (;; given = full.first) {
        if (!given) {
            return FAIL(error, LOAM_ERROR_ARGUMENT, "a join needs a first and a second solid, and roughening a first");
        }
        if (++*count > LOAM_MAX_DENSITY_PARTS || depth > LOAM_MAX_DENSITY_DEPTH) {
            return FAIL(error, LOAM_ERROR_ARGUMENT,
                        "a density may have %d parts, and nest %d deep through second; chain through first",
                        LOAM_MAX_DENSITY_PARTS, LOAM_MAX_DENSITY_DEPTH);
        }
        if (!lm_options_accept(&table, given, &full, "loam_density_of", error) ||
            (operand_count(full.type) == 2 && !count_parts(full.second, depth + 1, count, error))) {
            return false;
        }
        if (operand_count(full.type) == 0) {
            return true;
        }
    }
}

static density_part *copy_parts(solid *shape, const loam_density *given, loam_error *error)
{
    density_part *root = &shape->parts[shape->count];
    for (density_part **link = &root; given; link = &(*link)->first) {
        density_part *part = *link = &shape->parts[shape->count++];
        lm_options_accept(&table, given, &part->given, "", NULL);
        const int32_t operands = operand_count(part->given.type);
        const loam_density *second = operands == 2 ? part->given.second : NULL;
        given = operands > 0 ? part->given.first : NULL;
        part->given.first = part->given.second = NULL;
        shape->has_hollows = shape->has_hollows || part->given.type == LOAM_DENSITY_SUBTRACT;
        shape->has_function = shape->has_function || part->given.type == LOAM_DENSITY_FUNCTION;
        part->second = second ? copy_parts(shape, second, error) : NULL;
        if ((second && !part->second) || !prepare_part(part, &shape->lattice, error)) {
            return NULL;
        }
    }
    return root;
}

solid *lm_solid_create(const loam_allocator *allocator, const loam_density *root, const voxel_lattice *lattice,
                       loam_error *error)
{
    int32_t count = 0;
    if (!count_parts(root, 0, &count, error)) {
        return NULL;
    }
    solid *shape = lm_allocate_zeroed(allocator, 1, sizeof *shape + (size_t)count * sizeof(density_part), error);
    if (shape) {
        shape->lattice = *lattice;
    }
    if (shape && !copy_parts(shape, root, error)) {
        lm_release(allocator, shape);
        return NULL;
    }
    return shape;
}
