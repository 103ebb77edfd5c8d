// Mesh simplification by greedy insertion (Garland and Heckbert, "Fast polygonal approximation of terrains and height
// fields", 1995). It keeps adding the samples that lie farthest from a Delaunay triangulation, and then removes the
// vertices that have become needless.
//
// Two meshes are farthest apart at a vertex of one, or where their edges cross. The paper looks only at the samples;
// looking at the crossings too makes the error a true bound.
#include "mesh/simplify.h"

#include <loam/mesh.h>

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"
#include "mesh/delaunay.h"

#include <assert.h>
#include <float.h>
#include <stdlib.h>

/// Metres that rounding may add to an error that is really 0.
#define ROUNDING 1e-9
/// In cells. It is more than rounding can move an edge, and less than the distance of any sample that lies off an edge.
#define EDGE_MARGIN 1e-5
/// Each round of insertion lowers the error threshold to this share of the previous round's.
#define ROUND_SHARE 0.7f

/// The flags of a sample.
enum {
    IS_CORNER = 1,    ///< It has been inserted as a vertex.
    CELL_IS_HOLE = 2, ///< The cell that starts at this sample touches a hole.
    MUST_STAY = 4     ///< It is on the rim of a hole, or removing it has already been tried.
};

enum {
    RIM_ROUNDS = 12
};

typedef struct simplifier {
    const simplify_input *input;
    int32_t width;
    double tolerance;
    uint8_t *flags;
    delaunay mesh;
} simplifier;

/// The greatest vertical distance between a face and the full surface.
typedef struct deviation {
    double error;
    int32_t sample; ///< The sample whose insertion would reduce it.
} deviation;

static double height_of(const simplifier *work, grid_point point)
{
    return work->input->heights[point.z * work->width + point.x];
}

/// For scan conversion: the x at which an edge bounds its face on the left or the right, and its change from row to
/// row. An edge that belongs to the other side is moved far away, so that it bounds nothing.
typedef struct scan_edge {
    double x, step;
} scan_edge;

static scan_edge scan_edge_of(grid_point from, grid_point to, int32_t z, int32_t side)
{
    const int32_t rise = to.z - from.z;
    const bool bounds = rise * side < 0;
    const double step = (double)(to.x - from.x) / (rise + (rise == 0));
    return (scan_edge){from.x + step * (z - from.z) + side * (bounds ? EDGE_MARGIN : 1e9), step};
}

// The deviation of a face at the samples that it covers.
static deviation scan_samples(const simplifier *work, grid_point a, grid_point b, grid_point c)
{
    const double base = height_of(work, a);
    const double to_b = height_of(work, b) - base;
    const double to_c = height_of(work, c) - base;
    const double scale = 1.0 / signed_area(a, b, c);
    const double slope_x = (to_c * (b.z - a.z) - to_b * (c.z - a.z)) * scale;
    const double slope_z = (to_b * (c.x - a.x) - to_c * (b.x - a.x)) * scale;
    const int32_t first_row = MIN(MIN(a.z, b.z), c.z);
    const int32_t last_row = MAX(MAX(a.z, b.z), c.z);
    scan_edge left[] = {scan_edge_of(a, b, first_row, -1), scan_edge_of(b, c, first_row, -1),
                        scan_edge_of(c, a, first_row, -1)};
    scan_edge right[] = {scan_edge_of(a, b, first_row, 1), scan_edge_of(b, c, first_row, 1),
                         scan_edge_of(c, a, first_row, 1)};
    // The error's bits are stored above the sample's index, so that finding the greatest takes no branch.
    uint64_t worst = 0;
    for (int32_t z = first_row; z <= last_row; z++) {
        const int32_t first = (int32_t)(MAX(MAX(left[0].x, left[1].x), left[2].x) + 1);
        const int32_t last = (int32_t)MIN(MIN(right[0].x, right[1].x), right[2].x);
        double plane = base + slope_z * (z - a.z) + slope_x * (first - a.x);
        for (int32_t sample = z * work->width + first; sample <= z * work->width + last; sample++, plane += slope_x) {
            const float error = (float)fabs(plane - work->input->heights[sample]);
            const uint64_t found = (uint64_t)float_bits(error) << 32 | (uint32_t)sample;
            worst = MAX(worst, found);
        }
        for (int32_t i = 0; i < 3; i++) {
            left[i].x += left[i].step;
            right[i].x += right[i].step;
        }
    }
    return (deviation){bits_float((uint32_t)(worst >> 32)), (int32_t)(worst & INT32_MAX)};
}

