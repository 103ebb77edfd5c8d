// Correcting contacts with internal edges, which are also known as ghost collisions.
//
// Bullet collides a body with one triangle at a time, so it sees edges where the ground has none, and the body bumps
// over them. To test a contact, a probe is put a little way out along its normal. The contact is real if its point is
// the ground's nearest to the probe. Otherwise the probe shows which way the ground really faces. This needs no table
// of adjacent triangles, and so works across chunks and terrains alike.
#include "base/maths/box.h"
#include "base/maths/nearest.h"
#include "physics/attachment.h"
#include "physics/engine/callbacks.h"

/// In metres: how far out the probe is put, and how near the ground a point counts as on it.
#define PROBE_LENGTH 0.01
#define ON_THE_GROUND 0.0005

/// The cosines of 0.1 and of 5 degrees.
#define SAME_DIRECTION 0.9999985
#define NEARLY_SAME_DIRECTION 0.996

typedef struct probe {
    loam_vec3 position;
    double gap;  ///< The distance to the nearest ground, or the reach of the search until some is found.
    double rise; ///< The signed height over the plane of the nearest triangle.
    loam_vec3 nearest, face;
    bool has_found;
} probe;

static loam_vec3 face_of(const loam_vec3 corners[3])
{
    return vec3_normalise(vec3_cross(vec3_subtract(corners[1], corners[0]), vec3_subtract(corners[2], corners[0])));
}

double lm_height_over_plane(const loam_vec3 corners[3], convex_body body)
{
    const loam_vec3 face = face_of(corners);
    return vec3_dot(vec3_subtract(body.support(body.context, vec3_scale(face, -1)), corners[0]), face);
}

// Bullet finds only one contact on each triangle in a step, so a sliding box would rock from corner to corner.
// This adds a contact for each of the body's corners that is near the triangle.
int32_t lm_corner_contacts(const loam_vec3 corners[3], convex_body body, double reach, ground_contact contacts[4])
{
    const loam_vec3 face = face_of(corners);
    // The directions are oblique, so that a box which is square to the cells has no two corners equally far out.
    loam_vec3 aside = vec3_normalise(vec3_add(vec3_scale(vec3_subtract(corners[1], corners[0]), 0.83),
                                              vec3_scale(vec3_subtract(corners[2], corners[0]), 0.31)));
    int32_t count = 0;
    for (int32_t i = 0; i < 4; i++, aside = vec3_cross(face, aside)) {
        const loam_vec3 corner = body.support(body.context, vec3_subtract(vec3_scale(aside, 0.1), face));
        const double distance = vec3_dot(vec3_subtract(corner, corners[0]), face);
        const loam_vec3 foot = vec3_subtract(corner, vec3_scale(face, distance));
        if (fabs(distance) < reach && lm_nearest_to_triangle((loam_segment){foot, foot}, corners).square < 1e-12) {
            contacts[count++] = (ground_contact){foot, face, distance};
        }
    }
    return count;
}

static void try_triangle(void *context, const loam_vec3 corners[3], int32_t index)
{
    (void)index;
    probe *search = context;
    const loam_vec3 face = face_of(corners);
    const double rise = vec3_dot(vec3_subtract(search->position, corners[0]), face);
    const double tie = PROBE_LENGTH * 1e-6;
    if (!(fabs(rise) <= search->gap + tie)) {
        return;
    }
    const nearest_pair pair = lm_nearest_to_triangle((loam_segment){search->position, search->position}, corners);
    const double gap = sqrt(pair.square);
    // Of the triangles at one edge, only the one that faces the probe most squarely tells inside from outside.
    if (gap < search->gap - tie || (gap <= search->gap + tie && fabs(rise) >= fabs(search->rise))) {
        *search = (probe){search->position, gap, rise, pair.on_triangle, face, true};
    }
}

static loam_vec3 change_frame(const loam_transform *from, const loam_transform *to, loam_vec3 point)
{
    return from == to ? point : loam_to_local(to, loam_to_world(from, point));
}

// Finds the ground nearest to a point, among all chunk bodies. The point and the result are in the frame of `home`.
static probe probe_at(const loam_bullet *physics, const chunk_body *home, loam_vec3 position, double reach)
{
    const loam_transform *frame = &home->collider->transform;
    const chunk_body *chunks[MOST_NEAR];
    const int32_t count = lm_chunk_bodies_near(physics, (loam_interest){loam_to_world(frame, position), reach}, chunks);
    probe best = {.position = position, .gap = reach};
    for (int32_t i = 0; i < count; i++) {
        const loam_transform *other = &chunks[i]->collider->transform;
        probe search = {.position = change_frame(frame, other, position), .gap = best.gap, .rise = best.rise};
        lm_chunk_body_visit_box(chunks[i], box_around(search.position, reach),
                                (triangle_visitor){try_triangle, &search});
        if (search.has_found) {
            best = search;
            best.nearest = change_frame(other, frame, search.nearest);
            best.face = vec3_subtract(change_frame(other, frame, vec3_add(search.nearest, search.face)), best.nearest);
        }
    }
    return best;
}

bool lm_correct_contact(const loam_bullet *physics, const chunk_body *ground, const loam_vec3 corners[3],
                        convex_body body, ground_contact *contact)
{
    if (vec3_dot(face_of(corners), contact->normal) > SAME_DIRECTION) {
        return true;
    }
    const loam_vec3 start = lm_nearest_to_triangle((loam_segment){contact->point, contact->point}, corners).on_triangle;
    const loam_vec3 tip = vec3_add(start, vec3_scale(contact->normal, PROBE_LENGTH));
    const probe found = probe_at(physics, ground, tip, 1.1 * PROBE_LENGTH);
    if (!found.has_found) {
        return false;
    }
    // A body that has sunk in is pushed back out into the air, never on through the ground.
    const bool is_in_air = found.rise > 0 && found.gap > ON_THE_GROUND;
    const loam_vec3 normal = is_in_air ? vec3_scale(vec3_subtract(tip, found.nearest), 1 / found.gap) : found.face;
    const double agreement = vec3_dot(normal, contact->normal);
    if (agreement > SAME_DIRECTION) {
        return true;
    }
    const loam_vec3 lowest = body.support(body.context, vec3_scale(normal, -1));
    const double distance = vec3_dot(vec3_subtract(lowest, found.nearest), normal);
    const loam_vec3 foot = vec3_subtract(lowest, vec3_scale(normal, distance));
    if (probe_at(physics, ground, foot, ON_THE_GROUND).has_found) {
        *contact = (ground_contact){foot, normal, distance};
        return true;
    }
    contact->normal = normal;
    return agreement > NEARLY_SAME_DIRECTION;
}
