// Guards the side (sidecar) files of an export, which it writes besides the file that it was given: tiles, a second
// image, a material or a texture.
//
// The user did not name these files, so an existing file is replaced only if Loam wrote it and it has not changed
// since. Raw tiles have no room for a mark, so a hidden list beside the files keeps a hash of each name and content.
#pragma once

#include "base/memory.h"
#include "formats/export/export_job.h"
#include "formats/io/sink.h"

typedef struct side_files {
    const export_job *job;
    char list_path[PATH_SIZE + 16];
    ARRAY_OF(uint64_t) known; ///< Sorted: the hashes in the list, as it was found.
    ARRAY_OF(uint64_t)
    replaced, written; ///< The hashes of the files that this export replaces, and of those it writes.
    file_sink list;
} side_files;

/// Reads the list. Call lm_side_files_end even if this fails.
bool lm_side_files_begin(side_files *sides, const export_job *job, loam_error *error);
void lm_side_files_end(side_files *sides);

/// Fails if a file that is not Loam's lies at `path`. Claim every name before writing anything.
bool lm_side_files_claim(side_files *sides, const char *path, loam_error *error);

/// Removes a file, if an earlier export wrote it and it has not changed since.
void lm_side_files_remove_own(const side_files *sides, const char *path);

/// Adds a finished draft to the list.
bool lm_side_files_add(side_files *sides, const file_sink *finished, loam_error *error);

/// Writes the list, just before the drafts are published.
bool lm_side_files_publish_list(side_files *sides, loam_error *error);
