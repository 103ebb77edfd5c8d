// Queueing requests for the streaming threads. This is apart from streamer.c because the paging code calls it, and
// streamer.c calls the paging code.
#include "world/terrain.h"

void lm_streamer_wake(loam_world *world)
{
    streamer *stream = &world->streamer;
    while (!stream->has_started && stream->thread_count < world->desc.stream_threads &&
           lm_thread_start(&stream->threads[stream->thread_count], stream->serve, world)) {
        stream->thread_count++;
    }
    stream->has_started = true;
    lm_signal_wake_all(&stream->changed);
}

void lm_stream_request(loam_world *world, uint32_t terrain_id, loam_chunk_key key)
{
    streamer *stream = &world->streamer;
    lm_mutex_lock(&stream->mutex);
    int32_t place = 0;
    while (place < stream->request_count &&
           (stream->requests[place].terrain != terrain_id || !same_key(stream->requests[place].key, key))) {
        place++;
    }
    if (place == stream->request_count && place < MOST_REQUESTS) {
        stream->requests[stream->request_count++] = (wanted_chunk){.terrain = terrain_id, .key = key};
        lm_streamer_wake(world);
    }
    lm_mutex_unlock(&stream->mutex);
}
