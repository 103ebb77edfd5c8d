#include "render/vegetation/scatter.h"

#include "render/models/impostor_bake.h"
#include "render/vegetation/host_impostors.h"

#include <assert.h>

// The phone tier draws scatter out to this share of each rule's radius.
#define PHONE_RADIUS 0.5

static double radius_for_tier(const render_context *context, const loam_scatter_rule *rule)
{
    return rule->radius * (context->tier == LOAM_TIER_PHONE ? PHONE_RADIUS : 1);
}

static instance_batch *find_batch(const scatter_state *scatter, loam_terrain terrain, int32_t rule)
{
    instance_batch *batch = scatter->batches;
    while (batch && (batch->terrain.id != terrain.id || batch->rule != rule)) {
        batch = batch->next;
    }
    return batch;
}

static bool is_in_range(const scene_terrain *land, const loam_scatter_rule *rule)
{
    return rule->density > 0 && land->has_scatter && land->viewer.clearance < rule->radius;
}

static bool prepare_batch(scatter_state *scatter, const render_context *context, const scene_terrain *land,
                          int32_t index, loam_error *error)
{
    const loam_allocator *allocator = context->scene->allocator;
    const loam_scatter_rule *rule = &land->properties.scatter.rules[index];
    instance_batch *batch = find_batch(scatter, land->handle, index);
    if (!batch) {
        batch = lm_allocate_zeroed(allocator, 1, sizeof *batch, error);
        if (!batch) {
            return false;
        }
        batch->next = scatter->batches;
        batch->terrain = land->handle;
        batch->rule = index;
        scatter->batches = batch;
    }
    if (!lm_batch_follow_changes(batch, context->scene, land, error)) {
        return false;
    }
    if (batch->most_in_cell == 0) {
        return true;
    }
    batch->model =
        lm_models_find(&scatter->models, context, loam_scatter_model(&land->properties.scatter, index), error);
    return batch->model >= 0 && (isinf(loam_scatter_card_distance(rule)) ||
                                 lm_impostor_bake(&scatter->models, context, batch->model, error));
}

bool lm_scatter_prepare(scatter_state *scatter, const render_context *context, loam_error *error)
{
    const scene *shown = context->scene;
    for (instance_batch **link = &scatter->batches; *link;) {
        instance_batch *batch = *link;
        if (loam_terrain_exists(shown->world, batch->terrain)) {
            link = &batch->next;
        } else {
            *link = batch->next;
            lm_batch_free(batch, context->gl, shown->allocator);
        }
    }
    for (int32_t i = 0; scene_has(shown, LOAM_PASS_SCATTER) && i < shown->count * LOAM_MAX_SCATTER_RULES; i++) {
        const scene_terrain *land = &shown->terrains[i / LOAM_MAX_SCATTER_RULES];
        const int32_t rule = i % LOAM_MAX_SCATTER_RULES;
        if (is_in_range(land, &land->properties.scatter.rules[rule]) &&
            !prepare_batch(scatter, context, land, rule, error)) {
            return false;
        }
    }
    return !scene_has(shown, LOAM_PASS_SCATTER) || lm_host_impostors_prepare(&scatter->models, context, error);
}

double lm_scatter_radius(const scatter_state *scatter, const render_context *context, const scene_terrain *land,
                         int32_t rule)
{
    const loam_scatter_rule *placing = &land->properties.scatter.rules[rule];
    const instance_batch *batch = find_batch(scatter, land->handle, rule);
    const bool is_drawn =
        scene_has(context->scene, LOAM_PASS_SCATTER) && is_in_range(land, placing) && batch && batch->most_in_cell > 0;
    return is_drawn ? radius_for_tier(context, placing) : 0;
}

bool lm_scatter_find_visible(scatter_state *scatter, const render_context *context, const pass_view *view,
                             const scene_terrain *land, int32_t rule, visible_batch *found, loam_error *error)
{
    found->cell_count = 0;
    found->radius = lm_scatter_radius(scatter, context, land, rule);
    if (found->radius <= 0) {
        return true;
    }
    instance_batch *batch = find_batch(scatter, land->handle, rule);
    assert(batch && batch->model >= 0 && (size_t)batch->model < scatter->models.count);
    found->land = land;
    found->rule = &land->properties.scatter.rules[rule];
    found->model = &scatter->models.models[batch->model];
    // The largest instance reaches this far from its foot.
    const float4 shape = found->model->shape;
    const double margin =
        (MAX(shape.x, fabsf(shape.y) + shape.z) + 1) * MAX(found->rule->scale[0], found->rule->scale[1]);
    found->cell_count =
        lm_batch_visible_cells(batch, context->scene, land, view, margin, found->radius, found->cells, error);
    return found->cell_count >= 0;
}

// The painted forest follows the first rule, if that rule plants a forest on turf. It has the size and the cover of the
// rule's patches of trees, but not their places.
float4 lm_scatter_far_forest(const render_context *context, const scene_terrain *land)
{
    const loam_scatter_rule *rule = &land->properties.scatter.rules[0];
    if (!scene_has(context->scene, LOAM_PASS_SCATTER) || !land->has_scatter || rule->density < 0.5 ||
        rule->cover <= 0 || rule->layer != LOAM_FOOTING_TURF || rule->biome[0]) {
        return (float4){0};
    }
    const double radius = radius_for_tier(context, rule);
    const double period = MIN(exp2(round(log2(16 * rule->patch_size))), PATTERN_PERIOD);
    return (float4){(float)(1 / MAX(radius, 1000)), (float)(1 / period), (float)(3.2 * (rule->cover - 0.4)),
                    (float)(1 / MAX(rule->heights[1], 1))};
}

void lm_scatter_free(scatter_state *scatter, const gl_api *gl, const loam_allocator *allocator)
{
    while (scatter->batches) {
        instance_batch *batch = scatter->batches;
        scatter->batches = batch->next;
        lm_batch_free(batch, gl, allocator);
    }
    lm_models_free(&scatter->models, gl, allocator);
    gl->DeleteVertexArrays(1, &scatter->impostor_array);
    lm_release(allocator, scatter->staging);
}

uint64_t lm_scatter_bytes(const scatter_state *scatter)
{
    uint64_t bytes = lm_models_bytes(&scatter->models);
    for (const instance_batch *batch = scatter->batches; batch; batch = batch->next) {
        for (const scatter_cell *cell = batch->cells; cell < batch->cells + BATCH_CELLS; cell++) {
            bytes += cell->buffer ? (uint64_t)cell->count * sizeof *cell->instances : 0;
        }
    }
    return bytes;
}
