// The table of GL functions that Loam loads, with thin helpers for textures, vertex attributes and the host's state.
// Every function is in both OpenGL ES 3.0 and OpenGL 3.3 core.
#pragma once

#include <loam/render.h>

#include <GLES3/gl3.h>

// clang-format off
#define GL_FUNCTIONS(F)                                                                                                \
    F(ActiveTexture) F(AttachShader) F(BindBuffer) F(BindBufferBase) F(BindFramebuffer) F(BindRenderbuffer)            \
    F(BindSampler) F(BindTexture) F(BindVertexArray) F(BlendEquationSeparate) F(BlendFuncSeparate) F(BlitFramebuffer)  \
    F(BufferData) F(CheckFramebufferStatus) F(ClearBufferfv) F(ColorMask) F(CompileShader) F(CreateProgram)            \
    F(CreateShader) F(CullFace) F(DeleteBuffers) F(DeleteFramebuffers) F(DeleteProgram) F(DeleteRenderbuffers)         \
    F(DeleteShader) F(DeleteTextures) F(DeleteVertexArrays) F(DepthFunc) F(DepthMask) F(Disable) F(DrawArrays)         \
    F(DrawArraysInstanced) F(DrawBuffers) F(DrawElementsInstanced) F(Enable) F(EnableVertexAttribArray) F(Flush)       \
    F(FramebufferRenderbuffer) F(FramebufferTexture2D) F(FramebufferTextureLayer) F(FrontFace) F(GenBuffers)           \
    F(GenFramebuffers) F(GenRenderbuffers) F(GenTextures) F(GenVertexArrays) F(GenerateMipmap) F(GetBooleanv)          \
    F(GetError) F(GetFloatv) F(GetFramebufferAttachmentParameteriv) F(GetIntegerv) F(GetProgramInfoLog)                \
    F(GetProgramiv) F(GetShaderInfoLog) F(GetShaderiv) F(GetString) F(GetStringi) F(GetUniformBlockIndex)              \
    F(GetUniformLocation) F(IsEnabled) F(LinkProgram) F(PixelStorei) F(PolygonOffset) F(ReadBuffer) F(ReadPixels)      \
    F(RenderbufferStorageMultisample) F(ShaderSource) F(TexImage2D) F(TexImage3D) F(TexParameteri) F(TexSubImage2D)    \
    F(TexSubImage3D) F(Uniform1i) F(Uniform4fv) F(UniformBlockBinding) F(UniformMatrix4fv) F(UseProgram)               \
    F(VertexAttribDivisor) F(VertexAttribIPointer) F(VertexAttribPointer) F(Viewport)
// clang-format on

typedef struct gl_api {
#define DECLARE(name) __typeof__(gl##name) *name; // NOLINT(bugprone-macro-parentheses)
    GL_FUNCTIONS(DECLARE)
#undef DECLARE
    bool desktop;
    int32_t largest_texture;
} gl_api;

/// Fails where no context is current, or it is too old.
bool lm_gl_load(gl_api *gl, loam_gl_loader *load, loam_error *error);
bool lm_gl_has_extension(const gl_api *gl, const char *name);

/// Whether the bound draw framebuffer has an alpha channel.
bool lm_gl_has_alpha(const gl_api *gl);

/// Fails where GL has recorded an error. `doing` finishes the sentence "the graphics driver failed while ...".
bool lm_gl_check(const gl_api *gl, const char *doing, loam_error *error);

