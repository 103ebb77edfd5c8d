// An export that is under way: which samples of which terrain go into which file. A format's exporter is given one.
#pragma once

#include <loam/formats.h>
#include <loam/world.h>

#include "formats/layer_list.h"

typedef struct export_job {
    const loam_world *world;
    const loam_world_desc *host;
    loam_terrain terrain;
    loam_terrain_info info;
    bool is_voxel; ///< Voxel terrain has no grid of heights, so only meshes can hold it.
    loam_properties properties;
    const char *path;
    const struct file_format *format;
    loam_export_desc desc;
    loam_window window; ///< The samples to export.
    layer_list layers;  ///< The layers in the channels of the file that is being written.
    loam_export_report report;
} export_job;

static inline bool has_resolution(const loam_export_desc *desc)
{
    return desc->resolution.x != 0 || desc->resolution.z != 0;
}

/// The rectangle, in the terrain's own coordinates, from a window's first sample to its last.
loam_rect lm_window_rect(const loam_terrain_info *info, loam_window window);

/// These fail if the caller has given settings that only a mesh, or only an image, can use.
bool lm_refuse_mesh_settings(const loam_export_desc *desc, loam_error *error);
bool lm_refuse_image_settings(const loam_export_desc *desc, loam_error *error);
