#include "base/hash.h"
#include "render/renderer.h"

// How far towards the sun casters are looked for, beyond a cascade's own sphere. The relief maps have the rest.
#define CASTER_REACH 150.0
// Each cascade reaches this many times as far as the one before.
#define CASCADE_RATIO 4.6
// The wider cascades are this much larger than they must be, and are kept until the view leaves them.
#define CASCADE_SLACK 1.12
// In a cascade that ends beyond this, cards cast the shadows of all trees.
#define COARSE_CASCADE 150.0
#define FARTHEST_SHADOWS 3000.0
// Metres outside the view at which shadow is still looked up, as for the root of a blade that leans into it.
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

static uint64_t hash_casters(const loam_renderer *renderer, double radius)
{
    const scene *shown = &renderer->scene;
    uint64_t hash = lm_hash(&shown->sun, sizeof shown->sun, float_bits((float)radius));
    hash = hash_mix(hash_mix(hash, shown->frame.passes), renderer->scatter.models.changes);
    hash = hash_mix(hash_mix(hash, shown->arrivals), shown->pending > 0);
    return hash_mix(hash, shown->kept_hash);
}

// The least sphere round a slice of the view keeps its size as the camera turns. Returns whether the cascade has to be
// drawn again. The first always is, since trees sway, and all are where the host has casters.
static bool place_cascade(const loam_renderer *renderer, double start, cascade *placed)
{
    const scene *shown = &renderer->scene;
    const loam_vec3 eye = shown->camera.eye;
    const double spread = lm_camera_spread(&shown->camera) * hypot(1, renderer->aspect);
    const double depth = MIN(0.5 * (start + placed->end) * (1 + spread * spread), placed->end);
    const double radius = hypot(placed->end - depth, placed->end * spread);
    const loam_vec3 centre = vec3_add(eye, vec3_scale(lm_camera_axes(&shown->camera).forward, depth));
    const bool has_casters = shown->frame.draw_casters || shown->frame.card_count > 0;
    const uint64_t hash = start == 0 || has_casters ? 0 : hash_casters(renderer, radius);
    placed->texel = 2 * radius * (start == 0 ? 1.01 : CASCADE_SLACK) / renderer->cascades.texture.width;
    // The ground's detail follows the eye, and must stay near to what was drawn.
    if (hash != 0 && hash == placed->hash && vec3_length(vec3_subtract(eye, placed->eye)) < 0.03 * placed->end &&
        vec3_length(vec3_subtract(centre, placed->centre)) < (CASCADE_SLACK - 1.01) * radius) {
        return false;
    }
    placed->centre = centre;
    placed->eye = eye;
    placed->hash = hash;
    return true;
}

// The eye, and the picture's corners at a depth, from the eye.
static void find_view_corners(const loam_renderer *renderer, double depth, loam_vec3 corners[VIEW_CORNERS])
{
    const camera_axes axes = lm_camera_axes(&renderer->scene.camera);
    const double high = depth * lm_camera_spread(&renderer->scene.camera), wide = high * renderer->aspect;
    for (int i = 0; i < 4; i++) {
        const loam_vec3 aside =
            vec3_add(vec3_scale(axes.right, i & 1 ? wide : -wide), vec3_scale(axes.up, i & 2 ? high : -high));
        corners[i] = vec3_add(vec3_scale(axes.forward, depth), aside);
    }
    corners[4] = (loam_vec3){0};
}

// The first and the last texel that the corners reach along a row of `to_texture`.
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

// Keeps the casters within the outline that the corners have, as the sun sees them.
static void limit_to_outline(pass_view *view, const scene *shown, const loam_vec3 corners[VIEW_CORNERS], double margin)
{
    for (int pair = 0; pair < VIEW_CORNERS * VIEW_CORNERS && view->plane_count < MOST_PLANES; pair++) {
        const loam_vec3 from = corners[pair / VIEW_CORNERS];
        const loam_vec3 outward = vec3_cross(vec3_subtract(corners[pair % VIEW_CORNERS], from), shown->sun);
        bool is_outermost = vec3_length(outward) > 1e-3;
        for (int i = 0; i < VIEW_CORNERS; i++) {
            is_outermost &= vec3_dot(vec3_subtract(corners[i], from), outward) < 1e-6;
        }
        if (is_outermost) {
            lm_view_limit(view, vec3_add(shown->camera.eye, from), vec3_normalise(outward), margin);
        }
    }
}

// From texture coordinates and depth to the clip space of some of the texels.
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

