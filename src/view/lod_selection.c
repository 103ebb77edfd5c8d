// Patch selection, after Strugar, "Continuous Distance-Dependent Level of Detail for Rendering Heightmaps".
//
// A node of level n spans as many cells as a patch of level n, which is one chunk of level n - 1.
#include <loam/detail.h>
#include <loam/terrain.h>

#include "base/error.h"
#include "base/fields/fields.h"
#include "base/kinds.h"
#include "base/maths/maths.h"

enum {
    ENDLESS_REACH_CELLS = 32768,
    TORUS_REACH_PERIODS = 10,
    NARROW_TORUS_REACH_PERIODS = 40,
    MOST_RIVALS = 64,
};

// Viewers stay within this many cells, so that the index of every chunk and copy fits 32 bits.
#define FARTHEST_CHUNK 2e9

typedef struct node {
    int64_t x, z;
    loam_extent copy;
    int32_t level;
    float low, high;
} node;

/// The viewers that may be the nearest to some part of a node.
typedef struct rivals {
    const int32_t *indices; ///< NULL for all.
    int32_t count;
} rivals;

typedef struct selection {
    const loam_world *world;
    loam_terrain terrain;
    loam_terrain_info info;
    loam_detail_desc desc;
    rivals near;     ///< For the children of the node in hand.
    int32_t top;     ///< The coarsest level of patch.
    double diagonal; ///< Of a cell.
    loam_patch *patches;
    int64_t capacity, count;
    double clearance; ///< The least found so far, while a viewer is being placed.
    loam_error *error;
} selection;

typedef bool node_visitor(selection *select, node visited);

static const loam_field detail_fields[] = {
    {INT_FIELD(loam_detail_desc, viewer_count, 1, INT32_MAX), .help = "Places that detail gathers round"},
    {INT_FIELD(loam_detail_desc, plane_count, 0, 64), .help = "Planes that cull"},
    {INT_FIELD(loam_detail_desc, fixed_level, -1, 30), .initial = {-1}, .help = "One level everywhere"},
    {NUMBER_FIELD(loam_detail_desc, range, 128, 4096), .initial = {192}, .unit = "cells", .help = "Reach of level 0"},
    {NUMBER_FIELD(loam_detail_desc, distance, 0, INFINITY), .initial = {INFINITY}, .unit = "m", .help = "Reach"},
};
static const loam_fields detail_table = OPTIONS_TABLE(loam_detail_desc, detail_fields);

void loam_detail_desc_init(loam_detail_desc *desc, size_t size)
{
    lm_options_init(&detail_table, desc, size);
}

static double reach_of(const loam_terrain_info *info)
{
    switch (info->domain) {
    case LOAM_DOMAIN_ENDLESS:
        return ENDLESS_REACH_CELLS * MAX(info->cell.x, info->cell.z);
    case LOAM_DOMAIN_TORUS:
        return MIN(TORUS_REACH_PERIODS * sqrt(info->size.x * info->size.z),
                   NARROW_TORUS_REACH_PERIODS * MIN(info->size.x, info->size.z));
    default:
        return INFINITY;
    }
}

double loam_detail_reach(const loam_world *world, loam_terrain terrain)
{
    loam_terrain_info info = loam_terrain_info_defaults();
    return loam_terrain_get_info(world, terrain, &info, NULL) ? reach_of(&info) : NAN;
}

static int64_t node_cells(int32_t level)
{
    return (int64_t)LOAM_PATCH_CELLS << level;
}

static int64_t last_sample(const loam_terrain_info *info, int32_t samples)
{
    return info->domain == LOAM_DOMAIN_ENDLESS ? INT64_MAX : samples - (info->domain == LOAM_DOMAIN_BOUNDED);
}

static loam_box node_box(const loam_terrain_info *info, node boxed)
{
    const int64_t end_x = MIN(boxed.x + node_cells(boxed.level), last_sample(info, info->samples.x));
    const int64_t end_z = MIN(boxed.z + node_cells(boxed.level), last_sample(info, info->samples.z));
    const double x = info->corner.x + boxed.copy.x * info->size.x;
    const double z = info->corner.z + boxed.copy.z * info->size.z;
    return (loam_box){{x + (double)boxed.x * info->cell.x, boxed.low, z + (double)boxed.z * info->cell.z},
                      {x + (double)end_x * info->cell.x, boxed.high, z + (double)end_z * info->cell.z}};
}

