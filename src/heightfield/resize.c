#include "heightfield/resize.h"

#include "base/error.h"
#include "base/memory.h"
#include "heightfield/height_chunk.h"
#include "heightfield/samples.h"
#include "world/baseline/recording.h"
#include "world/edit/commit.h"
#include "world/edit/draft.h"
#include "world/new_terrain.h"

/// A fill that makes the successor's chunks by reading the former terrain, as `edit` would leave it.
typedef struct resize_fill {
    fill base;
    const terrain *source;
    const draft *edit;
} resize_fill;

static bool copy_channel(const resize_fill *work, loam_chunk_key key, loam_channel channel, char *plane, char *samples,
                         loam_error *error)
{
    const loam_window window = {(int64_t)key.x * CHUNK_CELLS, (int64_t)key.z * CHUNK_CELLS, CHUNK_SIDE, CHUNK_SIDE};
    if (!lm_samples_read(work->source, work->edit, channel, 0, window, samples, error)) {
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

// An unsealed chunk that has every channel, and the stumps of the source's chunk with the same key.
static height_chunk *start_chunk(const resize_fill *work, chunk_site site, loam_error *error)
{
    const terrain *source = work->source;
    const uint32_t channels = CHANNEL_BIT(CHANNEL_COUNT) - 1;
    if (!lm_grid_has_chunk(&source->grid, site.key)) {
        return lm_height_chunk_create(site.allocator, NULL, channels, error);
    }
    reader scope = reader_begin(source->world);
    const chunk *former = lm_draft_read(&scope, work->edit, source, site.key, error);
    height_chunk *ground = former ? lm_height_chunk_create(site.allocator, as_heights(former), channels, error) : NULL;
    reader_end(&scope);
    return ground;
}

static chunk *copy_chunk(fill *self, chunk_site site, loam_error *error)
{
    const resize_fill *work = (const resize_fill *)self;
    char *samples = lm_allocate(site.allocator, CHUNK_SAMPLES, sizeof(loam_layer_mix), error);
    height_chunk *all = samples ? start_chunk(work, site, error) : NULL;
    bool done = all != NULL;
    for (int32_t channel = 0; done && channel < CHANNEL_COUNT; channel++) {
        done = copy_channel(work, site.key, (loam_channel)channel, all->planes[channel], samples, error);
    }
    lm_release(site.allocator, samples);
    if (!done) {
        lm_release(site.allocator, all);
        return NULL;
    }
    // Caves are not copied, so the holes that were their mouths are closed.
    for (uint8_t *hole = all->planes[LOAM_CHANNEL_HOLE], *end = hole + CHUNK_SAMPLES; hole < end; hole++) {
        *hole &= LOAM_HOLE_CUT;
    }
    // Sealing drops the blank channels, and copying the sealed chunk gives back their memory.
    chunk *sealed = lm_height_chunk_seal(site, all, error);
    height_chunk *compact = sealed ? lm_height_chunk_create(site.allocator, as_heights(sealed), 0, error) : NULL;
    lm_release(site.allocator, sealed);
    return compact ? lm_height_chunk_seal(site, compact, error) : NULL;
}

static terrain *make_successor(const draft *edit, const terrain *land, resize_step size,
                               const loam_properties *properties, loam_error *error)
{
    if (!lm_terrain_is(land, LOAM_KIND_HEIGHTFIELD, error)) {
        return NULL;
    }
    grid shape = land->grid;
    const loam_extent former = grid_samples(&shape);
    if (shape.domain == LOAM_DOMAIN_BOUNDED) {
        shape.cells = (loam_extent){MAX(size.samples.x, 1) - 1, MAX(size.samples.z, 1) - 1};
    } else if (shape.domain == LOAM_DOMAIN_ENDLESS || size.samples.x != former.x || size.samples.z != former.z) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT, "endless land cannot be resized, and a torus only in its spacing");
        return NULL;
    }
    shape.corner =
        (loam_vec2){shape.corner.x * size.cell.x / shape.cell.x, shape.corner.z * size.cell.z / shape.cell.z};
    shape.cell = size.cell;
    return lm_terrain_create(edit->world, land->kind->id, &shape,
                             properties ? properties : lm_draft_properties(edit, land), error);
}

