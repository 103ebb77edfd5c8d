// A world's assets: the textures and models that its terrains use.
//
// Properties name an asset as LABEL#HASH, where the hash is of its bytes. An asset that was added since the world was
// opened is held in memory, and the others are read from the world's folder on demand.
#pragma once

#include <loam/assets.h>

#include "world/world.h"

enum {
    MOST_TERRAIN_ASSETS = 2 * LOAM_MAX_LAYERS + LOAM_MAX_SCATTER_RULES
};

/// Wherever the properties hold the path of a file, this reads the file as an asset and puts the asset's name there.
bool lm_assets_adopt(loam_world *world, loam_properties *properties, loam_error *error);

/// Fails if the properties hold a path. Properties from a saved world or a delta must not make Loam read other files.
bool lm_assets_refuse_paths(const loam_properties *properties, loam_error *error);

/// Writes the names of the assets that the properties use, and returns how many there are.
int32_t lm_assets_used(const loam_properties *properties, const char *names[MOST_TERRAIN_ASSETS]);

/// Keeps a copy of the bytes of an asset that a delta has brought.
bool lm_asset_add_bytes(loam_world *world, const void *bytes, size_t size, loam_error *error);

/// Copies an asset into memory, so that it survives the removal of its file.
bool lm_asset_hold(loam_world *world, const char *name, loam_error *error);

/// Writes an asset's file to a folder. `is_home` means that the folder already has the assets that the world was opened
/// or last saved with.
bool lm_asset_save(const loam_world *world, const char *name, const folder *target, bool is_home, loam_error *error);

/// Verifies the asset's file in the world's folder.
bool lm_asset_check(const loam_world *world, const char *name, loam_error *error);

/// The hash in an asset's name, which also names its file.
uint64_t lm_asset_hash(const char *name);

void lm_assets_destroy(loam_world *world);
