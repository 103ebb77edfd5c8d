// Foliage is cut-out cards. Their normals point out of the crown, not off the card, so that a tree is lit as one mass.
#include "art/plants.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

#include <stdlib.h>

enum {
    WOOD,
    FOLIAGE
};

static const loam_vec3 upward = {0, 1, 0};

typedef struct sprout {
    loam_vec3 position, normal;
    double u, v, openness, shade;
} sprout;

static loam_vec3 moved(loam_vec3 point, loam_vec3 direction, double distance)
{
    return vec3_add(point, vec3_scale(direction, distance));
}

static loam_vec3 heading(double bearing, double rise)
{
    return (loam_vec3){lm_cos_degrees(bearing) * lm_cos_degrees(rise), lm_sin_degrees(rise),
                       lm_sin_degrees(bearing) * lm_cos_degrees(rise)};
}

static void add_vertex(plant *grown, sprout made, int image)
{
    const loam_vec3 at = made.position, normal = vec3_normalise(made.normal);
    const float shade = (float)made.shade, sway = image == FOLIAGE ? (float)(0.04 * hypot(at.x, at.z) + 0.02) : 0;
    grown->vertices[grown->model.vertex_count++] =
        (loam_model_vertex){.position = {(float)at.x, (float)at.y, (float)at.z},
                            .normal = {(float)normal.x, (float)normal.y, (float)normal.z},
                            .uv = {(float)made.u, (float)made.v},
                            .colour = {shade * shade, shade, shade},
                            .openness = (float)CLAMP(made.openness, 0.1, 1),
                            .sway = sway + (float)(0.001 * pow(MAX(at.y - 2, 0), 2)),
                            .leafiness = image == FOLIAGE,
                            .image = (float)image};
}

// Joins the vertices last added, which are rows of a grid.
static void join_grid(plant *grown, int columns, int rows)
{
    const int first = grown->model.vertex_count - columns * rows;
    const int corners[6] = {0, 1, columns, 1, columns + 1, columns};
    for (int cell = 0; cell < (columns - 1) * (rows - 1); cell++) {
        for (int i = 0; i < 6; i++) {
            grown->indices[grown->model.index_count++] =
                (uint32_t)(first + cell / (columns - 1) * columns + cell % (columns - 1) + corners[i]);
        }
    }
}

/// A curve from `foot` to `tip` that is drawn towards `bend`.
typedef struct limb {
    loam_vec3 foot, bend, tip;
    double radius, tip_radius;
    int sides, rings;
} limb;

static void add_limb(plant *grown, limb wood)
{
    const camera_axes axes = lm_axes_towards(vec3_subtract(wood.tip, wood.foot), (loam_vec3){1, 0, 0});
    const double length = vec3_length(vec3_subtract(wood.tip, wood.foot));
    for (int ring = 0; ring < wood.rings; ring++) {
        const double along = pow((double)ring / (wood.rings - 1), 1.8), rest = 1 - along;
        const loam_vec3 centre =
            moved(moved(vec3_scale(wood.foot, rest * rest), wood.bend, 2 * along * rest), wood.tip, along * along);
        const double radius = (wood.radius * rest + wood.tip_radius * along) * (ring == 0 ? 1.5 : 1);
        for (int side = 0; side <= wood.sides; side++) {
            const double angle = 360.0 * side / wood.sides;
            const loam_vec3 out = moved(vec3_scale(axes.right, lm_cos_degrees(angle)), axes.up, lm_sin_degrees(angle));
            add_vertex(
                grown,
                (sprout){moved(centre, out, radius), out, angle / 360, along * length / 1.6, 0.6 - 0.02 * centre.y, 1},
                WOOD);
        }
    }
    join_grid(grown, wood.sides + 1, wood.rings);
}

// A bough sags and lifts again at its tip, and its sides hang down from its spine.
static void add_bough(plant *grown, loam_vec3 root, double bearing, double length, double share)
{
    const loam_vec3 out = heading(bearing, 0), aside = heading(bearing + 90, chance(&grown->seed, -18, 18));
    const double rise = -0.5 + 0.95 * share * share + chance(&grown->seed, -0.12f, 0.12f),
                 shade = chance(&grown->seed, 0.8f, 1.2f);
    for (int row = 0; row < 2; row++) {
        const loam_vec3 spine = moved(moved(root, out, length * row), upward, length * rise * row);
        for (int column = -1; column <= 1; column++) {
            const loam_vec3 at =
                moved(moved(spine, aside, 0.42 * length * column), upward, -0.3 * length * abs(column));
            const loam_vec3 normal = moved(moved(out, upward, 0.75 - 0.25 * abs(column)), aside, 0.35 * column);
            const double openness = (row ? 0.72 + 0.28 * share : 0.1 + 0.45 * share) * (column ? 0.8 : 1.1);
            add_vertex(grown, (sprout){at, normal, 0.5 + 0.5 * column, 1 - row, openness, shade}, FOLIAGE);
        }
    }
    join_grid(grown, 3, 2);
}

