// What the viewers need: at each level, the chunks within a ring twice as wide as that of the level below.
#include "base/error.h"
#include "base/memory.h"
#include "terrain/height_chunk.h"
#include "terrain/volume.h"

#include <stdlib.h>

typedef struct planning {
    loam_world *world;
    stream_plan *plan;
    uint64_t budget;    ///< Bytes that the viewers may hold.
    double widest_ring; ///< In chunks. One any wider would pass that by itself.
} planning;

static bool add(const planning *work, const terrain *land, loam_chunk_key key, double urgency, loam_error *error)
{
    stream_plan *plan = work->plan;
    wanted_chunk *chunks =
        lm_reserve(&work->world->desc.allocator, plan->chunks, &plan->capacity, plan->count + 1, sizeof *chunks, error);
    if (chunks) {
        plan->chunks = chunks;
        chunks[plan->count++] = (wanted_chunk){land->id, key, (float)urgency};
    }
    return chunks != NULL;
}

/// A viewer's ring along one axis, in chunks of one level.
typedef struct ring_axis {
    double centre, reach;
    double period; ///< Of a torus, else 0.
    int64_t first, count;
    int64_t chunks; ///< In that period.
} ring_axis;

static ring_axis ring_axis_of(const grid *shape, int32_t cells, int32_t level, double centre_in_cells, double reach)
{
    const double side = (double)((int64_t)CHUNK_CELLS << level);
    const double far = (double)ENDLESS_REACH / side;
    ring_axis along = {.centre = CLAMP(centre_in_cells / side, -2 * far, 2 * far), .reach = reach};
    double start = along.centre - reach;
    if (shape->domain == LOAM_DOMAIN_TORUS) {
        along.period = cells / side;
        along.chunks = last_sample(cells, level + CHUNK_SHIFT);
        start -= floor(start / along.period) * along.period;
    }
    along.first = floor_to_int(start);
    along.count = (int64_t)(2 * reach) + 3;
    along.count = along.chunks ? MIN(along.count, along.chunks) : along.count;
    if (shape->domain == LOAM_DOMAIN_BOUNDED) {
        const int64_t end = MIN(along.first + along.count, last_sample(cells, level + CHUNK_SHIFT));
        along.first = MAX(along.first, 0);
        along.count = MAX(end - along.first, 0);
    }
    return along;
}

// The chunk at a step along the axis, and how many chunks lie between it and the viewer.
static double gap_to(const ring_axis *along, int64_t step, int32_t *index)
{
    const int64_t chunk_index = along->chunks ? (along->first + step) % along->chunks : along->first + step;
    const double width = along->chunks ? MIN(along->period - (double)chunk_index, 1.0) : 1;
    const double offset = (double)chunk_index + width / 2 - along->centre;
    *index = (int32_t)CLAMP(chunk_index, INT32_MIN, INT32_MAX);
    return MAX(fabs(along->chunks ? remainder(offset, along->period) : offset) - width / 2, 0.0);
}

static bool add_ring(const planning *work, const terrain *land, int32_t level, loam_vec3 local, double metres,
                     loam_error *error)
{
    const grid *shape = &land->grid;
    const double side = (double)((int64_t)CHUNK_CELLS << level);
    // Two more samples, for the normals at the ring's edge.
    const double margin = 2.0 / CHUNK_CELLS;
    const ring_axis across = ring_axis_of(shape, shape->cells.x, level, (local.x - shape->corner.x) / shape->cell.x,
                                          MIN(metres / (side * shape->cell.x), work->widest_ring) + margin);
    const ring_axis down = ring_axis_of(shape, shape->cells.z, level, (local.z - shape->corner.z) / shape->cell.z,
                                        MIN(metres / (side * shape->cell.z), work->widest_ring) + margin);
    for (int64_t i = 0; i < across.count * down.count; i++) {
        loam_chunk_key key = {.level = level};
        const double x = gap_to(&across, i % across.count, &key.x);
        const double z = gap_to(&down, i / across.count, &key.z);
        const bool is_inside = x * x / (across.reach * across.reach) + z * z / (down.reach * down.reach) <= 1;
        // Measured in its own level's chunks, so that each level spreads outwards in step, the coarser a little ahead.
        if (is_inside && lm_grid_has_chunk(shape, key) &&
            !add(work, land, key, sqrt(x * x + z * z) - 0.01 * level, error)) {
            return false;
        }
    }
    return true;
}

static double ring_metres(const loam_stream_viewer *viewer, int32_t level)
{
    return MIN(ldexp(viewer->radius, level), MAX(viewer->horizon, viewer->radius));
}

static bool add_rings(const planning *work, const terrain *land, const loam_stream_viewer *viewer, loam_error *error)
{
    const placement *placed = land->placement;
    const loam_vec3 local = loam_to_local(&placed->transform, viewer->position);
    bool done = true;
    for (int32_t level = 0; done && level < land->levels; level++) {
        done = add_ring(work, land, level, local, ring_metres(viewer, level), error);
    }
    return done;
}

static bool add_viewer(const planning *work, const terrain_list *list, int32_t most_levels,
                       const loam_stream_viewer *viewer, loam_error *error)
{
    const loam_vec2 place = {viewer->position.x, viewer->position.z};
    const loam_rect area = rect_widened((loam_rect){place, place}, ring_metres(viewer, most_levels - 1));
    const rect_entry *entry = NULL;
    FOR_EACH_IN_TREE (entry, list->tree, rect_meets, &area) {
        const terrain *land = lm_terrain_list_find(list, (uint32_t)entry->item);
        if (land->kind != &lm_voxel_kind && !add_rings(work, land, viewer, error)) {
            return false;
        }
    }
    return true;
}

