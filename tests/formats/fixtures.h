// Test files that are made without Loam's own writers, and a world that records what it logs.
#pragma once

#include "support/check.h"

#include <loam/formats.h>
#include <loam/loam.h>

#include <tiffio.h>

typedef struct blob {
    uint8_t *bytes;
    size_t size;
} blob;

/// The bytes are followed by a zero. The caller frees them.
blob read_file(const char *path);
test_path write_file(const char *name, const void *bytes, size_t size);
test_path write_text(const char *name, const char *text);
bool file_exists(const char *path);

/// Hills from 0 to 1. They have no symmetry, so that a flipped import shows.
double hills(int32_t x, int32_t z);

/// The value that a fixture of this full scale stores for those hills.
double stored(int32_t x, int32_t z, double full_scale);

typedef struct png_form {
    int colours, bits;
    bool interlaced;
} png_form;

/// Equal colours, a varying alpha and a gamma that is not 1. A palette runs from white to black.
test_path make_png(const char *name, loam_extent size, png_form form);
test_path make_rgb_png(const char *name, loam_extent size, const uint8_t *pixels);

typedef struct tiff_form {
    const char *mode;
    uint16_t format, bits, compression, predictor;
    uint32_t tile, strip;
    uint16_t bands; ///< 0 is 1. Three are RGB.
    bool planes;
    bool overview_first;
    double scale[2]; ///< Zeros for a plain TIFF.
    double tie[2];
    uint16_t keys[6][2];
    const char *nodata, *metadata;
    double first_value; ///< Unless it is 0, this stands at sample (0, 0).
} tiff_form;

/// Its values are stored(x, z, 100).
test_path make_tiff(const char *name, loam_extent size, tiff_form form);

/// Uncompressed, with one-letter channels in the order given. Only `chosen` holds stored(x, z, 1024) / 1024 * scale.
test_path make_exr(const char *name, loam_extent size, const char *channels, char chosen, bool half, double scale);

test_path make_raw(const char *name, loam_extent size, bool big_endian);

typedef struct test_world {
    loam_world *world;
    loam_terrain terrain;
    loam_terrain_info info;
    float *heights; ///< NaN at holes.
    char log[4096];
    loam_error error;
} test_world;

/// An empty world, with the default settings or these.
test_world *open_test_world(const loam_world_desc *desc);
void close_test_world(test_world *land);

/// Reads the info and heights of a terrain that has just been made, or fails the test with the world's error.
void adopt(test_world *land, loam_terrain terrain);

/// `settings` is a JSON object of the fields of loam_import_desc or loam_export_desc.
loam_import_desc import_settings(const char *settings);
loam_export_desc export_settings(const char *settings);
test_world *import_file(const char *path, const char *settings);
void assert_import_fails(const char *path, const char *settings, loam_code code, const char *words);

/// A world of those hills, times 200 m.
test_world *make_hills(loam_extent samples, loam_vec2 cell);
loam_export_report export_file(test_world *land, const char *name, const char *settings);

static inline float height_of(const test_world *land, int32_t x, int32_t z)
{
    return land->heights[(size_t)z * (size_t)land->info.samples.x + (size_t)x];
}

#define assert_logged(land, words)                                                                                     \
    (strstr((land)->log, words) ? (void)0 : check_failed("not logged: " #words, (land)->log, __FILE__, __LINE__))
