// Saves the host's GL state, and restores it.
#include "render/gpu/gl.h"

#include "base/memory.h"

// The host's scissor and stencil tests apply to what is drawn in its framebuffer. The rest are switched off.
static const GLenum switches[] = {
    GL_SCISSOR_TEST, GL_STENCIL_TEST,        GL_DEPTH_TEST,         GL_BLEND,
    GL_CULL_FACE,    GL_POLYGON_OFFSET_FILL, GL_RASTERIZER_DISCARD, GL_SAMPLE_ALPHA_TO_COVERAGE};
enum {
    TARGET_SWITCHES = 2
};

static const GLenum unpacking[] = {GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH,  GL_UNPACK_IMAGE_HEIGHT,
                                   GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_IMAGES};

static const GLenum blending[] = {GL_BLEND_SRC_RGB,   GL_BLEND_DST_RGB,      GL_BLEND_SRC_ALPHA,
                                  GL_BLEND_DST_ALPHA, GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA};

static void set_switch(const gl_api *gl, GLenum name, bool on)
{
    (on ? gl->Enable : gl->Disable)(name);
}

void lm_gl_set_plain_state(const gl_api *gl)
{
    for (int32_t i = TARGET_SWITCHES; i < COUNT_OF(switches); i++) {
        set_switch(gl, switches[i], switches[i] == GL_DEPTH_TEST);
    }
    gl->DepthMask(GL_TRUE);
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl->CullFace(GL_BACK);
    gl->FrontFace(GL_CCW);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    for (int32_t i = 0; i < COUNT_OF(unpacking); i++) {
        gl->PixelStorei(unpacking[i], unpacking[i] == GL_UNPACK_ALIGNMENT);
    }
    for (GLuint unit = 0; unit < UNIT_COUNT; unit++) {
        gl->BindSampler(unit, 0);
    }
}

gl_state lm_gl_enter(const gl_api *gl)
{
    gl_state host = {0};
    gl->GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &host.draw_framebuffer);
    gl->GetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &host.read_framebuffer);
    gl->GetIntegerv(GL_VIEWPORT, host.viewport);
    gl->GetIntegerv(GL_CURRENT_PROGRAM, &host.program);
    gl->GetIntegerv(GL_VERTEX_ARRAY_BINDING, &host.vertex_array);
    gl->GetIntegerv(GL_ARRAY_BUFFER_BINDING, &host.array_buffer);
    gl->GetIntegerv(GL_UNIFORM_BUFFER_BINDING, &host.uniform_buffer);
    gl->GetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &host.unpack_buffer);
    gl->GetIntegerv(GL_ACTIVE_TEXTURE, &host.active_texture);
    gl->GetIntegerv(GL_DEPTH_FUNC, &host.depth_function);
    gl->GetIntegerv(GL_CULL_FACE_MODE, &host.culled_face);
    gl->GetIntegerv(GL_FRONT_FACE, &host.front_face);
    gl->GetBooleanv(GL_DEPTH_WRITEMASK, &host.depth_mask);
    gl->GetBooleanv(GL_COLOR_WRITEMASK, host.colour_mask);
    gl->GetFloatv(GL_POLYGON_OFFSET_FACTOR, &host.offset_factor);
    gl->GetFloatv(GL_POLYGON_OFFSET_UNITS, &host.offset_units);
    for (int32_t i = 0; i < COUNT_OF(unpacking); i++) {
        gl->GetIntegerv(unpacking[i], &host.unpacking[i]);
    }
    for (int32_t i = 0; i < COUNT_OF(blending); i++) {
        gl->GetIntegerv(blending[i], &host.blending[i]);
    }
    for (int32_t i = 0; i < COUNT_OF(switches); i++) {
        host.switches[i] = gl->IsEnabled(switches[i]);
    }
    lm_gl_set_plain_state(gl);
    return host;
}

void lm_gl_resume_target(const gl_api *gl, const gl_state *host)
{
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)host->draw_framebuffer);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)host->read_framebuffer);
    gl->Viewport(host->viewport[0], host->viewport[1], host->viewport[2], host->viewport[3]);
    for (int32_t i = 0; i < TARGET_SWITCHES; i++) {
        set_switch(gl, switches[i], host->switches[i]);
    }
}

void lm_gl_leave(const gl_api *gl, const gl_state *host)
{
    lm_gl_resume_target(gl, host);
    gl->UseProgram((GLuint)host->program);
    gl->BindVertexArray((GLuint)host->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, (GLuint)host->array_buffer);
    gl->BindBuffer(GL_UNIFORM_BUFFER, (GLuint)host->uniform_buffer);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, (GLuint)host->unpack_buffer);
    gl->ActiveTexture((GLenum)host->active_texture);
    gl->DepthFunc((GLenum)host->depth_function);
    gl->CullFace((GLenum)host->culled_face);
    gl->FrontFace((GLenum)host->front_face);
    gl->DepthMask(host->depth_mask);
    gl->ColorMask(host->colour_mask[0], host->colour_mask[1], host->colour_mask[2], host->colour_mask[3]);
    gl->PolygonOffset(host->offset_factor, host->offset_units);
    const GLint *blend = host->blending;
    gl->BlendFuncSeparate((GLenum)blend[0], (GLenum)blend[1], (GLenum)blend[2], (GLenum)blend[3]);
    gl->BlendEquationSeparate((GLenum)blend[4], (GLenum)blend[5]);
    for (int32_t i = 0; i < COUNT_OF(unpacking); i++) {
        gl->PixelStorei(unpacking[i], host->unpacking[i]);
    }
    for (int32_t i = TARGET_SWITCHES; i < COUNT_OF(switches); i++) {
        set_switch(gl, switches[i], host->switches[i]);
    }
}
