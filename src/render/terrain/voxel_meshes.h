// The GPU's copies of the meshes of voxel terrains and caves. The core's loam_voxel_stream chooses their LOD and
// meshes them, and this keeps in step with it.
#pragma once

#include "render/terrain/patch_lod.h"

/// The mesh of one loam_voxel_piece.
typedef struct gpu_piece {
    uint64_t id;
    GLuint vertex_array, buffers[2];
    GLenum index_type;
    int32_t triangles, level;
    size_t bytes;
    loam_vec3 origin; ///< In the terrain's space, as is `box`.
    loam_box box;
    uint8_t palette[LOAM_TILE_LAYERS];
    bool has_open_ground, has_hollows; ///< Whether any vertex is at the surface, and whether any is well under it.
} gpu_piece;

typedef struct gpu_volume {
    loam_terrain handle;
    loam_voxel_stream *stream;
    uint64_t settings; ///< A hash of the settings that the stream was made with.
    gpu_piece *pieces; ///< Sorted by id.
    size_t count, capacity;
    bool is_in_frame;
    bool has_settled; ///< Whether all that was in range has been meshed at least once.
} gpu_volume;

typedef struct voxel_state {
    loam_layer_function *layer_function; ///< From loam_renderer_desc, with its context.
    void *layer_context;
    gpu_volume *volumes;
    size_t count, capacity;
    uint64_t changes; ///< Rises when any piece comes or goes.
    char *scratch;
    size_t scratch_capacity;
} voxel_state;

/// Brings the meshes of the scene's terrains up to date, and sets each terrain's `mouth_range` and, where it depends on
/// the meshes, its clearance. Mouths open only where `selection` has the heightfield at full detail.
bool lm_voxels_prepare(voxel_state *voxels, const patch_selection *selection, const render_context *context,
                       loam_error *error);

/// The meshes of a voxel terrain, or of a heightfield's caves; or NULL.
const gpu_volume *lm_volume_of(const voxel_state *voxels, const scene_terrain *land);

void lm_voxels_free(voxel_state *voxels, const gl_api *gl, const loam_allocator *allocator);
uint64_t lm_voxels_bytes(const voxel_state *voxels);
