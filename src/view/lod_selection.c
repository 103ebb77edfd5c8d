// Level-of-detail (LOD) selection for heightfields: which patches to draw, at which level, and where each morphs into
// the next level. The method is CDLOD, after Strugar, "Continuous Distance-Dependent Level of Detail for Rendering
// Heightmaps".
//
// select_node descends an implicit quadtree. It skips a node that is too far away or fails frustum culling, splits one
// that is within the range of the next finer level, and makes any other a patch. A node of level n covers the same
// ground as a patch of level n, and as one chunk of level n - 1, from which it takes its height range.
#include <loam/detail.h>
#include <loam/terrain.h>

#include "base/error.h"
#include "base/fields/fields.h"
#include "base/kinds.h"
#include "base/maths/maths.h"
#include "view/frustum_culling.h"

#include <assert.h>

enum {
    ENDLESS_REACH_CELLS = 32768,
    TORUS_REACH_PERIODS = 10,
    NARROW_TORUS_REACH_PERIODS = 40,
    MOST_CANDIDATES = 64,
};

// Viewers must stay within this many chunks, or copies of a torus, so that the index of each fits 32 bits.
#define FARTHEST_CHUNK 2e9

/// A node of the quadtree.
typedef struct quadtree_node {
    int64_t x, z;     ///< Its first sample, at full detail.
    loam_extent copy; ///< Which copy of a torus.
    int32_t level;
    float low, high; ///< Its height range. `low` is above `high` where it has no ground.
} quadtree_node;

/// The viewers that may be the nearest to some part of a node.
typedef struct viewer_candidates {
    const int32_t *indices; ///< Into the viewers of the options. NULL stands for all of them.
    int32_t count;
} viewer_candidates;

typedef struct lod_selection {
    const loam_world *world;
    loam_terrain terrain;
    loam_terrain_info info;
    loam_detail_desc desc;
    viewer_candidates candidates; ///< The candidates for the node being visited.
    int32_t top_level;            ///< The coarsest level of patch.
    double diagonal;              ///< The length of a cell's diagonal.
    loam_patch *patches;
    int64_t capacity, count;
    double clearance; ///< For loam_detail_viewer_at: the least distance to the ground so far.
    loam_error *error;
} lod_selection;

typedef bool node_visitor(lod_selection *select, quadtree_node visited);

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

static loam_box node_box(const loam_terrain_info *info, quadtree_node boxed)
{
    const int64_t end_x = MIN(boxed.x + node_cells(boxed.level), last_sample(info, info->samples.x));
    const int64_t end_z = MIN(boxed.z + node_cells(boxed.level), last_sample(info, info->samples.z));
    const double x = info->corner.x + boxed.copy.x * info->size.x;
    const double z = info->corner.z + boxed.copy.z * info->size.z;
    return (loam_box){{x + (double)boxed.x * info->cell.x, boxed.low, z + (double)boxed.z * info->cell.z},
                      {x + (double)end_x * info->cell.x, boxed.high, z + (double)end_z * info->cell.z}};
}

static loam_vec3 offset_from_box(loam_box box, loam_vec3 point)
{
    return vec3_subtract(point, (loam_vec3){CLAMP(point.x, box.min.x, box.max.x), CLAMP(point.y, box.min.y, box.max.y),
                                            CLAMP(point.z, box.min.z, box.max.z)});
}

static int32_t candidate_at(viewer_candidates candidates, int32_t place)
{
    return candidates.indices ? candidates.indices[place] : place;
}

// The distance that LOD goes by: the horizontal distance, but never less than the viewer's clearance.
static double lod_distance(const loam_detail_viewer *viewer, double across, double down)
{
    return MAX(sqrt(across * across + down * down), viewer->clearance);
}

static double distance_to(const loam_detail_viewer *viewer, loam_box box)
{
    const loam_vec3 gap = offset_from_box(box, viewer->local);
    return lod_distance(viewer, gap.x, gap.z);
}

static double viewer_distance(const lod_selection *select, loam_box box)
{
    double nearest = INFINITY;
    for (int32_t i = 0; i < select->candidates.count; i++) {
        const double distance = distance_to(&select->desc.viewers[candidate_at(select->candidates, i)], box);
        nearest = MIN(nearest, distance);
    }
    return nearest;
}

// Narrows the candidates for a node's children. A viewer is dropped where the whole box is nearer to some other viewer
// than any of it is to this one. Where too many remain, the list stays as it is.
static viewer_candidates candidates_within(const lod_selection *select, loam_box box, int32_t indices[MOST_CANDIDATES])
{
    const viewer_candidates candidates = select->candidates;
    double limit = select->desc.distance;
    for (int32_t i = 0; i < candidates.count; i++) {
        const loam_detail_viewer *viewer = &select->desc.viewers[candidate_at(candidates, i)];
        const double farthest = lod_distance(viewer, MAX(viewer->local.x - box.min.x, box.max.x - viewer->local.x),
                                             MAX(viewer->local.z - box.min.z, box.max.z - viewer->local.z));
        limit = MIN(limit, farthest);
    }
    int32_t count = 0;
    for (int32_t i = 0; i < candidates.count; i++) {
        if (distance_to(&select->desc.viewers[candidate_at(candidates, i)], box) <= limit) {
            if (count == MOST_CANDIDATES) {
                return candidates;
            }
            indices[count++] = candidate_at(candidates, i);
        }
    }
    return (viewer_candidates){indices, count};
}

