#include "render/models/impostor_bake.h"

#include <assert.h>

enum {
    IMPOSTOR_FRAMES = 25, ///< In five rows, as impostor_frames.glsl lays them out.
    LARGE_FRAME = 144,    ///< Texels along a square frame's side, for a model that is taller than a bush.
    SMALL_FRAME = 88
};

static void draw_frames(const gpu_model *model, int32_t layer, const gl_api *gl, const program *used)
{
    const GLenum attachments[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
    const GLfloat nothing[4] = {0}, far_depth = 1;
    const gpu_species *species = &model->species[layer];
    gl->FramebufferTextureLayer(GL_FRAMEBUFFER, attachments[1], model->impostor_normals.name, 0, layer);
    gl->DrawBuffers(2, attachments);
    gl->DepthFunc(GL_LESS);
    gl->ClearBufferfv(GL_COLOR, 0, nothing);
    gl->ClearBufferfv(GL_COLOR, 1, nothing);
    gl->ClearBufferfv(GL_DEPTH, 0, &far_depth);
    gl->Uniform4fv(used->settings, 1, &species->shape.x);
    lm_texture_bind(gl, &model->images, UNIT_MODEL);
    gl->BindVertexArray(model->vertex_array);
    lm_point_at_instances(gl, 0);
    gl->DrawElementsInstanced(GL_TRIANGLES, species->index_count, GL_UNSIGNED_INT,
                              buffer_offset((size_t)species->first_index * sizeof(uint32_t)), IMPOSTOR_FRAMES);
}

bool lm_impostor_bake(model_library *library, const render_context *context, int32_t index, loam_error *error)
{
    assert(index >= 0 && (size_t)index < library->count);
    const gl_api *gl = context->gl;
    gpu_model *model = &library->models[index];
    if (model->impostor_colours.name) {
        return true;
    }
    const program *used = lm_program_use(gl, context->programs, PROGRAM_IMPOSTOR_BAKE, 0, error);
    if (!used) {
        return false;
    }
    const double side = 5 * (model->shape.z > 2 && context->tier == LOAM_TIER_FULL ? LARGE_FRAME : SMALL_FRAME);
    const double stretch = CLAMP(sqrt((double)model->shape.z / model->shape.x), 1, 1.5);
    // The atlas has 5 x 5 frames. Each frame's sides are multiples of 8 texels, so three mipmap levels divide evenly.
    const int32_t width = 40 * (int32_t)round(side / stretch / 40), height = 40 * (int32_t)round(side * stretch / 40);
    const texture_format bytes = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4};
    const texture_format depths = {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, 2};
    texture depth = {0, UNIT_IMPOSTOR_COLOURS, depths, FILTER_NEAREST, width, height, 0};
    model->impostor_colours =
        (texture){0, UNIT_IMPOSTOR_COLOURS, bytes, FILTER_MIPMAPS, width, height, model->species_count};
    model->impostor_normals =
        (texture){0, UNIT_IMPOSTOR_NORMALS, bytes, FILTER_MIPMAPS, width, height, model->species_count};
    lm_texture_allocate(gl, &depth);
    lm_texture_allocate(gl, &model->impostor_colours);
    lm_texture_allocate(gl, &model->impostor_normals);
    // The last frame may have left fewer instances in this buffer than the bake draws, which WebGL refuses.
    gl->BindBuffer(GL_ARRAY_BUFFER, library->instance_buffer);
    gl->BufferData(GL_ARRAY_BUFFER, IMPOSTOR_FRAMES * sizeof(gpu_instance), NULL, GL_STREAM_DRAW);
    GLuint framebuffer = 0;
    for (int32_t layer = 0; layer < model->species_count; layer++) {
        lm_texture_draw_into(gl, &framebuffer, &model->impostor_colours, layer);
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth.name, 0);
        draw_frames(model, layer, gl, used);
    }
    gl->DeleteFramebuffers(1, &framebuffer);
    lm_texture_free(gl, &depth);
    lm_texture_make_mipmaps(gl, &model->impostor_colours);
    lm_texture_make_mipmaps(gl, &model->impostor_normals);
    return true;
}
