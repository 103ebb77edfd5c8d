// Worlds: making, opening, saving and checking them.
//
// A world is saved as a folder. If its path ends in ".tar", it is saved as one tar file of that folder, of at most 1
// GiB. That file is read and written whole, and does not need the file hooks `make_folder` and `list`.
//
// Calls that take a const world are safe from any thread at any time. Calls that change a world run one at a time.
#ifndef LOAM_WORLD_H
#define LOAM_WORLD_H

#include "base.h"
#include "hooks.h"

/// The version of the folder format that this library writes, and the newest that it reads.
#define LOAM_FORMAT_VERSION 2

typedef struct loam_world_desc {
    uint32_t struct_size;
    int32_t threads;         ///< Threads for long calls, including the caller's. 0, the default, is one for each core.
    uint64_t memory_budget;  ///< Bytes of decoded chunks to keep. The default is 256 MiB.
    uint64_t history_budget; ///< Bytes of replaced ground that undo may hold. The default is 256 MiB.
    loam_allocator allocator;
    loam_log log;
    loam_progress progress;
    loam_job_hooks jobs;
    loam_file_hooks files;
    /// The host's callbacks that terrains were made from. They are needed to open such a world, or to apply a delta
    /// that adds such a terrain. The list is copied, but a function's context must last as long as the world.
    const loam_function *functions;
    int32_t function_count;
    /// Background threads for streaming, which start when it is first used. -1, the default, is half of `threads`,
    /// from 1 to 4. With 0, loam_stream_update does the work.
    int32_t stream_threads;
} loam_world_desc;

LOAM_API void loam_world_desc_init(loam_world_desc *desc, size_t size);

static inline loam_world_desc loam_world_defaults(void)
{
    loam_world_desc desc;
    loam_world_desc_init(&desc, sizeof desc);
    return desc;
}

/// An empty world, or NULL. `desc` may be NULL.
LOAM_API loam_world *loam_world_create(const loam_world_desc *desc, loam_error *error);

/// Whether a world is saved at a path, even a damaged one. `desc` gives the file hooks, and may be NULL.
LOAM_API bool loam_world_exists(const char *path, const loam_world_desc *desc);

/// Fails if writing a file at `path` would replace a saved world, or put the file inside a world's folder. It looks at
/// the system's files, and uses no hooks. Loam checks the paths of exports and pictures with it.
LOAM_API bool loam_output_path_check(const char *path, loam_error *error);

/// Opens a saved world, or returns NULL. Ground is read from a folder lazily, so do not delete the folder while the
/// world is open.
LOAM_API loam_world *loam_world_open(const char *path, const loam_world_desc *desc, loam_error *error);

/// Frees a world and its terrains, without saving. No other call on it may be running. Accepts NULL.
LOAM_API void loam_world_destroy(loam_world *world);

/// Saves to a folder, writing only what the folder lacks. The save is atomic: a failure or a crash leaves the previous
/// one intact. It works from a snapshot taken when the call begins, so other threads may go on editing.
///
/// It replaces another world at `path`, and never removes or changes any other file. It fails with LOAM_ERROR_BUSY if
/// another program has saved to that path since this world last opened it, saved to it or watched it.
///
/// After a save, the world reads its ground from that folder, and is the folder's only writer until the world is
/// destroyed or saved elsewhere.
LOAM_API bool loam_world_save(loam_world *world, const char *path, loam_error *error);

/// As loam_world_save, for a backup: the world goes on using the folder that it had before.
LOAM_API bool loam_world_save_copy(loam_world *world, const char *path, loam_error *error);

/// Records what is at a path now, whether a world or nothing. A later save there fails with LOAM_ERROR_BUSY if another
/// program has saved there in between. Call it when you decide to create or replace a world, if the work before the
/// save takes a while.
LOAM_API bool loam_world_watch(loam_world *world, const char *path, loam_error *error);

/// Reads, decodes and verifies every stored byte of a world folder. Each damaged or missing file is named through
/// the log hook of `desc`, and the error gives their number.
LOAM_API bool loam_world_check(const char *path, const loam_world_desc *desc, loam_error *error);

typedef struct loam_world_stats {
    uint64_t revision; ///< Rises with each change to any terrain. It is not saved, and restarts when a world is opened.
    uint64_t resident_chunks;
    uint64_t resident_bytes;
    uint64_t bytes_read; ///< From world folders, since the world was made or opened.
    uint64_t reserved[8];
} loam_world_stats;

LOAM_API loam_world_stats loam_world_get_stats(const loam_world *world);

/// The world's settings and hooks, with defaults filled in, for libraries that work on its behalf. Valid as long as the
/// world.
LOAM_API const loam_world_desc *loam_world_get_desc(const loam_world *world);

#endif
