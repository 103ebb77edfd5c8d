// Bakes a colormap: one colour texture for a terrain, from its layers or from bands of height and slope. The texture is
// divided into blocks of texels, which are baked in parallel and each read their own samples.
#include <loam/art.h>
#include <loam/colormap.h>
#include <loam/layers.h>
#include <loam/stream.h>
#include <loam/world.h>

#include "base/error.h"
#include "base/fields/fields.h"
#include "base/jobs.h"
#include "base/maths/window.h"
#include "view/colormap/bands.h"
#include "view/colormap/value_noise.h"
#include "world/properties/banding.h"

#include <assert.h>

enum {
    BLOCK_SIDE = 64,
    MOST_TEXELS = 1 << 21 ///< Along a side.
};

typedef struct colormap_bake {
    const loam_world *world;
    loam_terrain terrain;
    loam_terrain_info info;
    loam_colormap_desc desc;
    loam_banding banding;
    loam_colour tint;
    band_list bands;   ///< Empty where the colours come from the layers.
    int32_t level;     ///< The level of detail that is read.
    loam_vec2 spacing; ///< Metres between that level's samples.
    loam_vec2 texel;   ///< The size of a texel, in metres.
    uint8_t *texels;
} colormap_bake;

typedef struct block_samples {
    loam_window window;
    float *heights;
    loam_layer_mix *mixes;
} block_samples;

static const loam_field fields[] = {
    {INT_FIELD(loam_colormap_desc, resolution, 1, MOST_TEXELS), .initial = {1024, 1024}},
    {NUMBER_FIELD(loam_colormap_desc, rect, -1e12, 1e12), .optional = true, .initial = {NAN, NAN, NAN, NAN},
     .unit = "m"},
    {CHOICE_FIELD(loam_colormap_desc, palette, lm_palette_names)},
    {INT_FIELD(loam_colormap_desc, band_count, 0, LOAM_MAX_BANDS)},
    {NUMBER_FIELD(loam_colormap_desc, mottle, 0, 1), .initial = {0.35}},
};

static const loam_fields table = OPTIONS_TABLE(loam_colormap_desc, fields);

void loam_colormap_desc_init(loam_colormap_desc *desc, size_t size)
{
    lm_options_init(&table, desc, size);
}

// Noise from -1 to 1 that varies the colour of grass. On a torus it tiles across the seam.
static double mottle_at(const colormap_bake *bake, loam_vec3 point)
{
    static const double wavelengths[] = {47, 13, 3.7};
    const bool tiled = bake->info.domain == LOAM_DOMAIN_TORUS;
    const loam_vec2 period = tiled ? bake->info.size : (loam_vec2){1024, 1024};
    const uint64_t seed = (uint64_t)(int64_t)bake->banding.seed;
    double sum = 0;
    for (int32_t i = 0; i < COUNT_OF(wavelengths); i++) {
        const double lines = sqrt(period.x * period.z) / wavelengths[i];
        // An octave that is finer than a texel would only alias, so it fades out.
        const double visible = CLAMP(wavelengths[i] / MAX(bake->texel.x, bake->texel.z) - 1, 0, 1);
        sum += visible * value_noise(point.x / period.x, point.z / period.z, 1 + (int64_t)(lines * (0.9 - 0.2 * i)),
                                     (int64_t)(lines * (0.35 + 0.2 * i)), tiled, hash_mix(seed, (uint64_t)i));
    }
    return sum / COUNT_OF(wavelengths);
}

static loam_colour band_colour(const colormap_bake *bake, loam_vec3 point, double slope)
{
    const loam_banding banding = bake->banding;
    double turf = 0;
    const double height = banding.amplitude > 0 ? (point.y - banding.base) / banding.amplitude : 0;
    const loam_colour colour = lm_bands_colour(&bake->bands, height, slope, &turf);
    // Turf is lighter and yellower where it is dry.
    const double dryness = turf * bake->desc.mottle > 0 ? turf * bake->desc.mottle * mottle_at(bake, point) : 0;
    return (loam_colour){colour.red * (1 + 0.9 * dryness), colour.green * (1 + 0.55 * dryness),
                         colour.blue * (1 + 0.5 * dryness)};
}

