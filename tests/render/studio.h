// The fixture of the renderer's tests: a world, a small canvas, a renderer, and the last picture that it drew.
#pragma once

#include <loam/loam.h>
#include <loam/render.h>

#include "base/maths/maths.h"
#include "support/check.h"

enum {
    WIDTH = 160,
    HEIGHT = 100,
    PIXELS = WIDTH * HEIGHT,
    CENTRE = HEIGHT / 2 * WIDTH + WIDTH / 2
};

typedef struct picture {
    uint8_t pixels[PIXELS][4];
    float depths[PIXELS];
    loam_renderer_stats stats;
} picture;

typedef struct studio {
    loam_world *world;
    loam_canvas *canvas;
    loam_renderer *renderer;
    loam_camera camera;
    loam_frame frame;
    loam_renderer_desc desc;
    picture taken;
    _Atomic int64_t blocks;           ///< How many blocks the world has allocated and not yet released.
    _Atomic int64_t allocations_left; ///< Allocations before one is made to fail. Negative for never.
} studio;

typedef struct studio_options {
    bool desktop, anti_aliased;
    loam_tier tier;
    int32_t tile_megabytes;
} studio_options;

/// The driver is held to exactly OpenGL ES 3.0 or OpenGL 3.3.
studio *open_studio(studio_options options);
void close_studio(studio *closed);

loam_terrain add_ground(studio *set, loam_extent samples, loam_vec2 cell, loam_height_function *shape);
double level_ground(void *context, double x, double z);
double rough_ground(void *context, double x, double z);

/// Sets one of a terrain's properties, as `loam set` does.
void set_property(studio *set, loam_terrain land, const char *key, const char *text);

/// Applies a JSON list of edits.
void edit(studio *set, loam_terrain land, const char *json);

void aim(studio *set, loam_vec3 eye, loam_vec3 look);
void begin_picture(studio *set);
const picture *read_back(studio *set);

/// Begins a picture, draws the world and reads it back.
const picture *take(studio *set);

/// The ray through a pixel's centre. Its direction advances one metre along the camera's axis.
loam_ray ray_through(const studio *set, int pixel);

/// The pixel that shows a world point.
int pixel_of(const studio *set, loam_vec3 point);

/// The world point that the last picture drew at a pixel.
loam_vec3 point_at(const studio *set, int pixel);

/// The mean of red, green and blue.
double brightness(const picture *taken, int pixel);

/// The mean difference of all colour bytes.
double difference(const picture *one, const picture *other);

/// Draws a picture, and checks that it shows ground wherever a ray hits within `within` metres. If that is infinite, it
/// also checks that the picture shows no other ground.
void check_depth_against_rays(studio *set, double within, double tolerance);