// A cascade moves by whole texels, so that the edges of shadows stand still. The view fills a third of it or so, and
// one that serves a single view needs no more drawn.
static pass_view aim_cascade(const loam_renderer *renderer, cascade *fitted)
{
    const scene *shown = &renderer->scene;
    const int32_t side = renderer->cascades.texture.width;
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

    const bool serves_one_view = fitted->hash == 0 && renderer->mirror.strength <= 0;
    const double margin = VIEW_MARGIN + 4 * fitted->texel;
    loam_vec3 corners[VIEW_CORNERS];
    find_view_corners(renderer, fitted->end, corners);
    const loam_extent across = texels_reached(corners, unit[0], serves_one_view ? margin / fitted->texel : side, side);
    const loam_extent down = texels_reached(corners, unit[1], serves_one_view ? margin / fitted->texel : side, side);
    fitted->drawn = (loam_window){across.x, down.x, across.z - across.x + 1, down.z - down.x + 1};

    const matrix4 matrix = clip_matrix(shown, unit, fitted->drawn, side);
    pass_view view = lm_view_from_matrix(&matrix, shown->camera.eye);
    view.texel = fitted->texel;
    view.is_coarse = fitted->end > COARSE_CASCADE || renderer->desc.tier == LOAM_TIER_PHONE;
    lm_view_limit(&view, shown->camera.eye, sun.forward, near + length);
    lm_view_limit(&view, shown->camera.eye, shown->sun, -near);
    if (serves_one_view) {
        limit_to_outline(&view, shown, corners, margin);
    }
    return view;
}

static void set_caster_state(const gl_api *gl)
{
    gl->Disable(GL_SCISSOR_TEST);
    gl->Disable(GL_STENCIL_TEST);
    gl->Enable(GL_POLYGON_OFFSET_FILL);
    gl->PolygonOffset(1.5f, 2);
    gl->DepthFunc(GL_LESS);
}

static bool draw_cascade(loam_renderer *renderer, const pass_view *view, int32_t index, loam_error *error)
{
    const gl_api *gl = &renderer->gl;
    const loam_frame *frame = &renderer->scene.frame;
    const GLfloat far_depth = 1;
    const loam_window drawn = renderer->cascades.cascades[index].drawn;
    gl->FramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, renderer->cascades.texture.name, 0, index);
    gl->ClearBufferfv(GL_DEPTH, 0, &far_depth);
    gl->Viewport((GLint)drawn.x, (GLint)drawn.z, drawn.width, drawn.depth);
    if (!lm_draw_casters(renderer, view, error)) {
        return false;
    }
    if (frame->draw_casters) {
        frame->draw_casters(frame->context, view->matrix.at, index);
        lm_gl_set_plain_state(gl);
        set_caster_state(gl);
        lm_bind_resources(renderer);
    }
    return true;
}

// From the air nothing is near, so the cascades reach out, in steps that keep shadows still in between. Where even
// the farthest trees are out of their reach they are not needed, and this is 0.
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

bool lm_cascades_draw(loam_renderer *renderer, loam_error *error)
{
    const gl_api *gl = &renderer->gl;
    const scene *shown = &renderer->scene;
    cascade_set *set = &renderer->cascades;
    set->count = 0;
    if (!scene_has(shown, LOAM_PASS_SHADOWS) || shadow_distance(shown) <= 0) {
        return true;
    }
    const bool is_phone = renderer->desc.tier == LOAM_TIER_PHONE;
    const int32_t count = is_phone ? 2 : MOST_CASCADES, side = renderer->desc.shadow_size / (is_phone ? 2 : 1);
    const double distance = shadow_distance(shown) * (is_phone ? 0.2 : 1);
    lm_cascades_allocate(set, gl, side, count);
    if (!set->framebuffer) {
        const GLenum none = GL_NONE;
        gl->GenFramebuffers(1, &set->framebuffer);
        gl->BindFramebuffer(GL_FRAMEBUFFER, set->framebuffer);
        gl->DrawBuffers(1, &none);
        gl->ReadBuffer(GL_NONE);
    }
    gl->BindFramebuffer(GL_FRAMEBUFFER, set->framebuffer);
    set_caster_state(gl);
    for (int32_t i = 0; i < count; i++) {
        set->cascades[i].end = distance / pow(CASCADE_RATIO, count - 1 - i);
        const bool is_due = place_cascade(renderer, i > 0 ? 0.85 * set->cascades[i - 1].end : 0, &set->cascades[i]);
        const pass_view view = aim_cascade(renderer, &set->cascades[i]);
        if (is_due && !draw_cascade(renderer, &view, i, error)) {
            set->cascades[i].hash = 0;
            return false;
        }
    }
    gl->Disable(GL_POLYGON_OFFSET_FILL);
    set->count = count;
    return true;
}