static void add_layers(const loam_layer_mix *mix, double share, loam_colour *sum)
{
    for (int32_t i = 0; i < COUNT_OF(mix->ids) && mix->weights[i] > 0; i++) {
        const loam_colour colour = loam_layer_texturing(mix->ids[i]).colour;
        const double weight = share * mix->weights[i] / 255;
        *sum = (loam_colour){sum->red + weight * colour.red, sum->green + weight * colour.green,
                             sum->blue + weight * colour.blue};
    }
}

// A texel's centre in terrain-local space.
static loam_vec2 centre_of(const colormap_bake *bake, int64_t x, int64_t z)
{
    return (loam_vec2){bake->desc.rect.min.x + ((double)x + 0.5) * bake->texel.x,
                       bake->desc.rect.min.z + ((double)z + 0.5) * bake->texel.z};
}

// Converts a local position to a position in samples of the level that is read.
static loam_vec2 in_samples(const colormap_bake *bake, loam_vec2 place)
{
    return (loam_vec2){(place.x - bake->info.corner.x) / bake->spacing.x,
                       (place.z - bake->info.corner.z) / bake->spacing.z};
}

static loam_colour texel_colour(const colormap_bake *bake, const block_samples *block, loam_vec2 place)
{
    const loam_vec2 at = in_samples(bake, place);
    const int64_t width = block->window.width;
    loam_vec3 point = {place.x, 0, place.z};
    loam_vec3 normal = {0, 2, 0};
    loam_colour colour = {0, 0, 0};
    for (int32_t i = 0; i < 4; i++) {
        const int64_t column = floor_to_int(at.x) + i % 2;
        const int64_t row = floor_to_int(at.z) + i / 2;
        const double share = (1 - fabs(at.x - (double)column)) * (1 - fabs(at.z - (double)row));
        const int64_t index = (row - block->window.z) * width + column - block->window.x;
        assert(column > block->window.x && column + 1 < block->window.x + width);
        assert(row > block->window.z && row + 1 < block->window.z + block->window.depth);
        const float *height = &block->heights[index];
        point.y += share * *height;
        normal.x += share * (height[-1] - height[1]) / bake->spacing.x;
        normal.z += share * (height[-width] - height[width]) / bake->spacing.z;
        if (block->mixes) {
            add_layers(&block->mixes[index], share, &colour);
        }
    }
    const double slope = 1 - vec3_normalise(normal).y;
    loam_colour painted = {0, 0, 0};
    if (bake->desc.colour_function && bake->desc.colour_function(bake->desc.context, point, slope, &painted)) {
        return painted;
    }
    const loam_colour tint = bake->tint;
    return block->mixes ? (loam_colour){colour.red * tint.red, colour.green * tint.green, colour.blue * tint.blue}
                        : band_colour(bake, point, slope);
}

static uint8_t to_byte(double value)
{
    return (uint8_t)(value > 0 ? MIN(value, 1) * 255 + 0.5 : 0);
}

static void paint_block(const colormap_bake *bake, const block_samples *block, loam_window texels)
{
    const loam_window part = bake->desc.part;
    for (int64_t z = texels.z; z < texels.z + texels.depth; z++) {
        uint8_t *texel = bake->texels + 4 * ((z - part.z) * part.width + texels.x - part.x);
        for (int64_t x = texels.x; x < texels.x + texels.width; x++, texel += 4) {
            const loam_colour colour = texel_colour(bake, block, centre_of(bake, x, z));
            memcpy(texel, (uint8_t[]){to_byte(colour.red), to_byte(colour.green), to_byte(colour.blue), 255}, 4);
        }
    }
}

