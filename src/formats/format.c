#include "formats/format.h"

#include "base/error.h"

static bool refuse(const char *verb, const file_format *format, loam_error *error)
{
    return FAIL(error, LOAM_ERROR_UNSUPPORTED,
                "to stay small, this build of Loam does not %s %s files; the command line does, and can convert them",
                verb, format->name);
}

bool lm_import_is_left_out(raster *grid, loam_error *error)
{
    return refuse("read", grid->format, error);
}

bool lm_export_is_left_out(export_job *job, loam_error *error)
{
    return refuse("write", job->format, error);
}
