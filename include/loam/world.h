// Worlds: making, opening, saving and checking them.
//
// A world is saved as a folder, or as one file where its path ends in ".tar": a tar of that folder, of at most 1 GiB.
// The one file is read and written whole. It needs no `make_folder` or `list` of the file hooks.
//
// Calls that take a const world are safe from any thread at any time. Calls that change it take turns.
#ifndef LOAM_WORLD_H
#define LOAM_WORLD_H

#include "base.h"
#include "hooks.h"

/// The version of the folder format that this library writes, and the newest that it reads.
#define LOAM_FORMAT_VERSION 2

typedef struct loam_world_desc {
    uint32_t struct_size;
    int32_t threads;         ///< Threads that share long calls, the caller's among them. 0, the default: one a core.
    uint64_t memory_budget;  ///< Bytes of decoded chunks to keep. The default is 256 MiB.
    uint64_t history_budget; ///< Bytes of replaced ground that undo may hold. The default is 256 MiB.
    loam_allocator allocator;
    loam_log log;
    loam_progress progress;
    loam_job_hooks jobs;
    loam_file_hooks files;
    /// The functions that terrains are made from, for opening a world and for deltas that add such a terrain. The list
    /// is copied, and a function's context must last as long as the world.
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

/// Whether a world, sound or not, is saved at a path. `desc` gives the file hooks, and may be NULL.
LOAM_API bool loam_world_exists(const char *path, const loam_world_desc *desc);

/// Fails where writing a file at `path` would replace a saved world, or put the file anywhere in a world's folder. It
/// looks at the system's files. Exports and pictures are checked with it.
LOAM_API bool loam_output_path_check(const char *path, loam_error *error);

/// Opens a saved world, or returns NULL. A folder's ground is read as it is needed, so it must not be deleted.
LOAM_API loam_world *loam_world_open(const char *path, const loam_world_desc *desc, loam_error *error);

/// Frees a world and its terrains, without saving. No other call on it may be running. Accepts NULL.
LOAM_API void loam_world_destroy(loam_world *world);

/// Saves to a folder, writing only what it lacks. A failure or a crash leaves what was there before, whole. It saves
/// the world as it is when the call begins, and other threads may go on editing meanwhile.
///
/// It replaces another world at `path`, and never removes or changes any other file. But where this world has been
/// opened from that path, saved to it or told to watch it, and another program has saved there since, it fails with
/// LOAM_ERROR_BUSY. The world then reads from that folder, and is its only writer until it is destroyed or saved
/// elsewhere.
LOAM_API bool loam_world_save(loam_world *world, const char *path, loam_error *error);

/// As loam_world_save, for a backup: the world keeps the folder that it has.
LOAM_API bool loam_world_save_copy(loam_world *world, const char *path, loam_error *error);

/// Notes what is at a path now, be that a world or nothing. A later save there replaces that, and nothing newer. Call
/// it when deciding to replace or create a world, if the work before the save takes a while.
LOAM_API bool loam_world_watch(loam_world *world, const char *path, loam_error *error);

/// Reads, decodes and verifies every stored byte of a world folder. Each damaged or missing file is named through
/// the log hook of `desc`, and the error gives their number.
LOAM_API bool loam_world_check(const char *path, const loam_world_desc *desc, loam_error *error);

typedef struct loam_world_stats {
    uint64_t revision; ///< Rises with each change to any terrain. It starts again when a world is opened.
    uint64_t resident_chunks;
    uint64_t resident_bytes;
    uint64_t bytes_read; ///< From world folders, since the world was made or opened.
    uint64_t reserved[8];
} loam_world_stats;

LOAM_API loam_world_stats loam_world_get_stats(const loam_world *world);

/// The hooks in use, defaults filled in, for libraries that work on a world's behalf. Valid as long as the world.
LOAM_API const loam_world_desc *loam_world_get_desc(const loam_world *world);

#endif
