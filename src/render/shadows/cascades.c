#include "render/shadows/cascades.h"

#include "base/hash.h"

#include <assert.h>

// Metres towards the sun, beyond a cascade's own sphere, in which casters are drawn. Hills that are farther off cast
// their shadows through the occlusion maps.
#define CASTER_REACH 150.0
// Each cascade reaches this many times as far as the one before.
#define CASCADE_RATIO 4.6
// The outer cascades are this much larger than the view needs, so that they can be cached until the view leaves them.
#define CASCADE_SLACK 1.12
// In a cascade that ends beyond this many metres, all trees are drawn as impostors.
#define COARSE_CASCADE 150.0
#define FARTHEST_SHADOWS 3000.0
// Metres outside the view at which shadows are still looked up, as for the root of a blade that leans into view.
#define VIEW_MARGIN 1.0

enum {
    VIEW_CORNERS = 5
};

void lm_cascades_free(cascade_set *set, const gl_api *gl)
{
    lm_texture_free(gl, &set->texture);
    gl->DeleteFramebuffers(1, &set->framebuffer);
}

void lm_cascades_allocate(cascade_set *set, const gl_api *gl, int32_t side, int32_t layers)
{
    if (set->texture.width != side || set->texture.layers != layers) {
        const texture_format format = {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, 2};
        set->texture = (texture){set->texture.name, UNIT_CASCADES, format, FILTER_COMPARE, side, side, layers};
        lm_texture_allocate(gl, &set->texture);
    }
}

static uint64_t hash_casters(const scene *shown, cascade_inputs inputs, double radius)
{
    uint64_t hash = lm_hash(&shown->sun, sizeof shown->sun, float_bits((float)radius));
    hash = hash_mix(hash_mix(hash, shown->frame.passes), inputs.model_changes);
    hash = hash_mix(hash_mix(hash, shown->arrivals), shown->pending > 0);
    return hash_mix(hash, shown->cached_hash);
}

// Fits a cascade to the bounding sphere of its slice of the view frustum, which keeps its size as the camera turns.
// Returns whether the cascade must be drawn again. The first is drawn in every frame, since trees sway. So are all of
// them when the host has casters, since those may move.
static bool place_cascade(const render_context *context, cascade_inputs inputs, int32_t side, double start,
                          cascade *placed)
{
    const scene *shown = context->scene;
    const loam_vec3 eye = shown->camera.eye;
    const double spread = lm_camera_spread(&shown->camera) * hypot(1, context->aspect);
    const double depth = MIN(0.5 * (start + placed->end) * (1 + spread * spread), placed->end);
    const double radius = hypot(placed->end - depth, placed->end * spread);
    const loam_vec3 centre = vec3_add(eye, vec3_scale(lm_camera_axes(&shown->camera).forward, depth));
    const bool has_casters = shown->frame.draw_casters || shown->frame.card_count > 0;
    const uint64_t hash = start == 0 || has_casters ? 0 : hash_casters(shown, inputs, radius);
    placed->texel = 2 * radius * (start == 0 ? 1.01 : CASCADE_SLACK) / side;
    // The ground's LOD follows the eye, so a cached cascade is good only near the place that it was drawn from.
    if (hash != 0 && hash == placed->hash && vec3_length(vec3_subtract(eye, placed->eye)) < 0.03 * placed->end &&
        vec3_length(vec3_subtract(centre, placed->centre)) < (CASCADE_SLACK - 1.01) * radius) {
        return false;
    }
    placed->centre = centre;
    placed->eye = eye;
    placed->hash = hash;
    return true;
}

// The five corners of the view frustum up to `depth`, relative to the eye. The last is the eye itself.
static void find_view_corners(const render_context *context, double depth, loam_vec3 corners[VIEW_CORNERS])
{
    const camera_axes axes = lm_camera_axes(&context->scene->camera);
    const double high = depth * lm_camera_spread(&context->scene->camera), wide = high * context->aspect;
    for (int i = 0; i < 4; i++) {
        const loam_vec3 aside =
            vec3_add(vec3_scale(axes.right, i & 1 ? wide : -wide), vec3_scale(axes.up, i & 2 ? high : -high));
        corners[i] = vec3_add(vec3_scale(axes.forward, depth), aside);
    }
    corners[4] = (loam_vec3){0};
}