static void grow_conifer(plant *grown)
{
    const double height = 17;
    const int boughs = 100;
    lm_paint_bark(&grown->pixels[WOOD], &grown->scratch, (paint){0.37f, 0.325f, 0.28f});
    lm_paint_bough(&grown->pixels[FOLIAGE]);
    add_limb(grown, (limb){{0, -0.6, 0}, {0.1, 8, 0}, {0, height, 0}, 0.24, 0.02, 7, 6});
    for (int i = boughs - 1; i >= 0; i--) {
        const double share = pow((double)i / boughs, 0.88);
        const double length =
            (0.35 + 3.7 * pow(1 - share, 0.95)) * MIN(0.7 + 3 * share, 1) * chance(&grown->seed, 0.55f, 1.2f);
        add_bough(grown, (loam_vec3){0, 3.1 + (height - 3) * share, 0}, 137.5 * i + chance(&grown->seed, -25, 25),
                  length, share);
    }
}

/// One rounded mass of a crown.
typedef struct lobe {
    loam_vec3 centre;
    double radius, card;
    int cards;
} lobe;

static void add_lobe(plant *grown, lobe mass, lobe crown)
{
    const double shade = chance(&grown->seed, 0.82f, 1.15f);
    for (int card = 0; card < mass.cards; card++) {
        const double rise = asin(1 - 1.6 * (card + 0.5) / mass.cards) * 180 / PI;
        const loam_vec3 out = heading(137.5 * card + chance(&grown->seed, 0, 50), rise);
        const loam_vec3 centre = moved(mass.centre, out, mass.radius * chance(&grown->seed, 0.55f, 0.95f));
        const double tilt = chance(&grown->seed, 0, 360), spin = chance(&grown->seed, 0, 360);
        const camera_axes axes = lm_axes_towards(moved(out, heading(tilt, spin), 0.85), heading(spin, tilt));
        for (int corner = 0; corner < 4; corner++) {
            const int u = corner & 1, v = corner / 2;
            const loam_vec3 at =
                moved(moved(centre, axes.right, (u - 0.5) * mass.card), axes.up, (v - 0.5) * mass.card);
            const loam_vec3 in_crown = vec3_scale(vec3_subtract(at, crown.centre), 1 / crown.radius);
            const loam_vec3 in_lobe = vec3_scale(vec3_subtract(at, mass.centre), 1 / mass.radius);
            const double openness = 0.6 * vec3_length(in_crown) + 0.2 * in_crown.y + 0.3 * in_lobe.y;
            add_vertex(grown, (sprout){at, moved(moved(in_crown, in_lobe, 0.8), upward, 0.35), u, v, openness, shade},
                       FOLIAGE);
        }
        join_grid(grown, 2, 2);
    }
}

static void grow_broadleaf(plant *grown)
{
    const lobe crown = {.centre = {0, 7.6, 0}, .radius = 5.6};
    const int lobes = 17;
    lm_paint_bark(&grown->pixels[WOOD], &grown->scratch, (paint){0.4f, 0.36f, 0.3f});
    lm_paint_leaves(&grown->pixels[FOLIAGE], (paint){0.265f, 0.365f, 0.155f}, 25, 70);
    add_limb(grown, (limb){{0, -0.6, 0}, {0.35, 4, 0.2}, {-0.1, 10, 0}, 0.34, 0.06, 8, 6});
    for (int i = 0; i < lobes; i++) {
        const loam_vec3 out =
            heading(137.5 * i + chance(&grown->seed, 0, 40), asin(1 - 1.6 * (i + 0.3) / lobes) * 180 / PI);
        const loam_vec3 centre = moved(moved(crown.centre, out, chance(&grown->seed, 2.3f, 4.6f)), upward, 0.8 * out.y);
        const loam_vec3 fork = {0.13, 2.2 + 0.4 * (centre.y - 4), 0.08};
        add_lobe(grown, (lobe){centre, chance(&grown->seed, 1.1f, 1.8f), 2.3, 12}, crown);
        add_limb(
            grown,
            (limb){fork, {0.6 * centre.x, 0.6 * fork.y + 0.4 * centre.y, 0.6 * centre.z}, centre, 0.11, 0.03, 3, 3});
    }
}

