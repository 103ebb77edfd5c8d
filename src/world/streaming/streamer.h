// Streaming: background threads that load chunks before they are needed. They load the chunks around the viewers, and
// those that a query asked for but could not wait for.
#pragma once

#include <loam/stream.h>

#include "base/system.h"

#include <stdatomic.h>

enum {
    MOST_REQUESTS = 256,
    MOST_STREAM_THREADS = 16
};

typedef struct wanted_chunk {
    uint32_t terrain;
    loam_chunk_key key;
    float urgency; ///< Less is sooner.
} wanted_chunk;

typedef struct stream_plan {
    wanted_chunk *chunks; ///< From the world's allocator. Most urgent first, and none was resident.
    size_t count, capacity;
} stream_plan;

typedef struct streamer {
    _Atomic bool never_waits; ///< Queries must not wait for a chunk to load.
    /// The threads' main function. It is a pointer so that requests.c need not depend on streamer.c.
    void *(*serve)(void *world);
    system_mutex mutex; ///< Guards all members below. It is not held while planning or loading.
    system_signal changed;
    system_thread threads[MOST_STREAM_THREADS];
    int32_t thread_count, busy_count;
    bool has_started, is_closing;

    loam_stream_viewer *viewers;
    size_t viewer_count, viewer_capacity;
    /// One more than the world's revision when the last plan was asked for, or 0.
    uint64_t planned_revision;
    bool needs_plan, is_planning;
    /// The time from which to plan again because a read was put off or failed. INFINITY if none was.
    double retry_time;
    stream_plan plan;
    size_t next_in_plan;
    wanted_chunk requests[MOST_REQUESTS];
    int32_t request_count;
} streamer;

/// The struct must be zeroed.
void lm_streamer_init(streamer *stream);
void lm_streamer_destroy(loam_world *world);

/// Wakes the threads, and starts them the first time. The streamer's mutex must be held. Defined in requests.c.
void lm_streamer_wake(loam_world *world);

/// Asks for a chunk to be loaded. It allocates nothing, and drops the request if too many are waiting. Defined in
/// requests.c.
void lm_stream_request(loam_world *world, uint32_t terrain_id, loam_chunk_key key);
