// Streaming, for worlds larger than memory.
//
// Every call works on a world of any size: ground is read or generated when it is needed, and evicted to stay within
// the memory budget. Streaming prefetches the ground on background threads, so that a game need not wait for it.
#ifndef LOAM_STREAM_H
#define LOAM_STREAM_H

#include "base.h"
#include "generate.h"
#include "world.h"

typedef struct loam_stream_viewer {
    loam_vec3 position;
    double radius;  ///< Metres within which full detail is kept. Each coarser level reaches twice as far as the last.
    double horizon; ///< Metres beyond which no level is needed: INFINITY for a camera, and 0 for a server's player.
} loam_stream_viewer;

/// Call it once a frame, from one thread, with all viewers. Their ground is loaded nearest first, and kept in memory
/// while it fits in three quarters of the budget. A file that is missing or cannot be read is logged, and tried again
/// about once a second.
///
/// The call itself only passes the viewers to the background threads. If there are none (see
/// loam_world_desc.stream_threads), it loads chunks itself, and starts no more once `seconds` have passed.
LOAM_API bool loam_stream_update(loam_world *world, const loam_stream_viewer *viewers, int32_t count, double seconds,
                                 loam_error *error);

/// Waits until all requested ground has loaded, has failed, or is pending in the file hooks.
LOAM_API void loam_stream_finish(loam_world *world);

/// Sets whether queries may block on ground that is not in memory, as they do by default. With false, this is "a world
/// that never waits": a query requests the missing ground, and answers LOAM_COARSE from the finest level that is in
/// memory. Edits, and reads of samples, always wait.
LOAM_API void loam_stream_set_waiting(loam_world *world, bool may_wait);
LOAM_API bool loam_stream_may_wait(const loam_world *world);

/// Whether a query at world (x, z) would be exact without waiting. If not, that ground is requested.
LOAM_API bool loam_ground_is_ready(const loam_world *world, loam_terrain terrain, double x, double z);

/// Whether loam_read_samples could read this window without waiting. If not, the missing ground is requested.
LOAM_API bool loam_window_is_ready(const loam_world *world, loam_terrain terrain, int32_t level, loam_window window);

typedef struct loam_stream_stats {
    uint64_t resident_regions; ///< Regions with any chunk in memory, at any level.
    uint64_t waiting_chunks;   ///< Requested, and not yet loaded.
    uint64_t reserved[8];
} loam_stream_stats;

LOAM_API loam_stream_stats loam_stream_get_stats(const loam_world *world);

/// Several processes that generate one world together, over a folder that all can reach.
typedef struct loam_team {
    int32_t rank, count;
    /// A barrier: returns once every member has called it, with true if all of them passed true.
    bool (*agree)(void *context, bool succeeded);
    void *context;
    void *reserved[4];
} loam_team;

/// Generates a world of one terrain straight into a folder, a region at a time, so that memory does not grow with its
/// size. The files are those that loam_generate and loam_world_save would give. After an interruption, the same call
/// resumes the work. Any world that was at `path` stays intact until the new one is complete. `world_desc` and `team`
/// may be NULL.
LOAM_API bool loam_generate_folder(const char *path, const loam_generate_desc *desc, const loam_world_desc *world_desc,
                                   const loam_team *team, loam_error *error);

/// As loam_generate, but returns at once, and generates the same ground lazily, as endless land does. The terrain's
/// height range is then the generator's limits, its hash covers its settings and edits, and a save stores only the
/// edits. Bounded land from the caller's own functions is still generated in full.
LOAM_API loam_terrain loam_generate_on_demand(loam_world *world, const loam_generate_desc *desc, loam_error *error);

typedef enum loam_world_source {
    LOAM_SOURCE_FOLDER,
    LOAM_SOURCE_STALE_FOLDER, ///< It was made from other settings, and the log has a warning.
    LOAM_SOURCE_GENERATOR,    ///< There is no world at the path.
} loam_world_source;

/// Opens the world at `path`, whose first terrain should have been generated from `desc`. If there is no world there,
/// it returns at once with a world that generates its ground on demand. `source` reports which happened, and may be
/// NULL.
LOAM_API loam_world *loam_world_open_generated(const char *path, const loam_generate_desc *desc,
                                               const loam_world_desc *world_desc, loam_world_source *source,
                                               loam_error *error);

#endif
