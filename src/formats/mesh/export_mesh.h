// Exports a terrain as a mesh: checks the settings, chooses the mesh's detail, and publishes the files.
#pragma once

#include "formats/mesh/mesh_file.h"

/// How a format stores a mesh.
typedef struct mesh_writer {
    /// Writes the file. It sets the mesh_file's `write_piece` and `context`, and then calls lm_mesh_emit_all.
    bool (*write)(mesh_file *file, file_sink *sink, loam_error *error);
    /// Sets the paths of the side files that `write` will open. NULL if the format has none.
    void (*name_side_files)(mesh_file *file);
} mesh_writer;

bool lm_export_mesh(export_job *job, mesh_writer writer, loam_error *error);

/// Passes each piece of the job's mesh to the file's `write_piece`. Pieces with colours come after all those with UVs.
bool lm_mesh_emit_all(mesh_file *file, loam_error *error);
