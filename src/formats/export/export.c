// loam_export: checks the settings, chooses the samples, and hands the job to the format that the extension names.
#include "formats/format_table.h"

#include <loam/heightfield.h>

#include "base/error.h"
#include "base/fields/fields.h"
#include "base/maths/maths.h"

#define UNSET .optional = true, .initial = {NAN, NAN, NAN, NAN}

/// A sample this many cells outside the rectangle is still exported, since decimal coordinates are seldom exact.
#define EDGE_SLACK 1e-6

const loam_fields *loam_export_fields(void)
{
    static const char *const maps[] = {"height", "normal",   "slope", "layers", "colour",
                                       "flow",   "sediment", "holes", NULL};
    static const char *const palettes[] = {"grass", "sand", "snow", "rock", "layers", NULL};
    static const char *const byte_orders[] = {"little", "big", NULL};
    static const loam_field fields[] = {
        {NUMBER_FIELD(loam_export_desc, rect, -1e12, 1e12), UNSET, .unit = "m",
         .help = "Take the samples inside this rectangle, edges included"},
        {BOOL_FIELD(loam_export_desc, local), .help = "The rectangle and the eye are in the terrain's own coordinates"},
        {NUMBER_FIELD(loam_export_desc, range, -1e10, 1e10), UNSET, .unit = "m",
         .help =
             "The metres that 0 and full scale stand for; by default floats hold metres, and integers span the land"},
        {CHOICE_FIELD(loam_export_desc, map, maps), .help = "What an image shows"},
        {INT_FIELD(loam_export_desc, tile, 0, LOAM_MAX_SAMPLES),
         .help = "Write tiles of this many samples a side, NAME_x0_y0 and on, that share their edges"},
        {CHOICE_FIELD(loam_export_desc, byte_order, byte_orders), .help = "The byte order of a raw file"},
        {BOOL_FIELD(loam_export_desc, flip), .help = "Reverse the rows of an image"},
        {NUMBER_FIELD(loam_export_desc, max_error, 0, 1e9), UNSET, .unit = "m",
         .help = "Simplify a mesh, keeping every point of it this near the ground"},
        {NUMBER_FIELD(loam_export_desc, eye, -1e12, 1e12), UNSET, .unit = "m",
         .help = "Give a mesh the mix of detail levels that a viewer here would get, all around"},
        {TEXT_FIELD(loam_export_desc, layers),
         .help = "Up to four layers for the channels of a layers map, such as rock,snow"},
        {CHOICE_FIELD(loam_export_desc, palette, palettes), .initial = {LOAM_PALETTE_LAYERS},
         .help = "Bands by height, or the ground layers, for a colour map or a mesh"},
        {INT_FIELD(loam_export_desc, resolution, 0, 1 << 16),
         .help = "Pixels of a colour .png or a mesh's texture; by default about one a sample"},
        {BOOL_FIELD(loam_export_desc, force),
         .help = "Replace tiles and side files even where Loam did not write them"},
    };
    static const loam_fields table = OPTIONS_TABLE(loam_export_desc, fields);
    return &table;
}

void loam_export_desc_init(loam_export_desc *desc, size_t size)
{
    lm_options_init(loam_export_fields(), desc, size);
}

static bool accept_desc(const loam_export_desc *given, loam_export_desc *desc, loam_error *error)
{
    if (!lm_options_accept(loam_export_fields(), given, desc, "loam_export_defaults", error)) {
        return false;
    }
    const bool whole = isnan(desc->rect.min.x);
    if (isnan(desc->rect.min.z) != whole || isnan(desc->rect.max.x) != whole || isnan(desc->rect.max.z) != whole ||
        isnan(desc->range[0]) != isnan(desc->range[1]) || isnan(desc->eye.x) != isnan(desc->eye.y) ||
        isnan(desc->eye.x) != isnan(desc->eye.z)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "rect, range and eye each need all their numbers, or none");
    }
    if (desc->range[0] == desc->range[1]) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "range needs two different heights, as in 0,220");
    }
    if (!isnan(desc->range[0]) && desc->map != LOAM_MAP_HEIGHT) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "--range is for heights, not for other maps");
    }
    if (desc->layers[0] && desc->map != LOAM_MAP_LAYERS) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "--layers goes with --map layers");
    }
    return desc->tile != 1 || FAIL(error, LOAM_ERROR_ARGUMENT, "a tile needs at least 2 samples a side");
}

