// One export: which samples of which terrain go where.
#pragma once

#include <loam/formats.h>
#include <loam/world.h>

#include "formats/image.h"
#include "formats/layer_list.h"

typedef struct export_job {
    const loam_world *world;
    const loam_world_desc *host;
    loam_terrain terrain;
    loam_terrain_info info;
    loam_properties properties;
    const char *path;
    loam_export_desc desc;
    loam_window window;
    layer_list layers; ///< Of the file that is being written.
    loam_export_report report;
} export_job;

typedef struct image_form {
    image_writer *write;
    sample_type type;
    bool bare; ///< It has no header, so one channel, and the byte order that the caller asks for.
} image_form;

/// Writes a heightmap or another map, as one file or as tiles.
bool lm_export_images(export_job *job, image_form form, loam_error *error);

/// Writes the colormap as one PNG, at a resolution of its own, from the window's first sample to its last.
bool lm_export_texture(export_job *job, loam_error *error);

/// Adds that PNG to what a sink holds.
bool lm_colour_texture_write(const export_job *job, file_sink *sink, loam_error *error);

bool lm_export_document(export_job *job, loam_error *error);

bool lm_export_scatter(export_job *job, loam_rect area, loam_error *error);

/// The local rectangle from a window's first sample to its last.
loam_rect lm_window_rect(const loam_terrain_info *info, loam_window window);

// maps.c

int32_t lm_map_channels(const export_job *job);

/// Each sample's channels in turn: world y, or fractions. `keep_holes` gives a height of NaN at a hole sample.
bool lm_map_read(const export_job *job, loam_window window, bool keep_holes, double *values, loam_error *error);