// Gives the successor the former terrain's chunks and biome regions.
static bool copy_contents(terrain *successor, const terrain *land, const draft *edit, loam_error *error)
{
    resize_fill ground = {.base.make = copy_chunk, .source = land, .edit = edit};
    if (!lm_terrain_put_all(successor, &ground.base, "resizing", error)) {
        return false;
    }
    biome_list *biomes = NULL;
    lm_biomes_assign(land->world, &biomes, lm_draft_biomes(edit, land));
    successor->biomes = biomes;
    successor->last_biome_id = MAX(land->last_biome_id, newest_biome_id(biomes));
    successor->removed_biome_id = land->removed_biome_id;
    placement *placed = successor->placement;
    // The successor does not count as generated, so automatic scatter would lose its trees.
    if (land->generated && placed->properties.scatter.mode == LOAM_SCATTER_AUTO) {
        placed->properties.scatter.mode = LOAM_SCATTER_ON;
    }
    return lm_terrain_complete(successor, error);
}

// The key of the chunk that a successor's chunk was copied from. New land continues the former edge.
static loam_chunk_key source_key(const terrain *land, loam_chunk_key key)
{
    const loam_extent chunks = grid_chunks(&land->grid, 0);
    return (loam_chunk_key){.x = MIN(key.x, chunks.x - 1), .z = MIN(key.z, chunks.z - 1)};
}

// Applies the difference between two versions of the former terrain to one chunk of the successor.
static bool merge_copies(draft *edit, terrain *successor, loam_chunk_key key, resize_fill versions[2],
                         loam_error *error)
{
    const chunk_site site = terrain_site(successor, key);
    chunk *from = copy_chunk(&versions[0].base, site, error),
          *to = from ? copy_chunk(&versions[1].base, site, error) : NULL;
    reader scope = reader_begin(edit->world);
    const chunk_merge merge = {to ? lm_draft_read(&scope, edit, successor, key, error) : NULL, from, to,
                               .policy = MERGE_YIELD};
    const bool done =
        merge.current &&
        lm_draft_put_chunk(edit, successor, key, lm_chunk_merge(successor->kind, site, &merge, error), false, error);
    reader_end(&scope);
    lm_release(site.allocator, from);
    lm_release(site.allocator, to);
    return done;
}

bool lm_reapply_to_successor(draft *edit, terrain *successor, const terrain_change *changes, replay_direction way,
                             loam_error *error)
{
    terrain *land = changes->land;
    draft from = {.world = land->world}, to = {.world = land->world};
    bool done = true;
    const chunk_change *change = NULL;
    FOR_EACH_IN_MAP (change, changes->chunks) {
        done = done && lm_draft_put(way == FORWARDS ? &from : &to, land, change->key, change->before, error) &&
               lm_draft_put(way == FORWARDS ? &to : &from, land, change->key, change->after, error);
    }
    resize_fill versions[] = {{.source = land, .edit = &from}, {.source = land, .edit = &to}};
    const loam_extent chunks = grid_chunks(&successor->grid, 0);
    for (int32_t i = 0; done && i < chunks.x * chunks.z; i++) {
        const loam_chunk_key key = {.x = i % chunks.x, .z = i / chunks.x};
        done = !key_map_find(changes->chunks, source_key(land, key)) ||
               merge_copies(edit, successor, key, versions, error);
    }
    lm_draft_clear(&from);
    lm_draft_clear(&to);
    return done;
}

