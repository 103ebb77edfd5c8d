// Meshing the pieces of a voxel stream's set, within a budget and on the world's threads.
#include "base/jobs.h"
#include "voxel/mesh/voxel_stream.h"

#include <assert.h>

enum {
    PIECES_IN_A_ROUND = 512
};

/// Pieces that are meshed together. Each worker takes the next as it becomes free.
typedef struct build_round {
    loam_voxel_stream *stream;
    piece *pieces[PIECES_IN_A_ROUND];
    int32_t count;
    _Atomic int32_t next;
} build_round;

static bool work_on_round(void *job, int32_t worker, loam_error *error)
{
    build_round *work = job;
    loam_voxel_stream *stream = work->stream;
    for (int32_t i = work->next++; i < work->count; i = work->next++) {
        piece *next = work->pieces[i];
        const mesh_request request = {stream->land, next->key, next->finer, &stream->mesh, &stream->memory.allocator};
        next->is_built = lm_mesh_chunk(&stream->meshers[worker], &request, &next->meshed, error);
        if (!next->is_built) {
            return false;
        }
    }
    return true;
}

bool lm_voxel_stream_build(loam_voxel_stream *stream, piece_set *set, build_budget *left, loam_error *error)
{
    assert(set->pieces);
    const loam_world_desc *host = &stream->land->world->desc;
    while (set->next <= set->pieces->mask && left->builds > 0) {
        build_round work;
        work.stream = stream;
        work.count = 0;
        work.next = 0;
        size_t place = set->next;
        for (piece *next;
             work.count < (left->is_unlimited ? PIECES_IN_A_ROUND : 1) && (next = key_map_next(set->pieces, &place));) {
            work.pieces[work.count] = next;
            work.count += !next->is_built;
        }
        const int32_t workers = CLAMP(work.count / 16, 1, MIN(host->threads, MOST_WORKERS));
        const bool done =
            lm_parallel_for(workers > 1 ? &host->jobs : &(loam_job_hooks){0}, workers, work_on_round, &work, error);
        for (int32_t i = 0; i < work.count; i++) {
            stream->builds += work.pieces[i]->meshed.was_marched;
            left->builds -= work.pieces[i]->meshed.was_marched;
        }
        if (!done) {
            return false;
        }
        set->next = place;
        left->builds = lm_seconds() < left->deadline ? left->builds : 0;
    }
    return true;
}
