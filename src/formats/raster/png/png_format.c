#include "formats/raster/png/png_format.h"

#include "formats/export/colour_texture.h"
#include "formats/export/export_image.h"
#include "formats/format.h"

static bool export_png(export_job *job, loam_error *error)
{
    const loam_export_desc *desc = &job->desc;
    if (has_resolution(desc) && desc->map == LOAM_MAP_COLOUR && desc->tile == 0 && !desc->flip) {
        return lm_export_texture(job, error);
    }
    return lm_export_image(job, (image_encoding){lm_png_write, .type = {SAMPLE_UNSIGNED, 2, .big_endian = true}},
                           error);
}

const file_format lm_png_format = {
    .name = "PNG",
    .extensions = {".png"},
    .signatures = {"\x89PNG"},
    .open_raster = lm_png_open,
    .export_terrain = IS_BUILT(PART_PNG_EXPORT) ? export_png : lm_export_is_left_out,
};
