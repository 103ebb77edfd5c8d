// Renders the world and the dropped bodies into an offscreen image. At low quality the image is kept until something in
// it changes, so that moving the pointer or typing costs no rendering.
#pragma once

#include "model/camera/viewer.h"
#include "model/common/messages.h"
#include "model/document/document.h"
#include "model/document/drag.h"
#include "model/physics/bodies.h"
#include "ui/viewport/body_view.h"
#include "ui/viewport/scene_options.h"

typedef enum quality {
    QUALITY_AUTO, ///< Low if the GL driver renders in software, and otherwise high.
    QUALITY_HIGH,
    QUALITY_LOW ///< The phone tier, no anti-aliasing, still water, and half the resolution while things move.
} quality;

/// Everything that the image depends on. It has no padding, so two keys can be compared as bytes.
typedef struct scene_key {
    loam_vec3 eye, look;
    double hour;
    uint64_t revision, bodies;
    int32_t width, height, world;
    int16_t view, has_headlamp;
} scene_key;

typedef struct scene_state {
    message_log *messages;
    const open_document *document;
    const drag_state *drag;
    const viewer *viewer;
    const body_list *bodies;

    scene_options options;
    loam_gl_loader *load;
    bool is_low;

    loam_renderer *renderer; ///< Made when a world is first drawn.
    bool has_failed;         ///< No renderer could be made for this world.
    body_view body_view;
    uint32_t framebuffers[2], renderbuffers[3];
    loam_extent size; ///< Of the renderbuffers, in pixels.

    scene_key drawn;
    uint32_t draw_count;
    bool is_incomplete;     ///< The last image lacked ground or meshes that were still being prepared.
    loam_extent drawn_size; ///< Of the last image: `size`, or half of it.
    double drawn_at, draw_seconds;
} scene_state;

/// These need the GL context. The pointers to the model's parts have been set.
void scene_init(scene_state *scene, loam_gl_loader *load, quality wanted);
void scene_free(scene_state *scene);

/// Makes the GL objects again, after the context has been lost and restored.
void scene_restore(scene_state *scene);

/// Destroys the renderer, which holds the world. It suits the editor's `on_close`, with the scene as its context.
void scene_close(void *context);

/// Brings the image up to date. Returns whether another frame should follow soon.
bool scene_draw(scene_state *scene, loam_extent size);

/// Copies the image to the window. `corner` is its lower left corner, in pixels from the window's.
void scene_show(const scene_state *scene, loam_extent corner);

/// Renders at full resolution, and writes `size` pixels of RGBA, from the bottom row up.
void scene_read_pixels(scene_state *scene, uint8_t *pixels);
