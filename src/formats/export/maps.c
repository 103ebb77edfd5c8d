#include "formats/export/maps.h"

#include <loam/heightfield.h>
#include <loam/query.h>

#include "base/error.h"
#include "base/jobs.h"
#include "base/maths/maths.h"
#include "base/memory.h"

#include <assert.h>

int32_t lm_map_channels(const export_job *job)
{
    if (job->desc.map == LOAM_MAP_LAYERS) {
        // Two layers are written as RGB, since images of two channels are grey and alpha.
        return job->layers.count == 2 ? 3 : job->layers.count;
    }
    return job->desc.map == LOAM_MAP_NORMAL || job->desc.map == LOAM_MAP_COLOUR ? 3 : 1;
}

static size_t sample_count(loam_window window)
{
    return (size_t)window.width * (size_t)window.depth;
}

static void lift_to_world(const loam_terrain_info *info, loam_window window, const float *heights, double *values)
{
    const loam_transform *place = &info->transform;
    const bool in_place = place->position.y == 0 && place->y_axis.y == 1;
    for (int32_t z = 0; z < window.depth; z++) {
        for (int32_t x = 0; x < window.width; x++, heights++, values++) {
            *values = *heights;
            if (!in_place) {
                const loam_vec3 local = {info->corner.x + (double)(window.x + x) * info->cell.x, *heights,
                                         info->corner.z + (double)(window.z + z) * info->cell.z};
                *values = loam_to_world(place, local).y;
            }
        }
    }
}

static bool read_heights(const export_job *job, loam_window window, bool keep_holes, double *values, loam_error *error)
{
    const size_t count = sample_count(window);
    float *heights = lm_allocate(&job->host->allocator, count, sizeof(float), error);
    bool done = heights && loam_read_heights(job->world, job->terrain, window, heights, error);
    if (done) {
        lift_to_world(&job->info, window, heights, values);
    }
    if (done && keep_holes && job->info.holes > 0) {
        uint8_t *holes = (uint8_t *)heights;
        done = loam_read_samples(job->world, job->terrain, LOAM_CHANNEL_HOLE, 0, window, holes, error);
        for (size_t i = 0; done && i < count; i++) {
            values[i] = holes[i] ? (double)NAN : values[i];
        }
    }
    lm_release(&job->host->allocator, heights);
    return done;
}

static bool read_bytes(const export_job *job, loam_channel channel, loam_window window, double *values,
                       loam_error *error)
{
    const size_t count = sample_count(window);
    uint8_t *bytes = lm_allocate(&job->host->allocator, count, 1, error);
    const bool done = bytes && loam_read_samples(job->world, job->terrain, channel, 0, window, bytes, error);
    for (size_t i = 0; done && i < count; i++) {
        values[i] = channel == LOAM_CHANNEL_HOLE ? bytes[i] != 0 : bytes[i] / 255.0;
    }
    lm_release(&job->host->allocator, bytes);
    return done;
}

static bool read_layers(const export_job *job, loam_window window, double *values, loam_error *error)
{
    const size_t count = sample_count(window);
    const int32_t channels = lm_map_channels(job);
    loam_layer_mix *mixes = lm_allocate(&job->host->allocator, count, sizeof *mixes, error);
    const bool done = mixes && loam_read_layers(job->world, job->terrain, 0, window, mixes, error);
    for (size_t i = 0; done && i < count; i++) {
        for (int32_t channel = 0; channel < channels; channel++) {
            int32_t weight = 0;
            for (int32_t place = 0; channel < job->layers.count && place < COUNT_OF(mixes->ids); place++) {
                weight += mixes[i].ids[place] == job->layers.layers[channel] ? mixes[i].weights[place] : 0;
            }
            *values++ = weight / 255.0;
        }
    }
    lm_release(&job->host->allocator, mixes);
    return done;
}

