// A frame has three steps, which lm_draw_frame at the end of this file takes:
//
// 1. Prepare: choose LOD ranges, mesh voxels, compute the occlusion maps, and load textures and models.
// 2. Draw the offscreen targets: canopy maps, roof map, shadow cascades, clouds and the planar reflection.
// 3. Draw the picture: scatter, grass, ground, sea, sky. The ground's shader is the most expensive, so everything that
//    may hide the ground comes before it.
//
// Water has no colour pass of its own. Ground that lies under water shades the surface above itself, which gives exact
// shores with no z-fighting, and needs no copy of the framebuffer. Only the surface's depth is drawn afterwards.
#include "render/passes.h"

#include "render/terrain/voxel_draw.h"
#include "render/uniforms.h"
#include "render/vegetation/scatter_draw.h"

enum {
    OCCLUSION_SIDE = 640,
    PHONE_OCCLUSION_SIDE = 320
};

void lm_bind_light(const loam_renderer *renderer, uint32_t first_unit, uint32_t binding)
{
    const gl_api *gl = &renderer->gl;
    const texture *textures[LIGHT_UNITS] = {&renderer->air.table, &renderer->noise, &renderer->occlusion.texture,
                                            &renderer->cascades.texture};
    for (uint32_t unit = 0; unit < LIGHT_UNITS; unit++) {
        lm_texture_bind(gl, textures[unit], first_unit + unit);
        gl->BindSampler(first_unit + unit, 0);
    }
    gl->BindBufferBase(GL_UNIFORM_BUFFER, binding, renderer->frame_block);
}

// Puts each texture on its unit, and each uniform block on its binding.
static void bind_resources(const loam_renderer *renderer)
{
    lm_bind_light(renderer, 0, FRAME_BINDING);
    lm_materials_bind(&renderer->materials, &renderer->gl);
    lm_tiles_bind(&renderer->patches.tiles, &renderer->gl);
    if (renderer->canopy.texture.name) {
        lm_texture_bind(&renderer->gl, &renderer->canopy.texture, UNIT_CANOPY);
    }
    renderer->gl.BindBufferBase(GL_UNIFORM_BUFFER, TERRAIN_BINDING, renderer->terrain_block);
}

// Draws a terrain's heightfield patches, and then its voxel meshes.
static bool draw_terrain(loam_renderer *renderer, const scene_terrain *land, const pass_view *view, ground_pass pass,
                         loam_error *error)
{
    const render_context *context = &renderer->context;
    lm_write_terrain_block(renderer, land, pass == GROUND_COLOUR || pass == GROUND_REFLECTION);
    return lm_patches_draw(&renderer->patches, renderer->colormaps, context, land, view, pass, error) &&
           lm_voxels_draw(&renderer->voxels, &renderer->roofs, context, land, view, pass, error);
}

static bool draw_terrains(loam_renderer *renderer, const pass_view *view, ground_pass pass, loam_error *error)
{
    const scene *shown = &renderer->scene;
    for (int32_t i = 0; scene_has(shown, LOAM_PASS_GROUND) && i < shown->count; i++) {
        if (!draw_terrain(renderer, &shown->terrains[i], view, pass, error)) {
            return false;
        }
    }
    return true;
}

static bool draw_casters(loam_renderer *renderer, const pass_view *view, loam_error *error)
{
    return draw_terrains(renderer, view, GROUND_DEPTH, error) &&
           lm_scatter_draw(&renderer->scatter, &renderer->context, view, SCATTER_DEPTH, error);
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

// Draws a full-screen triangle at the far plane. screen.vert says what each of the `settings` is.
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
        to_float4(vec3_scale(axes.right, spread * renderer->context.aspect), half * depth.scale + 1 - half),
        to_float4(vec3_scale(axes.up, spread), half * depth.offset),
        to_float4(axes.forward, camera->reversed_depth ? (camera->zero_to_one_depth ? 0 : -1) : 1)};
    gl->Uniform4fv(used->settings, COUNT_OF(settings), &settings[0].x);
    gl->BindVertexArray(renderer->context.empty_vertex_array);
    gl->DrawArrays(GL_TRIANGLES, 0, 3);
    return true;
}

// Where terrains lie in one plane they would z-fight, so those of a higher rank are pushed back a little.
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
        done = draw_terrain(renderer, &shown->terrains[i], view, GROUND_COLOUR, error);
    }
    gl->Disable(GL_POLYGON_OFFSET_FILL);
    gl->Disable(GL_CULL_FACE);
    return done;
}

// Draws the sea where no ground lies under it. Older terrains go last, so that the oldest one's sea is what shows.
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

