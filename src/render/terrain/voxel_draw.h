// Drawing voxel terrain, and the caves of heightfields: a copy on the GPU of each mesh that the core streams.
#pragma once

#include "render/terrain/patch_draw.h"

typedef struct gpu_piece {
    uint64_t id;
    GLuint vertex_array, buffers[2];
    GLenum index_type;
    int32_t triangles, level;
    size_t bytes;
    loam_vec3 origin;
    loam_box box;
    uint8_t palette[LOAM_TILE_LAYERS];
    bool has_open_ground, has_hollows;
} gpu_piece;

typedef struct gpu_volume {
    loam_terrain handle;
    loam_voxel_stream *stream;
    uint64_t settings; ///< A hash of those that the stream was made with.
    gpu_piece *pieces; ///< By rising id.
    size_t count, capacity;
    bool is_in_frame, has_settled;
} gpu_volume;

/// The scene from straight above, round the eye. It tells what lies under a roof from what lies in a pit.
typedef struct roof_map {
    texture depths;
    GLuint framebuffer;
    loam_vec3 centre;
    uint64_t hash; ///< Of what it shows, or 0 where it is not in use.
} roof_map;

typedef struct voxel_state {
    gpu_volume *volumes;
    size_t count, capacity;
    uint64_t changes; ///< Rises when any piece comes or goes.
    char *scratch;
    size_t scratch_capacity;
    roof_map roofs;
} voxel_state;

// voxel_pieces.c

/// Brings the meshes of the scene's terrains up to date, and tells those what depends on them.
bool lm_voxels_prepare(loam_renderer *renderer, loam_error *error);
void lm_voxels_free(voxel_state *voxels, const gl_api *gl, const loam_allocator *allocator);
uint64_t lm_voxels_bytes(const voxel_state *voxels);

/// Metres to which a voxel terrain is drawn.
double lm_voxel_reach(const loam_terrain_info *info);

/// Those of a voxel terrain, or of a heightfield's caves; or NULL.
const gpu_volume *lm_volume_of(const voxel_state *voxels, const scene_terrain *land);

// voxels.c

/// As lm_ground_draw, which calls it.
bool lm_voxels_draw(loam_renderer *renderer, const scene_terrain *land, const pass_view *view, ground_pass pass,
                    loam_error *error);

/// Draws the roof map again where it must be. Leaves the host's framebuffer unbound.
bool lm_roofs_draw(loam_renderer *renderer, loam_error *error);
