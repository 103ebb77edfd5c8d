#include "ui/viewport/scene.h"

#include "model/common/array.h"
#include "model/common/vectors.h"

#include <GLES3/gl3.h>
#include <assert.h>
#include <string.h>
#include <time.h>

/// Seconds for which nothing must move before a half-resolution image is drawn again in full.
#define SETTLE_SECONDS 0.4
/// Seconds between half-resolution images while the ground is still streaming in.
#define STREAMING_INTERVAL 0.3

/// Indexes of the renderbuffers. The first two also index the framebuffers: multisampled, and resolved.
enum {
    DRAWN,
    RESOLVED,
    DEPTH
};

void scene_init(scene_state *scene, loam_gl_loader *load, quality wanted)
{
    const char *device = (const char *)glGetString(GL_RENDERER);
    const bool is_software = strstr(device, "llvmpipe") || strstr(device, "softpipe") || strstr(device, "SwiftShader");
    scene->load = load;
    scene->is_low = wanted == QUALITY_AUTO ? is_software : wanted == QUALITY_LOW;
    scene->options = (scene_options){.has_headlamp = true, .hour = NAN};
    scene_restore(scene);
}

void scene_restore(scene_state *scene)
{
    scene_close(scene);
    scene->size = (loam_extent){0};
    scene->drawn = (scene_key){0};
    glGenFramebuffers(COUNT_OF(scene->framebuffers), scene->framebuffers);
    glGenRenderbuffers(COUNT_OF(scene->renderbuffers), scene->renderbuffers);
}

void scene_close(void *context)
{
    scene_state *scene = context;
    loam_renderer_destroy(scene->renderer);
    body_view_free(&scene->body_view);
    scene->renderer = NULL;
    scene->has_failed = false;
}

void scene_free(scene_state *scene)
{
    glDeleteFramebuffers(COUNT_OF(scene->framebuffers), scene->framebuffers);
    glDeleteRenderbuffers(COUNT_OF(scene->renderbuffers), scene->renderbuffers);
}

static void resize(scene_state *scene, loam_extent size)
{
    GLint most_samples = 0;
    glGetIntegerv(GL_MAX_SAMPLES, &most_samples);
    const GLsizei samples = scene->is_low || most_samples < 4 ? 0 : 4;
    for (int32_t i = DRAWN; i <= DEPTH; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, scene->renderbuffers[i]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, i == RESOLVED ? 0 : samples,
                                         i == DEPTH ? GL_DEPTH_COMPONENT24 : GL_RGBA8, size.x, size.z);
        glBindFramebuffer(GL_FRAMEBUFFER, scene->framebuffers[i == RESOLVED]);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, i == DEPTH ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, scene->renderbuffers[i]);
    }
    scene->size = size;
}

static bool make_renderer(scene_state *scene, loam_error *error)
{
    loam_renderer_desc desc = loam_renderer_defaults();
    desc.load = scene->load;
    desc.tier = scene->is_low ? LOAM_TIER_PHONE : LOAM_TIER_FULL;
    scene->renderer = loam_renderer_create(scene->document->world, &desc, error);
    scene->has_failed = !scene->renderer;
    return scene->renderer != NULL;
}

// The sun rises in the east at 6, and stands 60 degrees up in the south at noon.
static loam_light light_at(const open_document *document, double hour)
{
    loam_properties properties = loam_properties_defaults();
    loam_terrain_get_properties(document->world, document_first_terrain(document), &properties, NULL);
    properties.light.sun_azimuth = 15 * hour;
    properties.light.sun_height = 60 * sin(15 * (hour - 6) * DEGREE);
    return properties.light;
}