// Each texel is centred on its sample.
static bool read_colours(const export_job *job, loam_window window, double *values, loam_error *error)
{
    const size_t count = sample_count(window);
    const loam_vec2 cell = job->info.cell;
    const loam_rect all = lm_window_rect(&job->info, job->window);
    loam_colormap_desc desc = loam_colormap_defaults();
    desc.palette = job->desc.palette;
    desc.resolution = (loam_extent){job->window.width, job->window.depth};
    desc.rect =
        (loam_rect){{all.min.x - cell.x / 2, all.min.z - cell.z / 2}, {all.max.x + cell.x / 2, all.max.z + cell.z / 2}};
    desc.part = (loam_window){window.x - job->window.x, window.z - job->window.z, window.width, window.depth};
    uint8_t *texels = lm_allocate(&job->host->allocator, count, 4, error);
    const bool done = texels && loam_colormap_bake(job->world, job->terrain, &desc, texels, error);
    for (size_t i = 0; done && i < 3 * count; i++) {
        const uint8_t byte = texels[i / 3 * 4 + i % 3];
        values[i] = byte / 255.0;
    }
    lm_release(&job->host->allocator, texels);
    return done;
}

typedef struct normal_rows {
    const export_job *job;
    loam_window window;
    double *values;
} normal_rows;

// A query that fails gives no error. So the samples around are then read, which either gives the error or shows that
// the failure was temporary.
static bool find_ground(const export_job *job, int64_t x, int64_t z, loam_ground *ground, loam_error *error)
{
    *ground = loam_ground_at_sample(job->world, job->terrain, x, z);
    if (ground->status != LOAM_FAILED) {
        return true;
    }
    float around[5 * 5];
    if (!loam_read_heights(job->world, job->terrain, (loam_window){x - 2, z - 2, 5, 5}, around, error)) {
        return false;
    }
    *ground = loam_ground_at_sample(job->world, job->terrain, x, z);
    return ground->status != LOAM_FAILED || FAIL(error, LOAM_ERROR_DAMAGED, "some of the ground cannot be read");
}

static bool read_normal_row(void *context, int32_t z, loam_error *error)
{
    const normal_rows *rows = context;
    const export_job *job = rows->job;
    const loam_transform *place = &job->info.transform;
    const size_t channels = (size_t)lm_map_channels(job);
    double *pixel = rows->values + (size_t)z * (size_t)rows->window.width * channels;
    for (int32_t x = 0; x < rows->window.width; x++, pixel += channels) {
        loam_ground ground;
        if (!find_ground(job, rows->window.x + x, rows->window.z + z, &ground, error)) {
            return false;
        }
        const loam_vec3 normal = ground.status == LOAM_NO_GROUND ? place->y_axis : ground.normal;
        if (channels == 1) {
            pixel[0] = 1 - normal.y;
        } else {
            pixel[0] = 0.5 + 0.5 * vec3_dot(normal, place->x_axis);
            pixel[1] = 0.5 - 0.5 * vec3_dot(normal, place->z_axis);
            pixel[2] = 0.5 + 0.5 * vec3_dot(normal, place->y_axis);
        }
    }
    return true;
}

bool lm_map_read(const export_job *job, loam_window window, bool keep_holes, double *values, loam_error *error)
{
    switch (job->desc.map) {
    case LOAM_MAP_HEIGHT:
        return read_heights(job, window, keep_holes, values, error);
    case LOAM_MAP_LAYERS:
        return read_layers(job, window, values, error);
    case LOAM_MAP_COLOUR:
        return read_colours(job, window, values, error);
    case LOAM_MAP_FLOW:
        return read_bytes(job, LOAM_CHANNEL_FLOW, window, values, error);
    case LOAM_MAP_SEDIMENT:
        return read_bytes(job, LOAM_CHANNEL_SEDIMENT, window, values, error);
    case LOAM_MAP_HOLES:
        return read_bytes(job, LOAM_CHANNEL_HOLE, window, values, error);
    default:
        assert(job->desc.map == LOAM_MAP_NORMAL || job->desc.map == LOAM_MAP_SLOPE);
        return lm_parallel_for(&job->host->jobs, window.depth, read_normal_row, &(normal_rows){job, window, values},
                               error);
    }
}