// Raises `worst` to the deviation at the points where an edge crosses one family of the grid's lines: those that run in
// the direction `along`, and lie `across` apart.
static void scan_crossings(const simplifier *work, grid_point from, grid_point to, grid_point across, grid_point along,
                           deviation *worst)
{
    const grid_point zero = {0, 0};
    const grid_point span = {to.x - from.x, to.z - from.z};
    const int32_t lines = signed_area(zero, along, span);
    const int32_t drift = signed_area(zero, span, across);
    if (abs(lines) < 2) {
        return;
    }
    const int32_t next_line = (lines < 0 ? -1 : 1) * (across.z * work->width + across.x);
    const int32_t next_sample = along.z * work->width + along.x;
    const int32_t count = abs(lines);
    const double share = 1.0 / count;
    const double base = height_of(work, from);
    const double rise = (height_of(work, to) - base) * share;
    const int32_t rest_step = (int32_t)wrap_index(drift, count);
    const int32_t step = next_line + (drift - rest_step) / count * next_sample;
    int32_t sample = from.z * work->width + from.x;
    for (int32_t line = 1, rest = 0; line < count; line++) {
        rest += rest_step;
        sample += step + (rest >= count ? next_sample : 0);
        rest -= rest >= count ? count : 0;
        if (rest == 0) {
            continue;
        }
        const double before = work->input->heights[sample];
        const double after = work->input->heights[sample + next_sample];
        const double error = fabs(before + (after - before) * rest * share - base - rise * line);
        if (error > worst->error) {
            // At least one end of the crossed grid edge is not yet a vertex: otherwise that edge would be in the mesh,
            // and nothing could cross it.
            const int32_t nearer = 2 * rest <= count ? sample : sample + next_sample;
            const int32_t farther = 2 * sample + next_sample - nearer;
            *worst = (deviation){error, work->flags[nearer] & IS_CORNER ? farther : nearer};
        }
    }
}

// Whether a face lies in a hole. The rims of holes are edges of the mesh, so the face's centre decides.
static bool is_in_hole(const simplifier *work, const int32_t *corners)
{
    const grid_point *points = work->mesh.points;
    const int32_t x = (points[corners[0]].x + points[corners[1]].x + points[corners[2]].x) / 3;
    const int32_t z = (points[corners[0]].z + points[corners[1]].z + points[corners[2]].z) / 3;
    return work->input->holes && work->flags[z * work->width + x] & CELL_IS_HOLE;
}

static deviation measure_deviation(const simplifier *work, const int32_t *corners)
{
    const grid_point *points = work->mesh.points;
    if (is_in_hole(work, corners)) {
        return (deviation){0, 0};
    }
    deviation worst = scan_samples(work, points[corners[0]], points[corners[1]], points[corners[2]]);
    for (int32_t side = 0; side < 3 && worst.error <= work->tolerance; side++) {
        // Only one of the two faces beside an edge scans its crossings.
        if (corners[side] < corners[(side + 1) % 3]) {
            const grid_point from = points[corners[side]];
            const grid_point to = points[corners[(side + 1) % 3]];
            scan_crossings(work, from, to, (grid_point){1, 0}, (grid_point){0, 1}, &worst);
            scan_crossings(work, from, to, (grid_point){0, 1}, (grid_point){-1, 0}, &worst);
            scan_crossings(work, from, to, (grid_point){1, 0}, (grid_point){-1, 1}, &worst);
        }
    }
    return worst;
}

// Stores a face's error and worst sample. The error is 0 where the face needs no more refinement.
static void update_face_error(simplifier *work, int32_t index)
{
    face *triangle = &work->mesh.faces[index];
    const deviation worst = measure_deviation(work, triangle->corners);
    const bool settled = worst.error <= work->tolerance || work->flags[worst.sample] & IS_CORNER;
    triangle->error = settled ? 0 : (float)worst.error;
    triangle->worst = worst.sample;
}

static bool add_sample(simplifier *work, int32_t sample, int32_t near, loam_error *error)
{
    assert(sample >= 0 && sample / work->width < work->input->samples.z && !(work->flags[sample] & IS_CORNER));
    work->flags[sample] |= IS_CORNER;
    return lm_delaunay_insert(&work->mesh, (grid_point){sample % work->width, sample / work->width}, near, error);
}