// The fill of voxels is quick to make, so only the edits near each viewer are loaded ahead.
static bool add_voxels(const planning *work, const terrain *land, const loam_stream_viewer *viewers, size_t count,
                       loam_error *error)
{
    const placement *placed = land->placement;
    key_list written = {.allocator = &work->world->desc.allocator};
    rect_tree eyes = {lm_allocate(written.allocator, count, sizeof(rect_entry), error), 0};
    bool done = eyes.entries && lm_list_written(land, NULL, NULL, &written, error);
    for (; done && eyes.count < count; eyes.count++) {
        const loam_vec3 local = loam_to_local(&placed->transform, viewers[eyes.count].position);
        const loam_rect spot = {{local.x, local.z}, {local.x, local.z}};
        eyes.entries[eyes.count] =
            (rect_entry){.bounds = rect_widened(spot, viewers[eyes.count].radius), .item = eyes.count};
    }
    lm_rect_tree_sort(eyes);
    lm_rect_tree_build(eyes);
    for (size_t i = 0; done && i < written.count; i++) {
        const loam_box box = chunk_bounds(&land->grid.lattice, written.keys[i]);
        const loam_rect area = {{box.min.x, box.min.z}, {box.max.x, box.max.z}};
        const rect_entry *eye = NULL;
        FOR_EACH_IN_TREE (eye, eyes, rect_meets, &area) {
            const loam_stream_viewer *viewer = &viewers[eye->item];
            const double gap = sqrt(square_to_box(loam_to_local(&placed->transform, viewer->position), box));
            done = done &&
                   (gap > viewer->radius || add(work, land, written.keys[i], gap / (box.max.x - box.min.x), error));
        }
    }
    lm_release(written.allocator, eyes.entries);
    lm_key_list_free(&written);
    return done;
}

static int compare_urgency(const void *first, const void *second)
{
    const float a = ((const wanted_chunk *)first)->urgency;
    const float b = ((const wanted_chunk *)second)->urgency;
    return (a > b) - (a < b);
}

static int compare_places(const void *first, const void *second)
{
    const int order = memcmp(first, second, offsetof(wanted_chunk, urgency));
    return order ? order : compare_urgency(first, second);
}

// Leaves each chunk once, with the urgency that its nearest viewer gives it.
static void sort_plan(stream_plan *plan)
{
    qsort(plan->chunks, plan->count, sizeof *plan->chunks, compare_places);
    size_t kept = 1;
    for (size_t i = 1; i < plan->count; i++) {
        if (memcmp(&plan->chunks[i], &plan->chunks[kept - 1], offsetof(wanted_chunk, urgency)) != 0) {
            plan->chunks[kept++] = plan->chunks[i];
        }
    }
    plan->count = kept;
    qsort(plan->chunks, plan->count, sizeof *plan->chunks, compare_urgency);
}

// Marks the resident chunks as wanted and drops them from the plan, which ends where the budget does.
static void keep_what_is_resident(const planning *work)
{
    pager *pages = &work->world->pager;
    stream_plan *plan = work->plan;
    const uint32_t number = ++pages->plans;
    const uint64_t resident = pages->resident_chunks;
    const uint64_t usual_size = MAX(pages->resident_bytes / MAX(resident, 1), sizeof(height_chunk));
    uint64_t bytes = 0;
    size_t missing = 0;
    size_t next = 0;
    for (; next < plan->count && (bytes += usual_size) <= work->budget; next++) {
        const terrain *land = lm_world_find(work->world, (loam_terrain){plan->chunks[next].terrain}, NULL);
        page *held = land ? ready_page(land, plan->chunks[next].key) : NULL;
        if (held) {
            held->wanted_by = number;
        }
        if (!held || !held->chunk) {
            plan->chunks[missing++] = plan->chunks[next];
        }
    }
    if (next < plan->count && !atomic_exchange(&pages->has_warned_of_budget, true)) {
        lm_log(&work->world->desc.log, LOAM_LOG_WARNING,
               "the viewers need about %.0f MB of ground, more than three quarters of the memory budget; "
               "the farthest is not streamed",
               (double)(plan->count * usual_size) / 1e6);
    }
    plan->count = missing;
    pages->oldest_plan = number;
}

bool lm_stream_plan(loam_world *world, const loam_stream_viewer *viewers, size_t count, stream_plan *plan,
                    loam_error *error)
{
    planning work = {.world = world, .plan = plan, .budget = world->desc.memory_budget / 4 * 3};
    work.widest_ring = MIN(sqrt((double)work.budget / (double)sizeof(height_chunk) / PI) + 1, 512.0);
    const reader scope = reader_begin(world);
    const terrain_list *list = world->terrains;
    bool done = true;
    int32_t most_levels = 1;
    for (int32_t i = 0; done && i < list->count; i++) {
        const terrain *land = list->items[i];
        most_levels = MAX(most_levels, land->levels);
        if (land->kind == &lm_voxel_kind) {
            done = add_voxels(&work, land, viewers, count, error);
        } else if (land->grid.domain != LOAM_DOMAIN_ENDLESS) {
            done = add(&work, land, (loam_chunk_key){.level = land->levels - 1}, -1, error);
        }
    }
    for (size_t i = 0; done && i < count; i++) {
        done = add_viewer(&work, list, most_levels, &viewers[i], error);
    }
    if (done && plan->count > 0) {
        sort_plan(plan);
    }
    if (done) {
        keep_what_is_resident(&work);
    }
    reader_end(&scope);
    return done;
}
