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

typedef struct fixture {
    loam_world *world;
    loam_canvas *canvas;
    loam_renderer *renderer;
    loam_camera camera;
    loam_frame frame;
    loam_renderer_desc desc;
    picture taken;
    _Atomic int64_t blocks;           ///< How many blocks the world has allocated and not yet released.
    _Atomic int64_t allocations_left; ///< Allocations before one is made to fail. Negative for never.
} fixture;

typedef struct fixture_options {
    bool desktop, anti_aliased;
    loam_tier tier;
    int32_t tile_megabytes;
} fixture_options;

/// The driver is held to exactly OpenGL ES 3.0 or OpenGL 3.3.
fixture *open_fixture(fixture_options options);
void close_fixture(fixture *closed);

loam_terrain add_ground(fixture *set, loam_extent samples, loam_vec2 cell, loam_height_function *shape);
double level_ground(void *context, double x, double z);
double rough_ground(void *context, double x, double z);

/// Level ground at a height of 10 m, 400 m wide, that is all grass.
loam_terrain add_lawn(fixture *set);

/// A plain at 10 m, with a ridge 600 m high that runs north and south at x = -1500.
double ridge_on_plain(void *context, double x, double z);

/// Sets one of a terrain's properties, as `loam set` does.
void set_property(fixture *set, loam_terrain land, const char *key, const char *text);

/// Applies a JSON list of edits.
void edit(fixture *set, loam_terrain land, const char *json);

void aim(fixture *set, loam_vec3 eye, loam_vec3 look);
void begin_picture(fixture *set);
const picture *read_back(fixture *set);

/// Begins a picture, draws the world and reads it back.
const picture *draw_picture(fixture *set);

/// The ray through a pixel's centre. Its direction advances one metre along the camera's axis.
loam_ray ray_through(const fixture *set, int pixel);

/// The pixel that shows a world point.
int pixel_of(const fixture *set, loam_vec3 point);

/// The world point that the last picture drew at a pixel.
loam_vec3 point_at(const fixture *set, int pixel);

/// The mean of red, green and blue.
double brightness(const picture *taken, int pixel);

/// The mean difference of all colour bytes.
double difference(const picture *one, const picture *other);

/// Draws a picture, and checks that it shows ground wherever a ray hits within `within` metres. If that is infinite, it
/// also checks that the picture shows no other ground.
void check_depth_against_rays(fixture *set, double within, double tolerance);
