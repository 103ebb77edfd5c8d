// Resizing a heightfield. Readers rely on a terrain's grid never changing, so a copy takes its place.
#include "base/error.h"
#include "base/memory.h"
#include "terrain/draft.h"
#include "terrain/height_chunk.h"
#include "terrain/look.h"

typedef struct copying {
    fill base;
    const terrain *source;
} copying;

static bool copy_channel(const terrain *source, loam_chunk_key key, loam_channel channel, char *plane, char *samples,
                         loam_error *error)
{
    const loam_window window = {(int64_t)key.x * CHUNK_CELLS, (int64_t)key.z * CHUNK_CELLS, CHUNK_SIDE, CHUNK_SIDE};
    if (!loam_read_samples(source->world, (loam_terrain){source->id}, channel, 0, window, samples, error)) {
        return false;
    }
    const size_t item = lm_channels[channel].item_size;
    const size_t stride = (size_t)1 << lm_channels[channel].shift;
    for (size_t z = 0; z < CHUNK_SIDE; z += stride) {
        for (size_t x = 0; x < CHUNK_SIDE; x += stride, plane += item) {
            memcpy(plane, samples + (z * CHUNK_SIDE + x) * item, item);
        }
    }
    return true;
}

// With all channels, and the stumps of the source's chunk of that key.
static height_chunk *start_chunk(const terrain *source, chunk_site site, loam_error *error)
{
    const uint32_t channels = CHANNEL_BIT(CHANNEL_COUNT) - 1;
    if (!lm_grid_has_chunk(&source->grid, site.key)) {
        return lm_height_chunk_create(site.allocator, NULL, channels, error);
    }
    reader scope = reader_begin(source->world);
    const chunk *former = terrain_chunk(&scope, source, site.key, error);
    height_chunk *ground = former ? lm_height_chunk_create(site.allocator, as_heights(former), channels, error) : NULL;
    reader_end(&scope);
    return ground;
}

static chunk *copy_chunk(fill *self, chunk_site site, loam_error *error)
{
    const terrain *source = ((const copying *)self)->source;
    char *samples = lm_allocate(site.allocator, CHUNK_SAMPLES, sizeof(loam_layer_mix), error);
    height_chunk *all = samples ? start_chunk(source, site, error) : NULL;
    bool done = all != NULL;
    for (int32_t channel = 0; done && channel < CHANNEL_COUNT; channel++) {
        done = copy_channel(source, site.key, (loam_channel)channel, all->planes[channel], samples, error);
    }
    lm_release(site.allocator, samples);
    if (!done) {
        lm_release(site.allocator, all);
        return NULL;
    }
    // Sealing finds the blank channels, and a second copy gives back their memory.
    chunk *roomy = lm_height_chunk_seal(site, all, error);
    height_chunk *tight = roomy ? lm_height_chunk_create(site.allocator, as_heights(roomy), 0, error) : NULL;
    lm_release(site.allocator, roomy);
    return tight ? lm_height_chunk_seal(site, tight, error) : NULL;
}

static terrain *make_successor(const draft *edit, const terrain *land, loam_extent samples, loam_vec2 cell,
                               const loam_properties *properties, loam_error *error)
{
    if (!lm_terrain_is(land, &lm_heightfield_kind, error)) {
        return NULL;
    }
    if (land->caves_id) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT, "a heightfield with caves cannot be resized; remove its caves first");
        return NULL;
    }
    grid shape = land->grid;
    const loam_extent former = grid_samples(&shape);
    if (shape.domain == LOAM_DOMAIN_BOUNDED) {
        shape.cells = (loam_extent){MAX(samples.x, 1) - 1, MAX(samples.z, 1) - 1};
    } else if (shape.domain == LOAM_DOMAIN_ENDLESS || samples.x != former.x || samples.z != former.z) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT, "endless land cannot be resized, and a torus only in its spacing");
        return NULL;
    }
    shape.corner = (loam_vec2){shape.corner.x * cell.x / shape.cell.x, shape.corner.z * cell.z / shape.cell.z};
    shape.cell = cell;
    return lm_terrain_create(edit->world, land->kind, &shape, properties ? properties : lm_draft_properties(edit, land),
                             error);
}

static bool inherit(terrain *successor, const terrain *land, loam_error *error)
{
    copying ground = {.base.make = copy_chunk, .source = land};
    if (!lm_terrain_pour(successor, &ground.base, "resizing", error)) {
        return false;
    }
    biome_list *biomes = NULL;
    lm_biomes_assign(land->world, &biomes, land->biomes);
    successor->biomes = biomes;
    successor->last_biome_id = land->last_biome_id;
    successor->base_hash = lm_terrain_hash(successor);
    placement *placed = successor->placement;
    lm_look_settle(&placed->properties, unpack_range(successor->range));
    // It no longer counts as generated, and would otherwise lose its trees.
    if (land->generated && placed->properties.scatter.mode == LOAM_SCATTER_AUTO) {
        placed->properties.scatter.mode = LOAM_SCATTER_ON;
    }
    return lm_terrain_build_levels(successor, error);
}

loam_terrain loam_heightfield_resize(loam_world *world, loam_terrain handle, loam_extent samples, loam_vec2 cell,
                                     const loam_properties *properties, loam_error *error)
{
    draft edit;
    if (!lm_draft_begin(&edit, world, error)) {
        return (loam_terrain){0};
    }
    terrain *land = lm_world_find(world, handle, error);
    terrain *successor = land ? make_successor(&edit, land, samples, cell, properties, error) : NULL;
    const uint32_t id = world->next_id;
    bool ready = successor && inherit(successor, land, error);
    if (ready) {
        successor->id = id;
        ready =
            lm_draft_set_presence(&edit, land, false, error) && lm_draft_set_presence(&edit, successor, true, error);
        edit.next_id = id + 1;
    }
    const bool done = lm_draft_end(&edit, ready, error);
    lm_terrain_release(successor);
    lm_world_tidy(world);
    return (loam_terrain){done ? id : 0};
}
