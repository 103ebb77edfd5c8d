// The textures and models that a world's terrains use. The world keeps a copy of each, and saves it in its folder.
//
// To use a file, put its path in a material's `texture` or `normal_map`, or in a scatter rule's `model`. The call that
// takes those properties reads the file through the file hooks, and replaces the path by an asset name: the file's name
// and a hash of its content, such as "cliff.jpg#3f0c9a1b5e7d2c84". Set the path again to read a newer version. Saved
// worlds and deltas may hold only asset names, so they cannot make a program read a file of their choosing.
#ifndef LOAM_ASSETS_H
#define LOAM_ASSETS_H

#include "appearance.h"
#include "base.h"

/// Adds a copy of a PNG, JPEG or glTF file of up to 256 MiB that is already in memory, and writes its asset name, which
/// starts with `label`. Safe from any thread.
LOAM_API bool loam_asset_add(loam_world *world, const char *label, const void *bytes, size_t size,
                             char name[LOAM_ASSET_NAME_SIZE], loam_error *error);

/// Whether a text has the form of an asset's name.
LOAM_API bool loam_is_asset_name(const char *text);

/// Returns an asset's size, or -1 on failure. If `capacity` is large enough, it also copies out the bytes. Safe from
/// any thread.
LOAM_API int64_t loam_asset_read(const loam_world *world, const char *name, void *bytes, size_t capacity,
                                 loam_error *error);

#endif
