// Foliage is made of alpha-tested quads, called cards. Their normals point out of the crown and not off the card, so
// that a tree is lit as one mass.
#include "art/plants.h"

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"

#include <assert.h>

enum {
    WOOD,
    FOLIAGE
};

static const loam_vec3 upward = {0, 1, 0};

typedef struct plant_vertex {
    loam_vec3 position, normal;
    double u, v, openness, shade;
} plant_vertex;

static loam_vec3 moved(loam_vec3 point, loam_vec3 direction, double distance)
{
    return vec3_add(point, vec3_scale(direction, distance));
}

static loam_vec3 heading(double bearing, double rise)
{
    return (loam_vec3){lm_cos_degrees(bearing) * lm_cos_degrees(rise), lm_sin_degrees(rise),
                       lm_sin_degrees(bearing) * lm_cos_degrees(rise)};
}

static void add_vertex(plant *grown, plant_vertex made, int image)
{
    const loam_vec3 at = made.position, normal = vec3_normalise(made.normal);
    const float shade = (float)made.shade, sway = image == FOLIAGE ? (float)(0.04 * hypot(at.x, at.z) + 0.02) : 0;
    assert(grown->model.vertex_count < MOST_PLANT_VERTICES);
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

// Triangulates the vertices that were added last, which must form the rows of a grid.
static void join_grid(plant *grown, int columns, int rows)
{
    const int first = grown->model.vertex_count - columns * rows;
    assert(first >= 0 && grown->model.index_count + 6 * (columns - 1) * (rows - 1) <= MOST_PLANT_INDICES);
    const int corners[6] = {0, 1, columns, 1, columns + 1, columns};
    for (int cell = 0; cell < (columns - 1) * (rows - 1); cell++) {
        for (int i = 0; i < 6; i++) {
            grown->indices[grown->model.index_count++] =
                (uint32_t)(first + cell / (columns - 1) * columns + cell % (columns - 1) + corners[i]);
        }
    }
}

/// A trunk or branch: a tube along a quadratic Bézier curve from `foot` to `tip`, with `bend` as its control point.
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
            add_vertex(grown,
                       (plant_vertex){moved(centre, out, radius), out, angle / 360, along * length / 1.6,
                                      0.6 - 0.02 * centre.y, 1},
                       WOOD);
        }
    }
    join_grid(grown, wood.sides + 1, wood.rings);
}

/// What sets one conifer apart from another. Lengths are in metres.
typedef struct conifer {
    double height, bare; ///< The tree's height, and that of the bare trunk under the boughs.
    double reach, taper; ///< The longest bough, and the power by which they shorten upwards.
    double droop, raggedness;
    int boughs, tiers;
    paint needles;
} conifer;

// A bough is one kite-shaped card that sags, and whose sides hang down from its spine.
static void add_bough(plant *grown, loam_vec3 root, double bearing, double length, double rise, double share)
{
    static const double corners[4][2] = {{-1, BOUGH_SHOULDER}, {0, 0}, {0, 1}, {1, BOUGH_SHOULDER}};
    const loam_vec3 out = heading(bearing, 0), aside = heading(bearing + 90, random_in_range(&grown->seed, -22, 22));
    const double shade = random_in_range(&grown->seed, 0.75f, 1.2f), width = MIN(0.55 * length, 0.55 + 0.27 * length);
    for (int i = 0; i < 4; i++) {
        const double side = corners[i][0], along = corners[i][1];
        const loam_vec3 spine = moved(moved(root, out, length * along), upward, length * rise * along);
        const loam_vec3 at = moved(moved(spine, aside, width * side), upward, -0.85 * width * fabs(side));
        const loam_vec3 normal = moved(moved(out, upward, 0.85 - 0.45 * fabs(side)), aside, 0.45 * side);
        const double openness = 0.1 + 0.35 * share + 0.8 * along;
        add_vertex(grown, (plant_vertex){at, normal, 0.5 + 0.5 * side, 1 - along, openness, shade}, FOLIAGE);
    }
    join_grid(grown, 2, 2);
}