/// Each texture has a fixed unit. The first four are those of light.glsl. OpenGL ES 3.0 promises only 16 units, so the
/// passes that come before or after scatter reuse scatter's.
typedef enum texture_unit {
    UNIT_SKY,
    UNIT_NOISE,
    UNIT_OCCLUSION,
    UNIT_CASCADES,
    UNIT_HEIGHTS,
    UNIT_SURFACE,
    UNIT_FIRST_WEIGHTS,
    UNIT_SECOND_WEIGHTS,
    UNIT_DEPTHS,
    UNIT_CURRENTS,
    UNIT_ALBEDOS,
    UNIT_BUMPS,
    UNIT_MODEL,
    UNIT_IMPOSTOR_COLOURS,
    UNIT_IMPOSTOR_NORMALS,
    UNIT_CANOPY,
    UNIT_COUNT,
    UNIT_BILLOWS = UNIT_MODEL,
    UNIT_ROOFS = UNIT_MODEL,
    UNIT_CLOUDS = UNIT_IMPOSTOR_COLOURS,
    UNIT_REFLECTION = UNIT_IMPOSTOR_NORMALS,
    LIGHT_UNITS = UNIT_HEIGHTS
} texture_unit;

typedef struct texture_format {
    GLenum internal, channels, type;
    int32_t bytes;
} texture_format;

typedef enum texture_filter {
    FILTER_NEAREST,
    FILTER_LINEAR,
    FILTER_MIPMAPS,
    FILTER_REPEATING, ///< Has mipmaps too.
    FILTER_COMPARE,
    FILTER_VOLUME, ///< A 3D texture that repeats.
} texture_filter;

typedef struct texture {
    GLuint name;
    texture_unit unit;
    texture_format format;
    texture_filter filter;
    int32_t width, height;
    int32_t layers; ///< Of an array or 3D texture. 0 for a 2D texture.
} texture;

/// Creates the texture that the other members describe, and leaves it bound. Any texture that `name` held is deleted.
void lm_texture_allocate(const gl_api *gl, texture *made);
void lm_texture_free(const gl_api *gl, texture *freed);
void lm_texture_bind(const gl_api *gl, const texture *bound, uint32_t unit);

/// Replaces a whole texture, or one layer of an array.
void lm_texture_write(const gl_api *gl, const texture *written, int32_t layer, const void *texels);

/// Replaces some texels, from rows that are `pitch` texels apart.
void lm_texture_write_part(const gl_api *gl, const texture *written, int32_t layer, loam_window part,
                           const void *texels, int32_t pitch);
void lm_texture_make_mipmaps(const gl_api *gl, const texture *filtered);
uint64_t lm_texture_bytes(const texture *measured);

/// Makes a texture, or one layer of an array, the render target. It creates `framebuffer` if that is 0.
void lm_texture_draw_into(const gl_api *gl, GLuint *framebuffer, const texture *target, int32_t layer);

/// Binds a framebuffer that has no colour, for the caller to attach depth to. It creates `framebuffer` if that is 0.
void lm_gl_bind_depth_framebuffer(const gl_api *gl, GLuint *framebuffer);

/// GL takes an offset into a buffer as a pointer.
static inline const void *buffer_offset(size_t offset)
{
    return (const void *)offset; // NOLINT(performance-no-int-to-ptr)
}

/// Points an attribute of four GL_INT or GL_FLOAT into the bound array buffer. With a divisor of 1 it is instanced.
void lm_gl_attribute(const gl_api *gl, GLuint index, GLenum type, size_t stride, size_t offset, GLuint divisor);

/// The host's GL state, which is saved on entering Loam and restored on leaving.
typedef struct gl_state {
    GLint draw_framebuffer, read_framebuffer, viewport[4];
    GLint program, vertex_array, array_buffer, uniform_buffer, unpack_buffer, active_texture;
    GLint depth_function, culled_face, front_face, unpacking[6], blending[6];
    GLboolean depth_mask, colour_mask[4], switches[8];
    GLfloat offset_factor, offset_units;
} gl_state;

/// Sets the state that every pass starts from: no blending, depth test on, no face culling, no sampler objects, and
/// tightly packed uploads.
void lm_gl_set_plain_state(const gl_api *gl);

/// Saves the host's state, and sets the plain state.
gl_state lm_gl_enter(const gl_api *gl);
void lm_gl_leave(const gl_api *gl, const gl_state *host);

/// After drawing elsewhere, goes back to the host's framebuffer, viewport, scissor and stencil tests.
void lm_gl_resume_target(const gl_api *gl, const gl_state *host);
