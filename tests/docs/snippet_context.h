// What the manual's fragments of C take for granted. manual_test.py compiles them after this.
#pragma once

#include <loam/bullet.h>
#include <loam/formats.h>
#include <loam/loam.h>
#include <loam/render.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

extern loam_world *world, *fresh_world;
extern loam_terrain land;
extern loam_error error;
extern loam_generate_desc desc;
extern loam_camera camera;
extern loam_vec3 eye;
extern loam_vec2 velocity;
extern double x, z, seconds;
extern bool jump_pressed;
extern const char *json;
extern const loam_interest *interests;
extern int32_t interest_count;

// The reader's own engine.
extern void *bodies[];
void remove_body_if_any(void **body);
void *make_static_body(const loam_collider *collider);
void *SDL_GL_GetProcAddress(const char *name);
