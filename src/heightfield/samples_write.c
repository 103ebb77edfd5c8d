// The public calls that write the caller's own heights and paint into a heightfield, each call as one edit.
#include "base/error.h"
#include "base/memory.h"
#include "heightfield/samples.h"
#include "world/edit/commit.h"
#include "world/properties/layer_mix.h"

#include <inttypes.h>

/// One window of the caller's samples.
typedef struct source_window {
    loam_window window;
    const void *samples;
} source_window;

static bool copy_heights(const void *context, const edit_tile *tile, loam_error *error)
{
    (void)error;
    const source_window *source = context;
    for (int32_t z = 0; z < tile->window.depth; z++) {
        const int64_t first =
            (tile->window.z + z - source->window.z) * source->window.width + tile->window.x - source->window.x;
        memcpy(tile->ground->heights + tile->first + z * CHUNK_SIDE, (const float *)source->samples + first,
               (size_t)tile->window.width * sizeof(float));
    }
    return true;
}

static bool check_inside(const grid *shape, loam_window window, loam_error *error)
{
    const loam_extent samples = grid_samples(shape);
    const bool is_small = window.width <= samples.x && window.depth <= samples.z;
    const bool is_within =
        window.x >= 0 && window.z >= 0 && window.x + window.width <= samples.x && window.z + window.depth <= samples.z;
    return shape->domain == LOAM_DOMAIN_ENDLESS || (shape->domain == LOAM_DOMAIN_TORUS ? is_small : is_within) ||
           FAIL(error, LOAM_ERROR_ARGUMENT,
                "a window of %d x %d at (%" PRId64 ", %" PRId64 ") does not fit the terrain's %d x %d samples",
                window.width, window.depth, window.x, window.z, samples.x, samples.z);
}

static bool copy_paint(const void *context, const edit_tile *tile, loam_error *error)
{
    const source_window *source = context;
    loam_layer_mix *plane = tile->ground->planes[LOAM_CHANNEL_PAINT];
    for (int32_t z = 0; z < tile->window.depth; z++) {
        const loam_layer_mix *mix = (const loam_layer_mix *)source->samples +
                                    (tile->window.z + z - source->window.z) * source->window.width + tile->window.x -
                                    source->window.x;
        for (int32_t x = 0; x < tile->window.width; x++, mix++) {
            if (mix_total(*mix) > 255 || (mix->ids[0] | mix->ids[1] | mix->ids[2] | mix->ids[3]) >= LOAM_MAX_LAYERS) {
                return FAIL(error, LOAM_ERROR_ARGUMENT,
                            "paint needs layers below %d, and weights that add up to at most 255", LOAM_MAX_LAYERS);
            }
            layer_shares shares = {0};
            for (int32_t i = 0; i < COUNT_OF(mix->ids); i++) {
                add_share(&shares, mix->ids[i], mix->weights[i]);
            }
            plane[tile->first + z * CHUNK_SIDE + x] = lm_mix_of(&shares, mix_total(*mix));
        }
    }
    return true;
}

static bool write_windows(draft *edit, terrain *land, loam_channel channel, loam_window_function *next, void *context,
                          loam_error *error)
{
    source_window source;
    const edit_recipe recipe = {.kernel = channel == LOAM_CHANNEL_PAINT ? copy_paint : copy_heights,
                                .context = &source,
                                .channels = CHANNEL_BIT(channel)};
    for (;;) {
        source = (source_window){0};
        if (!next(context, &source.window, &source.samples, error)) {
            return false;
        }
        if (source.window.width == 0) {
            return true;
        }
        if (!source.samples) {
            return FAIL(error, LOAM_ERROR_ARGUMENT, "the samples are NULL");
        }
        if (!lm_window_check(source.window, 0, error) || !check_inside(&land->grid, source.window, error) ||
            !lm_samples_edit(edit, land, source.window, &recipe, error)) {
            return false;
        }
    }
}

bool loam_write_windows(loam_world *world, loam_terrain handle, loam_channel channel, loam_window_function *next,
                        void *context, loam_error *error)
{
    if (!next || (channel != LOAM_CHANNEL_HEIGHT && channel != LOAM_CHANNEL_PAINT)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "writing needs a function, and the channel of heights or of paint");
    }
    draft edit;
    if (!lm_draft_begin(&edit, world, error)) {
        return false;
    }
    terrain *land = lm_world_find(world, handle, error);
    return lm_draft_end(&edit,
                        land && lm_terrain_is(land, LOAM_KIND_HEIGHTFIELD, error) &&
                            write_windows(&edit, land, channel, next, context, error),
                        error);
}

// A loam_window_function that gives one window and then ends.
static bool give_once(void *context, loam_window *window, const void **samples, loam_error *error)
{
    (void)error;
    source_window *only = context;
    *window = only->window;
    *samples = only->samples;
    only->window.width = 0;
    return true;
}

bool loam_write_heights(loam_world *world, loam_terrain handle, loam_window window, const float *heights,
                        loam_error *error)
{
    return lm_window_check(window, 0, error) &&
           loam_write_windows(world, handle, LOAM_CHANNEL_HEIGHT, give_once, &(source_window){window, heights}, error);
}

bool loam_write_paint(loam_world *world, loam_terrain handle, loam_window window, const loam_layer_mix *paint,
                      loam_error *error)
{
    return lm_window_check(window, 0, error) &&
           loam_write_windows(world, handle, LOAM_CHANNEL_PAINT, give_once, &(source_window){window, paint}, error);
}
