// The library of models that scatter places, on the GPU, by name. A model has one or more species, each with a mesh
// and an impostor.
#pragma once

#include "render/gpu/render_context.h"
#include "render/models/species.h"

enum {
    /// Besides its own order, a model's triangles are kept sorted from front to back for a viewer who looks along +x,
    /// +z, -x and -z.
    SORTED_ORDERS = 4
};

typedef struct gpu_species {
    int32_t first_index, index_count;
    float4 shape; ///< Its radius about y, the middle of its height, half its height, and its mean leafiness.
    float foot_width, top_width; ///< Of its impostor from the side, as shares of the frame's width.
} gpu_species;

typedef struct gpu_model {
    char name[LOAM_ASSET_NAME_SIZE];
    GLuint vertex_array, vertices, indices;
    gpu_species species[LOAM_MAX_SPECIES];
    int32_t species_count;
    int32_t order_length; ///< The indices in each sorted order, or 0 for none. The orders follow the model's own.
    uint64_t buffer_bytes;
    texture images;
    texture impostor_colours, impostor_normals; ///< The impostor atlases, with a layer for each species.
    float4 shape;                               ///< As in gpu_species, for all the species together.
} gpu_model;

typedef struct model_library {
    gpu_model *models;
    size_t count, capacity;
    uint64_t changes;       ///< Rises when a model is added or replaced.
    GLuint instance_buffer; ///< Every model's vertex array reads its instances from this.
} model_library;

/// The instance attributes of scatter.glsl.
typedef struct gpu_instance {
    float x, y, z, scale;
    float up_x, up_z, turn;
    float random; ///< From 0 to 1. It picks the species, and varies the tint and the fades.
} gpu_instance;

/// own_species in scatter.glsl makes the same choice.
static inline int32_t species_of(const gpu_model *model, const gpu_instance *instance)
{
    return (int32_t)(instance->random * 65536) % 5 % model->species_count;
}

/// Points the instance attributes at the bound array buffer, from its instance `first` on.
void lm_point_at_instances(const gl_api *gl, size_t first);

/// Checks a model that comes from the host or from a file.
bool lm_model_check(const char *name, const loam_model *model, loam_error *error);

/// Uploads a model, replacing any other of that name.
bool lm_models_add(model_library *library, const gl_api *gl, const loam_allocator *allocator, const char *name,
                   const mixed_model *mixed, loam_error *error);

/// Returns a model's index, or -1 on failure. A built-in model is built, and a glTF file is read, on first use.
int32_t lm_models_find(model_library *library, const render_context *context, const char *name, loam_error *error);

void lm_models_free(model_library *library, const gl_api *gl, const loam_allocator *allocator);
uint64_t lm_models_bytes(const model_library *library);
