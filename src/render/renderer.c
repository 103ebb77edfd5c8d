// The renderer's public calls. Each checks its arguments, and saves and restores the host's GL state round its work.
// passes.c draws the frame.
#include "render/renderer.h"

#include "base/error.h"
#include "base/fields/fields.h"
#include "render/gpu/shaders.h"
#include "render/passes.h"
#include "render/uniforms.h"

static const char *const tiers[] = {"full", "phone", NULL};

static const loam_field renderer_fields[] = {
    {CHOICE_FIELD(loam_renderer_desc, tier, tiers), .help = "How much the GPU is asked to do"},
    {INT_FIELD(loam_renderer_desc, tile_megabytes, 1, 4000), .initial = {48}, .unit = "MB",
     .help = "For terrain tiles"},
    {INT_FIELD(loam_renderer_desc, shadow_size, 64, 8192), .initial = {1536}, .help = "Texels along a cascade's side"},
};
static const loam_fields renderer_table = OPTIONS_TABLE(loam_renderer_desc, renderer_fields);

void loam_renderer_desc_init(loam_renderer_desc *desc, size_t size)
{
    lm_options_init(&renderer_table, desc, size);
}

// GL keeps errors until they are read, so the host's are cleared first, or they would be reported as Loam's.
static gl_state enter(const gl_api *gl)
{
    for (int i = 0; i < 8 && gl->GetError() != GL_NO_ERROR; i++) {
    }
    return lm_gl_enter(gl);
}

static bool make_resources(loam_renderer *renderer, loam_error *error)
{
    const gl_api *gl = &renderer->gl;
    const loam_allocator *allocator = renderer->scene.allocator;
    const gl_state host = enter(gl);
    gl->GenBuffers(1, &renderer->frame_block);
    lm_clear_frame_block(renderer);
    gl->GenBuffers(1, &renderer->terrain_block);
    gl->GenVertexArrays(1, &renderer->context.empty_vertex_array);
    // A shadow sampler needs a depth texture even in frames that read none.
    lm_cascades_allocate(&renderer->cascades, gl, 1, 1);
    lm_grass_init(&renderer->grass, gl);
    const bool done = lm_patches_init(&renderer->patches, &renderer->context, renderer->desc.tile_megabytes, error) &&
                      lm_make_noise(gl, allocator, &renderer->noise, error);
    lm_gl_leave(gl, &host);
    return done && lm_gl_check(gl, "making the renderer", error);
}

loam_renderer *loam_renderer_create(const loam_world *world, const loam_renderer_desc *desc, loam_error *error)
{
    loam_renderer_desc full;
    gl_api gl;
    if (!lm_options_accept(&renderer_table, desc, &full, "loam_renderer_defaults", error)) {
        return NULL;
    }
    if (!world || !full.load) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT, "a renderer needs a world, and a function that loads GL's functions");
        return NULL;
    }
    const loam_world_desc *hooks = loam_world_get_desc(world);
    loam_renderer *renderer =
        lm_gl_load(&gl, full.load, error) ? lm_allocate_zeroed(&hooks->allocator, 1, sizeof *renderer, error) : NULL;
    if (!renderer) {
        return NULL;
    }
    full.shadow_size = MIN(full.shadow_size, gl.largest_texture);
    renderer->desc = full;
    renderer->gl = gl;
    renderer->context = (render_context){.gl = &renderer->gl,
                                         .programs = &renderer->programs,
                                         .scene = &renderer->scene,
                                         .stats = &renderer->stats,
                                         .noise = &renderer->noise,
                                         .tier = full.tier};
    renderer->programs.tier = full.tier;
    renderer->voxels = (voxel_state){.layer_function = full.layer_function, .layer_context = full.context};
    renderer->scene =
        (scene){.world = world, .allocator = &hooks->allocator, .jobs = &hooks->jobs, .camera = loam_camera_defaults()};
    if (!make_resources(renderer, error)) {
        loam_renderer_destroy(renderer);
        return NULL;
    }
    return renderer;
}

void loam_renderer_destroy(loam_renderer *renderer)
{
    if (!renderer) {
        return;
    }
    const gl_api *gl = &renderer->gl;
    const loam_allocator *allocator = renderer->scene.allocator;
    gl->DeleteBuffers(1, &renderer->frame_block);
    gl->DeleteBuffers(1, &renderer->terrain_block);
    gl->DeleteVertexArrays(1, &renderer->context.empty_vertex_array);
    lm_texture_free(gl, &renderer->noise);
    lm_texture_free(gl, &renderer->air.table);
    lm_programs_free(gl, &renderer->programs);
    lm_occlusion_maps_free(&renderer->occlusion, gl, allocator);
    lm_cascades_free(&renderer->cascades, gl);
    lm_canopy_free(&renderer->canopy, gl);
    lm_clouds_free(&renderer->clouds, gl);
    lm_reflection_free(&renderer->reflection, gl);
    lm_patches_free(&renderer->patches, gl, allocator);
    lm_voxels_free(&renderer->voxels, gl, allocator);
    lm_roof_map_free(&renderer->roofs, gl);
    lm_materials_free(&renderer->materials, gl);
    lm_colormaps_free(&renderer->colormaps, gl, allocator);
    lm_grass_free(&renderer->grass, gl, allocator);
    lm_scatter_free(&renderer->scatter, gl, allocator);
    lm_scene_free(&renderer->scene);
    lm_release(allocator, renderer);
}

static bool check_renderer(const loam_renderer *renderer, loam_error *error)
{
    return renderer || FAIL(error, LOAM_ERROR_ARGUMENT, "renderer is NULL");
}

