// loam_canvas: a framebuffer in a headless EGL context, and reading its pixels and depths back.
#include "base/error.h"
#include "base/fields/fields.h"
#include "base/maths/maths.h"
#include "render/gpu/egl.h"
#include "render/gpu/programs.h"
#include "render/scene/camera.h"

// From EXT_clip_control.
enum {
    LOWER_LEFT = 0x8CA1,
    NEGATIVE_ONE_TO_ONE = 0x935E,
    ZERO_TO_ONE = 0x935F
};

// The canvas never deletes its GL objects, since destroying its context frees them all.
struct loam_canvas {
    loam_canvas_desc desc;
    headless_context egl;
    gl_api gl;
    void (*clip_control)(GLenum origin, GLenum depth);
    char device[128];
    GLuint drawn, resolved;
    GLuint depth_bits, vertex_array; ///< These and `depth` are made when depths are first read.
    texture depth;
    program_set programs;
    loam_camera camera;
};

static const loam_allocator system_allocator = {0};

static const loam_field canvas_fields[] = {
    {INT_FIELD(loam_canvas_desc, width, 1, 16384), .initial = {1280}, .unit = "pixels", .help = "Of the picture"},
    {INT_FIELD(loam_canvas_desc, height, 1, 16384), .initial = {720}, .unit = "pixels", .help = "Of the picture"},
    {INT_FIELD(loam_canvas_desc, samples, 1, 16), .initial = {4}, .help = "For each pixel"},
    {BOOL_FIELD(loam_canvas_desc, desktop), .help = "OpenGL 3.3 core"},
    {BOOL_FIELD(loam_canvas_desc, opaque), .help = "No alpha, and colours are not cleared"},
};
static const loam_fields canvas_table = OPTIONS_TABLE(loam_canvas_desc, canvas_fields);

void loam_canvas_desc_init(loam_canvas_desc *desc, size_t size)
{
    lm_options_init(&canvas_table, desc, size);
}

static void attach_storage(const loam_canvas *canvas, GLenum attachment, GLenum format, GLsizei samples)
{
    const gl_api *gl = &canvas->gl;
    GLuint storage = 0;
    gl->GenRenderbuffers(1, &storage);
    gl->BindRenderbuffer(GL_RENDERBUFFER, storage);
    gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? samples : 0, format, canvas->desc.width,
                                       canvas->desc.height);
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
}

static GLuint make_framebuffer(const loam_canvas *canvas, GLenum format, GLsizei samples)
{
    GLuint framebuffer = 0;
    canvas->gl.GenFramebuffers(1, &framebuffer);
    canvas->gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach_storage(canvas, GL_COLOR_ATTACHMENT0, format, samples);
    return framebuffer;
}

static bool make_framebuffers(loam_canvas *canvas, loam_error *error)
{
    const gl_api *gl = &canvas->gl;
    GLint largest = 0, samples = 0;
    gl->GetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &largest);
    gl->GetIntegerv(GL_MAX_SAMPLES, &samples);
    if (MAX(canvas->desc.width, canvas->desc.height) > largest) {
        return FAIL(error, LOAM_ERROR_GRAPHICS, "%s draws at most %d pixels a side", canvas->device, largest);
    }
    samples = MIN(samples, canvas->desc.samples);
    const GLenum format = canvas->desc.opaque ? GL_RGB8 : GL_RGBA8;
    canvas->resolved = make_framebuffer(canvas, format, 1);
    canvas->drawn = make_framebuffer(canvas, format, samples);
    attach_storage(canvas, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, samples);
    return lm_gl_check(gl, "making the canvas", error) &&
           (gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
            FAIL(error, LOAM_ERROR_GRAPHICS, "%s cannot draw %d x %d pixels of %d samples; ask for fewer",
                 canvas->device, canvas->desc.width, canvas->desc.height, samples));
}

