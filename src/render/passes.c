// The order of a frame: shadows, clouds, reflections, scatter, grass, ground, water, sky. The ground's shader is the
// dearest, so all that may hide it comes before.
//
// Water has no pass for its colour. Ground that lies under water shades the surface above itself, which gives exact
// shores with no depth to fight over, and needs no copy of the framebuffer. Only the surface's depth comes after.
#include "render/renderer.h"

enum {
    RELIEF_SIDE = 640,
    PHONE_RELIEF_SIDE = 320
};

void lm_bind_light(const loam_renderer *renderer, uint32_t first_unit, uint32_t binding)
{
    const gl_api *gl = &renderer->gl;
    const texture *textures[LIGHT_UNITS] = {&renderer->air.table, &renderer->noise, &renderer->relief.texture,
                                            &renderer->cascades.texture};
    for (uint32_t unit = 0; unit < LIGHT_UNITS; unit++) {
        lm_texture_bind(gl, textures[unit], first_unit + unit);
        gl->BindSampler(first_unit + unit, 0);
    }
    gl->BindBufferBase(GL_UNIFORM_BUFFER, binding, renderer->frame_block);
}

void lm_bind_resources(const loam_renderer *renderer)
{
    lm_bind_light(renderer, 0, FRAME_BINDING);
    lm_materials_bind(&renderer->materials, &renderer->gl);
    lm_tiles_bind(&renderer->tiles, &renderer->gl);
    if (renderer->canopy.texture.name) {
        lm_texture_bind(&renderer->gl, &renderer->canopy.texture, UNIT_CANOPY);
    }
    renderer->gl.BindBufferBase(GL_UNIFORM_BUFFER, TERRAIN_BINDING, renderer->terrain_block);
}

bool lm_draw_casters(loam_renderer *renderer, const pass_view *view, loam_error *error)
{
    const scene *shown = &renderer->scene;
    for (int32_t i = 0; scene_has(shown, LOAM_PASS_GROUND) && i < shown->count; i++) {
        lm_write_terrain_block(renderer, &shown->terrains[i], false);
        if (!lm_ground_draw(renderer, &shown->terrains[i], view, GROUND_DEPTH, error)) {
            return false;
        }
    }
    return lm_scatter_draw(renderer, view, SCATTER_DEPTH, error);
}

static void set_depth_test(const loam_renderer *renderer, bool or_equal)
{
    const GLenum tests[2][2] = {{GL_LESS, GL_LEQUAL}, {GL_GREATER, GL_GEQUAL}};
    renderer->gl.DepthFunc(tests[renderer->scene.camera.reversed_depth][or_equal]);
}

static void set_writes(const gl_api *gl, bool colour, bool depth)
{
    gl->ColorMask(colour, colour, colour, colour);
    gl->DepthMask(depth);
}

// One triangle over the picture, at the far plane. `settings` is as screen.vert has it.
static bool draw_screen(loam_renderer *renderer, program_kind kind, uint32_t options, loam_error *error)
{
    const gl_api *gl = &renderer->gl;
    const loam_camera *camera = &renderer->scene.camera;
    const program *used = lm_program_use(gl, &renderer->programs, kind, options, error);
    if (!used) {
        return false;
    }
    const camera_axes axes = lm_camera_axes(camera);
    const depth_mapping depth = lm_camera_depth(camera);
    const double spread = lm_camera_spread(camera), half = camera->zero_to_one_depth ? 1 : 0.5;
    const float4 settings[3] = {
        to_float4(vec3_scale(axes.right, spread * renderer->aspect), half * depth.scale + 1 - half),
        to_float4(vec3_scale(axes.up, spread), half * depth.offset),
        to_float4(axes.forward, camera->reversed_depth ? (camera->zero_to_one_depth ? 0 : -1) : 1)};
    gl->Uniform4fv(used->settings, COUNT_OF(settings), &settings[0].x);
    gl->BindVertexArray(renderer->empty_vertex_array);
    gl->DrawArrays(GL_TRIANGLES, 0, 3);
    return true;
}

