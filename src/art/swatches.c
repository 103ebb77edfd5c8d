#include "art/swatches.h"

#include "base/maths/maths.h"
#include "base/maths/srgb.h"
#include "base/memory.h"

#include <assert.h>

static const loam_texturing built_in[LOAM_BUILT_IN_LAYERS] = {
    [LOAM_LAYER_GRASS] = {{0.285, 0.33, 0.165}, 2.5, 0.9, 0.9, 1, {0}},
    [LOAM_LAYER_DIRT] = {{0.335, 0.305, 0.23}, 3, 0.95, 0.8, 0.3, {0}},
    [LOAM_LAYER_ROCK] = {{0.355, 0.353, 0.335}, 5, 0.85, 1, 0.25, {0}},
    [LOAM_LAYER_SAND] = {{0.6, 0.55, 0.45}, 3, 0.85, 0.42, 0.15, {0}},
    [LOAM_LAYER_SNOW] = {{0.8, 0.825, 0.86}, 5, 0.55, 0.9, 0, {0}},
    [LOAM_LAYER_DRY_GRASS] = {{0.375, 0.365, 0.225}, 2.5, 0.9, 0.88, 0.6, {0}},
    [LOAM_LAYER_GRAVEL] = {{0.43, 0.41, 0.355}, 1.6, 0.85, 0.55, 0.6, {0}},
    [LOAM_LAYER_MUD] = {{0.28, 0.235, 0.18}, 3, 0.45, 0.8, 0.4, {0}},
};

loam_texturing loam_layer_texturing(loam_layer layer)
{
    if (layer >= 0 && layer < LOAM_BUILT_IN_LAYERS) {
        return built_in[layer];
    }
    loam_texturing laid = built_in[LOAM_LAYER_DIRT];
    if (layer == LOAM_BUILT_IN_LAYERS) {
        // The first free layer is a neutral grey. It passes for tarmac, and takes on any colour that it is tinted with.
        laid.colour = (loam_colour){0.24, 0.24, 0.24};
        return laid;
    }
    const double hue = 137.5 * (int)layer;
    laid.colour = lm_srgb_colour((loam_vec3){0.16 + 0.09 * lm_cos_degrees(hue), 0.15 + 0.07 * lm_cos_degrees(hue + 120),
                                             0.13 + 0.08 * lm_cos_degrees(hue + 240)});
    return laid;
}

static int wrapped(int x, int z)
{
    return (z & (SWATCH_SIDE - 1)) * SWATCH_SIDE + (x & (SWATCH_SIDE - 1));
}

// A distant, transposed texel. Reading the noise there gives a second, unrelated noise at no cost.
static int elsewhere(int at)
{
    return wrapped(at / SWATCH_SIDE + 187, at % SWATCH_SIDE + 311);
}

static paint shade_by(paint base, float brightness, float warmth)
{
    const float scale = MAX(1 + brightness, 0.15f);
    return (paint){base.red * scale * (1 + warmth), base.green * scale, base.blue * scale * (1 - warmth)};
}

typedef struct soil {
    float broad_shade, fine_shade, warmth;
    float broad_height, fine_height;
} soil;

static void lay_soil(swatch *painted, paint colour, soil kind)
{
    for (int i = 0; i < SWATCH_TEXELS; i++) {
        const float broad = painted->broad[i], fine = painted->fine[i];
        painted->colours[i] = shade_by(colour, kind.broad_shade * broad + kind.fine_shade * fine,
                                       kind.warmth * painted->broad[elsewhere(i)]);
        painted->heights[i] = kind.broad_height * broad + kind.fine_height * fine;
    }
}

// Paints one stone: a lump with a few flat sides, half sunk in the surface.
static void drop_stone(swatch *painted, uint64_t *seed, float radius, paint colour)
{
    const int centre_x = (int)random_in_range(seed, 0, SWATCH_SIDE),
              centre_z = (int)random_in_range(seed, 0, SWATCH_SIDE);
    const float base = MIN(painted->heights[wrapped(centre_x, centre_z)], 3), turn = random_in_range(seed, 0, 360);
    float sides[6][2];
    for (int i = 0; i < 6; i++) {
        const double angle = turn + 60 * (float)i + random_in_range(seed, -20, 20),
                     reach = radius * random_in_range(seed, 0.55f, 1);
        sides[i][0] = (float)(lm_cos_degrees(angle) / reach);
        sides[i][1] = (float)(lm_sin_degrees(angle) / reach);
    }
    const int reach = (int)(1.5f * radius) + 1;
    for (int z = -reach; z <= reach; z++) {
        for (int x = -reach; x <= reach; x++) {
            float out = (float)(x * x + z * z) / (1.4f * radius * radius);
            for (int i = 0; i < 6; i++) {
                out = MAX(out, sides[i][0] * (float)x + sides[i][1] * (float)z);
            }
            const int at = wrapped(centre_x + x, centre_z + z);
            const float height = base + 0.45f * radius * sqrtf(MAX(1 - out * out, 0));
            if (out < 1 && height > painted->heights[at]) {
                painted->heights[at] = height;
                painted->colours[at] = shade_by(colour, 0.08f * painted->fine[at] - 0.2f * out * out, 0);
            } else if (out < 1.4f) {
                painted->colours[at] = paint_scale(painted->colours[at], 0.87f);
            }
        }
    }
}

