// A voxel stream keeps the LOD meshes round some viewers up to date. It builds a new set of meshes out of sight, and
// shows it only when it is complete, so the surface never has cracks.
#pragma once

#include "base/pool.h"
#include "voxel/mesh/piece_set.h"

/// A stream's three sets.
enum {
    SHOWN,
    REMESHED, ///< What brings the shown set up to date with edits. It is built first.
    MOVED,    ///< The set for the viewers' new positions.
    SETS
};

enum {
    MOST_WORKERS = 16
};

struct loam_voxel_stream {
    terrain *land;
    loam_voxel_stream_desc desc;
    loam_voxel_mesh_desc mesh;
    lod_octree octree;
    pool memory;
    voxel_mesher meshers[MOST_WORKERS];
    piece_set sets[SETS];
    uint64_t revision; ///< The world's revision when edits were last noted.
    uint64_t look;     ///< A hash of the properties that layers depend on.
    bool needs_remeshing;
    loam_vec3 *eyes; ///< The viewers' local positions, as last given.
    size_t eye_count, eye_capacity;
    loam_voxel_piece *view; ///< The shown pieces that have triangles, for the caller.
    size_t view_count, view_capacity;
    uint64_t last_id, builds;
};

/// How much more meshing one update may do.
typedef struct build_budget {
    int64_t builds;
    double deadline;
    bool is_unlimited; ///< The caller waits for full detail, so many threads may be used.
} build_budget;

/// Marks as stale the pieces that edits or changes of look have altered since the last call.
bool lm_voxel_stream_note_edits(loam_voxel_stream *stream, loam_error *error);

/// Builds pieces until the set has them all, which leaves its `next` past the last place, or until the budget is spent.
bool lm_voxel_stream_build(loam_voxel_stream *stream, piece_set *set, build_budget *left, loam_error *error);