// Where terrains lie in one plane, rounding would choose between them anew in each frame. So those of a higher rank
// are pushed back a little.
static bool draw_ground(loam_renderer *renderer, const pass_view *view, loam_error *error)
{
    const gl_api *gl = &renderer->gl;
    const scene *shown = &renderer->scene;
    bool done = true;
    gl->Enable(GL_CULL_FACE);
    gl->Enable(GL_POLYGON_OFFSET_FILL);
    set_writes(gl, true, true);
    set_depth_test(renderer, false);
    for (int32_t i = 0; done && scene_has(shown, LOAM_PASS_GROUND) && i < shown->count; i++) {
        const float back = (float)(shown->camera.reversed_depth ? -1 : 1) * (float)shown->terrains[i].rank;
        gl->PolygonOffset(0.03f * back, 6 * back);
        lm_write_terrain_block(renderer, &shown->terrains[i], true);
        done = lm_ground_draw(renderer, &shown->terrains[i], view, GROUND_COLOUR, error);
    }
    gl->Disable(GL_POLYGON_OFFSET_FILL);
    gl->Disable(GL_CULL_FACE);
    return done;
}

// The sea where no ground lies under it. Older terrains go last, so that theirs is the one that stays.
static bool draw_open_seas(loam_renderer *renderer, loam_error *error)
{
    set_writes(&renderer->gl, true, false);
    set_depth_test(renderer, true);
    for (int32_t i = renderer->scene.count - 1; i >= 0; i--) {
        if (renderer->scene.terrains[i].draws_sea) {
            lm_write_terrain_block(renderer, &renderer->scene.terrains[i], false);
            if (!draw_screen(renderer, PROGRAM_SEA, 0, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool draw_sea_depth(loam_renderer *renderer, loam_error *error)
{
    set_writes(&renderer->gl, false, true);
    set_depth_test(renderer, false);
    for (int32_t i = 0; i < renderer->scene.count; i++) {
        if (renderer->scene.terrains[i].draws_sea) {
            lm_write_terrain_block(renderer, &renderer->scene.terrains[i], false);
            if (!draw_screen(renderer, PROGRAM_SEA, OPTION_DEPTH_ONLY, error)) {
                return false;
            }
        }
    }
    return true;
}

// This follows the sky, which would leave a gap wherever a lake has no bed behind it.
static bool draw_lake_depth(loam_renderer *renderer, const pass_view *view, loam_error *error)
{
    const scene *shown = &renderer->scene;
    set_writes(&renderer->gl, false, true);
    set_depth_test(renderer, false);
    for (int32_t i = 0; renderer->has_drawn_lakes && i < shown->count; i++) {
        if (shows_lakes(shown, &shown->terrains[i])) {
            lm_write_terrain_block(renderer, &shown->terrains[i], false);
            if (!lm_ground_draw(renderer, &shown->terrains[i], view, GROUND_WATER_DEPTH, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool draw_sky(loam_renderer *renderer, loam_error *error)
{
    set_writes(&renderer->gl, true, false);
    set_depth_test(renderer, true);
    return !scene_has(&renderer->scene, LOAM_PASS_SKY) || draw_screen(renderer, PROGRAM_SKY, 0, error);
}

static bool draw_grass(loam_renderer *renderer, const pass_view *view, loam_error *error)
{
    const scene *shown = &renderer->scene;
    set_writes(&renderer->gl, true, true);
    set_depth_test(renderer, false);
    for (int32_t i = 0; scene_has(shown, LOAM_PASS_GRASS) && i < shown->count; i++) {
        lm_write_terrain_block(renderer, &shown->terrains[i], true);
        if (!lm_grass_draw(renderer, &shown->terrains[i], view, error)) {
            return false;
        }
    }
    return true;
}

// Leaves are smoothed through their alpha, which should not reach the host. A picture with a sky is opaque all over,
// so there alpha is written once beforehand.
static bool draw_scatter(loam_renderer *renderer, const pass_view *view, loam_error *error)
{
    const gl_api *gl = &renderer->gl;
    if (!scene_has(&renderer->scene, LOAM_PASS_SCATTER)) {
        return true;
    }
    set_writes(gl, true, true);
    set_depth_test(renderer, false);
    if (renderer->is_multisampled && scene_has(&renderer->scene, LOAM_PASS_SKY) && renderer->has_alpha) {
        gl->ColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_TRUE);
        gl->Disable(GL_DEPTH_TEST);
        if (!draw_screen(renderer, PROGRAM_OPAQUE, 0, error)) {
            return false;
        }
        gl->Enable(GL_DEPTH_TEST);
        gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
    }
    (renderer->is_multisampled ? gl->Enable : gl->Disable)(GL_SAMPLE_ALPHA_TO_COVERAGE);
    const bool done = lm_scatter_draw(renderer, view, SCATTER_COLOUR, error);
    gl->Disable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    return done;
}

static bool prepare_light(loam_renderer *renderer, loam_error *error)
{
    scene *shown = &renderer->scene;
    const int32_t side = renderer->desc.tier == LOAM_TIER_PHONE ? PHONE_RELIEF_SIDE : RELIEF_SIDE;
    lm_atmosphere_update(&renderer->air, &renderer->gl, shown->light.sun_height);
    return !scene_has(shown, LOAM_PASS_RELIEF) || shown->count == 0 ||
           lm_relief_update(&renderer->relief, &renderer->gl, shown, side, error);
}

static pass_view camera_view(const loam_renderer *renderer)
{
    const loam_camera *camera = &renderer->scene.camera;
    const matrix4 matrix = lm_camera_matrix(camera, renderer->aspect);
    pass_view view = lm_view_from_matrix(&matrix, camera->eye);
    if (isfinite(camera->far_plane)) {
        lm_view_limit(&view, camera->eye, lm_camera_axes(camera).forward, camera->far_plane);
    }
    return view;
}

// All that is drawn into textures of our own.
static bool draw_targets(loam_renderer *renderer, const pass_view *view, loam_extent picture, loam_error *error)
{
    lm_canopy_begin(renderer);
    if (!lm_mirror_plan(renderer, view, error) || !lm_scatter_draw(renderer, view, SCATTER_CANOPY, error) ||
        !lm_roofs_draw(renderer, error) || !lm_cascades_draw(renderer, error)) {
        return false;
    }
    lm_write_frame_block(renderer, false);
    renderer->has_light = true;
    return lm_clouds_update(renderer, view, error) && lm_mirror_draw(renderer, picture, error);
}

// A scene of colormaps alone never pays for the layers' textures.
static bool prepare_textures(loam_renderer *renderer, loam_error *error)
{
    scene *shown = &renderer->scene;
    if (!lm_colormaps_update(&renderer->colormaps, &renderer->gl, shown, error)) {
        return false;
    }
    bool needs_layers = shown->decal_count > 0;
    for (int32_t i = 0; i < shown->count; i++) {
        needs_layers |=
            !lm_colormap_of(renderer->colormaps, shown, &shown->terrains[i]) || shown->terrains[i].info.caves.id != 0;
    }
    return !needs_layers || lm_materials_update(&renderer->materials, &renderer->gl, shown, error);
}

bool lm_draw_frame(loam_renderer *renderer, const gl_state *host, loam_error *error)
{
    const scene *shown = &renderer->scene;
    renderer->aspect = (double)host->viewport[2] / host->viewport[3];
    renderer->pixels_per_radian = 0.5 * host->viewport[3] / lm_camera_spread(&shown->camera);
    renderer->has_drawn_lakes = false;
    GLint samples = 0;
    renderer->gl.GetIntegerv(GL_SAMPLES, &samples);
    renderer->is_multisampled = samples > 1;
    renderer->has_alpha = lm_gl_has_alpha(&renderer->gl);
    const pass_view view = camera_view(renderer);
    if (!lm_ground_begin_frame(renderer, &view, error) || !lm_voxels_prepare(renderer, error) ||
        !prepare_light(renderer, error) || !prepare_textures(renderer, error) || !lm_scatter_prepare(renderer, error)) {
        return false;
    }
    lm_bind_resources(renderer);
    if (!draw_targets(renderer, &view, (loam_extent){host->viewport[2], host->viewport[3]}, error)) {
        return false;
    }
    // The GPU starts on those while the rest is being issued. Between framebuffers this costs a tiled GPU nothing.
    renderer->gl.Flush();
    lm_gl_resume_target(&renderer->gl, host);
    if (!draw_scatter(renderer, &view, error) || !draw_grass(renderer, &view, error)) {
        return false;
    }
    lm_texture_bind(&renderer->gl, &renderer->clouds.panorama, UNIT_CLOUDS);
    lm_texture_bind(&renderer->gl, &renderer->mirror.colours, UNIT_MIRROR);
    return draw_ground(renderer, &view, error) && draw_open_seas(renderer, error) && draw_sea_depth(renderer, error) &&
           draw_sky(renderer, error) && draw_lake_depth(renderer, &view, error);
}
