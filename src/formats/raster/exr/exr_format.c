// The descriptor is apart from the reader and the writer so that a build without OpenEXR can still compile it.
#include "formats/raster/exr/exr_format.h"

#include "formats/export/export_image.h"
#include "formats/format.h"

static bool export_exr(export_job *job, loam_error *error)
{
    return lm_export_image(job, (image_encoding){lm_exr_write, .type = {SAMPLE_FLOAT, 4, host_is_big_endian()}}, error);
}

const file_format lm_exr_format = {
    .name = "EXR",
    .extensions = {".exr"},
    .signatures = {"v/1\x01"},
    .open_raster = IS_BUILT(PART_EXR) ? lm_exr_open : lm_import_is_left_out,
    .export_terrain = IS_BUILT(PART_EXR) ? export_exr : lm_export_is_left_out,
};