static bool render(scene_state *scene, loam_extent size, loam_error *error)
{
    const loam_world *world = scene->document->world;
    loam_camera camera = viewer_camera(scene->viewer);
    // From high up, a farther near plane keeps a 24-bit depth buffer fine enough for distant shores.
    const loam_hit ahead = loam_cast_ray(world, LOAM_WHOLE_WORLD, viewer_ray(scene->viewer, (viewport_point){0.5, 1}));
    const double altitude = camera.eye.y - loam_height_at(world, LOAM_WHOLE_WORLD, camera.eye.x, camera.eye.z);
    camera.near_plane = clamp(fmin(fmin(ahead.distance, altitude), fabs(camera.eye.y)) / 30, 0.1, 50);
    const loam_light light = light_at(scene->document, scene->options.hour);
    loam_frame frame = loam_frame_defaults();
    frame.view = scene->options.view;
    frame.headlamp = scene->options.has_headlamp;
    frame.meshing_seconds = scene->is_low ? 0.06 : 0.005;
    frame.time = scene->is_low ? 0 : scene->document->clock;
    frame.light = isnan(scene->options.hour) ? NULL : &light;
    body_view_begin(&scene->body_view, scene->bodies, &camera, &frame);
    return (scene->renderer || make_renderer(scene, error)) &&
           loam_renderer_set_camera(scene->renderer, &camera, error) && loam_render(scene->renderer, &frame, error) &&
           body_view_draw(&scene->body_view, scene->renderer, &camera, (double)size.x / size.z, error);
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void redraw(scene_state *scene, loam_extent size)
{
    assert(size.x <= scene->size.x && size.z <= scene->size.z);
    const double start = seconds_now();
    glBindFramebuffer(GL_FRAMEBUFFER, scene->framebuffers[DRAWN]);
    glViewport(0, 0, size.x, size.z);
    glClearColor(0.16f, 0.18f, 0.2f, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    loam_error error;
    // Two errors need no message, as a later frame puts them right: a task may remove a terrain in the middle of a
    // frame, and a file may still be on its way.
    if (!scene->has_failed && !render(scene, size, &error) && error.code != LOAM_ERROR_TERRAIN &&
        error.code != LOAM_ERROR_PENDING) {
        messages_post_error(scene->messages, &error);
    }
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, scene->framebuffers[RESOLVED]);
    glBlitFramebuffer(0, 0, size.x, size.z, 0, 0, size.x, size.z, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    if (scene->is_low) {
        glFinish();
    }
    scene->is_incomplete = loam_renderer_get_stats(scene->renderer).pending > 0;
    scene->draw_count++;
    scene->drawn_size = size;
    scene->drawn_at = seconds_now();
    scene->draw_seconds = scene->drawn_at - start;
}

bool scene_draw(scene_state *scene, loam_extent size)
{
    if (size.x != scene->size.x || size.z != scene->size.z) {
        resize(scene, size);
    }
    const loam_camera camera = viewer_camera(scene->viewer);
    const scene_key key = {.eye = camera.eye,
                           .look = camera.look,
                           .hour = scene->options.hour,
                           .revision = document_revision(scene->document),
                           .bodies = scene->bodies->version,
                           .width = size.x,
                           .height = size.z,
                           .view = (int16_t)scene->options.view,
                           .has_headlamp = scene->options.has_headlamp,
                           .world = (int32_t)scene->document->worlds_opened};
    const bool has_changed = memcmp((const char *)&key, (const char *)&scene->drawn, sizeof key) != 0;
    scene->drawn = key;
    const double rest = seconds_now() - scene->drawn_at;
    const bool is_loading = document_is_streaming(scene->document);
    // While ground streams in, the image is redrawn only now and then, which leaves most of the time for loading.
    if (scene->is_low && (has_changed || (scene->is_incomplete && (!is_loading || rest > STREAMING_INTERVAL)))) {
        redraw(scene, (loam_extent){(size.x + 1) / 2, (size.z + 1) / 2});
    } else if (!scene->is_low || (scene->drawn_size.x != size.x && scene->drag->kind != DRAG_BRUSH &&
                                  !scene->is_incomplete && rest > SETTLE_SECONDS)) {
        redraw(scene, size);
    }
    return !scene->is_low || scene->drawn_size.x != size.x || scene->is_incomplete;
}

void scene_show(const scene_state *scene, loam_extent corner)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, scene->framebuffers[RESOLVED]);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glBlitFramebuffer(0, 0, scene->drawn_size.x, scene->drawn_size.z, corner.x, corner.z, corner.x + scene->size.x,
                      corner.z + scene->size.z, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

void scene_read_pixels(scene_state *scene, uint8_t *pixels)
{
    redraw(scene, scene->size);
    glBindFramebuffer(GL_FRAMEBUFFER, scene->framebuffers[RESOLVED]);
    glReadPixels(0, 0, scene->size.x, scene->size.z, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}
