#include "physics/chunk_body.h"

#include "base/maths/box.h"
#include "base/memory.h"

#include <assert.h>

/// Metres by which a search is widened, since Bullet has rounded its bounds to floats.
#define SLACK 0.002

enum {
    BUCKETS_ALONG = 12,
    BUCKETS = BUCKETS_ALONG * BUCKETS_ALONG * BUCKETS_ALONG
};

/// A uniform grid over the collider's box, with each triangle in the bucket that holds its first corner.
struct triangle_buckets {
    loam_vec3 reach; ///< The most that any triangle spans along each axis.
    uint32_t starts[BUCKETS + 1];
    uint32_t triangles[];
};

static loam_vec3 corner_of(const loam_collider_triangles *mesh, uint32_t triangle, int32_t corner)
{
    const float *position = mesh->positions + 3 * (size_t)mesh->indices[3 * triangle + (uint32_t)corner];
    return (loam_vec3){position[0], position[1], position[2]};
}

static loam_box box_of_triangle(const loam_vec3 corners[3])
{
    return box_joined(box_joined((loam_box){corners[0], corners[0]}, corners[1]), corners[2]);
}

// Which of `count` equal steps holds a position, clamped to their range. NaN gives 0.
static int32_t step_at(double position, double start, double step, int32_t count)
{
    const double steps = (position - start) / step;
    return steps >= 1 ? (int32_t)MIN(steps, count - 1) : 0;
}

typedef struct bucket {
    int32_t x, y, z;
} bucket;

static loam_vec3 bucket_size(loam_box all)
{
    return vec3_scale(vec3_subtract(all.max, all.min), 1.0 / BUCKETS_ALONG);
}

static bucket bucket_at(loam_box all, loam_vec3 point)
{
    const loam_vec3 size = bucket_size(box_widened(all, SLACK));
    return (bucket){step_at(point.x, all.min.x, size.x, BUCKETS_ALONG),
                    step_at(point.y, all.min.y, size.y, BUCKETS_ALONG),
                    step_at(point.z, all.min.z, size.z, BUCKETS_ALONG)};
}

static int32_t bucket_index(bucket at)
{
    return (at.y * BUCKETS_ALONG + at.z) * BUCKETS_ALONG + at.x;
}

// A counting sort.
static void fill_buckets(const loam_collider *collider, triangle_buckets *buckets)
{
    const loam_collider_triangles *mesh = &collider->triangles;
    loam_box spans = {0};
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const loam_vec3 corners[3] = {corner_of(mesh, i, 0), corner_of(mesh, i, 1), corner_of(mesh, i, 2)};
        const loam_box box = box_of_triangle(corners);
        spans = box_joined(spans, vec3_subtract(box.max, box.min));
        buckets->starts[bucket_index(bucket_at(collider->box, corners[0]))]++;
    }
    buckets->reach = spans.max;
    for (int32_t i = 1; i <= BUCKETS; i++) {
        buckets->starts[i] += buckets->starts[i - 1];
    }
    for (uint32_t i = mesh->triangle_count; i-- > 0;) {
        buckets->triangles[--buckets->starts[bucket_index(bucket_at(collider->box, corner_of(mesh, i, 0)))]] = i;
    }
}

chunk_body *lm_chunk_body_create(const loam_allocator *allocator, const loam_collider *collider, loam_error *error)
{
    const size_t count = collider->triangles.triangle_count;
    const size_t extra = count ? sizeof(triangle_buckets) + count * sizeof(uint32_t) : 0;
    chunk_body *made = lm_allocate_zeroed(allocator, 1, sizeof *made + extra, error);
    if (made) {
        made->collider = collider;
        made->buckets = count ? (triangle_buckets *)(made + 1) : NULL;
    }
    if (made && count) {
        fill_buckets(collider, made->buckets);
    }
    return made;
}

/// A search goes through slabs along z. For a segment, it needs only the part of each slab that the segment passes
/// through.
typedef struct search {
    loam_box box;
    const loam_segment *line; ///< NULL for all of the box.
    triangle_visitor visitor;
} search;

static loam_box part_between(const search *wanted, double least_z, double most_z)
{
    const loam_segment *line = wanted->line;
    if (!line || fabs(line->to.z - line->from.z) < SLACK) {
        return wanted->box;
    }
    const loam_vec3 span = vec3_subtract(line->to, line->from);
    const double first = CLAMP((least_z - SLACK - line->from.z) / span.z, 0.0, 1.0);
    const double last = CLAMP((most_z + SLACK - line->from.z) / span.z, 0.0, 1.0);
    const loam_vec3 start = vec3_add(line->from, vec3_scale(span, first));
    return box_widened(box_joined((loam_box){start, start}, vec3_add(line->from, vec3_scale(span, last))), SLACK);
}

