// Paints the textures of the built-in models: bark, stone, needles and leaves. Colours here are sRGB, and positions are
// in texels.
#include "art/plants.h"
#include "base/maths/maths.h"

typedef struct pen {
    float x, y, angle;
} pen;

static void set_texel(plant_image *image, int index, paint colour, uint8_t alpha)
{
    const float channels[] = {colour.red, colour.green, colour.blue};
    for (int i = 0; i < 3; i++) {
        const float share = channels[i];
        image->texels[index][i] = (uint8_t)(255 * CLAMP(share, 0.0f, 1.0f));
    }
    image->texels[index][3] = alpha;
}

// Clear texels have the foliage's colour, or filtering would fringe it.
static void clear_to(plant_image *image, paint colour)
{
    for (int i = 0; i < SWATCH_TEXELS; i++) {
        set_texel(image, i, colour, 0);
    }
}

static pen advanced(pen from, float distance, float turn)
{
    return (pen){from.x + distance * (float)lm_sin_degrees(from.angle),
                 from.y - distance * (float)lm_cos_degrees(from.angle), from.angle + turn};
}

// Paints one leaf or twig. A leaf is widest in its middle, and lighter on one side of its rib. A twig tapers.
static void stroke(plant_image *image, pen from, float length, float width, paint colour, bool is_leaf)
{
    const float along_x = (float)lm_sin_degrees(from.angle), along_y = (float)-lm_cos_degrees(from.angle);
    const float end_x = from.x + length * along_x, end_y = from.y + length * along_y;
    const int last_x = (int)MIN(MAX(from.x, end_x) + width, SWATCH_SIDE - 3),
              last_y = (int)MIN(MAX(from.y, end_y) + width, SWATCH_SIDE - 3);
    for (int y = (int)MAX(MIN(from.y, end_y) - width, 2); y <= last_y; y++) {
        for (int x = (int)MAX(MIN(from.x, end_x) - width, 2); x <= last_x; x++) {
            const float along = (((float)x - from.x) * along_x + ((float)y - from.y) * along_y) / length;
            const float aside = ((float)x - from.x) * along_y - ((float)y - from.y) * along_x;
            const float reach = width * (is_leaf ? 4 * along * (1 - along) * (1.25f - 0.5f * along) : 1 - 0.4f * along);
            if (along >= 0 && along <= 1 && fabsf(aside) < reach) {
                set_texel(image, y * SWATCH_SIDE + x, paint_scale(colour, aside > 0 ? 1.06f : 0.94f), 255);
            }
        }
    }
}

void lm_paint_bark(plant_image *image, swatch *scratch, paint colour, float papery)
{
    lm_paint_noise(scratch->broad, SWATCH_SIDE, (octaves){8, 5, 0.6f, 50});
    voronoi_lattice plates = {.size = {22, 5}, .seed = 7};
    for (int i = 0; i < SWATCH_TEXELS; i++) {
        const int row = i / SWATCH_SIDE;
        const float noise = scratch->broad[i];
        const voronoi_cell plate =
            lm_voronoi_at(&plates, ((float)(i % SWATCH_SIDE) + 4 * noise) / SWATCH_SIDE, (float)row / SWATCH_SIDE);
        const float furrows = 0.6f + 0.45f * smooth_step(0, 0.3f, plate.border);
        const float scars =
            0.3f +
            0.7f * smooth_step(1.1f, 0.7f, scratch->broad[(4 * row * SWATCH_SIDE + i % SWATCH_SIDE) % SWATCH_TEXELS]);
        set_texel(image, i, paint_scale(colour, furrows + papery * (scars - furrows) + 0.08f * noise), 255);
    }
}

void lm_paint_stone(plant_image *image, swatch *scratch)
{
    lm_swatch_paint(scratch, LOAM_LAYER_ROCK);
    for (int i = 0; i < SWATCH_TEXELS; i++) {
        const float lichen = smooth_step(0.2f, 1.1f, scratch->broad[i] + 0.4f * scratch->fine[i]);
        const paint colour = paint_mix((paint){0.34f, 0.335f, 0.32f}, (paint){0.265f, 0.285f, 0.2f}, lichen);
        // Models have no bump map, so light from one side is baked into the colour.
        const float relief = scratch->heights[i] - scratch->heights[(i + 2 * SWATCH_SIDE + 1) % SWATCH_TEXELS];
        set_texel(image, i,
                  paint_scale(colour, 0.25f + 0.75f * scratch->colours[i].green + 0.05f * scratch->fine[i] +
                                          0.08f * CLAMP(relief, -3.0f, 3.0f)),
                  255);
    }
}