static bool open_canvas(loam_canvas *canvas, const loam_canvas_desc *desc, loam_error *error)
{
    if (!lm_options_accept(&canvas_table, desc, &canvas->desc, "loam_canvas_defaults", error) ||
        !lm_headless_open(&canvas->egl, canvas->desc.desktop, error) ||
        !lm_gl_load(&canvas->gl, canvas->egl.load, error)) {
        return false;
    }
    strncpy(canvas->device, (const char *)canvas->gl.GetString(GL_RENDERER), sizeof canvas->device - 1);
    if (lm_gl_has_extension(&canvas->gl, canvas->gl.desktop ? "GL_ARB_clip_control" : "GL_EXT_clip_control")) {
        void *function = canvas->egl.load(canvas->gl.desktop ? "glClipControl" : "glClipControlEXT");
        memcpy(&canvas->clip_control, &function, sizeof function);
    }
    return make_framebuffers(canvas, error) && loam_canvas_begin(canvas, NULL, error);
}

loam_canvas *loam_canvas_create(const loam_canvas_desc *desc, loam_error *error)
{
    loam_canvas *canvas = lm_allocate_zeroed(&system_allocator, 1, sizeof *canvas, error);
    if (canvas && !open_canvas(canvas, desc, error)) {
        loam_canvas_destroy(canvas);
        return NULL;
    }
    return canvas;
}

void loam_canvas_destroy(loam_canvas *canvas)
{
    if (canvas) {
        lm_headless_close(&canvas->egl);
        lm_release(&system_allocator, canvas);
    }
}

loam_gl_loader *loam_canvas_get_loader(const loam_canvas *canvas)
{
    return canvas ? canvas->egl.load : NULL;
}

const char *loam_canvas_get_device(const loam_canvas *canvas)
{
    return canvas ? canvas->device : "";
}

void loam_canvas_choose_depth(const loam_canvas *canvas, loam_camera *camera)
{
    if (canvas && camera) {
        camera->reversed_depth = camera->zero_to_one_depth = canvas->clip_control != NULL;
    }
}

static bool enter_canvas(const loam_canvas *canvas, loam_error *error)
{
    if (!canvas) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "canvas is NULL");
    }
    return lm_headless_make_current(&canvas->egl, error);
}

bool loam_canvas_begin(loam_canvas *canvas, const loam_camera *camera, loam_error *error)
{
    loam_camera full;
    if (!enter_canvas(canvas, error) || !lm_camera_accept(camera, &full, error)) {
        return false;
    }
    if (canvas->clip_control) {
        canvas->clip_control(LOWER_LEFT, full.zero_to_one_depth ? ZERO_TO_ONE : NEGATIVE_ONE_TO_ONE);
    } else if (full.zero_to_one_depth) {
        return FAIL(error, LOAM_ERROR_GRAPHICS, "%s has no clip control, which zero_to_one_depth needs",
                    canvas->device);
    }
    canvas->camera = full;
    const gl_api *gl = &canvas->gl;
    const GLfloat black[4] = {0}, far_depth = full.reversed_depth ? 0 : 1;
    gl->BindFramebuffer(GL_FRAMEBUFFER, canvas->drawn);
    gl->Viewport(0, 0, canvas->desc.width, canvas->desc.height);
    gl->Disable(GL_SCISSOR_TEST);
    gl->DepthMask(GL_TRUE);
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    if (!canvas->desc.opaque) {
        gl->ClearBufferfv(GL_COLOR, 0, black);
    }
    gl->ClearBufferfv(GL_DEPTH, 0, &far_depth);
    // The GPU clears while the CPU plans the frame.
    gl->Flush();
    return true;
}

// Resolves the multisampled framebuffer into the plain one, which can be read.
static void resolve(const loam_canvas *canvas, GLbitfield buffers)
{
    const gl_api *gl = &canvas->gl;
    const GLint width = canvas->desc.width, height = canvas->desc.height;
    gl->Disable(GL_SCISSOR_TEST);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, canvas->drawn);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas->resolved);
    gl->BlitFramebuffer(0, 0, width, height, 0, 0, width, height, buffers, GL_NEAREST);
}