static bool refine_face(simplifier *work, int32_t index, loam_error *error)
{
    const delaunay *mesh = &work->mesh;
    const int32_t sample = mesh->faces[index].worst;
    bool is_updated = false;
    if (!(work->flags[sample] & IS_CORNER)) {
        if (!add_sample(work, sample, index, error)) {
            return false;
        }
        for (size_t i = 0; i < mesh->changed_count; i++) {
            update_face_error(work, mesh->changed[i]);
            is_updated |= mesh->changed[i] == index;
        }
    }
    // A sample beside a crossing may lie outside the face, so that inserting it leaves the face unchanged.
    if (!is_updated) {
        update_face_error(work, index);
    }
    return true;
}

// Refines the faces whose error is at least `least`, row by row. A priority queue would keep a stricter order, but
// would miss the cache at every step.
static bool refine_worst_faces(simplifier *work, float least, loam_error *error)
{
    const delaunay *mesh = &work->mesh;
    const size_t rows = (size_t)work->input->samples.z;
    int32_t *first = lm_allocate(mesh->allocator, rows + mesh->face_count, sizeof *first, error);
    if (!first) {
        return false;
    }
    int32_t *next = first + rows;
    memset(first, 0xff, rows * sizeof *first);
    for (size_t i = 0; i < mesh->face_count; i++) {
        if (mesh->faces[i].error >= least) {
            const int32_t row = mesh->faces[i].worst / work->width;
            next[i] = first[row];
            first[row] = (int32_t)i;
        }
    }
    bool done = true;
    for (size_t row = 0; row < rows; row++) {
        for (int32_t index = first[row]; done && index >= 0; index = next[index]) {
            done = mesh->faces[index].error < least || refine_face(work, index, error);
        }
    }
    lm_release(mesh->allocator, first);
    return done;
}

static bool refine(simplifier *work, const loam_progress *progress, loam_error *error)
{
    const delaunay *mesh = &work->mesh;
    for (size_t i = 0; i < mesh->face_count; i++) {
        update_face_error(work, (int32_t)i);
    }
    for (float least = INFINITY;;) {
        float most = 0;
        for (size_t i = 0; i < mesh->face_count; i++) {
            most = MAX(most, mesh->faces[i].error);
        }
        if (most == 0) {
            return true;
        }
        least = MAX(MIN(least, most) * ROUND_SHARE, FLT_MIN);
        if (!lm_progress(progress, "simplifying", 0.9 * fmin(work->tolerance / least, 1), error) ||
            !refine_worst_faces(work, least, error)) {
            return false;
        }
    }
}

// Whether the mesh would stay within the tolerance at the removed point itself. Most removals fail there, and this is
// quick to test.
static bool stays_within_tolerance(const simplifier *work, const delaunay_patch *patch, grid_point point)
{
    for (int32_t i = 0; i < patch->count - 2; i++) {
        const grid_point a = work->mesh.points[patch->corners[i][0]];
        const grid_point b = work->mesh.points[patch->corners[i][1]];
        const grid_point c = work->mesh.points[patch->corners[i][2]];
        const int32_t weights[] = {signed_area(point, b, c), signed_area(point, c, a), signed_area(point, a, b)};
        if ((weights[0] | weights[1] | weights[2]) >= 0) {
            const double sum =
                weights[0] * height_of(work, a) + weights[1] * height_of(work, b) + weights[2] * height_of(work, c);
            return fabs(sum / signed_area(a, b, c) - height_of(work, point)) <= work->tolerance;
        }
    }
    return false;
}

// Decimation: removes the vertices that later insertions have made needless. Vertices on the rim of a hole stay, since
// removing one would move the rim.
static void remove_needless_vertices(simplifier *work)
{
    delaunay *mesh = &work->mesh;
    for (size_t edge = 0; edge < 3 * mesh->face_count; edge++) {
        const int32_t corner = mesh->faces[edge / 3].corners[edge % 3];
        if (corner == NO_CORNER) {
            continue;
        }
        const grid_point point = mesh->points[corner];
        uint8_t *flags = &work->flags[point.z * work->width + point.x];
        delaunay_patch patch;
        if (*flags & MUST_STAY) {
            continue;
        }
        *flags |= MUST_STAY;
        bool needless =
            lm_delaunay_plan_removal(mesh, (int32_t)edge, &patch) && stays_within_tolerance(work, &patch, point);
        for (int32_t i = 0; needless && i < patch.count - 2; i++) {
            needless = measure_deviation(work, patch.corners[i]).error <= work->tolerance;
        }
        if (needless) {
            lm_delaunay_remove(mesh, &patch);
        }
    }
}