static void drop_stones(swatch *painted, uint64_t seed, int count, float largest, paint colour)
{
    for (int i = 0; i < count; i++) {
        const float size = random_in_range(&seed, 0, 1), brightness = random_in_range(&seed, -0.4f, 0.35f);
        const paint own = shade_by(colour, brightness, random_in_range(&seed, -0.06f, 0.14f));
        drop_stone(painted, &seed, 1.3f + largest * size * size * size * size, own);
    }
}

// Blades lean with their neighbours, and lighten towards the tip.
static void grow_blades(swatch *painted, uint64_t seed, int count, paint green, paint dry)
{
    for (int blade = 0; blade < count; blade++) {
        float x = random_in_range(&seed, 0, SWATCH_SIDE), z = random_in_range(&seed, 0, SWATCH_SIDE);
        const int root = wrapped((int)x, (int)z), length = (int)random_in_range(&seed, 6, 15);
        const float vigour = painted->broad[root], dryness = painted->broad[elsewhere(root)];
        const double angle = 70 * dryness + random_in_range(&seed, -110, 110);
        const float step_x = (float)lm_cos_degrees(angle), step_z = (float)lm_sin_degrees(angle);
        const paint own =
            paint_mix(green, dry, smooth_step(0.3f, 3.2f, 0.6f * dryness + random_in_range(&seed, -1, 2)));
        const float brightness = 0.11f * vigour + random_in_range(&seed, -0.25f, 0.25f);
        for (int i = 0; i < length; i++) {
            const int at = wrapped((int)(x + SWATCH_SIDE), (int)(z + SWATCH_SIDE));
            const float along = (float)i / (float)length;
            painted->colours[at] =
                paint_mix(painted->colours[at], shade_by(own, brightness + 0.5f * along - 0.25f, 0), 0.8f);
            painted->heights[at] += 0.35f * along;
            x += step_x;
            z += step_z;
        }
    }
}

// Paints rock as Voronoi blocks of four sizes. Each block is a slanting face that stands out from its neighbours or
// sinks behind them.
static void break_rock(swatch *painted)
{
    voronoi_lattice lattices[] = {
        {.size = {4, 3}}, {.size = {9, 8}, .seed = 1}, {.size = {17, 25}, .seed = 2}, {.size = {47, 53}, .seed = 3}};
    static const float heights[] = {44, 21, 8, 2.6f};
    for (int i = 0; i < SWATCH_TEXELS; i++) {
        const int row = i / SWATCH_SIDE, column = i % SWATCH_SIDE;
        const float broad = painted->broad[i], other = painted->broad[elsewhere(i)];
        const float x = ((float)column + 4 * broad) / SWATCH_SIDE, z = ((float)row + 4 * other) / SWATCH_SIDE;
        // Water stains run down the rock, and its strata run across.
        const float stain = painted->broad[wrapped(4 * column, row)];
        const float bed = painted->broad[wrapped(column, 4 * row + (int)(14 * broad))];
        float height = 2 * broad + 1.1f * bed + 0.3f * painted->fine[i], warmth = 0.025f * other + 0.02f * bed;
        float brightness = 0.06f * (other + painted->fine[i] + stain + bed);
        for (int size = 0; size < COUNT_OF(heights); size++) {
            voronoi_cell block = lm_voronoi_at(&lattices[size], x, z);
            const float tilt = random_in_range(&block.seed, -0.8f, 0.8f) * block.x +
                               random_in_range(&block.seed, -0.4f, 0.6f) * block.z;
            const float bevel = smooth_step(0, 0.1f + 0.08f * (float)size, block.border);
            const float crack = smooth_step(0.035f * (float)(size + 1), 0, block.border) *
                                smooth_step(-0.6f, 1, size & 1 ? other : broad);
            height += heights[size] * (bevel * (tilt + random_in_range(&block.seed, -0.05f, 0.15f)) - 0.06f * crack);
            brightness += random_in_range(&block.seed, -0.1f, 0.1f) + 0.22f * bevel * tilt - 0.42f * crack;
            warmth += random_in_range(&block.seed, -0.015f, 0.015f);
        }
        painted->heights[i] = height;
        painted->colours[i] = shade_by((paint){1, 1, 1}, brightness, warmth);
    }
}