// The samples along one axis between two edges, which are measured in cells from sample 0.
static bool choose_span(const export_job *job, double from, double to, int32_t samples, int64_t *first, int32_t *count,
                        loam_error *error)
{
    double least = ceil(fmin(from, to) - EDGE_SLACK);
    double most = floor(fmax(from, to) + EDGE_SLACK);
    if (job->info.domain == LOAM_DOMAIN_BOUNDED) {
        least = fmax(least, 0);
        most = fmin(most, samples - 1);
    }
    if (least > most) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the rectangle misses the terrain: it holds no sample");
    }
    if (most - least >= LOAM_MAX_SAMPLES) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the rectangle is %.0f samples across, and the limit is %d",
                    most - least + 1, LOAM_MAX_SAMPLES);
    }
    *first = (int64_t)least;
    *count = (int32_t)(most - least) + 1;
    return true;
}

static bool choose_window(export_job *job, loam_error *error)
{
    const loam_terrain_info *info = &job->info;
    const loam_rect rect = job->desc.rect;
    loam_window *window = &job->window;
    if (isnan(rect.min.x) && info->domain == LOAM_DOMAIN_ENDLESS && job->is_voxel && !isnan(job->desc.eye.x)) {
        // The viewer's load radius bounds the mesh. The window, one cell under the eye, only sets the mesh's offset.
        const loam_vec3 eye = job->desc.local ? job->desc.eye : loam_to_local(&info->transform, job->desc.eye);
        *window = (loam_window){floor_to_int((eye.x - info->corner.x) / info->cell.x),
                                floor_to_int((eye.z - info->corner.z) / info->cell.z), 2, 2};
        return true;
    }
    if (isnan(rect.min.x)) {
        *window = (loam_window){0, 0, info->samples.x, info->samples.z};
        return info->domain != LOAM_DOMAIN_ENDLESS ||
               FAIL(error, LOAM_ERROR_ARGUMENT, "endless land has no whole; give --rect X0,Z0,X1,Z1");
    }
    if (!job->desc.local && (info->transform.x_axis.x != 1 || info->transform.z_axis.z != 1)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the terrain is rotated, so give the rectangle with --local");
    }
    const loam_vec2 zero = job->desc.local ? info->corner : (loam_vec2){info->origin.x, info->origin.z};
    return choose_span(job, (rect.min.x - zero.x) / info->cell.x, (rect.max.x - zero.x) / info->cell.x, info->samples.x,
                       &window->x, &window->width, error) &&
           choose_span(job, (rect.min.z - zero.z) / info->cell.z, (rect.max.z - zero.z) / info->cell.z, info->samples.z,
                       &window->z, &window->depth, error) &&
           ((double)window->width * window->depth <= (double)LOAM_MAX_AREA ||
            FAIL(error, LOAM_ERROR_ARGUMENT, "the rectangle holds %d x %d samples, and the limit is %.0f in all",
                 window->width, window->depth, (double)LOAM_MAX_AREA));
}

static bool write_in_format(export_job *job, loam_error *error)
{
    const file_format *format = job->format = lm_format_by_extension(job->path);
    if (job->is_voxel && !(format && format->holds_voxels)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "voxel terrain is exported as a mesh: .glb or .obj");
    }
    if (!format || !format->export_terrain) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the extension of %s names no form that Loam writes: %s", job->path,
                    lm_format_extensions(true).text);
    }
    return format->export_terrain(job, error);
}

bool loam_export(const loam_world *world, loam_terrain terrain, const char *path, const loam_export_desc *desc,
                 loam_export_report *report, loam_error *error)
{
    if (!world || !path || strlen(path) >= PATH_SIZE) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "an export needs a world, and a path of under %d bytes", PATH_SIZE);
    }
    if (!loam_output_path_check(path, error)) {
        return false;
    }
    export_job job = {
        .world = world,
        .host = loam_world_get_desc(world),
        .terrain = terrain,
        .info = loam_terrain_info_defaults(),
        .properties = loam_properties_defaults(),
        .path = path,
        .layers = {.count = 4},
    };
    if (!accept_desc(desc, &job.desc, error) || !loam_terrain_get_info(world, terrain, &job.info, error) ||
        !loam_terrain_get_properties(world, terrain, &job.properties, error)) {
        return false;
    }
    job.is_voxel = job.info.kind == LOAM_KIND_VOXEL;
    if (!choose_window(&job, error) ||
        (job.desc.layers[0] && !lm_layer_list_parse(job.desc.layers, &job.layers, error))) {
        return false;
    }
    const loam_vec2 first = lm_window_rect(&job.info, job.window).min;
    job.report = (loam_export_report){.files = 1,
                                      .samples = {job.window.width, job.window.depth},
                                      .cell = job.info.cell,
                                      .origin = loam_to_world(&job.info.transform, (loam_vec3){first.x, 0, first.z})};
    if (!write_in_format(&job, error)) {
        return false;
    }
    if (report) {
        *report = job.report;
    }
    return true;
}