static loam_vec3 gap_to(loam_box box, loam_vec3 point)
{
    return vec3_subtract(point, (loam_vec3){CLAMP(point.x, box.min.x, box.max.x), CLAMP(point.y, box.min.y, box.max.y),
                                            CLAMP(point.z, box.min.z, box.max.z)});
}

static int32_t rival_at(rivals near, int32_t place)
{
    return near.indices ? near.indices[place] : place;
}

static double distance_over(const loam_detail_viewer *viewer, double across, double down)
{
    return MAX(sqrt(across * across + down * down), viewer->clearance);
}

static double distance_to(const loam_detail_viewer *viewer, loam_box box)
{
    const loam_vec3 gap = gap_to(box, viewer->local);
    return distance_over(viewer, gap.x, gap.z);
}

static double viewer_distance(const selection *select, loam_box box)
{
    double nearest = INFINITY;
    for (int32_t i = 0; i < select->near.count; i++) {
        const double distance = distance_to(&select->desc.viewers[rival_at(select->near, i)], box);
        nearest = MIN(nearest, distance);
    }
    return nearest;
}

// A viewer is nowhere the nearest if all of the box is nearer to another than any of it is to that one.
static rivals rivals_within(const selection *select, loam_box box, int32_t indices[MOST_RIVALS])
{
    const rivals near = select->near;
    double limit = select->desc.distance;
    for (int32_t i = 0; i < near.count; i++) {
        const loam_detail_viewer *viewer = &select->desc.viewers[rival_at(near, i)];
        const double farthest = distance_over(viewer, MAX(viewer->local.x - box.min.x, box.max.x - viewer->local.x),
                                              MAX(viewer->local.z - box.min.z, box.max.z - viewer->local.z));
        limit = MIN(limit, farthest);
    }
    int32_t count = 0;
    for (int32_t i = 0; i < near.count; i++) {
        if (distance_to(&select->desc.viewers[rival_at(near, i)], box) <= limit) {
            if (count == MOST_RIVALS) {
                return near;
            }
            indices[count++] = rival_at(near, i);
        }
    }
    return (rivals){indices, count};
}

static bool is_culled(const selection *select, loam_box box)
{
    const loam_transform *transform = &select->info.transform;
    const loam_vec3 half = vec3_scale(vec3_subtract(box.max, box.min), 0.5);
    const loam_vec3 centre = loam_to_world(transform, vec3_add(box.min, half));
    for (int32_t i = 0; i < select->desc.plane_count; i++) {
        const loam_plane plane = select->desc.planes[i];
        const double radius = half.x * fabs(vec3_dot(plane.normal, transform->x_axis)) +
                              half.y * fabs(vec3_dot(plane.normal, transform->y_axis)) +
                              half.z * fabs(vec3_dot(plane.normal, transform->z_axis));
        if (vec3_dot(plane.normal, centre) + plane.offset < -radius) {
            return true;
        }
    }
    return false;
}

// A node of level 0 is a quarter of a chunk, and keeps the heights that it has from its parent.
static bool measure_node(const selection *select, node *measured)
{
    const loam_terrain_info *info = &select->info;
    if (measured->x >= last_sample(info, info->samples.x) || measured->z >= last_sample(info, info->samples.z)) {
        measured->low = INFINITY;
        return true;
    }
    if (measured->level == 0) {
        return true;
    }
    const int64_t cells = node_cells(measured->level);
    const loam_chunk_key key = {(int32_t)(measured->x / cells), 0, (int32_t)(measured->z / cells), measured->level - 1};
    loam_chunk_info chunk;
    if (!loam_chunk_get_info(select->world, select->terrain, key, &chunk, select->error)) {
        return false;
    }
    measured->low = chunk.low;
    measured->high = chunk.high;
    return true;
}

static bool enter_node(selection *select, node entered, node_visitor *visit)
{
    return measure_node(select, &entered) && (entered.low > entered.high || visit(select, entered));
}

// The child towards the first viewer comes first, which lets the search for a clearance pass over the others.
static bool visit_children(selection *select, node parent, node_visitor *visit)
{
    const int64_t cells = node_cells(parent.level - 1);
    const loam_vec3 corner = node_box(&select->info, parent).min;
    const loam_vec3 viewer = select->desc.viewers[0].local;
    const int first = (viewer.x > corner.x + (double)cells * select->info.cell.x) +
                      2 * (viewer.z > corner.z + (double)cells * select->info.cell.z);
    for (int i = 0; i < 4; i++) {
        node child = parent;
        child.level--;
        child.x += (i ^ first) & 1 ? cells : 0;
        child.z += (i ^ first) & 2 ? cells : 0;
        if (!enter_node(select, child, visit)) {
            return false;
        }
    }
    return true;
}