// Reads the pixels with the top row first. GL's first row is the bottom one.
static void read_upright(const loam_canvas *canvas, GLuint framebuffer, uint8_t *pixels)
{
    canvas->gl.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    canvas->gl.ReadPixels(0, 0, canvas->desc.width, canvas->desc.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    const size_t row = 4 * (size_t)canvas->desc.width;
    for (uint8_t *top = pixels, *bottom = pixels + row * (size_t)(canvas->desc.height - 1); top < bottom;
         top += row, bottom -= row) {
        for (size_t i = 0; i < row; i++) {
            const uint8_t byte = top[i];
            top[i] = bottom[i];
            bottom[i] = byte;
        }
    }
}

bool loam_canvas_read_pixels(loam_canvas *canvas, uint8_t *pixels, loam_error *error)
{
    if (!enter_canvas(canvas, error) || (!pixels && !FAIL(error, LOAM_ERROR_ARGUMENT, "pixels is NULL"))) {
        return false;
    }
    const gl_state host = lm_gl_enter(&canvas->gl);
    resolve(canvas, GL_COLOR_BUFFER_BIT);
    read_upright(canvas, canvas->resolved, pixels);
    lm_gl_leave(&canvas->gl, &host);
    return lm_gl_check(&canvas->gl, "drawing", error);
}

static void prepare_depth_copy(loam_canvas *canvas)
{
    const gl_api *gl = &canvas->gl;
    canvas->depth = (texture){.format = {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, 4},
                              .width = canvas->desc.width,
                              .height = canvas->desc.height};
    lm_texture_allocate(gl, &canvas->depth);
    gl->BindFramebuffer(GL_FRAMEBUFFER, canvas->resolved);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, canvas->depth.name, 0);
    canvas->depth_bits = make_framebuffer(canvas, GL_RGBA8, 1);
    gl->GenVertexArrays(1, &canvas->vertex_array);
}

// OpenGL ES cannot read a depth buffer, so a shader writes its bits as colours.
static bool copy_depths(loam_canvas *canvas, float *depths, loam_error *error)
{
    const gl_api *gl = &canvas->gl;
    if (!canvas->depth_bits) {
        prepare_depth_copy(canvas);
    }
    if (!lm_program_use(gl, &canvas->programs, PROGRAM_COPY_DEPTH, 0, error)) {
        return false;
    }
    resolve(canvas, GL_DEPTH_BUFFER_BIT);
    gl->BindFramebuffer(GL_FRAMEBUFFER, canvas->depth_bits);
    gl->Viewport(0, 0, canvas->desc.width, canvas->desc.height);
    gl->BindVertexArray(canvas->vertex_array);
    lm_texture_bind(gl, &canvas->depth, 0);
    gl->DrawArrays(GL_TRIANGLES, 0, 3);
    read_upright(canvas, canvas->depth_bits, (uint8_t *)depths);
    return true;
}

bool loam_canvas_read_depths(loam_canvas *canvas, float *depths, loam_error *error)
{
    if (!enter_canvas(canvas, error) || (!depths && !FAIL(error, LOAM_ERROR_ARGUMENT, "depths is NULL"))) {
        return false;
    }
    const gl_state host = lm_gl_enter(&canvas->gl);
    const bool copied = copy_depths(canvas, depths, error);
    lm_gl_leave(&canvas->gl, &host);
    if (!copied || !lm_gl_check(&canvas->gl, "drawing", error)) {
        return false;
    }
    const depth_mapping mapping = lm_camera_depth(&canvas->camera);
    const float cleared = canvas->camera.reversed_depth ? 0 : 1;
    for (int64_t i = 0; i < (int64_t)canvas->desc.width * canvas->desc.height; i++) {
        const double clip = canvas->camera.zero_to_one_depth ? depths[i] : 2.0 * depths[i] - 1;
        depths[i] = depths[i] == cleared ? INFINITY : (float)(mapping.offset / (clip - mapping.scale));
    }
    return true;
}
