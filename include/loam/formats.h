// libloam_formats: imports heightmaps, and exports heightmaps, texture maps and meshes.
//
// Choices that Loam makes for the caller, and warnings about a file, go to the world's log hook. Paths name the
// system's files, and do not go through the world's file hooks. Messages name a setting by its command-line flag:
// --byte-order is `byte_order`.
#ifndef LOAM_FORMATS_H
#define LOAM_FORMATS_H

#include "base.h"
#include "colormap.h"
#include "fields.h"
#include "terrain.h"

/// How the channels of a colour image hold a height.
typedef enum loam_encoding {
    LOAM_ENCODING_AUTO,        ///< As grey, but an image that is really in colour is refused.
    LOAM_ENCODING_GREY,        ///< The mean of red, green and blue.
    LOAM_ENCODING_TERRAIN_RGB, ///< -10000 + (65536 R + 256 G + B) / 10 metres
    LOAM_ENCODING_TERRARIUM,   ///< 256 R + G + B / 256 - 32768 metres
} loam_encoding;

typedef enum loam_byte_order {
    LOAM_LITTLE_ENDIAN,
    LOAM_BIG_ENDIAN,
} loam_byte_order;

/// What to do with samples for which a file has no data.
typedef enum loam_nodata {
    LOAM_NODATA_HOLES,
    LOAM_NODATA_FILL, ///< Interpolates a smooth surface from the surrounding samples.
} loam_nodata;

typedef enum loam_unit {
    LOAM_UNIT_AUTO, ///< What the file says or suggests.
    LOAM_UNIT_METRES,
    LOAM_UNIT_FEET,
    LOAM_UNIT_US_FEET,
    LOAM_UNIT_DEGREES, ///< For cells only.
} loam_unit;

/// What to do with a path such as name_x0_y0.png that is one of a set of tiles.
typedef enum loam_tiling {
    LOAM_TILING_AUTO,     ///< Joins the tiles, and treats their edges as shared if they match exactly.
    LOAM_TILING_SHARED,   ///< Each tile repeats the last row and column of the one before.
    LOAM_TILING_SEPARATE, ///< No sample is in two tiles.
    LOAM_TILING_NONE,     ///< Takes the one file alone.
} loam_tiling;

typedef struct loam_import_desc {
    uint32_t struct_size;
    loam_vec2 cell;      ///< Metres between samples. NaN, the default: the file's own, or 1.
    loam_vec2 size;      ///< In place of `cell`: metres from the first sample to the last.
    double range[2];     ///< The metres that 0 and full scale stand for. NaN, the default: the file's, or 0 and 220.
    loam_vec2 corner;    ///< Local x and z of sample (0, 0). NaN, the default, centres the terrain.
    loam_extent samples; ///< A raw file's size. 0, the default: square, or in the proportions of `size`.
    int32_t bits;        ///< In a raw file's samples: 8, 16, or 32 for floats. 0, the default: by its extension.
    loam_encoding encoding;
    loam_byte_order byte_order; ///< For a raw file.
    loam_nodata nodata;
    loam_unit height_unit;
    loam_unit cell_unit;
    loam_tiling tiles;
    bool flip;                         ///< Reverses the rows.
    bool wrap;                         ///< Makes a torus.
    bool local;                        ///< For loam_import_heights: the file holds terrain-local heights, not world y.
    const loam_properties *properties; ///< NULL for the defaults.
} loam_import_desc;

LOAM_API void loam_import_desc_init(loam_import_desc *desc, size_t size);
LOAM_API const loam_fields *loam_import_fields(void);

static inline loam_import_desc loam_import_defaults(void)
{
    loam_import_desc desc;
    loam_import_desc_init(&desc, sizeof desc);
    return desc;
}

/// Adds a heightfield from a PNG, TIFF, EXR, .raw, .r8, .r16, .r32, .hgt or .asc file, a few rows at a time, or from a
/// .json terrain document. `desc` may be NULL. Returns a handle with id 0 on failure.
LOAM_API loam_terrain loam_import(loam_world *world, const char *path, const loam_import_desc *desc, loam_error *error);

/// As loam_import, from a file's bytes. `name` is the file's name, which tells the format of a file with no header.
LOAM_API loam_terrain loam_import_memory(loam_world *world, const char *name, const void *bytes, size_t size,
                                         const loam_import_desc *desc, loam_error *error);