static double level_range(const selection *select, int32_t level)
{
    return select->desc.range * select->diagonal * sqrt(0.5) * (double)((int64_t)1 << level);
}

static void add_patch(selection *select, node added, double distance)
{
    loam_patch patch = {.x = added.x,
                        .z = added.z,
                        .copy = added.copy,
                        .level = added.level,
                        .low = added.low,
                        .high = added.high,
                        .distance = (float)distance,
                        .morph_start = INFINITY,
                        .morph_end = INFINITY};
    if (select->desc.fixed_level < 0 && added.level < select->top) {
        // Finer neighbours lie in a node that reaches into their range, so no farther out than its diagonal. The
        // margins at both ends are for renderers that work in floats.
        const double range = level_range(select, added.level);
        const double finer_end = 0.5 * range + (double)node_cells(added.level) * select->diagonal;
        patch.morph_start = (float)MAX(1.01 * finer_end, 0.7 * range);
        patch.morph_end = (float)(0.99 * range);
    }
    if (select->count < select->capacity) {
        select->patches[select->count] = patch;
    }
    select->count++;
}

static bool select_node(selection *select, node visited)
{
    const loam_box box = node_box(&select->info, visited);
    const double distance = viewer_distance(select, box);
    if (distance > select->desc.distance || is_culled(select, box)) {
        return true;
    }
    const bool too_coarse = select->desc.fixed_level >= 0
                                ? visited.level > select->desc.fixed_level
                                : visited.level > 0 && distance < level_range(select, visited.level - 1);
    if (too_coarse || visited.level > select->top) {
        int32_t indices[MOST_RIVALS];
        const rivals outer = select->near;
        select->near = outer.count > 1 ? rivals_within(select, box, indices) : outer;
        const bool done = visit_children(select, visited, select_node);
        select->near = outer;
        return done;
    }
    add_patch(select, visited, distance);
    return true;
}

static bool approach_node(selection *select, node visited)
{
    const double distance = vec3_length(gap_to(node_box(&select->info, visited), select->desc.viewers[0].local));
    if (distance >= select->clearance) {
        return true;
    }
    if (visited.level > 1) {
        return visit_children(select, visited, approach_node);
    }
    select->clearance = distance;
    return true;
}

// Roots tile the plane: copies of a torus, or the coarsest chunks of endless land. Bounded land has one.
typedef struct root_range {
    int64_t first_x, first_z, last_x, last_z;
} root_range;

static loam_vec2 root_size(const selection *select, int32_t level)
{
    const loam_terrain_info *info = &select->info;
    const double cells = (double)node_cells(level);
    return info->domain == LOAM_DOMAIN_ENDLESS ? (loam_vec2){cells * info->cell.x, cells * info->cell.z} : info->size;
}

static root_range roots_round(const selection *select, loam_vec3 viewer, double radius)
{
    if (select->info.domain == LOAM_DOMAIN_BOUNDED) {
        return (root_range){0, 0, 0, 0};
    }
    const loam_vec2 size = root_size(select, select->top + 1);
    const double x = viewer.x - select->info.corner.x, z = viewer.z - select->info.corner.z;
    return (root_range){floor_to_int((x - radius) / size.x), floor_to_int((z - radius) / size.z),
                        floor_to_int((x + radius) / size.x), floor_to_int((z + radius) / size.z)};
}

static node root_at(const selection *select, int64_t x, int64_t z)
{
    const int32_t level = select->top + 1;
    if (select->info.domain == LOAM_DOMAIN_ENDLESS) {
        return (node){.x = x * node_cells(level), .z = z * node_cells(level), .level = level};
    }
    return (node){.copy = {(int32_t)x, (int32_t)z}, .level = level};
}

static bool earlier_viewer_has(const selection *select, int32_t viewer, int64_t x, int64_t z)
{
    for (int32_t i = 0; i < viewer; i++) {
        const root_range roots = roots_round(select, select->desc.viewers[i].local, select->desc.distance);
        if (x >= roots.first_x && x <= roots.last_x && z >= roots.first_z && z <= roots.last_z) {
            return true;
        }
    }
    return false;
}