// Boughs grow in tiers, and some sides of some tiers have lost theirs.
static void grow_conifer(plant *grown, conifer tree)
{
    uint64_t *seed = &grown->seed;
    lm_paint_bark(&grown->pixels[WOOD], &grown->scratch, (paint){0.36f, 0.32f, 0.28f}, 0);
    lm_paint_bough(&grown->pixels[FOLIAGE], tree.needles);
    add_limb(grown, (limb){{0, -0.6, 0}, {0.15, 8, 0}, {0, tree.height, 0}, 0.015 * tree.height, 0.02, 6, 5});
    for (int i = tree.boughs - 1; i >= 0; i--) {
        const double even = (double)i / tree.boughs, tiered = floor(even * tree.tiers + 0.5) / tree.tiers;
        const double share = pow(0.55 * even + 0.45 * tiered, 0.8),
                     bearing = 137.5 * i + random_in_range(seed, -25, 25);
        const double lopsided =
            1 + tree.raggedness * lm_sin_degrees(bearing + 1100 * share) * lm_cos_degrees(500 * share);
        const double length = (0.4 + tree.reach * pow(1 - share, tree.taper)) * MIN(0.6 + 3 * share, 1) * lopsided *
                              random_in_range(seed, 0.65f, 1.15f);
        const double rise = -tree.droop + (0.55 + tree.droop) * share * share + random_in_range(seed, -0.12f, 0.12f);
        add_bough(grown, (loam_vec3){0, tree.bare + (tree.height - tree.bare - 0.3) * share, 0}, bearing, length, rise,
                  share);
    }
}

static void grow_spruce(plant *grown)
{
    grow_conifer(grown, (conifer){20, 3.2, 3.5, 0.85, 0.62, 0.35, 124, 21, {0.235f, 0.295f, 0.16f}});
}

static void grow_fir(plant *grown)
{
    grow_conifer(grown, (conifer){15, 1.7, 4.1, 1, 0.25, 0.3, 114, 14, {0.255f, 0.32f, 0.16f}});
}

/// One rounded mass of a crown.
typedef struct lobe {
    loam_vec3 centre;
    double radius, card;
    int cards;
} lobe;

static void add_lobe(plant *grown, lobe mass, lobe crown, double flatness)
{
    const double shade = random_in_range(&grown->seed, 0.82f, 1.15f);
    for (int card = 0; card < mass.cards; card++) {
        const double rise = asin(1 - 1.6 * (card + 0.5) / mass.cards) * 180 / PI;
        const loam_vec3 out = heading(137.5 * card + random_in_range(&grown->seed, 0, 50), rise);
        const loam_vec3 centre = moved(mass.centre, out, mass.radius * random_in_range(&grown->seed, 0.5f, 1.05f));
        const double tilt = random_in_range(&grown->seed, 0, 360), spin = random_in_range(&grown->seed, 0, 360);
        const camera_axes axes = lm_axes_towards(moved(out, heading(tilt, spin), 0.85), heading(spin, tilt));
        for (int corner = 0; corner < 4; corner++) {
            const int u = corner & 1, v = corner / 2;
            loam_vec3 at = moved(moved(centre, axes.right, (u - 0.5) * mass.card), axes.up, (v - 0.5) * mass.card);
            const loam_vec3 in_lobe = vec3_scale(vec3_subtract(at, mass.centre), 1 / mass.radius);
            at.y -= flatness * (at.y - mass.centre.y);
            const loam_vec3 in_crown = vec3_scale(vec3_subtract(at, crown.centre), 1 / crown.radius);
            const double openness = 0.62 * vec3_length(in_crown) + 0.2 * in_crown.y + 0.3 * in_lobe.y;
            add_vertex(grown,
                       (plant_vertex){at, moved(moved(in_crown, in_lobe, 0.9), upward, 0.3), u, v, openness, shade},
                       FOLIAGE);
        }
        join_grid(grown, 2, 2);
    }
}

/// A tree whose limbs each end in a lobe. Lengths are in metres.
typedef struct crown_shape {
    double middle, width, rise; ///< The crown's centre, and how far lobes lie from it, across and up.
    double trunk, lean;
    double lobe, flatness;
    int lobes, cards;
} crown_shape;

