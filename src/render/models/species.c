#include "render/models/species.h"

#include "base/jobs.h"
#include "base/maths/maths.h"
#include "base/memory.h"

#include <assert.h>

typedef struct species_job {
    mixed_model *mixed;
    const char *name;
    const loam_allocator *allocator;
} species_job;

static bool grow_part(void *context, int32_t index, loam_error *error)
{
    const species_job *job = context;
    job->mixed->parts[index] = loam_model_create(job->allocator, loam_model_species(job->name, index), error);
    return job->mixed->parts[index] != NULL;
}

// The built-in images are all of one size.
static int32_t share_image(mixed_model *mixed, loam_model_image image)
{
    int32_t index = 0;
    while (index < mixed->model.image_count &&
           memcmp(mixed->images[index].pixels, image.pixels, 4 * (size_t)image.width * (size_t)image.height) != 0) {
        index++;
    }
    assert(index < COUNT_OF(mixed->images));
    mixed->images[index] = image;
    mixed->model.image_count = MAX(mixed->model.image_count, index + 1);
    return index;
}

static void append_part(mixed_model *mixed, const loam_model *part)
{
    loam_model *whole = &mixed->model;
    for (int32_t i = 0; i < part->index_count; i++) {
        mixed->indices[whole->index_count++] = (uint32_t)whole->vertex_count + part->indices[i];
    }
    const int32_t images[2] = {share_image(mixed, part->images[0]),
                               share_image(mixed, part->images[part->image_count - 1])};
    for (int32_t i = 0; i < part->vertex_count; i++) {
        loam_model_vertex *vertex = &mixed->vertices[whole->vertex_count++];
        *vertex = part->vertices[i];
        vertex->image = (float)images[vertex->image > 0];
    }
}

bool lm_mix_grow(mixed_model *mixed, const char *name, const loam_allocator *allocator, const loam_job_hooks *jobs,
                 loam_error *error)
{
    while (loam_model_species(name, mixed->count)) {
        mixed->count++;
    }
    assert(mixed->count >= 1 && mixed->count <= LOAM_MAX_SPECIES);
    if (!lm_parallel_for(jobs, mixed->count, grow_part, &(species_job){mixed, name, allocator}, error)) {
        return false;
    }
    size_t vertices = 0, indices = 0;
    for (int32_t i = 0; i < mixed->count; i++) {
        vertices += (size_t)mixed->parts[i]->vertex_count;
        indices += (size_t)mixed->parts[i]->index_count;
    }
    mixed->vertices = lm_allocate(allocator, vertices, sizeof *mixed->vertices, error);
    mixed->indices = lm_allocate(allocator, indices, sizeof *mixed->indices, error);
    if (!mixed->vertices || !mixed->indices) {
        return false;
    }
    mixed->model = (loam_model){.vertices = mixed->vertices, .indices = mixed->indices, .images = mixed->images};
    for (int32_t i = 0; i < mixed->count; i++) {
        append_part(mixed, mixed->parts[i]);
        mixed->index_ends[i] = mixed->model.index_count;
    }
    return true;
}

void lm_mix_free(mixed_model *mixed, const loam_allocator *allocator)
{
    for (int32_t i = 0; i < mixed->count; i++) {
        loam_model_destroy(mixed->parts[i]);
    }
    lm_release(allocator, mixed->vertices);
    lm_release(allocator, mixed->indices);
}