static bool copy_baseline_chunk(terrain *successor, resize_fill *base, loam_chunk_key key, loam_error *error)
{
    loam_world *world = successor->world;
    page *held = lm_page_create(world, successor->kind, copy_chunk(&base->base, terrain_site(successor, key), error),
                                false, error);
    const bool done = held && lm_chunk_record(successor, key, held, error);
    lm_page_release(world, held);
    lm_world_reclaim_if_needed(world);
    return done;
}

static bool copy_baseline_chunks(terrain *successor, terrain *land, const draft *edit, loam_error *error)
{
    draft past = {.world = land->world};
    bool done = true;
    const chunk_record *record = NULL;
    FOR_EACH_IN_MAP (record, land->baseline.chunks) {
        done = done && lm_draft_put(&past, land, record->key, record->base, error);
    }
    resize_fill base = {.source = land, .edit = &past};
    const terrain_change *drafted = lm_draft_find(edit, land);
    const loam_extent ours = grid_chunks(&successor->grid, 0);
    for (int32_t i = 0; done && i < ours.x * ours.z; i++) {
        const loam_chunk_key key = {.x = i % ours.x, .z = i / ours.x};
        const loam_chunk_key source = source_key(land, key);
        if (key_map_find(land->baseline.chunks, source) || (drafted && key_map_find(drafted->chunks, source))) {
            done = copy_baseline_chunk(successor, &base, key, error);
        }
    }
    lm_draft_clear(&past);
    return done;
}

// The successor's baseline is the former baseline, resized. A delta then needs to say only how to resize, and edits
// from before the resize still show as changes.
static bool copy_baseline(terrain *successor, terrain *land, const draft *edit, resize_step size, loam_error *error)
{
    const loam_allocator *allocator = &land->world->desc.allocator;
    terrain_baseline *baseline = &successor->baseline;
    baseline->identity = land->baseline.identity;
    baseline->base_id = land->baseline.base_id;
    if (!baseline->base_id) {
        return true;
    }
    bool done = true;
    for (size_t i = 0; done && i <= land->baseline.resizes.count; i++) {
        done = ARRAY_ADD(allocator, &baseline->resizes,
                         i < land->baseline.resizes.count ? land->baseline.resizes.items[i] : size, error);
    }
    lm_biomes_assign(land->world, &baseline->biomes, land->baseline.biomes);
    lm_biomes_assign(land->world, &baseline->received.biomes, land->baseline.biomes);
    baseline->properties = done ? lm_placement_create(allocator, lm_base_properties(land), error) : NULL;
    return baseline->properties && copy_baseline_chunks(successor, land, edit, error);
}

terrain *lm_resized_copy(const draft *edit, terrain *land, resize_step size, const loam_properties *properties,
                         loam_error *error)
{
    terrain *successor = make_successor(edit, land, size, properties, error);
    if (successor && copy_contents(successor, land, edit, error) && copy_baseline(successor, land, edit, size, error)) {
        return successor;
    }
    lm_terrain_release(successor);
    return NULL;
}

loam_terrain loam_heightfield_resize(loam_world *world, loam_terrain handle, loam_extent samples, loam_vec2 cell,
                                     const loam_properties *properties, loam_error *error)
{
    draft edit;
    if (!lm_draft_begin(&edit, world, error)) {
        return (loam_terrain){0};
    }
    terrain *land = lm_world_find(world, handle, error);
    const bool can_resize =
        land && (!land->child_id || FAIL(error, LOAM_ERROR_ARGUMENT,
                                         "a heightfield with caves cannot be resized; remove its caves first"));
    terrain *successor =
        can_resize ? lm_resized_copy(&edit, land, (resize_step){samples, cell}, properties, error) : NULL;
    const uint32_t id = successor ? successor->id = lm_draft_new_id(&edit) : 0;
    const bool ready = successor && lm_draft_set_presence(&edit, land, false, error) &&
                       lm_draft_set_presence(&edit, successor, true, error);
    const bool done = lm_draft_end(&edit, ready, error);
    lm_terrain_release(successor);
    lm_world_reclaim(world);
    return (loam_terrain){done ? id : 0};
}
