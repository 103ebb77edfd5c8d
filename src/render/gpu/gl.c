#include "render/gpu/gl.h"

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"

#include <assert.h>
#include <stdlib.h>

static const struct {
    const char *name;
    size_t offset;
} functions[] = {
#define LOCATE(name) {"gl" #name, offsetof(gl_api, name)},
    GL_FUNCTIONS(LOCATE)
#undef LOCATE
};

static bool check_version(gl_api *gl, loam_error *error)
{
    const char *version = (const char *)gl->GetString(GL_VERSION);
    if (!version) {
        return FAIL(error, LOAM_ERROR_GRAPHICS, "no GL context is current on this thread");
    }
    gl->desktop = strstr(version, "OpenGL ES") == NULL;
    char *end = NULL;
    const long major = strtol(version + strcspn(version, "0123456789"), &end, 10);
    const long minor = *end == '.' ? strtol(end + 1, NULL, 10) : 0;
    return major * 100 + minor >= (gl->desktop ? 303 : 300) ||
           FAIL(error, LOAM_ERROR_GRAPHICS, "the GL context is '%s'; Loam needs OpenGL ES 3.0 or OpenGL 3.3", version);
}

bool lm_gl_load(gl_api *gl, loam_gl_loader *load, loam_error *error)
{
    for (int32_t i = 0; i < COUNT_OF(functions); i++) {
        void *function = load(functions[i].name);
        if (!function) {
            return FAIL(error, LOAM_ERROR_GRAPHICS,
                        "the graphics driver lacks %s; Loam needs OpenGL ES 3.0 or OpenGL 3.3", functions[i].name);
        }
        memcpy((char *)gl + functions[i].offset, &function, sizeof function);
    }
    if (!check_version(gl, error)) {
        return false;
    }
    gl->GetIntegerv(GL_MAX_TEXTURE_SIZE, &gl->largest_texture);
    return true;
}

bool lm_gl_has_extension(const gl_api *gl, const char *name)
{
    GLint count = 0;
    gl->GetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; i++) {
        const char *extension = (const char *)gl->GetStringi(GL_EXTENSIONS, (GLuint)i);
        if (extension && strcmp(extension, name) == 0) {
            return true;
        }
    }
    return false;
}

bool lm_gl_has_alpha(const gl_api *gl)
{
    const GLint back_left = 0x0402;
    GLint buffer = GL_NONE, kind = GL_NONE, bits = 0;
    gl->GetIntegerv(GL_DRAW_BUFFER0, &buffer);
    buffer = gl->desktop && buffer == GL_BACK ? back_left : buffer;
    if (buffer != GL_BACK && buffer != back_left && buffer < GL_COLOR_ATTACHMENT0) {
        return true;
    }
    gl->GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, (GLenum)buffer, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE,
                                            &kind);
    if (kind != GL_NONE) {
        gl->GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, (GLenum)buffer,
                                                GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE, &bits);
    }
    return bits > 0;
}

bool lm_gl_check(const gl_api *gl, const char *doing, loam_error *error)
{
    const GLenum code = gl->GetError();
    if (code == GL_OUT_OF_MEMORY) {
        return FAIL(error, LOAM_ERROR_GRAPHICS, "the graphics driver ran out of memory while %s", doing);
    }
    return code == GL_NO_ERROR ||
           FAIL(error, LOAM_ERROR_GRAPHICS, "the graphics driver failed while %s, with error 0x%04x", doing, code);
}

static GLenum target_of(const texture *described)
{
    if (described->filter == FILTER_VOLUME) {
        return GL_TEXTURE_3D;
    }
    return described->layers > 0 ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
}

static bool has_mipmaps(const texture *described)
{
    return described->filter == FILTER_MIPMAPS || described->filter == FILTER_REPEATING;
}

