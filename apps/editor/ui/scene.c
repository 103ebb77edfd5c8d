#include "scene.h"

#include "model/vectors.h"

#include <GLES3/gl3.h>
#include <errno.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/// Seconds for which things must be still before a coarse picture is redrawn in full.
#define STILLNESS 0.4
/// Seconds between coarse pictures of a view that is still loading.
#define LOADING_REST 0.3

enum {
    DRAWN,
    RESOLVED,
    DEPTH
};

void scene_init(scene *picture, loam_gl_loader *load, quality wanted)
{
    const char *device = (const char *)glGetString(GL_RENDERER);
    const bool is_software = strstr(device, "llvmpipe") || strstr(device, "softpipe") || strstr(device, "SwiftShader");
    *picture = (scene){.load = load,
                       .is_low = wanted == QUALITY_AUTO ? is_software : wanted == QUALITY_LOW,
                       .has_headlamp = true,
                       .hour = NAN};
    scene_restore(picture);
}

void scene_restore(scene *picture)
{
    scene_close(picture);
    picture->size = (loam_extent){0};
    picture->drawn = (scene_key){0};
    glGenFramebuffers(COUNT_OF(picture->framebuffers), picture->framebuffers);
    glGenRenderbuffers(COUNT_OF(picture->renderbuffers), picture->renderbuffers);
}

void scene_close(void *context)
{
    scene *picture = context;
    loam_renderer_destroy(picture->renderer);
    body_view_free(&picture->bodies);
    picture->renderer = NULL;
    picture->has_failed = false;
}

void scene_free(scene *picture)
{
    glDeleteFramebuffers(COUNT_OF(picture->framebuffers), picture->framebuffers);
    glDeleteRenderbuffers(COUNT_OF(picture->renderbuffers), picture->renderbuffers);
}

static void resize(scene *picture, loam_extent size)
{
    GLint most_samples = 0;
    glGetIntegerv(GL_MAX_SAMPLES, &most_samples);
    const GLsizei samples = picture->is_low || most_samples < 4 ? 0 : 4;
    for (int32_t i = DRAWN; i <= DEPTH; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, picture->renderbuffers[i]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, i == RESOLVED ? 0 : samples,
                                         i == DEPTH ? GL_DEPTH_COMPONENT24 : GL_RGBA8, size.x, size.z);
        glBindFramebuffer(GL_FRAMEBUFFER, picture->framebuffers[i == RESOLVED]);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, i == DEPTH ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, picture->renderbuffers[i]);
    }
    picture->size = size;
}

static bool make_renderer(scene *picture, const editor *ed, loam_error *error)
{
    loam_renderer_desc desc = loam_renderer_defaults();
    desc.load = picture->load;
    desc.tier = picture->is_low ? LOAM_TIER_PHONE : LOAM_TIER_FULL;
    picture->renderer = loam_renderer_create(ed->world, &desc, error);
    picture->has_failed = !picture->renderer;
    return picture->renderer != NULL;
}

// The sun rises in the east at 6, and stands 60 degrees up in the south at noon.
static loam_light light_at(const editor *ed, double hour)
{
    loam_terrain oldest = {0};
    loam_properties properties = loam_properties_defaults();
    loam_terrain_list(ed->world, &oldest, 1);
    loam_terrain_get_properties(ed->world, oldest, &properties, NULL);
    properties.light.sun_azimuth = 15 * hour;
    properties.light.sun_height = 60 * sin(15 * (hour - 6) * DEGREE);
    return properties.light;
}

