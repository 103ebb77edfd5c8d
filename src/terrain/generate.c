// Terrains from the generator. Bounded land is made in full; endless land keeps the generator as its fill.
#include "base/error.h"
#include "base/fields.h"
#include "base/hash.h"
#include "base/json.h"
#include "generate/generator.h"
#include "terrain/generated.h"
#include "terrain/height_chunk.h"

struct generated {
    fill fill;
    const loam_allocator *allocator;
    loam_generate_desc desc;
    generator *maker; ///< NULL once bounded land has been made.
};

static chunk *make_chunk(fill *self, chunk_site site, loam_error *error)
{
    float heights[CHUNK_SAMPLES];
    float water[CHUNK_SAMPLES];
    uint8_t flow[CHUNK_SAMPLES];
    uint8_t sediment[CHUNK_SAMPLES];
    generated_ground made = {.heights = heights, .water = water, .flow = flow, .sediment = sediment};
    const loam_window window = {(int64_t)site.key.x * CHUNK_CELLS, (int64_t)site.key.z * CHUNK_CELLS, CHUNK_SIDE,
                                CHUNK_SIDE};
    if (!lm_generator_fill(((generated *)self)->maker, site.key.level, window, &made, error)) {
        return NULL;
    }
    const void *planes[CHANNEL_COUNT] = {[LOAM_CHANNEL_HEIGHT] = heights,
                                         [LOAM_CHANNEL_WATER] = made.has_water ? water : NULL,
                                         [LOAM_CHANNEL_FLOW] = made.has_drainage ? flow : NULL,
                                         [LOAM_CHANNEL_SEDIMENT] = made.has_drainage ? sediment : NULL};
    uint32_t channels = 0;
    for (int32_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        channels |= planes[channel] ? CHANNEL_BIT(channel) : 0;
    }
    height_chunk *ground = lm_height_chunk_create(site.allocator, NULL, channels, error);
    for (int32_t channel = 0; ground && channel < CHANNEL_COUNT; channel++) {
        if (planes[channel]) {
            memcpy(ground->planes[channel], planes[channel], channel_size(channel));
        }
    }
    return ground ? lm_height_chunk_seal(site, ground, error) : NULL;
}

static bool remember(terrain *land, const loam_generate_desc *desc, loam_error *error)
{
    const loam_allocator *allocator = &land->world->desc.allocator;
    generated *made = lm_allocate(allocator, 1, sizeof *made, error);
    if (made) {
        *made = (generated){.allocator = allocator, .desc = *desc};
        made->desc.properties = NULL;
    }
    land->generated = made;
    return made != NULL;
}

static bool start_generator(terrain *land, loam_error *error)
{
    generated *made = land->generated;
    made->maker = lm_generator_create(&made->desc, &land->world->desc, error);
    if (!made->maker) {
        return false;
    }
    made->fill = (fill){.make = make_chunk, .hash = lm_fields_hash(loam_generate_fields(), &made->desc)};
    lm_generator_range(made->maker, &made->fill.range.low, &made->fill.range.high);
    if (land->grid.domain == LOAM_DOMAIN_ENDLESS) {
        land->fill = &made->fill;
        land->range = pack_range(made->fill.range);
    }
    return true;
}

static bool make_ground(terrain *land, loam_error *error)
{
    if (land->fill) {
        return true;
    }
    generated *made = land->generated;
    const bool done = lm_terrain_pour(land, &made->fill, "generating", error);
    lm_generator_destroy(made->maker);
    made->maker = NULL;
    return done;
}

loam_terrain loam_generate(loam_world *world, const loam_generate_desc *given, loam_error *error)
{
    loam_generate_desc desc;
    generator_grid wanted;
    if (!lm_world_given(world, error) ||
        !lm_options_accept(loam_generate_fields(), given, &desc, "loam_generate_defaults", error) ||
        !lm_generator_grid(&desc, &world->desc.log, &wanted, error)) {
        return (loam_terrain){0};
    }
    const grid shape = {wanted.domain, wanted.cells, {wanted.cell, wanted.cell}, wanted.corner};
    terrain *land = lm_terrain_create(world, &lm_heightfield_kind, &shape, desc.properties, error);
    const bool is_made =
        land && remember(land, &desc, error) && start_generator(land, error) && make_ground(land, error);
    return lm_terrain_finish(land, is_made, error);
}

bool loam_terrain_get_generator(const loam_world *world, loam_terrain handle, loam_generate_desc *desc,
                                loam_error *error)
{
    terrain *land = lm_terrain_acquire(world, handle, error);
    const bool done =
        land && (land->generated || FAIL(error, LOAM_ERROR_ARGUMENT, "terrain %u was not generated", handle.id)) &&
        lm_options_return(&land->generated->desc, sizeof *desc, desc, "loam_generate_defaults", error);
    lm_terrain_release(land);
    return done;
}

void lm_generated_destroy(generated *made)
{
    if (made && made->maker) {
        lm_generator_destroy(made->maker);
    }
    if (made) {
        lm_release(made->allocator, made);
    }
}

cJSON *lm_generated_to_json(const generated *made)
{
    return lm_fields_to_object(loam_generate_fields(), &made->desc);
}

bool lm_generated_restore(terrain *land, const cJSON *saved, const loam_world_desc *opening, loam_error *error)
{
    (void)opening;
    loam_generate_desc desc = loam_generate_defaults();
    return lm_fields_from_object(loam_generate_fields(), &desc, saved, error) && remember(land, &desc, error) &&
           (land->grid.domain != LOAM_DOMAIN_ENDLESS || start_generator(land, error));
}
