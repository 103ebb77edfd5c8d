// Reading and writing world.json, the manifest: its type, format version and checksum. world/description.h handles what
// it says about terrains.
#pragma once

#include "store/folder.h"

#include <cJSON.h>

/// A JSON object with the type and the format version, or NULL when memory runs out.
cJSON *lm_manifest_create(void);

/// Adds the checksum and replaces the file. `identity` receives the checksum once the file is in place, even if a later
/// step fails.
bool lm_manifest_write(folder *place, cJSON *manifest, uint64_t *identity, loam_error *error);

/// Reads and verifies the file. `identity` receives its checksum, which tells one save from another.
cJSON *lm_manifest_read(const folder *place, uint64_t *identity, loam_error *error);

/// Hashes are 16 hexadecimal digits, since JSON's numbers hold too few bits.
cJSON *lm_hash_to_json(uint64_t hash);
bool lm_hash_from_json(const cJSON *value, uint64_t *hash);

/// Whether world.json has Loam's type member, even if the rest is damaged. The error is set only if the file cannot be
/// read or parsed.
bool lm_manifest_is_marked(const folder *place, loam_error *error);
