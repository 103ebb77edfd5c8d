// A world in one file: a tar of its folder. It is held in memory, where file hooks of its own make it look like a
// folder to the rest of the store.
#pragma once

#include <loam/world.h>

enum {
    LARGEST_ARCHIVE = 1 << 30
};

typedef struct archive archive;

/// Whether a world's path is that of one file. Accepts NULL.
bool lm_names_archive(const char *path);

/// An empty one. `host` and `path` must outlive it.
archive *lm_archive_create(const loam_world_desc *host, const char *path, loam_error *error);

/// Accepts NULL.
void lm_archive_destroy(archive *files);

/// Its host, with hooks that reach the members as PATH/NAME.
const loam_world_desc *lm_archive_host(const archive *files);

/// Takes the members of a tar file that make up the world round its first world.json.
bool lm_archive_unpack(archive *files, const uint8_t *bytes, size_t size, loam_error *error);

/// The path of a member that was not taken, or NULL.
const char *lm_archive_foreign_file(const archive *files);

/// The members as a tar file, from the host's allocator.
uint8_t *lm_archive_pack(archive *files, size_t *size, loam_error *error);