static void grow_crown(plant *grown, crown_shape tree)
{
    uint64_t *seed = &grown->seed;
    const lobe crown = {.centre = {tree.lean, tree.middle, 0}, .radius = (tree.width + tree.rise) / 2 + tree.lobe};
    const loam_vec3 top = {tree.lean, tree.middle + 0.8 * tree.rise, 0};
    add_limb(grown, (limb){{0, -0.6, 0}, {0, 0.5 * top.y, 0.4}, top, tree.trunk, 0.04, 7, 6});
    for (int i = 0; i < tree.lobes; i++) {
        const double up = 1 - 1.85 * (i + 0.3) / tree.lobes;
        const loam_vec3 out = heading(137.5 * i + random_in_range(seed, 0, 40), 0);
        const double reach = tree.width * sqrt(1 - up * up) * random_in_range(seed, 0.5f, 1.15f);
        const loam_vec3 centre = moved(moved(crown.centre, out, reach), upward, up * tree.rise);
        const double fork = MAX(centre.y - (0.9 - tree.flatness) * reach - 0.5, 1.8);
        const double radius = tree.lobe * random_in_range(seed, 0.65f, 1.2f);
        add_lobe(grown, (lobe){centre, radius, 0.7 * (radius + tree.lobe), tree.cards}, crown, tree.flatness);
        const loam_vec3 foot = {tree.lean * pow(fork / top.y, 2), fork, 0.15};
        const loam_vec3 bend = {0.65 * centre.x, 0.65 * fork + 0.35 * centre.y, 0.65 * centre.z};
        add_limb(grown, (limb){foot, bend, centre, 0.3 * tree.trunk, 0.025, 3, 3});
    }
}

static void grow_pine(plant *grown)
{
    lm_paint_bark(&grown->pixels[WOOD], &grown->scratch, (paint){0.42f, 0.35f, 0.29f}, 0);
    lm_paint_tufts(&grown->pixels[FOLIAGE], (paint){0.25f, 0.305f, 0.165f});
    grow_crown(grown, (crown_shape){12.5, 2.9, 5, 0.27, 0.7, 1.35, 0.45, 21, 9});
}

static void grow_oak(plant *grown)
{
    lm_paint_bark(&grown->pixels[WOOD], &grown->scratch, (paint){0.36f, 0.32f, 0.28f}, 0);
    lm_paint_leaves(&grown->pixels[FOLIAGE], (paint){0.275f, 0.345f, 0.145f}, 23, 66);
    grow_crown(grown, (crown_shape){6.8, 5.2, 3.9, 0.5, 0.3, 1.65, 0.2, 24, 10});
}

static void grow_beech(plant *grown)
{
    lm_paint_bark(&grown->pixels[WOOD], &grown->scratch, (paint){0.36f, 0.32f, 0.28f}, 0);
    lm_paint_leaves(&grown->pixels[FOLIAGE], (paint){0.285f, 0.36f, 0.15f}, 22, 66);
    grow_crown(grown, (crown_shape){8.4, 3.9, 5.8, 0.36, -0.4, 1.55, 0.25, 25, 9});
}

static void grow_birch(plant *grown)
{
    lm_paint_bark(&grown->pixels[WOOD], &grown->scratch, (paint){0.72f, 0.71f, 0.66f}, 1);
    lm_paint_leaves(&grown->pixels[FOLIAGE], (paint){0.335f, 0.4f, 0.17f}, 18, 60);
    grow_crown(grown, (crown_shape){8.8, 2.3, 4.8, 0.17, 0.9, 1.15, -0.3, 22, 8});
}

static void grow_thicket(plant *grown, double height, double spread, double flatness)
{
    const lobe crown = {.centre = {0, 0.1, 0}, .radius = 1.25};
    for (int i = 0; i < 6; i++) {
        const double out = spread * sqrt(i / 5.0), size = random_in_range(&grown->seed, 0.7f, 1.1f) - 0.04 * i;
        const loam_vec3 centre = moved((loam_vec3){0, height * (1 - 0.13 * i), 0}, heading(137.5 * i, 0), out);
        add_lobe(grown, (lobe){centre, 0.45 * size, size, 6}, crown, flatness);
    }
    grown->pixels[WOOD] = grown->pixels[FOLIAGE];
}

static void grow_shrub(plant *grown)
{
    lm_paint_leaves(&grown->pixels[FOLIAGE], (paint){0.275f, 0.335f, 0.16f}, 25, 52);
    grow_thicket(grown, 1, 0.85, -0.1);
}

static void grow_juniper(plant *grown)
{
    lm_paint_tufts(&grown->pixels[FOLIAGE], (paint){0.27f, 0.33f, 0.19f});
    grow_thicket(grown, 0.55, 1.1, 0.25);
}

static void grow_scrub(plant *grown)
{
    lm_paint_leaves(&grown->pixels[FOLIAGE], (paint){0.43f, 0.43f, 0.3f}, 15, 80);
    grow_thicket(grown, 0.55, 0.6, 0);
}

/// A rock: an ellipsoid that is cut by random planes.
typedef struct stone {
    loam_vec3 centre, size;
    uint64_t seed;
    int columns, rows;
} stone;

