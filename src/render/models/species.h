// A built-in mix of species, grown and joined into one mesh.
#pragma once

#include <loam/art.h>

/// The species' triangles lie one after another. They share an image where theirs are alike.
typedef struct mixed_model {
    loam_model model;
    int32_t count;
    int32_t index_ends[LOAM_MAX_SPECIES];
    loam_model *parts[LOAM_MAX_SPECIES];
    loam_model_image images[2 * LOAM_MAX_SPECIES];
    loam_model_vertex *vertices;
    uint32_t *indices;
} mixed_model;

/// `mixed` starts as zeros, and must be freed whatever the result.
bool lm_mix_grow(mixed_model *mixed, const char *name, const loam_allocator *allocator, const loam_job_hooks *jobs,
                 loam_error *error);
void lm_mix_free(mixed_model *mixed, const loam_allocator *allocator);
