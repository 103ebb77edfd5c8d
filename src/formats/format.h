// The descriptor of a file format: its name and extensions, how its files are recognised, and how they are read and
// written.
//
// To add a file format, write one file that defines a `file_format`, and add its line to the table in format_table.c.
// raster/asc.c is an example that imports heightmaps, raster/png/ imports and exports them, and mesh/obj.c exports
// meshes. A library that the format needs goes into cmake/formats.cmake and web/formats.cmake. Then tell users of it,
// in loam/formats.h, docs/formats.md, the help in apps/cli/import.c or export.c, and the editor's file_pages.c.
#pragma once

#include <loam/formats.h>

#include "formats/export/export_job.h"
#include "formats/raster/raster.h"

/// Reads the header of `grid->source`, and sets up `grid` to read the rows. See raster.h.
typedef bool raster_opener(raster *grid, loam_error *error);

/// Makes a terrain from a file that holds more than a grid of numbers. `desc` has been checked.
typedef loam_terrain terrain_importer(loam_world *world, file_input input, const loam_import_desc *desc,
                                      loam_error *error);

/// Refuses the job's settings that the format has no use for, and writes its file. Most formats leave both steps to
/// lm_export_image or lm_export_mesh.
typedef bool terrain_exporter(export_job *job, loam_error *error);

typedef struct file_format {
    const char *name;          ///< For messages.
    const char *extensions[2]; ///< In lower case, with the dot. An export chooses its format by these.

    /// The magic bytes, at most 15, that a raster's file may start with. They are for formats with `open_raster`.
    /// A format with `import_terrain` is chosen by its extension alone.
    const char *signatures[3];
    bool trusts_extension; ///< A raster's file with one of the extensions is taken as this format, however it starts.

    /// A format that can be imported has one of these two.
    raster_opener *open_raster;
    terrain_importer *import_terrain;

    terrain_exporter *export_terrain; ///< NULL if the format cannot be exported.
    bool holds_voxels;                ///< Otherwise only heightfields can be exported to it.
} file_format;

/// The parts of this library that a build may leave out, by listing them in LOAM_LEFT_OUT. web/formats.cmake does.
/// A format that is left out keeps its descriptor, so its files are still recognised, and are refused by name.
enum {
    PART_TIFF = 1 << 0,
    PART_EXR = 1 << 1,
    PART_ASC = 1 << 2,
    PART_PNG_EXPORT = 1 << 3,
    PART_GLB = 1 << 4,
    PART_OBJ = 1 << 5,
    PART_CSV = 1 << 6,
    PART_TILE_SET_IMPORT = 1 << 7
};

#ifndef LOAM_LEFT_OUT
#define LOAM_LEFT_OUT 0
#endif

/// A constant, so that code which is only reached where it is true is not linked where it is false.
#define IS_BUILT(part) (((LOAM_LEFT_OUT) & (part)) == 0)

/// A descriptor names these in place of functions that are left out. They fail with LOAM_ERROR_UNSUPPORTED.
raster_opener lm_import_is_left_out;
terrain_exporter lm_export_is_left_out;