static bool visit_roots(selection *select, double radius, node_visitor *visit)
{
    for (int32_t i = 0; i < select->desc.viewer_count; i++) {
        const root_range roots = roots_round(select, select->desc.viewers[i].local, radius);
        for (int64_t z = roots.first_z; z <= roots.last_z; z++) {
            for (int64_t x = roots.first_x; x <= roots.last_x; x++) {
                if (!earlier_viewer_has(select, i, x, z) && !enter_node(select, root_at(select, x, z), visit)) {
                    return false;
                }
            }
        }
    }
    return true;
}

static bool check_viewer(const selection *select, const loam_detail_viewer *viewer)
{
    if (!vec3_is_finite(viewer->local) || !(viewer->clearance >= 0)) {
        return FAIL(select->error, LOAM_ERROR_ARGUMENT, "a viewer must be at a finite point, with a clearance from 0");
    }
    const loam_vec2 size = root_size(select, 1);
    return select->info.domain == LOAM_DOMAIN_BOUNDED ||
           (fabs(viewer->local.x - select->info.corner.x) < FARTHEST_CHUNK * size.x &&
            fabs(viewer->local.z - select->info.corner.z) < FARTHEST_CHUNK * size.z) ||
           FAIL(select->error, LOAM_ERROR_ARGUMENT, "a viewer must be within %.0f m of the terrain's corner",
                FARTHEST_CHUNK * MIN(size.x, size.z));
}

static bool begin_selection(selection *select)
{
    select->info = loam_terrain_info_defaults();
    if (!loam_terrain_get_info(select->world, select->terrain, &select->info, select->error) ||
        !info_is_heightfield(&select->info, select->error)) {
        return false;
    }
    const loam_vec2 cell = select->info.cell;
    select->diagonal = sqrt(cell.x * cell.x + cell.z * cell.z);
    select->desc.distance = MIN(select->desc.distance, reach_of(&select->info));
    select->top = select->info.levels - 1;
    if (select->info.domain == LOAM_DOMAIN_ENDLESS) {
        // From here on, even the least range has passed the reach.
        select->top = MIN(select->top, 8);
    }
    return true;
}

bool loam_detail_viewer_at(const loam_world *world, loam_terrain terrain, loam_vec3 eye, loam_detail_viewer *viewer,
                           loam_error *error)
{
    loam_detail_viewer placed = {0};
    selection select = {.world = world, .terrain = terrain, .desc = loam_detail_defaults(), .error = error};
    select.desc.viewers = &placed;
    select.desc.viewer_count = 1;
    if (!viewer) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "viewer is NULL");
    }
    if (!begin_selection(&select)) {
        return false;
    }
    placed.local = loam_to_local(&select.info.transform, eye);
    if (!check_viewer(&select, &placed)) {
        return false;
    }
    // The nearest copy of any point of a torus is within half a period. On endless land the search must end somewhere.
    const loam_vec2 size = root_size(&select, select.top + 1);
    const double radius = 0.5 * MAX(size.x, size.z);
    select.clearance = select.info.domain == LOAM_DOMAIN_ENDLESS ? radius : INFINITY;
    if (!visit_roots(&select, MIN(radius, select.desc.distance), approach_node)) {
        return false;
    }
    placed.clearance = select.clearance;
    *viewer = placed;
    return true;
}

int64_t loam_patch_list(const loam_world *world, loam_terrain terrain, const loam_detail_desc *desc,
                        loam_patch *patches, int64_t capacity, loam_error *error)
{
    selection select = {.world = world, .terrain = terrain, .patches = patches, .capacity = capacity, .error = error};
    if (!lm_options_accept(&detail_table, desc, &select.desc, "loam_detail_defaults", error)) {
        return -1;
    }
    if (!select.desc.viewers || (select.desc.plane_count > 0 && !select.desc.planes) || (capacity > 0 && !patches)) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT, "viewers, planes or patches is NULL, though its count is not 0");
        return -1;
    }
    select.near.count = select.desc.viewer_count;
    bool done = begin_selection(&select);
    for (int32_t i = 0; done && i < select.desc.viewer_count; i++) {
        done = check_viewer(&select, &select.desc.viewers[i]);
    }
    return done && visit_roots(&select, select.desc.distance, select_node) ? select.count : -1;
}