bool loam_renderer_set_camera(loam_renderer *renderer, const loam_camera *camera, loam_error *error)
{
    loam_camera full;
    if (!check_renderer(renderer, error) || !lm_camera_accept(camera, &full, error)) {
        return false;
    }
    renderer->scene.camera = full;
    return true;
}

bool loam_render(loam_renderer *renderer, const loam_frame *frame, loam_error *error)
{
    if (!check_renderer(renderer, error) || !lm_scene_gather(&renderer->scene, frame, error)) {
        return false;
    }
    const gl_state host = enter(&renderer->gl);
    renderer->stats = (loam_renderer_stats){0};
    renderer->patches.tiles.uploaded = 0;
    // A minimised window has no pixels.
    const bool done = host.viewport[2] <= 0 || host.viewport[3] <= 0 || lm_draw_frame(renderer, &host, error);
    lm_gl_leave(&renderer->gl, &host);
    renderer->stats.pending = (uint64_t)renderer->scene.pending + renderer->scene.lag;
    renderer->stats.tiles_uploaded = renderer->patches.tiles.uploaded;
    return done && lm_gl_check(&renderer->gl, "drawing", error);
}

static bool check_matrix(const float matrix[16], loam_error *error)
{
    bool is_finite = matrix != NULL;
    for (int i = 0; is_finite && i < 16; i++) {
        is_finite = isfinite(matrix[i]);
    }
    return is_finite || FAIL(error, LOAM_ERROR_ARGUMENT, "matrix must be 16 finite numbers");
}

bool loam_render_depth(loam_renderer *renderer, const loam_frame *frame, const float matrix[16], loam_error *error)
{
    if (!check_renderer(renderer, error) || !check_matrix(matrix, error) ||
        !lm_scene_gather(&renderer->scene, frame, error)) {
        return false;
    }
    const gl_api *gl = &renderer->gl;
    matrix4 copy;
    memcpy(copy.at, matrix, sizeof copy.at);
    const pass_view view = lm_view_from_matrix(&copy, renderer->scene.camera.eye);
    const bool has_offset = gl->IsEnabled(GL_POLYGON_OFFSET_FILL);
    const gl_state host = enter(gl);
    const bool done = lm_draw_depth(renderer, &host, &view, has_offset, error);
    lm_gl_leave(gl, &host);
    return done && lm_gl_check(gl, "drawing depth", error);
}

bool loam_renderer_set_model(loam_renderer *renderer, const char *name, const loam_model *model, loam_error *error)
{
    if (!check_renderer(renderer, error) || !lm_model_check(name, model, error)) {
        return false;
    }
    const gl_state host = enter(&renderer->gl);
    const mixed_model mixed = single_species(model);
    const bool done =
        lm_models_add(&renderer->scatter.models, &renderer->gl, renderer->scene.allocator, name, &mixed, error);
    lm_gl_leave(&renderer->gl, &host);
    return done && lm_gl_check(&renderer->gl, "taking a model", error);
}

const char *loam_light_shader(void)
{
    return lm_light_glsl;
}

bool loam_renderer_bind_light(loam_renderer *renderer, uint32_t first_unit, uint32_t binding, loam_error *error)
{
    if (!check_renderer(renderer, error)) {
        return false;
    }
    const gl_api *gl = &renderer->gl;
    GLint name = 0, active = 0;
    gl->GetIntegerv(GL_CURRENT_PROGRAM, &name);
    if (!renderer->has_light || name == 0) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "binding the light needs a program in use, and a frame drawn before");
    }
    gl->GetIntegerv(GL_ACTIVE_TEXTURE, &active);
    lm_bind_light(renderer, first_unit, binding);
    lm_program_connect_light(gl, (GLuint)name, first_unit, binding);
    gl->ActiveTexture((GLenum)active);
    return lm_gl_check(gl, "binding the light to those texture units", error);
}

bool loam_renderer_set_colormap(loam_renderer *renderer, loam_terrain terrain, const loam_colormap_desc *desc,
                                const loam_grain_desc *grain, loam_error *error)
{
    if (!check_renderer(renderer, error)) {
        return false;
    }
    const gl_state host = enter(&renderer->gl);
    const bool done =
        lm_colormap_set(&renderer->colormaps, &renderer->gl, &renderer->scene, terrain, desc, grain, error);
    lm_gl_leave(&renderer->gl, &host);
    return done && lm_gl_check(&renderer->gl, "taking a grain", error);
}

loam_renderer_stats loam_renderer_get_stats(const loam_renderer *renderer)
{
    if (!renderer) {
        return (loam_renderer_stats){0};
    }
    loam_renderer_stats stats = renderer->stats;
    stats.tile_bytes = lm_tiles_bytes(&renderer->patches.tiles);
    stats.gpu_bytes = stats.tile_bytes + lm_voxels_bytes(&renderer->voxels) + lm_scatter_bytes(&renderer->scatter) +
                      lm_materials_bytes(&renderer->materials) + lm_colormaps_bytes(renderer->colormaps) +
                      lm_texture_bytes(&renderer->noise) + lm_texture_bytes(&renderer->air.table) +
                      lm_texture_bytes(&renderer->clouds.billows);
    stats.target_bytes = lm_texture_bytes(&renderer->roofs.depths) + lm_texture_bytes(&renderer->cascades.texture) +
                         lm_texture_bytes(&renderer->occlusion.texture) + lm_texture_bytes(&renderer->canopy.texture) +
                         lm_texture_bytes(&renderer->clouds.panorama) +
                         lm_texture_bytes(&renderer->reflection.colours) +
                         lm_texture_bytes(&renderer->reflection.depths);
    return stats;
}
