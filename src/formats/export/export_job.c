#include "formats/export/export_job.h"

#include "base/error.h"

#include <math.h>

loam_rect lm_window_rect(const loam_terrain_info *info, loam_window window)
{
    const loam_vec2 corner = info->corner;
    const loam_vec2 cell = info->cell;
    return (loam_rect){{corner.x + (double)window.x * cell.x, corner.z + (double)window.z * cell.z},
                       {corner.x + (double)(window.x + window.width - 1) * cell.x,
                        corner.z + (double)(window.z + window.depth - 1) * cell.z}};
}

bool lm_refuse_mesh_settings(const loam_export_desc *desc, loam_error *error)
{
    return (isnan(desc->max_error) && isnan(desc->eye.x)) ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "--max-error and --eye are for meshes: .glb or .obj");
}

bool lm_refuse_image_settings(const loam_export_desc *desc, loam_error *error)
{
    if (desc->map != LOAM_MAP_HEIGHT || !isnan(desc->range[0]) || desc->tile != 0 || desc->flip) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "--map, --range, --tile and --flip are for images");
    }
    return true;
}
