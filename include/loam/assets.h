// The textures and models that a world's terrains use. The world keeps a copy of each, and saves it in its folder.
//
// Give a material's `texture` or `normal_map`, or a scatter rule's `model`, the path of a file, and the call that takes
// those properties reads it through the file hooks. From then on the property holds the asset's name, which is the
// file's own and a hash of its content: "cliff.jpg#3f0c9a1b5e7d2c84". Set the path again to read a newer version.
// Saved worlds and deltas may hold only such names, so neither can make a program read a file of its choosing.
#ifndef LOAM_ASSETS_H
#define LOAM_ASSETS_H

#include "appearance.h"
#include "base.h"

/// Keeps a copy of a PNG, a JPEG or a glTF file of up to 256 MiB that is already in memory, and writes its name.
/// `label` starts that name. Safe from any thread.
LOAM_API bool loam_asset_add(loam_world *world, const char *label, const void *bytes, size_t size,
                             char name[LOAM_ASSET_NAME_SIZE], loam_error *error);

/// Whether a text has the form of an asset's name.
LOAM_API bool loam_is_asset_name(const char *text);

/// Returns an asset's size, or -1. Where `capacity` is at least that, it also copies out the bytes.
/// Safe from any thread.
LOAM_API int64_t loam_asset_read(const loam_world *world, const char *name, void *bytes, size_t capacity,
                                 loam_error *error);

#endif
