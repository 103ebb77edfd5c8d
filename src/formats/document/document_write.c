// Exports a heightfield as a terrain document. The heights are streamed, and never become a tree of JSON values.
#include "formats/document/document.h"

#include "formats/export/maps.h"
#include "formats/io/sink.h"

#include <loam/biomes.h>
#include <loam/colormap.h>

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"
#include "base/text/json.h"
#include "base/text/text.h"

static bool put(file_sink *sink, const char *text, loam_error *error)
{
    return lm_sink_append(sink, text, strlen(text), error);
}

// An import divides the size by the number of cells, and multiplying the cell size back may add a rounding error. So a
// round size is preferred where it gives the same cell size.
static double size_of(double cell, int32_t cells)
{
    const double size = cell * cells;
    const double round_size = round(size * 1e6) / 1e6;
    return round_size / cells == cell ? round_size : size;
}

static bool add_region(cJSON *list, const loam_biome_region *region, loam_vec2 middle)
{
    cJSON *object = cJSON_CreateObject();
    const bool usual_feather = isnan(region->feather) || region->feather == 0.3 * region->radius;
    return lm_json_add(list, NULL, object) && lm_json_add(object, "biome", cJSON_CreateString(region->biome)) &&
           lm_json_add(object, "x", lm_json_number(region->centre.x - middle.x)) &&
           lm_json_add(object, "z", lm_json_number(region->centre.z - middle.z)) &&
           lm_json_add(object, "radius", lm_json_number(region->radius)) &&
           (usual_feather || lm_json_add(object, "feather", lm_json_number(region->feather))) &&
           (region->density == 1 || lm_json_add(object, "density", lm_json_number(region->density)));
}

static bool add_regions(const export_job *job, cJSON *json, loam_vec2 middle)
{
    const int32_t room = MAX(loam_biome_list(job->world, job->terrain, NULL, 0, NULL), 0);
    loam_biome_region *regions = lm_allocate(&job->host->allocator, (size_t)room, sizeof *regions, NULL);
    cJSON *list = cJSON_AddArrayToObject(json, "regions");
    bool done = regions && list;
    const int32_t count = done ? loam_biome_list(job->world, job->terrain, regions, room, NULL) : 0;
    for (int32_t i = 0; done && i < MIN(count, room); i++) {
        done = add_region(list, &regions[i], middle);
    }
    lm_release(&job->host->allocator, regions);
    return done;
}

// Writes all but the heights, and leaves the object open.
static bool write_members(const export_job *job, bool wrap, file_sink *sink, loam_error *error)
{
    loam_banding banding;
    if (!loam_terrain_get_banding(job->world, job->terrain, &banding, error)) {
        return false;
    }
    const int32_t cells = job->window.width - 1;
    const double size = size_of(job->info.cell.x, cells);
    const loam_vec2 first = lm_window_rect(&job->info, job->window).min;
    cJSON *json = cJSON_CreateObject();
    const bool made = lm_json_add(json, "version", lm_json_number(DOCUMENT_VERSION)) &&
                      lm_json_add(json, "size", lm_json_number(size)) &&
                      lm_json_add(json, "resolution", lm_json_number(cells)) &&
                      lm_json_add(json, "amplitude", lm_json_number(banding.amplitude)) &&
                      lm_json_add(json, "baseY", lm_json_number(banding.base + job->info.transform.position.y)) &&
                      lm_json_add(json, "seed", lm_json_number(banding.seed)) &&
                      (!wrap || lm_json_add(json, "wrap", cJSON_CreateTrue())) &&
                      add_regions(job, json, (loam_vec2){first.x + size / 2, first.z + size / 2});
    char *text = made ? cJSON_PrintUnformatted(json) : NULL;
    const bool done = text ? lm_sink_append(sink, text, strlen(text) - 1, error)
                           : FAIL(error, LOAM_ERROR_MEMORY, "out of memory for the document");
    cJSON_free(text);
    cJSON_Delete(json);
    return done;
}

static bool write_heights(const export_job *job, file_sink *sink, loam_error *error)
{
    const loam_window all = job->window;
    double *heights = lm_allocate(&job->host->allocator, (size_t)all.width, sizeof *heights, error);
    bool done = heights && put(sink, ",\"heights\":[", error);
    for (int32_t z = 0; done && z < all.depth; z++) {
        done = lm_map_read(job, (loam_window){all.x, all.z + z, all.width, 1}, false, heights, error) &&
               lm_progress(&job->host->progress, "exporting", (double)z / all.depth, error);
        for (int32_t x = 0; done && x < all.width; x++) {
            done = put(sink,
                       x > 0   ? ","
                       : z > 0 ? ",\n"
                               : "\n",
                       error) &&
                   put(sink, lm_format_number(heights[x]).text, error);
        }
    }
    lm_release(&job->host->allocator, heights);
    return done && put(sink, "\n]}\n", error);
}

bool lm_document_write(export_job *job, loam_error *error)
{
    if (!lm_refuse_image_settings(&job->desc, error) || !lm_refuse_mesh_settings(&job->desc, error)) {
        return false;
    }
    const bool wrap = job->info.domain == LOAM_DOMAIN_TORUS && isnan(job->desc.rect.min.x);
    job->window.width += wrap;
    job->window.depth += wrap;
    const int32_t cells = job->window.width - 1;
    if (job->window.depth != job->window.width || job->info.cell.x != job->info.cell.z || cells < LEAST_RESOLUTION ||
        cells > MOST_RESOLUTION) {
        return FAIL(
            error, LOAM_ERROR_ARGUMENT,
            "a terrain document is a square of %d to %d square cells a side, and this is %d x %d cells of %s x %s m; "
            "--rect takes a part",
            LEAST_RESOLUTION, MOST_RESOLUTION, cells, job->window.depth - 1, lm_format_number(job->info.cell.x).text,
            lm_format_number(job->info.cell.z).text);
    }
    file_sink sink;
    const bool done = lm_sink_open(&sink, job->path, error) && write_members(job, wrap, &sink, error) &&
                      write_heights(job, &sink, error) && lm_sink_finish(&sink, error) && lm_sink_publish(&sink, error);
    lm_sink_discard(&sink);
    if (done && job->info.holes > 0) {
        lm_log(&job->host->log, LOAM_LOG_WARNING, "a terrain document cannot mark holes, so they are closed in it");
    }
    return done;
}