// The range of texels that the corners cover along one axis of the map, which `row` of `to_texture` gives. The first
// texel is returned in x and the last in z.
static loam_extent texels_reached(const loam_vec3 corners[VIEW_CORNERS], loam_plane row, double margin, int32_t side)
{
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < VIEW_CORNERS; i++) {
        const double place = side * (vec3_dot(row.normal, corners[i]) + row.offset);
        low = MIN(low, place - margin);
        high = MAX(high, place + margin);
    }
    return (loam_extent){(int32_t)CLAMP(low, 0, side - 1), (int32_t)CLAMP(high, 0, side - 1)};
}

// Adds culling planes along the outline of the view frustum as the sun sees it. Casters outside it shade nothing in
// view.
static void limit_to_outline(pass_view *view, const scene *shown, const loam_vec3 corners[VIEW_CORNERS], double margin)
{
    for (int pair = 0; pair < VIEW_CORNERS * VIEW_CORNERS && view->plane_count < MOST_FRUSTUM_PLANES; pair++) {
        const loam_vec3 from = corners[pair / VIEW_CORNERS];
        const loam_vec3 outward = vec3_cross(vec3_subtract(corners[pair % VIEW_CORNERS], from), shown->sun);
        bool is_outermost = vec3_length(outward) > 1e-3;
        for (int i = 0; i < VIEW_CORNERS; i++) {
            is_outermost &= vec3_dot(vec3_subtract(corners[i], from), outward) < 1e-6;
        }
        if (is_outermost) {
            lm_frustum_add_plane(view, vec3_add(shown->camera.eye, from), vec3_normalise(outward), margin);
        }
    }
}

// Builds the matrix that draws into `part` of the map. `unit` holds the rows of `to_texture`.
static matrix4 clip_matrix(const scene *shown, const loam_plane unit[4], loam_window part, int32_t side)
{
    const double least_depth = shown->camera.zero_to_one_depth ? 0 : -1;
    const double scales[3] = {2.0 * side / part.width, 2.0 * side / part.depth, 1 - least_depth};
    const double shifts[3] = {-1 - 2 * (double)part.x / part.width, -1 - 2 * (double)part.z / part.depth, least_depth};
    loam_plane clip[4] = {[3] = unit[3]};
    for (int row = 0; row < 3; row++) {
        clip[row] =
            (loam_plane){vec3_scale(unit[row].normal, scales[row]), unit[row].offset * scales[row] + shifts[row]};
    }
    return lm_matrix_from_rows(clip);
}

// Sets a cascade's matrix, and returns the view to draw its casters with. A cascade moves by whole texels, so that the
// edges of shadows do not shimmer. The camera's frustum covers only about a third of the map, and the rest is left
// undrawn unless the cascade is cached or a reflection reads it too.
static pass_view aim_cascade(const render_context *context, cascade_inputs inputs, int32_t side, cascade *fitted)
{
    const scene *shown = context->scene;
    const double radius = 0.5 * fitted->texel * side;
    const camera_axes sun = lm_axes_towards(vec3_scale(shown->sun, -1), (loam_vec3){0, 1, 0});
    const loam_vec3 centre = vec3_subtract(fitted->centre, shown->camera.eye);
    const loam_vec3 placed = vec3_subtract(fitted->centre, shown->origin);
    const double x = vec3_dot(centre, sun.right) - fmod(vec3_dot(placed, sun.right), fitted->texel);
    const double y = vec3_dot(centre, sun.up) - fmod(vec3_dot(placed, sun.up), fitted->texel);
    const double near = vec3_dot(centre, sun.forward) - radius - CASTER_REACH, length = 2 * radius + CASTER_REACH;
    const loam_plane unit[4] = {{vec3_scale(sun.right, 0.5 / radius), 0.5 - 0.5 * x / radius},
                                {vec3_scale(sun.up, 0.5 / radius), 0.5 - 0.5 * y / radius},
                                {vec3_scale(sun.forward, 1 / length), -near / length},
                                {{0, 0, 0}, 1}};
    fitted->to_texture = lm_matrix_from_rows(unit);

    const bool serves_one_view = fitted->hash == 0 && !inputs.has_reflection;
    const double margin = VIEW_MARGIN + 4 * fitted->texel;
    loam_vec3 corners[VIEW_CORNERS];
    find_view_corners(context, fitted->end, corners);
    const loam_extent across = texels_reached(corners, unit[0], serves_one_view ? margin / fitted->texel : side, side);
    const loam_extent down = texels_reached(corners, unit[1], serves_one_view ? margin / fitted->texel : side, side);
    fitted->drawn = (loam_window){across.x, down.x, across.z - across.x + 1, down.z - down.x + 1};

    const matrix4 matrix = clip_matrix(shown, unit, fitted->drawn, side);
    pass_view view = lm_view_from_matrix(&matrix, shown->camera.eye);
    view.texel = fitted->texel;
    view.is_coarse = fitted->end > COARSE_CASCADE || context->tier == LOAM_TIER_PHONE;
    lm_frustum_add_plane(&view, shown->camera.eye, sun.forward, near + length);
    lm_frustum_add_plane(&view, shown->camera.eye, shown->sun, -near);
    if (serves_one_view) {
        limit_to_outline(&view, shown, corners, margin);
    }
    return view;
}

