// A mesh on its way into a file, a piece at a time, and the writers of each form.
#pragma once

#include <loam/mesh.h>

#include "formats/side_files.h"

/// In world axes, with positions measured from the file's `offset`. It has at least one triangle.
typedef struct file_piece {
    uint32_t vertex_count, triangle_count;
    const float *positions, *normals;
    const float *uvs;     ///< Into the colormap. Voxels have none,
    const float *colours; ///< but linear red, green and blue in their place.
    const uint32_t *indices;
} file_piece;

typedef bool piece_taker(void *context, const file_piece *piece, loam_error *error);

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
    loam_vec3 offset; ///< Zero, unless the land is so far out that floats would be coarse.
    loam_vec3 origin; ///< That point in terrain space.
    loam_rect uv_rect;
    bool has_texture, has_colours; ///< Whether there may be pieces of each sort.
    side_file sides[SIDE_FILES];
    piece_taker *take;
    void *context;
} mesh_file;

/// Hands each piece of the job's mesh to `take`.
bool lm_mesh_pieces(mesh_file *file, loam_error *error);

/// The same for an export with an eye.
bool lm_mesh_patches(const mesh_file *file, loam_error *error);

bool lm_mesh_voxels(const mesh_file *file, loam_error *error);
bool lm_mesh_caves(const mesh_file *file, loam_terrain caves, loam_error *error);

/// Moves a mesh from terrain space into the file's and hands it on, where it has any triangles.
bool lm_mesh_give(const mesh_file *file, const loam_mesh *mesh, loam_error *error);

typedef bool mesh_writer(mesh_file *file, file_sink *sink, loam_error *error);

mesh_writer lm_glb_write;
mesh_writer lm_obj_write;

/// Gives `sides` the paths of an OBJ file's material and texture.
void lm_obj_name_sides(mesh_file *file);

bool lm_export_mesh(export_job *job, mesh_writer *write, loam_error *error);