// This comes after the sky. Otherwise the sky would leave a gap wherever a lake has no bed behind it.
static bool draw_lake_depth(loam_renderer *renderer, const pass_view *view, loam_error *error)
{
    const scene *shown = &renderer->scene;
    set_writes(&renderer->gl, false, true);
    set_depth_test(renderer, false);
    for (int32_t i = 0; renderer->patches.has_drawn_lakes && i < shown->count; i++) {
        if (shows_lakes(shown, &shown->terrains[i]) &&
            !draw_terrain(renderer, &shown->terrains[i], view, GROUND_WATER_DEPTH, error)) {
            return false;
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
        if (!lm_grass_draw(&renderer->grass, &renderer->patches.tiles, &renderer->context, &shown->terrains[i], view,
                           error)) {
            return false;
        }
    }
    return true;
}

// With multisampling, leaves are anti-aliased by alpha to coverage, and that alpha should not reach the host's
// framebuffer. A picture with a sky is opaque all over, so its alpha is written once beforehand and then masked.
static bool draw_scatter(loam_renderer *renderer, const pass_view *view, bool has_alpha, loam_error *error)
{
    const gl_api *gl = &renderer->gl;
    if (!scene_has(&renderer->scene, LOAM_PASS_SCATTER)) {
        return true;
    }
    set_writes(gl, true, true);
    set_depth_test(renderer, false);
    if (renderer->context.is_multisampled && scene_has(&renderer->scene, LOAM_PASS_SKY) && has_alpha) {
        gl->ColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_TRUE);
        gl->Disable(GL_DEPTH_TEST);
        if (!draw_screen(renderer, PROGRAM_OPAQUE, 0, error)) {
            return false;
        }
        gl->Enable(GL_DEPTH_TEST);
        gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
    }
    (renderer->context.is_multisampled ? gl->Enable : gl->Disable)(GL_SAMPLE_ALPHA_TO_COVERAGE);
    const bool done = lm_scatter_draw(&renderer->scatter, &renderer->context, view, SCATTER_COLOUR, error);
    gl->Disable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    return done;
}

static bool prepare_light(loam_renderer *renderer, loam_error *error)
{
    scene *shown = &renderer->scene;
    const int32_t side = renderer->desc.tier == LOAM_TIER_PHONE ? PHONE_OCCLUSION_SIDE : OCCLUSION_SIDE;
    lm_atmosphere_update(&renderer->air, &renderer->gl, shown->light.sun_height);
    return !scene_has(shown, LOAM_PASS_RELIEF) || shown->count == 0 ||
           lm_occlusion_maps_update(&renderer->occlusion, &renderer->gl, shown, side, error);
}

static pass_view camera_view(const loam_renderer *renderer)
{
    const loam_camera *camera = &renderer->scene.camera;
    const matrix4 matrix = lm_camera_matrix(camera, renderer->context.aspect);
    pass_view view = lm_view_from_matrix(&matrix, camera->eye);
    if (isfinite(camera->far_plane)) {
        lm_frustum_add_plane(&view, camera->eye, lm_camera_axes(camera).forward, camera->far_plane);
    }
    return view;
}

// Surveys the water in view, and chooses the level that the planar reflection is for.
static bool plan_reflection(loam_renderer *renderer, const pass_view *view, loam_error *error)
{
    const render_context *context = &renderer->context;
    const scene *shown = &renderer->scene;
    if (!lm_reflection_begin_survey(&renderer->reflection, context)) {
        return true;
    }
    for (const scene_terrain *land = shown->terrains; land < shown->terrains + shown->count; land++) {
        lm_reflection_note_open_sea(&renderer->reflection, shown, land);
        if (!lm_patches_survey_water(&renderer->patches, &renderer->reflection, context, land, view, error)) {
            return false;
        }
    }
    lm_reflection_choose_level(&renderer->reflection, context);
    return true;
}

static bool draw_roof_map(loam_renderer *renderer, loam_error *error)
{
    pass_view view;
    if (lm_roof_map_begin(&renderer->roofs, &renderer->voxels, &renderer->context, &view) &&
        !draw_terrains(renderer, &view, GROUND_DEPTH, error)) {
        roof_map_discard(&renderer->roofs);
        return false;
    }
    return true;
}

static bool draw_cascades(loam_renderer *renderer, loam_error *error)
{
    const loam_frame *frame = &renderer->scene.frame;
    const cascade_inputs inputs = {renderer->scatter.models.changes, renderer->reflection.strength > 0};
    lm_cascades_plan(&renderer->cascades, &renderer->context, renderer->desc.shadow_size);
    for (int32_t i = 0; i < renderer->cascades.count; i++) {
        pass_view view;
        if (!lm_cascade_begin(&renderer->cascades, &renderer->context, inputs, i, &view)) {
            continue;
        }
        if (!draw_casters(renderer, &view, error)) {
            cascade_discard(&renderer->cascades, i);
            return false;
        }
        if (frame->draw_casters) {
            frame->draw_casters(frame->context, view.matrix.at, i);
            // The host may have bound its own textures and buffers.
            lm_gl_set_plain_state(&renderer->gl);
            bind_resources(renderer);
        }
    }
    renderer->gl.Disable(GL_POLYGON_OFFSET_FILL);
    return true;
}

