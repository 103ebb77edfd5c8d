// Loading chunks ahead of need: those round the viewers, and those that a query could not wait for.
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
    _Atomic bool never_waits;
    void *(*serve)(void *world); ///< What each thread runs.
    system_mutex mutex;          ///< Guards all below, and is never held during any work.
    system_signal changed;
    system_thread threads[MOST_STREAM_THREADS];
    int32_t thread_count, busy_count;
    bool has_started, is_closing;

    loam_stream_viewer *viewers;
    size_t viewer_count, viewer_capacity;
    uint64_t planned_revision;
    bool needs_plan, is_planning;
    double retry_time; ///< From when an update plans afresh, because a read was put off or failed. Else INFINITY.
    stream_plan plan;
    size_t next_in_plan;
    wanted_chunk requests[MOST_REQUESTS];
    int32_t request_count;
} streamer;

/// The struct must be zeroed.
void lm_streamer_init(streamer *stream);
void lm_streamer_destroy(loam_world *world);

/// Wakes the threads, and starts them the first time. The streamer's mutex must be held.
void lm_streamer_wake(loam_world *world);

/// Asks for a chunk to be loaded. Allocates nothing, and forgets the request where too many are waiting.
void lm_stream_request(loam_world *world, uint32_t terrain_id, loam_chunk_key key);
