// The fixture of the physics tests: one terrain with physics, in a Bullet world of its own.
#pragma once

#include <loam/bullet.h>

#include "support/plain.h"

typedef struct yard {
    loam_world *world;
    loam_terrain land;
    loam_bullet *physics;
    loam_interest viewer;
    int32_t viewer_count;
} yard;

/// Far rays are off, so Bullet's rays meet only the colliders, and comparing them with Loam's own proves something.
yard yard_on(loam_world *world, loam_terrain land);

/// The same for a heightfield made from a field, which this frees.
yard yard_on_field(plain_field field);

/// Eroded hills without scatter, centred on the origin.
yard yard_on_hills(double size);
void yard_close(yard *at);

/// Keeps collision round a point from now on.
void yard_watch(yard *at, loam_vec3 position, double radius);
void yard_run(yard *at, int steps);

/// A body of the default size, 1 m, or a capsule 1.8 m tall.
loam_body yard_drop(yard *at, loam_body_shape shape, loam_vec3 position, loam_vec3 velocity);
loam_vec3 yard_position(const yard *at, loam_body body);
loam_body_status yard_status(const yard *at, loam_body body);

/// Applies a script of edits in the terrain's own coordinates. It is JSON with single quotes.
void yard_edit(yard *at, const char *format, ...) __attribute__((format(printf, 2, 3)));

/// Fails unless Bullet and Loam agree to 1 mm. Returns whether there was a hit.
bool assert_same_hit(const yard *at, loam_ray ray);
