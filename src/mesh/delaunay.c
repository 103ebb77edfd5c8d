// Lawson's insertion: split the face that holds the new point, then flip the edges round it until all are Delaunay.
#include "mesh/delaunay.h"

#include "base/memory.h"

#include <assert.h>

static bool note_change(delaunay *mesh, int32_t index, loam_error *error)
{
    if (mesh->changed_count == mesh->changed_capacity) {
        int32_t *changed = lm_reserve(mesh->allocator, mesh->changed, &mesh->changed_capacity, mesh->changed_count + 1,
                                      sizeof *changed, error);
        if (!changed) {
            return false;
        }
        mesh->changed = changed;
    }
    mesh->changed[mesh->changed_count++] = index;
    return true;
}

// Reserves enough for one insertion, or for the four points and two faces of the start.
static bool make_room(delaunay *mesh, loam_error *error)
{
    grid_point *points =
        lm_reserve(mesh->allocator, mesh->points, &mesh->point_capacity, mesh->point_count + 4, sizeof *points, error);
    mesh->points = points ? points : mesh->points;
    face *faces =
        lm_reserve(mesh->allocator, mesh->faces, &mesh->face_capacity, mesh->face_count + 2, sizeof *faces, error);
    mesh->faces = faces ? faces : mesh->faces;
    return points && faces;
}

bool lm_delaunay_start(delaunay *mesh, const loam_allocator *allocator, grid_point last, loam_error *error)
{
    *mesh = (delaunay){.allocator = allocator};
    if (!make_room(mesh, error)) {
        return false;
    }
    for (int32_t i = 0; i < 4; i++) {
        mesh->points[mesh->point_count++] = (grid_point){i % 2 * last.x, i / 2 * last.z};
    }
    mesh->faces[mesh->face_count++] = (face){.corners = {0, 2, 1}, .twins = {NO_EDGE, 4, NO_EDGE}};
    mesh->faces[mesh->face_count++] = (face){.corners = {3, 1, 2}, .twins = {NO_EDGE, 1, NO_EDGE}};
    return note_change(mesh, 0, error) && note_change(mesh, 1, error);
}

void lm_delaunay_free(delaunay *mesh)
{
    lm_release(mesh->allocator, mesh->points);
    lm_release(mesh->allocator, mesh->faces);
    lm_release(mesh->allocator, mesh->changed);
}

static void join(delaunay *mesh, int32_t edge, int32_t twin)
{
    mesh->faces[edge / 3].twins[edge % 3] = twin;
    if (twin != NO_EDGE) {
        mesh->faces[twin / 3].twins[twin % 3] = edge;
    }
}

static int32_t side_of_edge(const delaunay *mesh, const face *from, int32_t side, grid_point point)
{
    return signed_area(mesh->points[from->corners[side]], mesh->points[from->corners[(side + 1) % 3]], point);
}

// Finds the face that holds a point by a visibility walk, which crosses any edge that has the point beyond it. In a
// Delaunay triangulation such a walk always arrives.
static int32_t locate(const delaunay *mesh, grid_point point, int32_t index)
{
    for (int32_t side = 0; side < 3; side++) {
        if (side_of_edge(mesh, &mesh->faces[index], side, point) < 0) {
            assert(mesh->faces[index].twins[side] != NO_EDGE);
            index = mesh->faces[index].twins[side] / 3;
            side = -1;
        }
    }
    return index;
}

// Eight times the squared distance, with the bias towards the cells' diagonal that delaunay.h describes.
static int64_t squared_length(grid_point from, grid_point to)
{
    const int64_t x = to.x - from.x;
    const int64_t z = to.z - from.z;
    return 8 * (x * x + z * z) + x * z;
}

// The in-circle test. With sides of up to 2^14 cells each product is under 2^61.
static bool is_in_circle(grid_point a, grid_point b, grid_point c, grid_point point)
{
    return squared_length(point, a) * signed_area(point, b, c) + squared_length(point, b) * signed_area(point, c, a) +
               squared_length(point, c) * signed_area(point, a, b) >
           0;
}

// Flips the edge opposite the new point if it is not Delaunay, and returns whether it did. Each face round the new
// point has that point as corner 0. A flip leaves two such faces, the first of them at `index`.
static bool flip_outer_edge(delaunay *mesh, int32_t index)
{
    const face inner = mesh->faces[index];
    if (inner.twins[1] == NO_EDGE) {
        return false;
    }
    const int32_t other = inner.twins[1] / 3;
    const int32_t side = inner.twins[1] % 3;
    const face outer = mesh->faces[other];
    const int32_t far = outer.corners[(side + 2) % 3];
    const grid_point *points = mesh->points;
    if (!is_in_circle(points[inner.corners[0]], points[inner.corners[1]], points[inner.corners[2]], points[far])) {
        return false;
    }
    mesh->faces[index].corners[2] = far;
    mesh->faces[other] = (face){.corners = {inner.corners[0], far, inner.corners[2]}};
    join(mesh, 3 * index + 1, outer.twins[(side + 1) % 3]);
    join(mesh, 3 * index + 2, 3 * other);
    join(mesh, 3 * other + 1, outer.twins[(side + 2) % 3]);
    join(mesh, 3 * other + 2, inner.twins[2]);
    return true;
}

