// The landscape, drawn into a picture that is kept until something in it changes.
#pragma once

#include "body_view.h"
#include "model/editor.h"

typedef enum quality {
    QUALITY_AUTO, ///< Low where the driver draws in software.
    QUALITY_HIGH,
    QUALITY_LOW ///< The phone tier, no anti-aliasing, still water, and half the resolution while things move.
} quality;

/// All that the picture depends on. It has no padding, so it can be compared as bytes.
typedef struct scene_key {
    loam_vec3 eye, look;
    double hour;
    uint64_t revision, bodies;
    int32_t width, height, world;
    int16_t view, has_headlamp;
} scene_key;

typedef struct scene {
    loam_gl_loader *load;
    bool is_low;
    loam_view view;
    bool has_headlamp;
    double hour; ///< NaN for the terrain's own sun.

    loam_renderer *renderer;
    bool has_failed; ///< To make a renderer for this world.
    body_view bodies;
    uint32_t framebuffers[2], renderbuffers[3];
    loam_extent size; ///< Of those.
    scene_key drawn;
    uint32_t count; ///< Of the pictures drawn so far.
    bool is_behind; ///< The last one lacked ground or meshes that are on their way.
    loam_extent drawn_size;
    double drawn_at, draw_seconds;
} scene;

void scene_init(scene *picture, loam_gl_loader *load, quality wanted);
void scene_free(scene *picture);

/// After the GL context has been lost and given back.
void scene_restore(scene *picture);

/// Lets go of the world. It suits editor.on_close, with the scene as its context.
void scene_close(void *context);

/// Brings the picture up to date. Returns whether it wants another frame soon.
bool scene_draw(scene *picture, editor *ed, loam_extent size);

/// Copies it to the window, with its lower left corner so many pixels right of and above the window's.
void scene_show(const scene *picture, loam_extent corner);

/// Writes it to a new PNG beside the world, and tells the user.
void scene_save(scene *picture, editor *ed);