// The samples that some texels are interpolated from, and one more all round for the normals.
static loam_window samples_under(const colormap_bake *bake, loam_window texels)
{
    const loam_vec2 first = in_samples(bake, centre_of(bake, texels.x, texels.z));
    const loam_vec2 last = in_samples(bake, centre_of(bake, texels.x + texels.width - 1, texels.z + texels.depth - 1));
    return window_between(floor_to_int(first.x) - 1, floor_to_int(first.z) - 1, floor_to_int(last.x) + 3,
                          floor_to_int(last.z) + 3);
}

static bool bake_block(void *context, int32_t index, loam_error *error)
{
    const colormap_bake *bake = context;
    const loam_allocator *allocator = &loam_world_get_desc(bake->world)->allocator;
    const loam_window part = bake->desc.part;
    const int32_t across = (part.width + BLOCK_SIDE - 1) / BLOCK_SIDE;
    const int32_t left = index % across * BLOCK_SIDE;
    const int32_t top = index / across * BLOCK_SIDE;
    const loam_window texels = {part.x + left, part.z + top, MIN(BLOCK_SIDE, part.width - left),
                                MIN(BLOCK_SIDE, part.depth - top)};
    block_samples block = {.window = samples_under(bake, texels)};

    const size_t count = (size_t)block.window.width * (size_t)block.window.depth;
    const bool layered = bake->bands.count == 0;
    block.heights = lm_allocate(allocator, count, sizeof(float) + (layered ? sizeof(loam_layer_mix) : 0), error);
    block.mixes = block.heights && layered ? (loam_layer_mix *)(block.heights + count) : NULL;
    const bool done =
        block.heights &&
        loam_read_samples(bake->world, bake->terrain, LOAM_CHANNEL_HEIGHT, bake->level, block.window, block.heights,
                          error) &&
        (!layered || loam_read_layers(bake->world, bake->terrain, bake->level, block.window, block.mixes, error));
    if (done) {
        paint_block(bake, &block, texels);
    }
    lm_release(allocator, block.heights);
    return done;
}

// Checks the area and the part, fills in their defaults, and chooses the level to read.
static bool resolve_area(colormap_bake *bake, loam_error *error)
{
    const loam_terrain_info *info = &bake->info;
    loam_colormap_desc *desc = &bake->desc;
    if (isnan(desc->rect.min.x)) {
        desc->rect = (loam_rect){info->corner, {info->corner.x + info->size.x, info->corner.z + info->size.z}};
    }
    bake->texel = (loam_vec2){(desc->rect.max.x - desc->rect.min.x) / desc->resolution.x,
                              (desc->rect.max.z - desc->rect.min.z) / desc->resolution.z};
    if (!(bake->texel.x > 0 && bake->texel.z > 0)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    "a colormap needs a rect with some area, which endless land must be given");
    }
    desc->part = desc->part.width == 0 ? (loam_window){0, 0, desc->resolution.x, desc->resolution.z} : desc->part;
    const loam_window part = desc->part;
    if (part.x < 0 || part.z < 0 || part.width < 1 || part.depth < 1 || part.x > desc->resolution.x - part.width ||
        part.z > desc->resolution.z - part.depth) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the part must lie within the %d x %d texels", desc->resolution.x,
                    desc->resolution.z);
    }
    // Use the coarsest level that is as fine as the texels. Long, thin texels may use a level that is somewhat coarser
    // than their short side.
    const loam_vec2 cells = {bake->texel.x / info->cell.x, bake->texel.z / info->cell.z};
    const double wanted = fmax(fmin(cells.x, cells.z), fmax(cells.x, cells.z) / 8);
    while (bake->level + 1 < info->levels && ldexp(2, bake->level) <= wanted) {
        bake->level++;
    }
    bake->spacing = (loam_vec2){ldexp(info->cell.x, bake->level), ldexp(info->cell.z, bake->level)};
    return ldexp(fmax(cells.x, cells.z), -bake->level) <= 2 * LOAM_CHUNK_CELLS ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "the rect is far too large for this resolution");
}