static void search_grid(const loam_collider_grid *grid, const search *wanted)
{
    assert(grid->samples.x >= 2 && grid->samples.z >= 2);
    const loam_extent cells = {grid->samples.x - 1, grid->samples.z - 1};
    const int32_t last_z = step_at(wanted->box.max.z, 0, grid->cell.z, cells.z);
    for (int32_t z = step_at(wanted->box.min.z, 0, grid->cell.z, cells.z); z <= last_z; z++) {
        const double north = z * grid->cell.z, south = (z + 1) * grid->cell.z;
        const loam_box part = part_between(wanted, north, south);
        const int32_t last_x = step_at(part.max.x, 0, grid->cell.x, cells.x);
        for (int32_t x = step_at(part.min.x, 0, grid->cell.x, cells.x); x <= last_x; x++) {
            const float *above = grid->heights + z * grid->samples.x + x, *below = above + grid->samples.x;
            const int32_t cell = z * cells.x + x;
            if (MAX(MAX(above[0], above[1]), MAX(below[0], below[1])) < part.min.y ||
                MIN(MIN(above[0], above[1]), MIN(below[0], below[1])) > part.max.y ||
                (grid->holes && grid->holes[cell])) {
                continue;
            }
            const double west = x * grid->cell.x, east = (x + 1) * grid->cell.x;
            const loam_vec3 corners[2][3] = {
                {{west, above[0], north}, {west, below[0], south}, {east, above[1], north}},
                {{east, above[1], north}, {west, below[0], south}, {east, below[1], south}}};
            wanted->visitor.visit(wanted->visitor.context, corners[0], 2 * cell);
            wanted->visitor.visit(wanted->visitor.context, corners[1], 2 * cell + 1);
        }
    }
}

// `from` and `to` are the ends of one row of buckets.
static void search_row(const chunk_body *ground, bucket from, bucket to, loam_box part, triangle_visitor visitor)
{
    assert(from.y == to.y && from.z == to.z);
    const loam_collider_triangles *mesh = &ground->collider->triangles;
    const uint32_t *starts = ground->buckets->starts;
    for (uint32_t i = starts[bucket_index(from)]; i < starts[bucket_index(to) + 1]; i++) {
        const uint32_t triangle = ground->buckets->triangles[i];
        const loam_vec3 corners[3] = {corner_of(mesh, triangle, 0), corner_of(mesh, triangle, 1),
                                      corner_of(mesh, triangle, 2)};
        if (boxes_touch(box_of_triangle(corners), part)) {
            visitor.visit(visitor.context, corners, (int32_t)triangle);
        }
    }
}

static void search_buckets(const chunk_body *ground, const search *wanted)
{
    const loam_box all = ground->collider->box;
    const loam_vec3 reach = ground->buckets->reach;
    const double depth = bucket_size(box_widened(all, SLACK)).z;
    const int32_t last_z = bucket_at(all, vec3_add(wanted->box.max, reach)).z;
    for (int32_t z = bucket_at(all, vec3_subtract(wanted->box.min, reach)).z; z <= last_z; z++) {
        const loam_box part =
            part_between(wanted, all.min.z + z * depth - reach.z, all.min.z + (z + 1) * depth + reach.z);
        const bucket first = bucket_at(all, vec3_subtract(part.min, reach));
        const bucket last = bucket_at(all, vec3_add(part.max, reach));
        for (int32_t y = first.y; y <= last.y; y++) {
            search_row(ground, (bucket){first.x, y, z}, (bucket){last.x, y, z}, part, wanted->visitor);
        }
    }
}

static void run_search(const chunk_body *ground, search wanted)
{
    wanted.box = box_widened(wanted.box, SLACK);
    if (!boxes_touch(wanted.box, ground->collider->box)) {
        return;
    }
    if (ground->collider->shape == LOAM_COLLIDER_GRID) {
        search_grid(&ground->collider->grid, &wanted);
    } else if (ground->buckets) {
        search_buckets(ground, &wanted);
    }
}

void lm_chunk_body_visit_box(const chunk_body *ground, loam_box box, triangle_visitor visitor)
{
    run_search(ground, (search){box, NULL, visitor});
}

void lm_chunk_body_visit_segment(const chunk_body *ground, loam_segment line, triangle_visitor visitor)
{
    run_search(ground, (search){box_joined((loam_box){line.from, line.from}, line.to), &line, visitor});
}

double lm_grid_clearance(const loam_collider_grid *grid, loam_vec3 point, bool *is_over_hole)
{
    const loam_extent cells = {grid->samples.x - 1, grid->samples.z - 1};
    const int32_t x = step_at(point.x, 0, grid->cell.x, cells.x), z = step_at(point.z, 0, grid->cell.z, cells.z);
    const double u = point.x / grid->cell.x - x, v = point.z / grid->cell.z - z;
    if (!(MIN(u, v) > -1e-6 && MAX(u, v) < 1 + 1e-6)) {
        return NAN;
    }
    const float *above = grid->heights + z * grid->samples.x + x, *below = above + grid->samples.x;
    *is_over_hole = grid->holes && grid->holes[z * cells.x + x];
    return point.y - (u + v <= 1 ? above[0] * (1 - u - v) + above[1] * u + below[0] * v
                                 : below[1] * (u + v - 1) + above[1] * (1 - v) + below[0] * (1 - u));
}