static loam_vec3 stone_surface(stone rock, loam_vec3 direction)
{
    double radius = 1;
    for (int cut = 0; cut < 11; cut++) {
        const loam_vec3 normal = heading(137.5 * cut, random_in_range(&rock.seed, -15, 80));
        const double distance = random_in_range(&rock.seed, 0.38f, 0.8f);
        radius = MIN(radius, distance / MAX(vec3_dot(direction, normal), 1e-3));
    }
    return moved(rock.centre,
                 (loam_vec3){rock.size.x * direction.x, rock.size.y * direction.y, rock.size.z * direction.z}, radius);
}

static void add_stone(plant *grown, stone rock)
{
    for (int i = 0; i < rock.columns * rock.rows; i++) {
        const int row = i / rock.columns;
        const double bearing = 360.0 * (i % rock.columns) / (rock.columns - 1);
        const double rise = 89.9 - 135.0 * row / (rock.rows - 1), out = (90 - rise) / 150 * sqrt(rock.size.x);
        const loam_vec3 at = stone_surface(rock, heading(bearing, rise));
        const loam_vec3 normal = vec3_cross(vec3_subtract(stone_surface(rock, heading(bearing, rise - 2)), at),
                                            vec3_subtract(at, stone_surface(rock, heading(bearing + 2, rise))));
        const double u = out * lm_cos_degrees(bearing), v = out * lm_sin_degrees(bearing);
        add_vertex(grown, (plant_vertex){at, normal, u, v, 0.3 + 1.1 * at.y, 1}, WOOD);
    }
    join_grid(grown, rock.columns, rock.rows);
}

static void grow_boulder(plant *grown)
{
    lm_paint_stone(&grown->pixels[WOOD], &grown->scratch);
    add_stone(grown, (stone){{0, 0.2, 0}, {1.2, 1.15, 0.95}, 21, 15, 8});
}

static void grow_slab(plant *grown)
{
    lm_paint_stone(&grown->pixels[WOOD], &grown->scratch);
    add_stone(grown, (stone){{0, 0.1, 0}, {1.6, 0.6, 1}, 5, 13, 7});
    add_stone(grown, (stone){{0.5, 0.15, 0.8}, {0.6, 0.5, 0.5}, 8, 8, 5});
}

static void grow_stones(plant *grown)
{
    lm_paint_stone(&grown->pixels[WOOD], &grown->scratch);
    for (int i = 0; i < 5; i++) {
        const double size = 0.7 - 0.1 * i;
        const loam_vec3 centre = moved((loam_vec3){0, 0.15, 0}, heading(137.5 * i, 0), 0.65 * sqrt(i));
        add_stone(grown, (stone){centre, {size, 0.8 * size, 0.8 * size}, 30 + (uint64_t)i, 7, 5});
    }
}

static const struct {
    const char *name, *mix;
    void (*grow)(plant *grown);
    int32_t images;
} species[] = {
    {"spruce", "conifer", grow_spruce, 2}, {"fir", "conifer", grow_fir, 2},       {"pine", "conifer", grow_pine, 2},
    {"oak", "broadleaf", grow_oak, 2},     {"beech", "broadleaf", grow_beech, 2}, {"birch", "broadleaf", grow_birch, 2},
    {"shrub", "bush", grow_shrub, 2},      {"juniper", "bush", grow_juniper, 2},  {"scrub", "scrub", grow_scrub, 2},
    {"boulder", "rock", grow_boulder, 1},  {"slab", "rock", grow_slab, 1},        {"stones", "rock", grow_stones, 1},
};

const char *loam_model_species(const char *name, int32_t index)
{
    int32_t found = 0;
    for (int32_t kind = 0; name && kind < COUNT_OF(species); kind++) {
        if (strcmp(name, species[kind].mix) == 0 && found++ == index) {
            return species[kind].name;
        }
    }
    return index == 0 ? name : NULL;
}

const char *loam_scatter_model(const loam_scatter *scatter, int32_t rule)
{
    static const char *const usual[] = {"conifer", "broadleaf", "bush", "rock"};
    if (!scatter || rule < 0 || rule >= LOAM_MAX_SCATTER_RULES) {
        return "";
    }
    return scatter->rules[rule].model[0] ? scatter->rules[rule].model : usual[MIN(rule, 3)];
}

loam_model *loam_model_create(const loam_allocator *given, const char *name, loam_error *error)
{
    int32_t kind = 0;
    while (kind < COUNT_OF(species) && !(name && strcmp(loam_model_species(name, 0), species[kind].name) == 0)) {
        kind++;
    }
    if (kind == COUNT_OF(species)) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT,
                     "the model '%s' is not conifer, broadleaf, bush, scrub, rock or a species of those",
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