void lm_texture_allocate(const gl_api *gl, texture *made)
{
    assert(made->width > 0 && made->height > 0);
    lm_texture_free(gl, made);
    gl->GenTextures(1, &made->name);
    lm_texture_bind(gl, made, made->unit);
    const GLenum target = target_of(made);
    const texture_format format = made->format;
    if (made->layers > 0) {
        gl->TexImage3D(target, 0, (GLint)format.internal, made->width, made->height, made->layers, 0, format.channels,
                       format.type, NULL);
    } else {
        gl->TexImage2D(target, 0, (GLint)format.internal, made->width, made->height, 0, format.channels, format.type,
                       NULL);
    }
    const GLint filter = made->filter == FILTER_NEAREST ? GL_NEAREST : GL_LINEAR;
    const GLint wrap = made->filter == FILTER_REPEATING || made->filter == FILTER_VOLUME ? GL_REPEAT : GL_CLAMP_TO_EDGE;
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, has_mipmaps(made) ? GL_LINEAR_MIPMAP_LINEAR : filter);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_S, wrap);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_T, wrap);
    if (made->filter == FILTER_COMPARE) {
        gl->TexParameteri(target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    }
}

void lm_texture_free(const gl_api *gl, texture *freed)
{
    if (freed->name) {
        gl->DeleteTextures(1, &freed->name);
        freed->name = 0;
    }
}

void lm_texture_bind(const gl_api *gl, const texture *bound, uint32_t unit)
{
    gl->ActiveTexture(GL_TEXTURE0 + unit);
    gl->BindTexture(target_of(bound), bound->name);
}

void lm_texture_write_part(const gl_api *gl, const texture *written, int32_t layer, loam_window part,
                           const void *texels, int32_t pitch)
{
    assert(written->name && layer >= 0 && layer < MAX(written->layers, 1));
    assert(part.x >= 0 && part.x + part.width <= written->width && part.z >= 0 &&
           part.z + part.depth <= written->height);
    lm_texture_bind(gl, written, written->unit);
    const texture_format format = written->format;
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, pitch);
    if (written->layers > 0) {
        gl->TexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, (GLint)part.x, (GLint)part.z, layer, part.width, part.depth, 1,
                          format.channels, format.type, texels);
    } else {
        gl->TexSubImage2D(GL_TEXTURE_2D, 0, (GLint)part.x, (GLint)part.z, part.width, part.depth, format.channels,
                          format.type, texels);
    }
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

void lm_texture_write(const gl_api *gl, const texture *written, int32_t layer, const void *texels)
{
    lm_texture_write_part(gl, written, layer, (loam_window){0, 0, written->width, written->height}, texels, 0);
}

void lm_texture_make_mipmaps(const gl_api *gl, const texture *filtered)
{
    assert(has_mipmaps(filtered));
    lm_texture_bind(gl, filtered, filtered->unit);
    gl->GenerateMipmap(target_of(filtered));
}

uint64_t lm_texture_bytes(const texture *measured)
{
    const int64_t bytes =
        (int64_t)measured->width * measured->height * MAX(measured->layers, 1) * measured->format.bytes;
    return measured->name ? (uint64_t)(has_mipmaps(measured) ? bytes * 4 / 3 : bytes) : 0;
}

void lm_texture_draw_into(const gl_api *gl, GLuint *framebuffer, const texture *target, int32_t layer)
{
    if (!*framebuffer) {
        gl->GenFramebuffers(1, framebuffer);
    }
    gl->BindFramebuffer(GL_FRAMEBUFFER, *framebuffer);
    if (target->layers > 0) {
        gl->FramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target->name, 0, layer);
    } else {
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->name, 0);
    }
    gl->Viewport(0, 0, target->width, target->height);
    gl->Disable(GL_SCISSOR_TEST);
    gl->Disable(GL_STENCIL_TEST);
}

void lm_gl_bind_depth_framebuffer(const gl_api *gl, GLuint *framebuffer)
{
    const bool is_new = !*framebuffer;
    if (is_new) {
        gl->GenFramebuffers(1, framebuffer);
    }
    gl->BindFramebuffer(GL_FRAMEBUFFER, *framebuffer);
    if (is_new) {
        const GLenum none = GL_NONE;
        gl->DrawBuffers(1, &none);
        gl->ReadBuffer(GL_NONE);
    }
}

void lm_gl_attribute(const gl_api *gl, GLuint index, GLenum type, size_t stride, size_t offset, GLuint divisor)
{
    const void *place = buffer_offset(offset);
    if (type == GL_INT) {
        gl->VertexAttribIPointer(index, 4, type, (GLsizei)stride, place);
    } else {
        gl->VertexAttribPointer(index, 4, type, GL_FALSE, (GLsizei)stride, place);
    }
    gl->VertexAttribDivisor(index, divisor);
    gl->EnableVertexAttribArray(index);
}