// Paints the ripples that wind leaves in sand, which climb gently and fall steeply.
static void blow_ripples(swatch *painted)
{
    lm_paint_noise(painted->broad, SWATCH_SIDE, (octaves){4, 3, 0.35f, 40});
    for (int i = 0; i < SWATCH_TEXELS; i++) {
        const int row = i / SWATCH_SIDE;
        const float phase = (float)(19 * (i % SWATCH_SIDE) + 6 * row) / SWATCH_SIDE + 0.4f * painted->broad[i] + 16;
        const float along = phase - (float)(int)phase;
        const float crest = along < 0.68f ? smooth_step(0, 0.68f, along) : smooth_step(1, 0.68f, along);
        const float strength = smooth_step(-2.2f, 1, painted->broad[elsewhere(i)]);
        painted->heights[i] += 1.7f * (crest - 0.5f) * strength;
        painted->colours[i] = paint_scale(painted->colours[i], 1 + 0.05f * (crest - 0.5f) * strength);
    }
}

// Turf is lumpy with tussocks, and with darker patches of other plants.
static void raise_tussocks(swatch *painted, uint64_t seed)
{
    for (int tussock = 0; tussock < 1100; tussock++) {
        const int centre_x = (int)random_in_range(&seed, 0, SWATCH_SIDE),
                  centre_z = (int)random_in_range(&seed, 0, SWATCH_SIDE);
        const float size_share = random_in_range(&seed, 0, 1), radius = 2.5f + 6 * size_share * size_share * size_share,
                    hue = random_in_range(&seed, -0.2f, 0.1f);
        const int reach =
            painted->broad[wrapped(centre_x, centre_z)] > random_in_range(&seed, -0.7f, 1.2f) ? (int)radius + 2 : -1;
        for (int z = -reach; z <= reach; z++) {
            for (int x = -reach; x <= reach; x++) {
                const int at = wrapped(centre_x + x, centre_z + z);
                const float share =
                    smooth_step(1.2f, 0, (float)(x * x + z * z) / (radius * radius) + 0.3f * painted->fine[at]);
                painted->heights[at] += 0.45f * radius * share;
                painted->colours[at] = shade_by(painted->colours[at], share * (hue - 0.17f), 0.6f * share * hue);
            }
        }
    }
}

void lm_swatch_paint(swatch *painted, int32_t layer)
{
    const paint white = {1, 1, 1};
    lm_paint_noise(painted->broad, SWATCH_SIDE, (octaves){4, 6, 0.66f, 10 + (uint32_t)layer});
    lm_paint_noise(painted->fine, SWATCH_SIDE, (octaves){64, 3, 1, 20 + (uint32_t)layer});
    switch (layer) {
    case LOAM_LAYER_GRASS:
        lay_soil(painted, (paint){0.6f, 0.5f, 0.5f}, (soil){0.15f, 0.15f, 0.05f, 1.5f, 0.2f});
        grow_blades(painted, 1, 42000, white, (paint){1.8f, 1.3f, 1.7f});
        raise_tussocks(painted, 6);
        break;
    case LOAM_LAYER_DIRT:
        lay_soil(painted, white, (soil){0.11f, 0.09f, 0.035f, 2.2f, 0.35f});
        drop_stones(painted, 2, 1500, 6, (paint){1.25f, 1.35f, 1.55f});
        break;
    case LOAM_LAYER_ROCK:
        break_rock(painted);
        break;
    case LOAM_LAYER_SAND:
        lay_soil(painted, white, (soil){0.035f, 0.05f, 0.015f, 0.5f, 0.06f});
        blow_ripples(painted);
        break;
    case LOAM_LAYER_SNOW:
        lay_soil(painted, white, (soil){0.012f, 0.012f, 0.003f, 1.3f, 0.05f});
        break;
    case LOAM_LAYER_DRY_GRASS:
        lay_soil(painted, (paint){0.6f, 0.52f, 0.55f}, (soil){0.15f, 0.15f, 0.05f, 1.5f, 0.2f});
        grow_blades(painted, 3, 36000, (paint){0.85f, 0.95f, 0.8f}, (paint){1.4f, 1.25f, 1.5f});
        raise_tussocks(painted, 7);
        break;
    case LOAM_LAYER_GRAVEL:
        lay_soil(painted, (paint){0.9f, 0.84f, 0.74f}, (soil){0.12f, 0.12f, 0.03f, 1.2f, 0.2f});
        drop_stones(painted, 4, 5000, 6, white);
        break;
    default:
        assert(layer == LOAM_LAYER_MUD);
        lay_soil(painted, white, (soil){0.16f, 0.05f, 0.03f, 3, 0.12f});
        drop_stones(painted, 5, 200, 4, (paint){1.3f, 1.4f, 1.5f});
    }
}
