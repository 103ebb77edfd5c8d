// What the browser's libloam_formats says to the forms that it leaves out.
#include "formats/image.h"
#include "formats/raster.h"

#include "base/error.h"

static bool refuse(const char *form, loam_error *error)
{
    return FAIL(error, LOAM_ERROR_UNSUPPORTED,
                "in WebAssembly Loam has no %s; use a 16-bit PNG or .r32, to which the command line converts", form);
}

bool lm_tiff_open(raster *grid, loam_error *error)
{
    (void)grid;
    return refuse("TIFF", error);
}

bool lm_exr_open(raster *grid, loam_error *error)
{
    (void)grid;
    return refuse("EXR", error);
}

bool lm_tiff_write(const image *picture, file_sink *sink, loam_error *error)
{
    (void)picture;
    (void)sink;
    return refuse("TIFF", error);
}

bool lm_exr_write(const image *picture, file_sink *sink, loam_error *error)
{
    (void)picture;
    (void)sink;
    return refuse("EXR", error);
}
