// An archive is a world saved as one file: a tar of its folder. It is held in memory, behind file hooks of its own that
// make it look like a folder to the rest of the store.
#pragma once

#include <loam/world.h>

enum {
    LARGEST_ARCHIVE = 1 << 30
};

typedef struct archive archive;

/// Whether a world's path names an archive, by ending in .tar. Accepts NULL.
bool lm_names_archive(const char *path);

/// An empty archive. `host` and `path` must outlive it.
archive *lm_archive_create(const loam_world_desc *host, const char *path, loam_error *error);

/// Accepts NULL.
void lm_archive_destroy(archive *files);

/// A copy of the host's settings, whose file hooks reach the archive's members as PATH/NAME.
const loam_world_desc *lm_archive_host(const archive *files);

/// Reads a tar file. It keeps the world's files in the folder of the first world.json, and ignores other members.
bool lm_archive_unpack(archive *files, const uint8_t *bytes, size_t size, loam_error *error);

/// The path of a member that lm_archive_unpack ignored, or NULL. Folders and macOS metadata do not count.
const char *lm_archive_foreign_file(const archive *files);

/// The members as a tar file, from the host's allocator.
uint8_t *lm_archive_pack(archive *files, size_t *size, loam_error *error);
