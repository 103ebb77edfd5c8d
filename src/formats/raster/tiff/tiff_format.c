// The descriptor is apart from the reader and the writer so that a build without libtiff can still compile it.
#include "formats/raster/tiff/tiff_format.h"

#include "formats/export/export_image.h"
#include "formats/format.h"

static bool export_tiff(export_job *job, loam_error *error)
{
    return lm_export_image(job, (image_encoding){lm_tiff_write, .type = {SAMPLE_FLOAT, 4, host_is_big_endian()}},
                           error);
}

const file_format lm_tiff_format = {
    .name = "TIFF",
    .extensions = {".tif", ".tiff"},
    .signatures = {"II*", "II+", "MM"},
    .open_raster = IS_BUILT(PART_TIFF) ? lm_tiff_open : lm_import_is_left_out,
    .export_terrain = IS_BUILT(PART_TIFF) ? export_tiff : lm_export_is_left_out,
};