// Reads a node's height range. A node of level 0 is a quarter of a chunk, and keeps the range of its parent.
static bool read_height_range(const lod_selection *select, quadtree_node *measured)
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

// Visits a node if it has any ground.
static bool enter_node(lod_selection *select, quadtree_node entered, node_visitor *visit)
{
    return read_height_range(select, &entered) && (entered.low > entered.high || visit(select, entered));
}

// The child towards the first viewer is visited first, which lets the search for a clearance prune the others.
static bool visit_children(lod_selection *select, quadtree_node parent, node_visitor *visit)
{
    assert(parent.level > 0);
    const int64_t cells = node_cells(parent.level - 1);
    const loam_vec3 corner = node_box(&select->info, parent).min;
    const loam_vec3 viewer = select->desc.viewers[0].local;
    const int first = (viewer.x > corner.x + (double)cells * select->info.cell.x) +
                      2 * (viewer.z > corner.z + (double)cells * select->info.cell.z);
    for (int i = 0; i < 4; i++) {
        quadtree_node child = parent;
        child.level--;
        child.x += (i ^ first) & 1 ? cells : 0;
        child.z += (i ^ first) & 2 ? cells : 0;
        if (!enter_node(select, child, visit)) {
            return false;
        }
    }
    return true;
}

// The LOD range: metres from the viewer out to which a level is used.
static double lod_range(const lod_selection *select, int32_t level)
{
    return select->desc.range * select->diagonal * sqrt(0.5) * (double)((int64_t)1 << level);
}

static void add_patch(lod_selection *select, quadtree_node added, double distance)
{
    assert(added.level >= 0 && added.level <= select->top_level);
    loam_patch patch = {.x = added.x,
                        .z = added.z,
                        .copy = added.copy,
                        .level = added.level,
                        .low = added.low,
                        .high = added.high,
                        .distance = (float)distance,
                        .morph_start = INFINITY,
                        .morph_end = INFINITY};
    if (select->desc.fixed_level < 0 && added.level < select->top_level) {
        // Morphing must not start until past every finer neighbour. Those lie in a node that reaches into the finer
        // level's range, so they end at most that node's diagonal beyond it. The margins at both ends are for renderers
        // that work in floats.
        const double range = lod_range(select, added.level);
        const double finer_end = 0.5 * range + (double)node_cells(added.level) * select->diagonal;
        patch.morph_start = (float)MAX(1.01 * finer_end, 0.7 * range);
        patch.morph_end = (float)(0.99 * range);
    }
    if (select->count < select->capacity) {
        select->patches[select->count] = patch;
    }
    select->count++;
}

static bool select_node(lod_selection *select, quadtree_node visited)
{
    const loam_box box = node_box(&select->info, visited);
    const double distance = viewer_distance(select, box);
    if (distance > select->desc.distance ||
        box_is_culled(box, &select->info.transform, select->desc.planes, select->desc.plane_count)) {
        return true;
    }
    const bool too_coarse = select->desc.fixed_level >= 0
                                ? visited.level > select->desc.fixed_level
                                : visited.level > 0 && distance < lod_range(select, visited.level - 1);
    if (too_coarse || visited.level > select->top_level) {
        int32_t indices[MOST_CANDIDATES];
        const viewer_candidates outer = select->candidates;
        select->candidates = outer.count > 1 ? candidates_within(select, box, indices) : outer;
        const bool done = visit_children(select, visited, select_node);
        select->candidates = outer;
        return done;
    }
    add_patch(select, visited, distance);
    return true;
}

// Branch and bound for a viewer's clearance: the least distance to the bounding box of any chunk.
static bool find_clearance(lod_selection *select, quadtree_node visited)
{
    const double distance =
        vec3_length(offset_from_box(node_box(&select->info, visited), select->desc.viewers[0].local));
    if (distance >= select->clearance) {
        return true;
    }
    if (visited.level > 1) {
        return visit_children(select, visited, find_clearance);
    }
    select->clearance = distance;
    return true;
}

// A rectangle of quadtree roots. Bounded land has one root, a torus has one for each copy, and endless land has one for
// each of its coarsest nodes.
typedef struct root_range {
    int64_t first_x, first_z, last_x, last_z;
} root_range;

static loam_vec2 root_size(const lod_selection *select, int32_t level)
{
    const loam_terrain_info *info = &select->info;
    const double cells = (double)node_cells(level);
    return info->domain == LOAM_DOMAIN_ENDLESS ? (loam_vec2){cells * info->cell.x, cells * info->cell.z} : info->size;
}

