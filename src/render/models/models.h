// The models that scatter places, on the GPU, and the pictures of them that stand in at a distance.
#pragma once

#include <loam/hooks.h>

#include "render/gpu/programs.h"
#include "render/models/species.h"
#include "render/scene/camera.h"

enum {
    SORTED_ORDERS = 4 ///< Nearest first, to one who looks along +x, +z, -x and -z.
};

typedef struct gpu_species {
    int32_t first_index, index_count;
    float4 shape; ///< Its radius about y, the middle of its height, half its height, and its mean leafiness.
    float foot_width, top_width; ///< Of its cards from the side, as shares of their pictures' width.
} gpu_species;

typedef struct gpu_model {
    char name[LOAM_ASSET_NAME_SIZE];
    GLuint vertex_array, vertices, indices;
    gpu_species species[LOAM_MAX_SPECIES];
    int32_t species_count;
    int32_t order_length; ///< The indices in each sorted order. These follow the model's own. 0 where there are none.
    uint64_t buffer_bytes;
    texture images;
    texture card_colours, card_normals; ///< With a layer for each species.
    float4 shape;                       ///< Round them all.
} gpu_model;

typedef struct model_library {
    gpu_model *models;
    size_t count, capacity;
    uint64_t changes;
    GLuint instance_buffer; ///< Which every model's vertex array reads.
} model_library;

/// The attributes of scatter.glsl.
typedef struct gpu_instance {
    float x, y, z, scale;
    float up_x, up_z, turn, luck;
} gpu_instance;

/// As in scatter.glsl.
static inline int32_t species_of(const gpu_model *model, const gpu_instance *instance)
{
    return (int32_t)(instance->luck * 65536) % 5 % model->species_count;
}

/// Points those attributes at the bound array buffer, from its instance `first` on.
void lm_point_at_instances(const gl_api *gl, size_t first);

bool lm_model_check(const char *name, const loam_model *model, loam_error *error);
bool lm_models_add(model_library *library, const gl_api *gl, const loam_allocator *allocator, const char *name,
                   const mixed_model *mixed, loam_error *error);

/// The index of a model, or -1. A built-in one is made, and a file is read, when it is first asked for.
int32_t lm_models_find(loam_renderer *renderer, const char *name, loam_error *error);

/// Takes the model's pictures, unless it has them. It changes the framebuffer, the viewport and the depth function.
bool lm_model_photograph(loam_renderer *renderer, int32_t index, loam_error *error);

void lm_models_free(model_library *library, const gl_api *gl, const loam_allocator *allocator);
uint64_t lm_models_bytes(const model_library *library);

// overdraw.c

/// The model's own indices and then its sorted orders, for the caller to release, or NULL. It sets `order_length`.
uint32_t *lm_model_order(gpu_model *made, const loam_allocator *allocator, const loam_model *model, loam_error *error);

/// Sets the widths of a species whose other members are set.
void lm_species_outline(gpu_species *species, const loam_model *model);
