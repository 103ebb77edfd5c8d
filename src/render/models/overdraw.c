#include "render/models/overdraw.h"

#include <stdlib.h>

enum {
    MOST_SORTED_INDICES = 60000,
    TAPERS = 10 ///< How many slopes are tried for an outline, in each direction.
};

// These match impostor_frames.glsl: the elevation of the side views in radians, and a frame's size over its model's.
#define SIDE_RISE 0.1f
#define FRAME_MARGIN 1.03f

typedef struct placed_triangle {
    float depth;
    int32_t first_index;
} placed_triangle;

static int by_depth(const void *first, const void *second)
{
    const placed_triangle *a = first, *b = second;
    return a->depth != b->depth ? (a->depth > b->depth) - (a->depth < b->depth) : a->first_index - b->first_index;
}

static void sort_species(const loam_model *model, const gpu_species *species, int order, placed_triangle *room,
                         uint32_t *sorted)
{
    const int32_t count = species->index_count / 3;
    for (int32_t i = 0; i < count; i++) {
        room[i] = (placed_triangle){0, species->first_index + 3 * i};
        for (int corner = 0; corner < 3; corner++) {
            const float place =
                model->vertices[model->indices[room[i].first_index + corner]].position[order & 1 ? 2 : 0];
            room[i].depth += order < 2 ? place : -place;
        }
    }
    qsort(room, (size_t)count, sizeof *room, by_depth);
    for (int32_t i = 0; i < 3 * count; i++) {
        sorted[species->first_index + i] = model->indices[room[i / 3].first_index + i % 3];
    }
}

uint32_t *lm_model_order(gpu_model *made, const loam_allocator *allocator, const loam_model *model, loam_error *error)
{
    made->order_length = model->index_count <= MOST_SORTED_INDICES ? model->index_count : 0;
    const size_t count = (size_t)model->index_count, length = (size_t)made->order_length;
    placed_triangle *room = lm_allocate(allocator, length / 3 + 1, sizeof *room, error);
    uint32_t *indices = room ? lm_allocate(allocator, count + SORTED_ORDERS * length, sizeof *indices, error) : NULL;
    if (indices) {
        memcpy(indices, model->indices, count * sizeof *indices);
    }
    for (int i = 0; indices && length > 0 && i < SORTED_ORDERS * made->species_count; i++) {
        const int order = i % SORTED_ORDERS;
        sort_species(model, &made->species[i / SORTED_ORDERS], order, room, indices + count + (size_t)order * length);
    }
    lm_release(allocator, room);
    return indices;
}

// Tries straight edges of several slopes, each moved out until it holds the whole model from any side. The edge that is
// nearest the axis halfway up trims the most.
void lm_species_outline(gpu_species *species, const loam_model *model)
{
    const float4 shape = species->shape;
    const float half_height = FRAME_MARGIN * (shape.z * cosf(SIDE_RISE) + shape.x * sinf(SIDE_RISE));
    float middles[2 * TAPERS + 1] = {0};
    for (int32_t i = species->first_index; i < species->first_index + species->index_count; i++) {
        const float *place = model->vertices[model->indices[i]].position, radius = hypotf(place[0], place[2]);
        const float up = (place[1] - shape.y) * cosf(SIDE_RISE) / half_height;
        for (int step = 0; step < COUNT_OF(middles); step++) {
            const float taper = (float)(step - TAPERS) / TAPERS;
            const float out = radius * hypotf(1 / (FRAME_MARGIN * shape.x), taper * sinf(SIDE_RISE) / half_height);
            middles[step] = MAX(middles[step], out + taper * up);
        }
    }
    species->foot_width = species->top_width = 1;
    for (int step = 0; step < COUNT_OF(middles); step++) {
        const float taper = (float)(step - TAPERS) / TAPERS, middle = MAX(middles[step], fabsf(taper));
        if (2 * middle < species->foot_width + species->top_width) {
            species->foot_width = middle + taper;
            species->top_width = middle - taper;
        }
    }
}
