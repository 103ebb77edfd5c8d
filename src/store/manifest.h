// world.json as a file: its mark, format version and checksum. What it says of terrains is not known here.
#pragma once

#include "store/folder.h"

#include <cJSON.h>

/// An object that holds the mark and the format version, or NULL when memory runs out.
cJSON *lm_manifest_create(void);

/// Adds the checksum and puts the file in place. `identity` is set once it is there, even if a later step fails.
bool lm_manifest_write(folder *place, cJSON *manifest, uint64_t *identity, loam_error *error);

/// Reads and verifies the file. `identity` tells one save from another.
cJSON *lm_manifest_read(const folder *place, uint64_t *identity, loam_error *error);

/// Hashes are 16 hexadecimal digits, since JSON's numbers hold too few bits.
cJSON *lm_hash_to_json(uint64_t hash);
bool lm_hash_from_json(const cJSON *value, uint64_t *hash);

/// Whether world.json says that it is Loam's, sound or not. The error is set only where it could not be read.
bool lm_manifest_is_marked(const folder *place, loam_error *error);