/// Replaces a terrain's heights by those of a file with as many samples, as one undo step. Paint, holes, water, regions
/// and settings are kept, and so are the old heights where the file has no data. A file of normalised heights needs a
/// `range`, unless it carries one, as Loam's own exports do.
LOAM_API bool loam_import_heights(loam_world *world, loam_terrain terrain, const char *path,
                                  const loam_import_desc *desc, loam_error *error);

/// Paints a terrain from a splat map of any size. `layers` names the layer of each channel, such as "grass,none,rock".
/// Existing paint is kept as far as there is room for it. Only the members of `desc` that say how to read the file are
/// used.
LOAM_API bool loam_import_paint(loam_world *world, loam_terrain terrain, const char *path, const char *layers,
                                const loam_import_desc *desc, loam_error *error);

typedef enum loam_map {
    LOAM_MAP_HEIGHT, ///< World y.
    LOAM_MAP_NORMAL, ///< As OpenGL normal maps are: red is +x, green is -z, the image's top, and blue is up.
    LOAM_MAP_SLOPE,  ///< 1 - normal.y
    LOAM_MAP_LAYERS, ///< A layer's weight in each channel.
    LOAM_MAP_COLOUR, ///< sRGB
    LOAM_MAP_FLOW,
    LOAM_MAP_SEDIMENT,
    LOAM_MAP_HOLES, ///< Full scale at a hole sample.
} loam_map;

typedef struct loam_export_desc {
    uint32_t struct_size;
    loam_rect rect;  ///< Takes every sample inside, edges included. NaN, the default: the whole terrain.
    bool local;      ///< `rect` and `eye` are terrain-local, as `rect` must be on a rotated terrain.
    double range[2]; ///< The metres that 0 and full scale stand for. NaN, the default: Loam picks, and reports.
    loam_map map;
    /// Splits the output into tiles of this many samples a side, which share their edges and are named name_x0_y0 and
    /// so on. 0 writes one file.
    int32_t tile;
    loam_byte_order byte_order; ///< For a raw file.
    bool flip;                  ///< Reverses the rows of an image.
    double max_error;           ///< Metres: simplifies a mesh as loam_mesh_create does. NaN, the default: full detail.
    loam_vec3 eye; ///< Gives a mesh the levels of detail that a viewer here would get. NaN, the default: none.
    /// For LOAM_MAP_LAYERS: up to four names, such as "rock,snow". By default the file has the first four built-in
    /// layers, and a second, with "_2" after its name, has the next four.
    char layers[128];
    loam_palette palette; ///< For a colour map, or a mesh's texture. The default is the ground layers.
    /// For a colour .png or a mesh's texture. 0, the default: a pixel a sample, and for a texture at most 2048.
    loam_extent resolution;
    /// Allows the export's side files (tiles, a second image, a mesh's material and texture) to overwrite files that
    /// Loam did not write, or that have changed since it wrote them.
    bool force;
} loam_export_desc;

LOAM_API void loam_export_desc_init(loam_export_desc *desc, size_t size);
LOAM_API const loam_fields *loam_export_fields(void);

static inline loam_export_desc loam_export_defaults(void)
{
    loam_export_desc desc;
    loam_export_desc_init(&desc, sizeof desc);
    return desc;
}

/// What an export wrote.
typedef struct loam_export_report {
    int32_t files;
    loam_extent samples; ///< Of all tiles together.
    loam_vec2 cell;
    loam_vec3 origin;   ///< The first sample, at local height 0, in the world.
    double range[2];    ///< The metres that 0 and full scale stand for: 0 and 1 in a file of metres.
    double full_scale;  ///< 65535, or 1 for floats. 0 where the file is no heightmap.
    uint64_t triangles; ///< In an exported mesh.
    uint64_t instances; ///< Scatter instances exported.
    uint64_t reserved[8];
} loam_export_report;

/// Writes the format that the path's extension names: .png, .raw, .r16, .r32, .exr, .tif, .glb, .obj, .json, or .csv
/// for the scatter. Each file is written atomically. The export replaces the file at `path`, but without `force` no
/// other file of the caller's, and it never writes into a world's folder. `desc` and `report` may be NULL.
LOAM_API bool loam_export(const loam_world *world, loam_terrain terrain, const char *path, const loam_export_desc *desc,
                          loam_export_report *report, loam_error *error);

#endif
