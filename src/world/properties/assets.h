// A world's textures and models. Those that are new to it stay in memory, and the rest are read from its folder.
#pragma once

#include <loam/assets.h>

#include "world/world.h"

enum {
    MOST_TERRAIN_ASSETS = 2 * LOAM_MAX_LAYERS + LOAM_MAX_SCATTER_RULES
};

/// Reads each file that the properties name, and puts its asset's name in the path's place.
bool lm_assets_adopt(loam_world *world, loam_properties *properties, loam_error *error);

/// For properties from a file or a delta: fails where they hold a path.
bool lm_assets_refuse_paths(const loam_properties *properties, loam_error *error);

/// Writes the names of the assets that the properties use, and returns how many there are.
int32_t lm_assets_used(const loam_properties *properties, const char *names[MOST_TERRAIN_ASSETS]);

/// Keeps a copy of the bytes of an asset that a delta has brought.
bool lm_asset_add_bytes(loam_world *world, const void *bytes, size_t size, loam_error *error);

/// Copies an asset into memory, where it stays whatever becomes of the folder.
bool lm_asset_hold(loam_world *world, const char *name, loam_error *error);

/// Gives a folder the asset's file. `is_home` says that it has those that the world was opened or last saved with.
bool lm_asset_save(const loam_world *world, const char *name, const folder *target, bool is_home, loam_error *error);

bool lm_asset_check(const loam_world *world, const char *name, loam_error *error);

/// The name of its file.
uint64_t lm_asset_hash(const char *name);

void lm_assets_destroy(loam_world *world);
