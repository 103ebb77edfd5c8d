#include "formats/export/colour_texture.h"

#include "formats/raster/png/png_format.h"

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"

enum {
    BAND_ROWS = 64,
    LEAST_DEFAULT_SIDE = 64,
    MOST_DEFAULT_SIDE = 2048
};

typedef struct texture {
    const export_job *job;
    loam_colormap_desc desc;
    uint8_t *band;
} texture;

static uint8_t *fetch_row(void *context, int32_t row, loam_error *error)
{
    texture *baked = context;
    const export_job *job = baked->job;
    const loam_extent size = baked->desc.resolution;
    if (row % BAND_ROWS == 0) {
        baked->desc.part = (loam_window){0, row, size.x, MIN(BAND_ROWS, size.z - row)};
        if (!lm_progress(&job->host->progress, "painting", (double)row / size.z, error) ||
            !loam_colormap_bake(job->world, job->terrain, &baked->desc, baked->band, error)) {
            return NULL;
        }
    }
    uint8_t *texels = baked->band + 4 * (size_t)(row % BAND_ROWS) * (size_t)size.x;
    // Pack RGBA into RGB, in place.
    for (size_t x = 0; x < (size_t)size.x; x++) {
        memmove(texels + 3 * x, texels + 4 * x, 3);
    }
    return texels;
}

// About one texel for each cell, as a power of two, which old GPUs need for mipmaps.
static int32_t default_side(int32_t samples)
{
    int32_t side = LEAST_DEFAULT_SIDE;
    while (side < samples - 1 && side < MOST_DEFAULT_SIDE) {
        side *= 2;
    }
    return side;
}

static loam_extent texture_size(const export_job *job)
{
    const loam_extent given = job->desc.resolution;
    return (loam_extent){given.x ? given.x : default_side(job->window.width),
                         given.z ? given.z : default_side(job->window.depth)};
}

bool lm_colour_texture_write(const export_job *job, file_sink *sink, loam_error *error)
{
    texture baked = {job, loam_colormap_defaults(), NULL};
    baked.desc.palette = job->desc.palette;
    baked.desc.rect = lm_window_rect(&job->info, job->window);
    baked.desc.resolution = texture_size(job);
    baked.band = lm_allocate(&job->host->allocator, (size_t)baked.desc.resolution.x, 4 * BAND_ROWS, error);
    const image picture = {.allocator = &job->host->allocator,
                           .size = baked.desc.resolution,
                           .channels = 3,
                           .type = {SAMPLE_UNSIGNED, 1, true},
                           .row = fetch_row,
                           .context = &baked};
    const bool done = baked.band && lm_png_write(&picture, sink, error);
    lm_release(&job->host->allocator, baked.band);
    return done;
}

bool lm_export_texture(export_job *job, loam_error *error)
{
    if (!lm_refuse_mesh_settings(&job->desc, error)) {
        return false;
    }
    const loam_rect rect = lm_window_rect(&job->info, job->window);
    job->report.samples = texture_size(job);
    job->report.cell = (loam_vec2){(rect.max.x - rect.min.x) / job->report.samples.x,
                                   (rect.max.z - rect.min.z) / job->report.samples.z};
    file_sink sink;
    const bool done = lm_sink_open(&sink, job->path, error) && lm_colour_texture_write(job, &sink, error) &&
                      lm_sink_finish(&sink, error) && lm_sink_publish(&sink, error);
    lm_sink_discard(&sink);
    return done;
}