// Splits a face at a new corner. A point on an inner edge makes a face of no area, which the first flip removes. For a
// point on the border that face is not made.
static void split(delaunay *mesh, int32_t index, int32_t corner)
{
    assert(mesh->face_count + 2 <= mesh->face_capacity);
    const face old = mesh->faces[index];
    int32_t first = 0;
    int32_t count = 3;
    for (int32_t side = 0; side < 3; side++) {
        if (old.twins[side] == NO_EDGE && side_of_edge(mesh, &old, side, mesh->points[corner]) == 0) {
            first = side + 1;
            count = 2;
        }
    }
    int32_t previous = index;
    for (int32_t i = 0; i < count; i++) {
        const int32_t side = (first + i) % 3;
        const int32_t made = i == 0 ? index : (int32_t)mesh->face_count++;
        mesh->faces[made] = (face){.corners = {corner, old.corners[side], old.corners[(side + 1) % 3]},
                                   .twins = {NO_EDGE, NO_EDGE, NO_EDGE}};
        join(mesh, 3 * made + 1, old.twins[side]);
        if (i > 0) {
            join(mesh, 3 * made, 3 * previous + 2);
        }
        previous = made;
    }
    if (count == 3) {
        join(mesh, 3 * index, 3 * previous + 2);
    }
}

bool lm_delaunay_insert(delaunay *mesh, grid_point point, int32_t near, loam_error *error)
{
    assert(near >= 0 && (size_t)near < mesh->face_count);
    if (!make_room(mesh, error)) {
        return false;
    }
    const int32_t first = locate(mesh, point, near);
    mesh->points[mesh->point_count] = point;
    split(mesh, first, (int32_t)mesh->point_count++);
    mesh->changed_count = 0;
    for (int32_t index = first;;) {
        while (flip_outer_edge(mesh, index)) {
        }
        if (!note_change(mesh, index, error)) {
            return false;
        }
        const int32_t next = mesh->faces[index].twins[2];
        if (next == NO_EDGE || next / 3 == first) {
            return true;
        }
        index = next / 3;
    }
}

// Whether three consecutive points of the ring make a Delaunay face: they turn anticlockwise, and no other point of the
// ring is in their circumcircle.
static bool is_ear(const grid_point *ring, const int32_t *next, int32_t first)
{
    const int32_t last = next[next[first]];
    if (signed_area(ring[first], ring[next[first]], ring[last]) <= 0) {
        return false;
    }
    for (int32_t other = next[last]; other != first; other = next[other]) {
        if (is_in_circle(ring[first], ring[next[first]], ring[last], ring[other])) {
            return false;
        }
    }
    return true;
}

bool lm_delaunay_plan_removal(const delaunay *mesh, int32_t edge, delaunay_patch *patch)
{
    int32_t corners[MOST_PATCH_FACES];
    int32_t next[MOST_PATCH_FACES];
    grid_point ring[MOST_PATCH_FACES];
    int32_t count = 0;
    for (int32_t at = edge; count == 0 || at != edge; at = mesh->faces[at / 3].twins[(at + 2) % 3], count++) {
        if (at == NO_EDGE || count == MOST_PATCH_FACES) {
            return false;
        }
        patch->edges[count] = at;
        corners[count] = mesh->faces[at / 3].corners[(at + 1) % 3];
        ring[count] = mesh->points[corners[count]];
        next[count] = count + 1;
    }
    next[count - 1] = 0;
    patch->count = count;
    for (int32_t made = 0, first = 0; made < count - 2; made++) {
        for (int32_t tries = 0; !is_ear(ring, next, first); first = next[first]) {
            if (++tries == count) {
                return false;
            }
        }
        for (int32_t i = 0, place = first; i < 3; i++, place = next[place]) {
            patch->places[made][i] = place;
            patch->corners[made][i] = corners[place];
        }
        next[first] = next[next[first]];
    }
    return true;
}

void lm_delaunay_remove(delaunay *mesh, const delaunay_patch *patch)
{
    assert(patch->count >= 3 && patch->count <= MOST_PATCH_FACES);
    // For each point of the ring, the twin of the edge to the next point that has not been clipped.
    int32_t beyond[MOST_PATCH_FACES];
    for (int32_t i = 0; i < patch->count; i++) {
        face *old = &mesh->faces[patch->edges[i] / 3];
        beyond[i] = old->twins[(patch->edges[i] + 1) % 3];
        *old = (face){.corners = {NO_CORNER, NO_CORNER, NO_CORNER}};
    }
    for (int32_t made = 0; made < patch->count - 2; made++) {
        const int32_t index = patch->edges[made] / 3;
        const int32_t *places = patch->places[made];
        const bool is_last = made == patch->count - 3;
        for (int32_t side = 0; side < 3; side++) {
            mesh->faces[index].corners[side] = patch->corners[made][side];
            if (side < 2 || is_last) {
                join(mesh, 3 * index + side, beyond[places[side]]);
            }
        }
        beyond[places[0]] = 3 * index + 2;
    }
}