// Metres that the cascades cover. They reach farther as the eye rises, in steps, so that shadows stay still in between.
// Returns 0 where the eye is too high for any tree to be within their reach.
static double shadow_distance(const scene *shown)
{
    double clearance = INFINITY;
    for (int32_t i = 0; i < shown->count; i++) {
        clearance = MIN(clearance, shown->terrains[i].viewer.clearance);
    }
    double distance = shown->light.shadow_distance;
    if (clearance > FARTHEST_SHADOWS) {
        return shown->frame.draw_casters ? distance : 0;
    }
    while (distance > 0 && distance < MIN(6 * clearance, FARTHEST_SHADOWS)) {
        distance *= 1.5;
    }
    return distance;
}

void lm_cascades_plan(cascade_set *set, const render_context *context, int32_t shadow_size)
{
    const bool is_phone = context->tier == LOAM_TIER_PHONE;
    const double distance = shadow_distance(context->scene) * (is_phone ? 0.2 : 1);
    if (!scene_has(context->scene, LOAM_PASS_SHADOWS) || distance <= 0) {
        set->count = 0;
        return;
    }
    set->count = is_phone ? 2 : MOST_CASCADES;
    lm_cascades_allocate(set, context->gl, shadow_size / (is_phone ? 2 : 1), set->count);
    for (int32_t i = 0; i < set->count; i++) {
        set->cascades[i].end = distance / pow(CASCADE_RATIO, set->count - 1 - i);
    }
}

static void bind_and_clear(cascade_set *set, const gl_api *gl, int32_t index)
{
    const GLfloat far_depth = 1;
    const loam_window drawn = set->cascades[index].drawn;
    lm_gl_bind_depth_framebuffer(gl, &set->framebuffer);
    gl->FramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, set->texture.name, 0, index);
    gl->Disable(GL_SCISSOR_TEST);
    gl->Disable(GL_STENCIL_TEST);
    gl->Enable(GL_POLYGON_OFFSET_FILL);
    gl->PolygonOffset(1.5f, 2);
    gl->DepthFunc(GL_LESS);
    gl->ClearBufferfv(GL_DEPTH, 0, &far_depth);
    gl->Viewport((GLint)drawn.x, (GLint)drawn.z, drawn.width, drawn.depth);
}

bool lm_cascade_begin(cascade_set *set, const render_context *context, cascade_inputs inputs, int32_t index,
                      pass_view *view)
{
    assert(index >= 0 && index < set->count);
    const int32_t side = set->texture.width;
    const double start = index > 0 ? 0.85 * set->cascades[index - 1].end : 0;
    const bool is_due = place_cascade(context, inputs, side, start, &set->cascades[index]);
    // A cached cascade needs a new matrix too, since positions are relative to the eye.
    *view = aim_cascade(context, inputs, side, &set->cascades[index]);
    if (is_due) {
        bind_and_clear(set, context->gl, index);
    }
    return is_due;
}
