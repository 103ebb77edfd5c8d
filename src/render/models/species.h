// Builds the species of a built-in mix, such as "conifer", and joins them into one mesh.
#pragma once

#include <loam/art.h>

/// The species' triangles lie one after another. Identical images are stored once.
typedef struct mixed_model {
    loam_model model;
    int32_t count;
    int32_t index_ends[LOAM_MAX_SPECIES];
    loam_model *parts[LOAM_MAX_SPECIES];
    loam_model_image images[2 * LOAM_MAX_SPECIES];
    loam_model_vertex *vertices;
    uint32_t *indices;
} mixed_model;

/// Wraps a plain model as a mix of one species, which owns nothing and is not freed.
static inline mixed_model single_species(const loam_model *model)
{
    return (mixed_model){.model = *model, .count = 1, .index_ends = {model->index_count}};
}

/// `mixed` starts as zeros, and must be freed whatever the result.
bool lm_mix_grow(mixed_model *mixed, const char *name, const loam_allocator *allocator, const loam_job_hooks *jobs,
                 loam_error *error);
void lm_mix_free(mixed_model *mixed, const loam_allocator *allocator);