static void grow_bush(plant *grown)
{
    const lobe crown = {.centre = {0, 0.3, 0}, .radius = 1.15};
    lm_paint_leaves(&grown->pixels[FOLIAGE], (paint){0.26f, 0.345f, 0.17f}, 27, 70);
    for (int i = 0; i < 4; i++) {
        const loam_vec3 centre = moved((loam_vec3){0, i == 0 ? 0.8 : 0.4, 0}, heading(125 * i, 0), i == 0 ? 0.1 : 0.55);
        add_lobe(grown, (lobe){centre, 0.45, 1.05, 8}, crown);
    }
}

// A ball with slices taken off it.
static loam_vec3 rock_surface(loam_vec3 direction)
{
    uint64_t seed = 21;
    double radius = 1;
    for (int cut = 0; cut < 15; cut++) {
        const loam_vec3 normal = heading(137.5 * cut, chance(&seed, -50, 85));
        const double distance = chance(&seed, 0.5f, 0.85f);
        radius = MIN(radius, distance / MAX(vec3_dot(direction, normal), 1e-3));
    }
    return (loam_vec3){1.15 * radius * direction.x, 0.25 + 0.7 * radius * direction.y, 0.85 * radius * direction.z};
}

static void grow_rock(plant *grown)
{
    const int columns = 21, rows = 12;
    lm_paint_stone(&grown->pixels[WOOD], &grown->scratch);
    for (int i = 0; i < columns * rows; i++) {
        const int row = i / columns;
        const double bearing = 360.0 * (i % columns) / (columns - 1), rise = 89.9 - 170.0 * row / (rows - 1);
        const loam_vec3 at = rock_surface(heading(bearing, rise));
        const loam_vec3 normal = vec3_cross(vec3_subtract(rock_surface(heading(bearing, rise - 2)), at),
                                            vec3_subtract(at, rock_surface(heading(bearing + 2, rise))));
        const double out = (90 - rise) / 130;
        add_vertex(
            grown,
            (sprout){at, normal, out * lm_cos_degrees(bearing), out * lm_sin_degrees(bearing), 0.5 + 0.8 * at.y, 1},
            WOOD);
    }
    join_grid(grown, columns, rows);
}

static const struct {
    const char *name;
    void (*grow)(plant *grown);
    int32_t images;
} species[] = {
    {"conifer", grow_conifer, 2}, {"broadleaf", grow_broadleaf, 2}, {"bush", grow_bush, 2}, {"rock", grow_rock, 1}};

const char *loam_scatter_model(const loam_scatter *scatter, int32_t rule)
{
    if (!scatter || rule < 0 || rule >= LOAM_SCATTER_RULES) {
        return "";
    }
    return scatter->rules[rule].model[0] ? scatter->rules[rule].model : species[MIN(rule, 3)].name;
}

loam_model *loam_model_grow(const loam_allocator *given, const char *name, loam_error *error)
{
    int32_t kind = 0;
    while (kind < COUNT_OF(species) && !(name && strcmp(name, species[kind].name) == 0)) {
        kind++;
    }
    if (kind == COUNT_OF(species)) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT, "the model '%s' is not conifer, broadleaf, bush or rock",
                     name ? name : "");
        return NULL;
    }
    const loam_allocator allocator = allocator_or_default(given);
    plant *grown = lm_allocate_zeroed(&allocator, 1, sizeof *grown, error);
    if (!grown) {
        return NULL;
    }
    grown->allocator = allocator;
    grown->model = (loam_model){grown->vertices, grown->indices, grown->images, 0, 0, species[kind].images};
    for (int image = 0; image < 2; image++) {
        grown->images[image] = (loam_model_image){grown->pixels[image].texels[0], SWATCH_SIDE, SWATCH_SIDE};
    }
    grown->seed = 3;
    species[kind].grow(grown);
    return &grown->model;
}

void loam_model_destroy(loam_model *model)
{
    if (model) {
        const loam_allocator allocator = ((plant *)model)->allocator;
        lm_release(&allocator, model);
    }
}
