// Gathering the chunks that the viewers need into one list, most urgent first, within the memory budget.
#include "world/streaming/stream_plan.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

// Nearly all streamed chunks belong to heightfields, so their size is used to estimate how many fit in the budget.
static size_t usual_chunk_size(const loam_world *world)
{
    return world->kinds[LOAM_KIND_HEIGHTFIELD]->least_chunk_size;
}

bool lm_stream_want(const stream_planner *work, const terrain *land, loam_chunk_key key, double urgency,
                    loam_error *error)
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

static bool add_viewer(const stream_planner *work, const terrain_list *list, int32_t most_levels,
                       const loam_stream_viewer *viewer, loam_error *error)
{
    const loam_vec2 place = {viewer->position.x, viewer->position.z};
    const loam_rect area = rect_widened((loam_rect){place, place}, ring_metres(viewer, most_levels - 1));
    const rect_entry *entry = NULL;
    FOR_EACH_IN_TREE (entry, list->tree, rect_meets, &area) {
        const terrain *land = lm_terrain_list_find(list, (uint32_t)entry->item);
        const kind_streaming *streaming = land->kind->streaming;
        if (streaming->plan_viewer && !streaming->plan_viewer(work, land, viewer, error)) {
            return false;
        }
    }
    return true;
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

// Cuts the plan off where the budget ends, pins the pages within it, and leaves only the chunks that must be loaded.
static void pin_resident_chunks(const stream_planner *work)
{
    pager *pages = &work->world->pager;
    stream_plan *plan = work->plan;
    const uint32_t number = ++pages->plans;
    const uint64_t resident = pages->resident_chunks;
    const uint64_t usual_size = MAX(pages->resident_bytes / MAX(resident, 1), usual_chunk_size(work->world));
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
    stream_planner work = {.world = world, .plan = plan, .budget = world->desc.memory_budget / 4 * 3};
    work.widest_ring = MIN(sqrt((double)work.budget / (double)usual_chunk_size(world) / PI) + 1, 512.0);
    const reader scope = reader_begin(world);
    const terrain_list *list = world->terrains;
    bool done = true;
    int32_t most_levels = 1;
    for (int32_t i = 0; done && i < list->count; i++) {
        const terrain *land = list->items[i];
        most_levels = MAX(most_levels, land->levels);
        done = land->kind->streaming->plan_terrain(&work, land, viewers, count, error);
    }
    for (size_t i = 0; done && i < count; i++) {
        done = add_viewer(&work, list, most_levels, &viewers[i], error);
    }
    if (done && plan->count > 0) {
        sort_plan(plan);
    }
    if (done) {
        pin_resident_chunks(&work);
    }
    reader_end(&scope);
    return done;
}