static root_range roots_within(const lod_selection *select, loam_vec3 viewer, double radius)
{
    if (select->info.domain == LOAM_DOMAIN_BOUNDED) {
        return (root_range){0, 0, 0, 0};
    }
    const loam_vec2 size = root_size(select, select->top_level + 1);
    const double x = viewer.x - select->info.corner.x, z = viewer.z - select->info.corner.z;
    return (root_range){floor_to_int((x - radius) / size.x), floor_to_int((z - radius) / size.z),
                        floor_to_int((x + radius) / size.x), floor_to_int((z + radius) / size.z)};
}

static quadtree_node root_at(const lod_selection *select, int64_t x, int64_t z)
{
    const int32_t level = select->top_level + 1;
    if (select->info.domain == LOAM_DOMAIN_ENDLESS) {
        return (quadtree_node){.x = x * node_cells(level), .z = z * node_cells(level), .level = level};
    }
    return (quadtree_node){.copy = {(int32_t)x, (int32_t)z}, .level = level};
}

static bool earlier_viewer_reaches(const lod_selection *select, int32_t viewer, int64_t x, int64_t z)
{
    for (int32_t i = 0; i < viewer; i++) {
        const root_range roots = roots_within(select, select->desc.viewers[i].local, select->desc.distance);
        if (x >= roots.first_x && x <= roots.last_x && z >= roots.first_z && z <= roots.last_z) {
            return true;
        }
    }
    return false;
}

// Visits each root within `radius` of any viewer once.
static bool visit_roots(lod_selection *select, double radius, node_visitor *visit)
{
    for (int32_t i = 0; i < select->desc.viewer_count; i++) {
        const root_range roots = roots_within(select, select->desc.viewers[i].local, radius);
        for (int64_t z = roots.first_z; z <= roots.last_z; z++) {
            for (int64_t x = roots.first_x; x <= roots.last_x; x++) {
                if (!earlier_viewer_reaches(select, i, x, z) && !enter_node(select, root_at(select, x, z), visit)) {
                    return false;
                }
            }
        }
    }
    return true;
}

static bool check_viewer(const lod_selection *select, const loam_detail_viewer *viewer)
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

static bool begin_selection(lod_selection *select)
{
    select->info = loam_terrain_info_defaults();
    if (!loam_terrain_get_info(select->world, select->terrain, &select->info, select->error) ||
        !info_is_heightfield(&select->info, select->error)) {
        return false;
    }
    const loam_vec2 cell = select->info.cell;
    select->diagonal = sqrt(cell.x * cell.x + cell.z * cell.z);
    select->desc.distance = MIN(select->desc.distance, reach_of(&select->info));
    select->top_level = select->info.levels - 1;
    if (select->info.domain == LOAM_DOMAIN_ENDLESS) {
        // At level 8 even the shortest LOD range covers the whole reach, so no coarser level is needed.
        select->top_level = MIN(select->top_level, 8);
    }
    return true;
}

bool loam_detail_viewer_at(const loam_world *world, loam_terrain terrain, loam_vec3 eye, loam_detail_viewer *viewer,
                           loam_error *error)
{
    loam_detail_viewer placed = {0};
    lod_selection select = {.world = world, .terrain = terrain, .desc = loam_detail_defaults(), .error = error};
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
    // The nearest copy of any point of a torus is within half a period. On endless land the same radius merely bounds
    // the search.
    const loam_vec2 size = root_size(&select, select.top_level + 1);
    const double radius = 0.5 * MAX(size.x, size.z);
    select.clearance = select.info.domain == LOAM_DOMAIN_ENDLESS ? radius : INFINITY;
    if (!visit_roots(&select, MIN(radius, select.desc.distance), find_clearance)) {
        return false;
    }
    placed.clearance = select.clearance;
    *viewer = placed;
    return true;
}

int64_t loam_patch_list(const loam_world *world, loam_terrain terrain, const loam_detail_desc *desc,
                        loam_patch *patches, int64_t capacity, loam_error *error)
{
    lod_selection select = {
        .world = world, .terrain = terrain, .patches = patches, .capacity = capacity, .error = error};
    if (!lm_options_accept(&detail_table, desc, &select.desc, "loam_detail_defaults", error)) {
        return -1;
    }
    if (!select.desc.viewers || (select.desc.plane_count > 0 && !select.desc.planes) || (capacity > 0 && !patches)) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT, "viewers, planes or patches is NULL, though its count is not 0");
        return -1;
    }
    select.candidates.count = select.desc.viewer_count;
    bool done = begin_selection(&select);
    for (int32_t i = 0; done && i < select.desc.viewer_count; i++) {
        done = check_viewer(&select, &select.desc.viewers[i]);
    }
    return done && visit_roots(&select, select.desc.distance, select_node) ? select.count : -1;
}