static void mark_hole_cells(simplifier *work)
{
    const uint8_t *holes = work->input->holes;
    const int32_t width = work->width;
    for (int32_t z = 0; z + 1 < work->input->samples.z; z++) {
        for (int32_t at = z * width; at < (z + 1) * width - 1; at++) {
            work->flags[at] |= holes[at] | holes[at + 1] | holes[at + width] | holes[at + width + 1] ? CELL_IS_HOLE : 0;
        }
    }
}

static bool is_on_rim(const simplifier *work, int32_t x, int32_t z)
{
    const loam_extent samples = work->input->samples;
    int32_t hole_cells = 0;
    for (int32_t i = 0; i < 4; i++) {
        const int32_t cell = CLAMP(z - i / 2, 0, samples.z - 2) * samples.x + CLAMP(x - i % 2, 0, samples.x - 2);
        hole_cells += (work->flags[cell] & CELL_IS_HOLE) != 0;
    }
    return hole_cells > 0 && hole_cells < 4;
}

// Inserts every sample on the rim of a hole. Points that come in order along a line each flip many edges, so they are
// inserted in rounds that each halve the gaps.
static bool add_rims(simplifier *work, loam_error *error)
{
    const loam_allocator *allocator = work->mesh.allocator;
    int32_t *rim = NULL;
    size_t count = 0;
    size_t capacity = 0;
    bool done = true;
    mark_hole_cells(work);
    for (int32_t z = 0; done && z < work->input->samples.z; z++) {
        int32_t *grown = lm_reserve(allocator, rim, &capacity, count + (size_t)work->width, sizeof *rim, error);
        done = grown != NULL;
        rim = grown ? grown : rim;
        for (int32_t x = 0; done && x < work->width; x++) {
            rim[count] = z * work->width + x;
            count += is_on_rim(work, x, z);
        }
    }
    for (size_t gap = (size_t)1 << RIM_ROUNDS; gap > 0; gap /= 2) {
        for (size_t i = 0; done && i < count; i += gap) {
            work->flags[rim[i]] |= MUST_STAY;
            done = work->flags[rim[i]] & IS_CORNER || add_sample(work, rim[i], work->mesh.changed[0], error);
        }
    }
    lm_release(allocator, rim);
    return done;
}

// Moves the points to the result, with the faces that are neither removed nor in a hole.
static bool take_result(simplifier *work, triangulation *result, loam_error *error)
{
    delaunay *mesh = &work->mesh;
    uint32_t *corners = lm_allocate(mesh->allocator, 3 * mesh->face_count, sizeof *corners, error);
    if (!corners) {
        return false;
    }
    *result = (triangulation){mesh->points, corners, mesh->point_count, 0};
    for (const face *triangle = mesh->faces; triangle < mesh->faces + mesh->face_count; triangle++) {
        if (triangle->corners[0] != NO_CORNER && !is_in_hole(work, triangle->corners)) {
            memcpy(&corners[3 * result->triangle_count++], triangle->corners, sizeof triangle->corners);
        }
    }
    mesh->points = NULL;
    return true;
}

bool lm_simplify(const loam_allocator *allocator, const loam_progress *progress, const simplify_input *input,
                 triangulation *result, loam_error *error)
{
    const loam_extent samples = input->samples;
    assert(MIN(samples.x, samples.z) >= 2 && MAX(samples.x, samples.z) <= LOAM_MAX_MESH_SIDE);
    simplifier work = {input, samples.x, .tolerance = fmax(input->max_error * (1 - FLT_EPSILON), ROUNDING)};
    work.flags = lm_allocate_zeroed(allocator, (size_t)samples.x, (size_t)samples.z, error);
    bool done =
        lm_delaunay_start(&work.mesh, allocator, (grid_point){samples.x - 1, samples.z - 1}, error) && work.flags;
    for (size_t i = 0; done && i < work.mesh.point_count; i++) {
        work.flags[work.mesh.points[i].z * samples.x + work.mesh.points[i].x] = IS_CORNER;
    }
    done = done && (!input->holes || add_rims(&work, error)) && refine(&work, progress, error);
    if (done) {
        remove_needless_vertices(&work);
        done = take_result(&work, result, error);
    }
    lm_delaunay_free(&work.mesh);
    lm_release(allocator, work.flags);
    return done;
}