static bool draw_reflection(loam_renderer *renderer, loam_extent picture, loam_error *error)
{
    const gl_api *gl = &renderer->gl;
    if (renderer->reflection.strength <= 0) {
        return true;
    }
    const pass_view view = lm_reflection_begin(&renderer->reflection, &renderer->context, picture);
    lm_write_frame_block(renderer, true);
    bool done = lm_scatter_draw(&renderer->scatter, &renderer->context, &view, SCATTER_REFLECTION, error);
    gl->Enable(GL_CULL_FACE);
    gl->FrontFace(GL_CW); // Mirroring reverses the winding of triangles.
    done = done && draw_terrains(renderer, &view, GROUND_REFLECTION, error);
    gl->FrontFace(GL_CCW);
    gl->Disable(GL_CULL_FACE);
    lm_reflection_end(&renderer->reflection, gl);
    lm_write_frame_block(renderer, false);
    return done;
}

// Draws everything that goes into the renderer's own textures.
static bool draw_targets(loam_renderer *renderer, const pass_view *view, loam_extent picture, loam_error *error)
{
    const render_context *context = &renderer->context;
    if (!plan_reflection(renderer, view, error) ||
        !lm_canopy_update(&renderer->canopy, &renderer->scatter, context, view, error) ||
        !draw_roof_map(renderer, error) || !draw_cascades(renderer, error)) {
        return false;
    }
    lm_write_frame_block(renderer, false);
    renderer->has_light = true;
    return lm_clouds_update(&renderer->clouds, context, view, error) && draw_reflection(renderer, picture, error);
}

// A scene that has only colormaps never pays for the layers' textures.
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

bool lm_draw_depth(loam_renderer *renderer, const gl_state *host, const pass_view *view, bool has_offset,
                   loam_error *error)
{
    const gl_api *gl = &renderer->gl;
    const render_context *context = &renderer->context;
    patch_state *patches = &renderer->patches;
    const bool has_tiles = patches->tiles.capacity > 0 && !patches->tiles.overflowed;
    if (!(has_tiles || lm_lod_begin_frame(&patches->selection, &patches->tiles, context, view, error)) ||
        !lm_voxels_prepare(&renderer->voxels, &patches->selection, context, error) ||
        !lm_scatter_prepare(&renderer->scatter, context, error)) {
        return false;
    }
    lm_gl_resume_target(gl, host);
    (has_offset ? gl->Enable : gl->Disable)(GL_POLYGON_OFFSET_FILL);
    gl->ColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    gl->DepthFunc((GLenum)host->depth_function);
    bind_resources(renderer);
    return draw_casters(renderer, view, error);
}

bool lm_draw_frame(loam_renderer *renderer, const gl_state *host, loam_error *error)
{
    render_context *context = &renderer->context;
    patch_state *patches = &renderer->patches;
    context->aspect = (double)host->viewport[2] / host->viewport[3];
    context->pixels_per_radian = 0.5 * host->viewport[3] / lm_camera_spread(&renderer->scene.camera);
    GLint samples = 0;
    renderer->gl.GetIntegerv(GL_SAMPLES, &samples);
    context->is_multisampled = samples > 1;
    const bool has_alpha = lm_gl_has_alpha(&renderer->gl);
    patches->has_drawn_lakes = false;

    const pass_view view = camera_view(renderer);
    if (!lm_lod_begin_frame(&patches->selection, &patches->tiles, context, &view, error) ||
        !lm_voxels_prepare(&renderer->voxels, &patches->selection, context, error) || !prepare_light(renderer, error) ||
        !prepare_textures(renderer, error) || !lm_scatter_prepare(&renderer->scatter, context, error)) {
        return false;
    }

    bind_resources(renderer);
    if (!draw_targets(renderer, &view, (loam_extent){host->viewport[2], host->viewport[3]}, error)) {
        return false;
    }

    // The GPU starts on the targets while the rest is issued. A flush between framebuffers costs a tiled GPU nothing.
    renderer->gl.Flush();
    lm_gl_resume_target(&renderer->gl, host);
    if (!draw_scatter(renderer, &view, has_alpha, error) || !draw_grass(renderer, &view, error)) {
        return false;
    }
    lm_texture_bind(&renderer->gl, &renderer->clouds.panorama, UNIT_CLOUDS);
    lm_texture_bind(&renderer->gl, &renderer->reflection.colours, UNIT_REFLECTION);
    return draw_ground(renderer, &view, error) && draw_open_seas(renderer, error) && draw_sea_depth(renderer, error) &&
           draw_sky(renderer, error) && draw_lake_depth(renderer, &view, error);
}
