// Reads a heightfield's layers (its splat weights): gathers the input of the layer rules block by block, and applies
// them.
#include "base/error.h"
#include "base/maths/window.h"
#include "generate/noise/noise.h"
#include "heightfield/samples.h"
#include "layers/layer_rules.h"

typedef struct layer_source {
    const terrain *land;
    int32_t level;
    noise_field broad, fine;
} layer_source;

/// Zeroes the items after the last, since kernels read whole vectors.
#define PAD(items, count) memset((items) + (count), 0, MOST_LANES * sizeof *(items))

static bool read_block(const layer_source *source, loam_window inner, layer_block *block, loam_error *error)
{
    const terrain *land = source->land;
    const int32_t level = source->level;
    const loam_window outer = window_widened(inner, 1);
    if (!lm_samples_read(land, NULL, LOAM_CHANNEL_HEIGHT, level, outer, block->heights, error) ||
        !lm_samples_read(land, NULL, LOAM_CHANNEL_WATER, level, outer, block->water, error) ||
        !lm_samples_missing(land, NULL, level, outer, block->holes, error) ||
        !lm_samples_read(land, NULL, LOAM_CHANNEL_FLOW, level, inner, block->flow, error) ||
        !lm_samples_read(land, NULL, LOAM_CHANNEL_SEDIMENT, level, inner, block->sediment, error) ||
        !lm_samples_read(land, NULL, LOAM_CHANNEL_PAINT, level, inner, block->paint, error)) {
        return false;
    }
    const double stride = (double)((int64_t)1 << level);
    const loam_noise_grid points = {.origin = {(double)inner.x * stride, 0, (double)inner.z * stride},
                                    .step = {stride, 0, stride},
                                    .width = inner.width,
                                    .height = 1,
                                    .depth = inner.depth};
    BEST_KERNEL(lm_noise_grid_2d)(&source->broad, &points, block->broad);
    BEST_KERNEL(lm_noise_grid_2d)(&source->fine, &points, block->fine);
    block->width = inner.width;
    block->depth = inner.depth;
    PAD(block->heights, outer.width * outer.depth);
    PAD(block->water, outer.width * outer.depth);
    PAD(block->holes, outer.width * outer.depth);
    PAD(block->flow, inner.width * inner.depth);
    PAD(block->sediment, inner.width * inner.depth);
    PAD(block->broad, inner.width * inner.depth);
    PAD(block->fine, inner.width * inner.depth);
    return true;
}

bool lm_layers_read(const terrain *land, int32_t level, loam_window window, loam_layer_mix *mixes, loam_error *error)
{
    layer_source source;
    source.land = land;
    source.level = level;
    const double stride = (double)((int64_t)1 << level);
    layer_block block;
    block.per_cell_x = (float)(1 / (land->grid.cell.x * stride));
    block.per_cell_z = (float)(1 / (land->grid.cell.z * stride));
    const reader scope = reader_begin(land->world);
    const placement *placed = land->placement;
    block.look = placed->properties.look;
    block.elevation = (float)placed->transform.position.y;
    reader_end(&scope);
    const layer_rules *rules = layer_rules_of(&block.look);
    rules->prepare_noise(&land->grid, &source.broad, &source.fine);
    for (int32_t z = 0; z < window.depth; z += LAYER_BLOCK) {
        for (int32_t x = 0; x < window.width; x += LAYER_BLOCK) {
            const loam_window part = {window.x + x, window.z + z, LAYER_BLOCK, LAYER_BLOCK};
            if (!read_block(&source, window_overlap(part, window), &block, error)) {
                return false;
            }
            rules->apply_to_block(&block, mixes + (size_t)z * (size_t)window.width + x, (size_t)window.width);
        }
    }
    return true;
}

bool loam_read_layers(const loam_world *world, loam_terrain handle, int32_t level, loam_window window,
                      loam_layer_mix *mixes, loam_error *error)
{
    if (!mixes) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the buffer is NULL");
    }
    terrain *land = lm_terrain_acquire(world, handle, error);
    const bool done = land && lm_terrain_has_level(land, level, error) && lm_window_check(window, level, error) &&
                      lm_layers_read(land, level, window, mixes, error);
    lm_terrain_release(land);
    return done;
}
