// What Bullet's shapes and collision algorithm ask of the C code, from any of Bullet's threads. The contact functions
// are in internal_edges.c, and the ray's is in far_rays.c.
#pragma once

#include "physics/chunk_body.h"

/// A contact between a body and the ground, in the chunk body's frame.
typedef struct ground_contact {
    loam_vec3 point;  ///< On the ground.
    loam_vec3 normal; ///< Towards the body.
    double distance;  ///< Along the normal, and negative where they overlap.
} ground_contact;

/// A convex body, given by its support function: its farthest point in a direction. Both are in the chunk body's frame.
typedef struct convex_body {
    loam_vec3 (*support)(const void *context, loam_vec3 direction);
    const void *context;
} convex_body;

/// How far a body's lowest point lies above the plane of a triangle.
double lm_height_over_plane(const loam_vec3 corners[3], convex_body body);

/// Writes a contact for each of up to four low corners of a body that lie within `reach` of a triangle's face, and
/// returns how many.
int32_t lm_corner_contacts(const loam_vec3 corners[3], convex_body body, double reach, ground_contact contacts[4]);

/// Corrects a contact with one triangle into a contact with the ground as a whole. Returns false where it should be
/// dropped.
bool lm_correct_contact(const loam_bullet *physics, const chunk_body *ground, const loam_vec3 corners[3],
                        convex_body body, ground_contact *contact);

/// Where a segment first meets a terrain. Returns false if it does not, or if a chunk body will report that hit itself.
bool lm_far_ray_cast(const loam_bullet *physics, loam_terrain terrain, loam_segment line, loam_hit *hit);
