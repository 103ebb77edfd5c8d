// A mesh file that is being exported. The mesh reaches the format's writer a piece at a time.
#pragma once

#include <loam/mesh.h>

#include "formats/export/export_job.h"
#include "formats/io/sink.h"

/// One piece of the mesh, in world axes, with positions measured from the file's `offset`. It is never empty.
typedef struct file_piece {
    uint32_t vertex_count, triangle_count;
    const float *positions, *normals;
    const float *uvs;     ///< Into the colormap, for a heightfield; otherwise NULL.
    const float *colours; ///< Linear RGB, for voxels and caves; otherwise NULL.
    const uint32_t *indices;
} file_piece;

typedef bool piece_writer(void *context, const file_piece *piece, loam_error *error);

enum {
    SIDE_FILES = 2,
    SIDE_PATH_SIZE = PATH_SIZE + 16
};

/// A file that a writer opens beside the mesh's, to be published with it.
typedef struct side_file {
    char path[SIDE_PATH_SIZE];
    file_sink sink;
} side_file;

typedef struct mesh_file {
    export_job *job;
    loam_vec3 offset; ///< The file's origin in the world: zero, unless floats would be coarse so far out.
    loam_vec3 origin; ///< Likewise in terrain space: the origin of the meshes that pieces are made from.
    loam_rect uv_rect;
    bool has_texture, has_colours; ///< Whether there may be pieces with UVs, and pieces with colours.
    side_file sides[SIDE_FILES];
    piece_writer *write_piece;
    void *context;
} mesh_file;

/// Transforms a mesh from terrain space into the file's space and writes it as a piece, unless it has no triangles.
bool lm_mesh_emit(const mesh_file *file, const loam_mesh *mesh, loam_error *error);
