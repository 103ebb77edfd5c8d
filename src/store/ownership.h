// Telling a world's files from other people's, since a save replaces the first and must never touch the second.
#pragma once

#include "store/folder.h"

/// Whether a name in data/ is one that Loam gives. Temporary files are of no use once a save is done.
bool lm_is_blob_name(const char *name, uint64_t *hash, bool *is_temporary);

/// The same for a path from the top of a world folder.
bool lm_is_world_file(const char *path);

/// Fails unless a folder is absent or empty, or holds a world or the start of one.
bool lm_check_folder_is_ours(const folder *place, bool *exists, loam_error *error);

/// Fails unless the one file, which is open, holds a world and nothing else.
bool lm_check_archive_is_ours(const folder *place, loam_error *error);
