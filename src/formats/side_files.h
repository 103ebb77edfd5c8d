// The files that an export writes besides the one that it was given: tiles, a second image, a material, a texture.
//
// The user did not name them, so one that exists is replaced only if Loam wrote it and it has not changed since. Raw
// tiles have no room for a mark, so a hidden list beside the files keeps a hash of each one's name and content.
#pragma once

#include "base/memory.h"
#include "formats/export.h"

typedef struct side_files {
    const export_job *job;
    char list_path[PATH_SIZE + 16];
    ARRAY_OF(uint64_t) known; ///< Sorted: the hashes in the list, as it was found.
    ARRAY_OF(uint64_t) replaced, written;
    file_sink list;
} side_files;

/// It must be ended even where this fails.
bool lm_sides_begin(side_files *sides, const export_job *job, loam_error *error);
void lm_sides_end(side_files *sides);

/// Fails where a file that is not Loam's lies at `path`. All names are claimed before anything is written.
bool lm_sides_claim(side_files *sides, const char *path, loam_error *error);

/// Removes a file, if an earlier export wrote it and it has not changed since.
void lm_sides_remove_own(const side_files *sides, const char *path);

/// Notes a finished draft.
bool lm_sides_add(side_files *sides, const file_sink *finished, loam_error *error);

/// Writes the list, just before the drafts are published.
bool lm_sides_publish_list(side_files *sides, loam_error *error);