// Paints a twig with its needles. New growth at the tip is lighter.
static void paint_shoot(plant_image *image, uint64_t *seed, pen from, float length, paint colour)
{
    const paint old = paint_scale(colour, 0.85f),
                young = {1.3f * colour.red, 1.25f * colour.green, 1.15f * colour.blue};
    stroke(image, from, length, 1.5f, (paint){0.25f, 0.21f, 0.14f}, false);
    for (int needle = 0; needle < (int)length; needle++) {
        const float along = (float)needle / length;
        const pen root = advanced(from, (float)needle, (needle & 1 ? 1.0f : -1.0f) * random_in_range(seed, 15, 60));
        stroke(image, root, random_in_range(seed, 6, 11), 0.95f,
               paint_scale(paint_mix(old, young, along * along), random_in_range(seed, 0.85f, 1.15f)), false);
    }
}

void lm_paint_bough(plant_image *image, paint colour)
{
    uint64_t seed = 11;
    clear_to(image, colour);
    const pen stem = {SWATCH_SIDE / 2.0f, SWATCH_SIDE - 4, 0};
    stroke(image, stem, 440, 4, (paint){0.27f, 0.21f, 0.15f}, false);
    for (int twig = 0; twig < 16; twig++) {
        const float along = (float)twig / 16, side = twig & 1 ? 1 : -1;
        const float length = (345 - 335 * along) * random_in_range(&seed, 0.82f, 1);
        const pen root = advanced(stem, 40 + 410 * along, side * random_in_range(&seed, 38, 46));
        const paint own = paint_scale(colour, random_in_range(&seed, 0.8f, 1.15f));
        for (int shoot = 1; (float)shoot * 11 < length - 12; shoot++) {
            const float out = (float)shoot * 11 / length;
            const pen fork = advanced(root, out * length, (shoot & 1 ? 1.0f : -1.0f) * random_in_range(&seed, 25, 48));
            paint_shoot(image, &seed, fork, random_in_range(&seed, 18, 42) * (1.15f - 0.75f * out),
                        paint_scale(own, 0.55f + 0.4f * out + random_in_range(&seed, 0, 0.4f)));
        }
        paint_shoot(image, &seed, root, length, own);
    }
    paint_shoot(image, &seed, advanced(stem, 420, 0), 70, colour);
}

void lm_paint_tufts(plant_image *image, paint colour)
{
    uint64_t seed = 13;
    clear_to(image, colour);
    for (int tuft = 0; tuft < 52; tuft++) {
        const pen middle = {SWATCH_SIDE / 2.0f, SWATCH_SIDE / 2.0f, random_in_range(&seed, 0, 360)};
        const pen root = advanced(middle, 185 * sqrtf(random_in_range(&seed, 0, 1)), 0);
        const paint own = paint_scale(colour, 0.8f + 0.004f * (float)tuft);
        for (int shoot = 0; shoot < 5; shoot++) {
            paint_shoot(image, &seed, advanced(root, 0, random_in_range(&seed, -75, 75)),
                        random_in_range(&seed, 28, 58), own);
        }
    }
}

void lm_paint_leaves(plant_image *image, paint colour, float leaf_length, int twigs)
{
    uint64_t seed = 12;
    clear_to(image, colour);
    for (int twig = 0; twig < twigs; twig++) {
        // Those painted first lie deeper, in the others' shade.
        const float depth = (float)twig / (float)twigs, angle = random_in_range(&seed, 0, 360),
                    length = random_in_range(&seed, 50, 95);
        const float out = (SWATCH_SIDE / 2.0f - length - leaf_length) * sqrtf(random_in_range(&seed, 0, 1));
        const pen root =
            advanced((pen){SWATCH_SIDE / 2.0f, SWATCH_SIDE / 2.0f, angle}, out, random_in_range(&seed, -55, 55));
        const float shade = 0.72f + 0.3f * depth + random_in_range(&seed, 0, 0.12f);
        stroke(image, root, length, 1.4f, (paint){0.25f, 0.2f, 0.14f}, false);
        for (int leaf = 0; leaf < 9; leaf++) {
            const pen stalk =
                advanced(root, length * (float)leaf / 8, (leaf & 1 ? 1.0f : -1.0f) * random_in_range(&seed, 20, 80));
            const paint own = paint_mix(colour, (paint){colour.green, colour.green * 1.1f, colour.blue},
                                        random_in_range(&seed, 0, 0.4f));
            const float size = leaf_length * random_in_range(&seed, 0.7f, 1.1f);
            stroke(image, stalk, size, size * random_in_range(&seed, 0.2f, 0.34f),
                   paint_scale(own, shade * random_in_range(&seed, 0.88f, 1.12f)), true);
        }
    }
}