static bool render(scene *picture, const editor *ed, loam_extent size, loam_error *error)
{
    loam_camera camera = viewer_camera(&ed->viewer);
    // From high up, a farther near plane keeps a 24-bit depth buffer fine enough for distant shores.
    const loam_hit ahead = loam_cast_ray(ed->world, LOAM_WHOLE_WORLD, viewer_ray(&ed->viewer, (spot){0.5, 1}));
    const double altitude = camera.eye.y - loam_height_at(ed->world, LOAM_WHOLE_WORLD, camera.eye.x, camera.eye.z);
    camera.near_plane = clamp(fmin(fmin(ahead.distance, altitude), fabs(camera.eye.y)) / 30, 0.1, 50);
    const loam_light light = light_at(ed, picture->hour);
    loam_frame frame = loam_frame_defaults();
    frame.view = picture->view;
    frame.headlamp = picture->has_headlamp;
    frame.meshing_seconds = picture->is_low ? 0.06 : 0.005;
    frame.time = picture->is_low ? 0 : ed->clock;
    frame.light = isnan(picture->hour) ? NULL : &light;
    body_view_begin(&picture->bodies, &ed->bodies, &camera, &frame);
    return (picture->renderer || make_renderer(picture, ed, error)) &&
           loam_renderer_set_camera(picture->renderer, &camera, error) &&
           loam_render(picture->renderer, &frame, error) &&
           body_view_draw(&picture->bodies, picture->renderer, &camera, (double)size.x / size.z, error);
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void redraw(scene *picture, editor *ed, loam_extent size)
{
    const double start = seconds_now();
    glBindFramebuffer(GL_FRAMEBUFFER, picture->framebuffers[DRAWN]);
    glViewport(0, 0, size.x, size.z);
    glClearColor(0.16f, 0.18f, 0.2f, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    loam_error error;
    // A task may take a terrain away in the middle of a frame. The next one is then right again.
    if (!picture->has_failed && !render(picture, ed, size, &error) && error.code != LOAM_ERROR_TERRAIN &&
        error.code != LOAM_ERROR_PENDING) {
        editor_say(ed, LOAM_LOG_ERROR, error.message);
    }
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, picture->framebuffers[RESOLVED]);
    glBlitFramebuffer(0, 0, size.x, size.z, 0, 0, size.x, size.z, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    if (picture->is_low) {
        glFinish();
    }
    picture->is_behind = loam_renderer_get_stats(picture->renderer).pending > 0;
    picture->count++;
    picture->drawn_size = size;
    picture->drawn_at = seconds_now();
    picture->draw_seconds = picture->drawn_at - start;
}

bool scene_draw(scene *picture, editor *ed, loam_extent size)
{
    if (size.x != picture->size.x || size.z != picture->size.z) {
        resize(picture, size);
    }
    const loam_camera camera = viewer_camera(&ed->viewer);
    const scene_key key = {.eye = camera.eye,
                           .look = camera.look,
                           .hour = picture->hour,
                           .revision = loam_world_get_stats(ed->world).revision,
                           .bodies = ed->bodies.version,
                           .width = size.x,
                           .height = size.z,
                           .view = (int16_t)picture->view,
                           .has_headlamp = picture->has_headlamp,
                           .world = (int32_t)ed->worlds_opened};
    const bool has_changed = memcmp((const char *)&key, (const char *)&picture->drawn, sizeof key) != 0;
    picture->drawn = key;
    const double rest = seconds_now() - picture->drawn_at;
    const bool is_loading = ed->never_waits && loam_stream_get_stats(ed->world).waiting_chunks > 0;
    // Ground that streams in is shown only now and then, which leaves most of the time for loading it.
    if (picture->is_low && (has_changed || (picture->is_behind && (!is_loading || rest > LOADING_REST)))) {
        redraw(picture, ed, (loam_extent){(size.x + 1) / 2, (size.z + 1) / 2});
    } else if (!picture->is_low || (picture->drawn_size.x != size.x && ed->bench.drag.kind != DRAG_BRUSH &&
                                    !picture->is_behind && rest > STILLNESS)) {
        redraw(picture, ed, size);
    }
    return !picture->is_low || picture->drawn_size.x != size.x || picture->is_behind;
}

void scene_show(const scene *picture, loam_extent corner)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, picture->framebuffers[RESOLVED]);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glBlitFramebuffer(0, 0, picture->drawn_size.x, picture->drawn_size.z, corner.x, corner.z,
                      corner.x + picture->size.x, corner.z + picture->size.z, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static line unused_name(const editor *ed)
{
    const char *stem = ed->path.text[0] ? ed->path.text : "untitled";
    const char *extension = strrchr(path_name(stem), '.');
    const int length = (int)(extension ? (size_t)(extension - stem) : strlen(stem));
    for (int number = 1;; number++) {
        const line path = line_of("%.*s-%d.png", length, stem, number);
        if (!path_is_file(path.text)) {
            return path;
        }
    }
}

static void write_bytes(png_structp png, png_bytep bytes, size_t size)
{
    fwrite(bytes, 1, size, png_get_io_ptr(png));
}

// RGB, from the bottom row up. The page's libpng is built without its simplified calls.
static bool write_png(FILE *file, const uint8_t *pixels, loam_extent size)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    if (!info || setjmp(png_jmpbuf(png))) {
        png_destroy_write_struct(&png, &info);
        return false;
    }
    png_set_write_fn(png, file, write_bytes, NULL);
    png_set_IHDR(png, info, (png_uint_32)size.x, (png_uint_32)size.z, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (int32_t row = size.z - 1; row >= 0; row--) {
        png_write_row(png, pixels + 3 * (size_t)row * (size_t)size.x);
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return !ferror(file);
}

void scene_save(scene *picture, editor *ed)
{
    const loam_extent size = picture->size;
    const size_t count = (size_t)size.x * (size_t)size.z;
    uint8_t *pixels = malloc(4 * count);
    if (!pixels) {
        editor_say(ed, LOAM_LOG_ERROR, "There is no memory for a screenshot.");
        return;
    }
    redraw(picture, ed, size);
    glBindFramebuffer(GL_FRAMEBUFFER, picture->framebuffers[RESOLVED]);
    glReadPixels(0, 0, size.x, size.z, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    for (size_t i = 0; i < count; i++) {
        memmove(pixels + 3 * i, pixels + 4 * i, 3);
    }
    const line path = unused_name(ed);
    FILE *file = fopen(path.text, "wb");
    const bool is_written = file && write_png(file, pixels, size);
    if (file && fclose(file) == 0 && is_written) {
        editor_say(ed, LOAM_LOG_NOTE, line_of("Saved %s", path_name(path.text)).text);
    } else {
        editor_say(ed, LOAM_LOG_ERROR, line_of("Cannot write %s: %s", path.text, strerror(errno)).text);
    }
    free(pixels);
}