static bool resolve_colours(colormap_bake *bake, loam_error *error)
{
    loam_properties properties = loam_properties_defaults();
    if (!loam_terrain_get_properties(bake->world, bake->terrain, &properties, error) ||
        !loam_terrain_get_banding(bake->world, bake->terrain, &bake->banding, error)) {
        return false;
    }
    // The tint multiplies linear light, which is about the square of an sRGB value.
    const double *tint = properties.look.tint;
    bake->tint = (loam_colour){sqrt(tint[0]), sqrt(tint[1]), sqrt(tint[2])};
    if ((bake->desc.band_count > 0) != (bake->desc.bands != NULL)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "give both bands and band_count, or neither");
    }
    const loam_preset preset = loam_palette_preset(bake->desc.palette);
    return bake->desc.bands ? lm_bands_read(&bake->bands, bake->desc.bands, bake->desc.band_count, error)
                            : lm_bands_read(&bake->bands, preset.bands, preset.band_count, error);
}

static bool plan_bake(colormap_bake *bake, const loam_colormap_desc *desc, loam_error *error)
{
    bake->info = loam_terrain_info_defaults();
    return lm_options_accept(&table, desc, &bake->desc, "loam_colormap_defaults", error) &&
           loam_terrain_get_info(bake->world, bake->terrain, &bake->info, error) && resolve_area(bake, error);
}

bool loam_colormap_is_ready(const loam_world *world, loam_terrain terrain, const loam_colormap_desc *desc)
{
    colormap_bake bake = {.world = world, .terrain = terrain};
    return plan_bake(&bake, desc, NULL) &&
           loam_window_is_ready(world, terrain, bake.level, window_widened(samples_under(&bake, bake.desc.part), 1));
}

// A sample affects the texels within two samples of it.
loam_window loam_colormap_stale_part(const loam_world *world, loam_terrain terrain, const loam_colormap_desc *desc,
                                     uint64_t since)
{
    colormap_bake bake = {.world = world, .terrain = terrain};
    if (!plan_bake(&bake, desc, NULL)) {
        return (loam_window){0};
    }
    const loam_window part = bake.desc.part;
    const loam_window changed =
        window_widened(loam_changed_samples(world, terrain, bake.level, samples_under(&bake, part), since), 2);
    const loam_vec2 first = in_samples(&bake, centre_of(&bake, 0, 0));
    const loam_vec2 scale = {bake.spacing.x / bake.texel.x, bake.spacing.z / bake.texel.z};
    const loam_rect texels = {{((double)changed.x - first.x) * scale.x, ((double)changed.z - first.z) * scale.z},
                              {((double)(changed.x + changed.width - 1) - first.x) * scale.x,
                               ((double)(changed.z + changed.depth - 1) - first.z) * scale.z}};
    return changed.width == 0 ? changed
                              : window_overlap(part, window_between(floor_to_int(MAX(texels.min.x, 0)),
                                                                    floor_to_int(MAX(texels.min.z, 0)),
                                                                    floor_to_int(MIN(texels.max.x, MOST_TEXELS)) + 1,
                                                                    floor_to_int(MIN(texels.max.z, MOST_TEXELS)) + 1));
}

bool loam_colormap_bake(const loam_world *world, loam_terrain terrain, const loam_colormap_desc *desc, uint8_t *texels,
                        loam_error *error)
{
    colormap_bake bake = {.world = world, .terrain = terrain, .texels = texels};
    if (!texels) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the texels are NULL");
    }
    if (!plan_bake(&bake, desc, error) || !resolve_colours(&bake, error)) {
        return false;
    }
    const loam_window part = bake.desc.part;
    const int32_t blocks = ((part.width + BLOCK_SIDE - 1) / BLOCK_SIDE) * ((part.depth + BLOCK_SIDE - 1) / BLOCK_SIDE);
    return lm_parallel_for(&loam_world_get_desc(world)->jobs, blocks, bake_block, &bake, error);
}
