// The forms of file that the package leaves out, for its size. The linker takes these in place of the real ones.
#include "formats/export.h"
#include "formats/mesh_file.h"
#include "formats/raster.h"

#include "base/error.h"

static bool refuse(loam_error *error)
{
    return FAIL(error, LOAM_ERROR_UNSUPPORTED, "the package leaves this form of file out; the command line has it");
}

bool lm_export_mesh(export_job *job, mesh_writer *write, loam_error *error)
{
    (void)job;
    (void)write;
    return refuse(error);
}

bool lm_export_scatter(export_job *job, loam_rect area, loam_error *error)
{
    (void)job;
    (void)area;
    return refuse(error);
}

bool lm_glb_write(mesh_file *file, file_sink *sink, loam_error *error)
{
    (void)file;
    (void)sink;
    return refuse(error);
}

bool lm_obj_write(mesh_file *file, file_sink *sink, loam_error *error)
{
    return lm_glb_write(file, sink, error);
}

bool lm_export_texture(export_job *job, loam_error *error)
{
    (void)job;
    return refuse(error);
}

bool lm_png_write(const image *picture, file_sink *sink, loam_error *error)
{
    (void)picture;
    (void)sink;
    return refuse(error);
}

bool lm_asc_open(raster *grid, loam_error *error)
{
    (void)grid;
    return refuse(error);
}

// Bytes in memory have no fellows beside them.
bool lm_raster_open_set(raster *grid, const raster_request *request, file_input input, loam_error *error)
{
    return lm_raster_open(grid, request, input, error);
}
