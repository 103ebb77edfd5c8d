// Lists the rivers and lakes of an area as a water plan. The reaches of level 0 are joined end to end into rivers.
#include "generate/v1/water.h"

#include "base/maths/maths.h"
#include "base/memory.h"
#include "generate/v1/user_functions.h"

#include <stdlib.h>

typedef struct river_link {
    reach stream;
    struct river_link *next; ///< The link that continues the same river downstream.
    bool is_fed;             ///< Another link has this one as its `next`.
} river_link;

typedef struct water_search {
    drainage *land;
    water_plan *plan;
    river_link *links;
    size_t count, capacity;
    bool failed;
    loam_error *error;
} water_search;

static loam_vec2 to_local(const landform *form, loam_vec2 place)
{
    return (loam_vec2){place.x + form->centre.x, place.z + form->centre.z};
}

static void note_reach(void *context, const reach *stream)
{
    water_search *work = context;
    if (work->failed || !lm_is_river(work->land, stream)) {
        return;
    }
    river_link *links =
        lm_reserve(work->land->allocator, work->links, &work->capacity, work->count + 1, sizeof *links, work->error);
    work->failed = !links;
    if (links) {
        work->links = links;
        links[work->count++] = (river_link){.stream = *stream};
    }
}

_Static_assert((int)LONGEST_SPINE <= MOST_SPINE_POINTS, "a plan holds the whole spine of a lake");

static void note_lake(void *context, const lake *hollow)
{
    water_search *work = context;
    lake_plan planned = {.count = hollow->count, .radius = lm_lake_radius(work->land)};
    for (int32_t i = 0; i < hollow->count; i++) {
        planned.spine[i] = to_local(work->land->form, basin_to_land(work->land, hollow->spine[i]));
    }
    work->failed = work->failed || !lm_water_plan_add_lake(work->land->allocator, work->plan, planned, work->error);
}

static int compare_starts(const void *first, const void *second)
{
    const loam_vec2 a = ((const river_link *)first)->stream.start, b = ((const river_link *)second)->stream.start;
    return a.x != b.x ? (a.x > b.x) - (a.x < b.x) : (a.z > b.z) - (a.z < b.z);
}

// The link that starts where a reach ends, or NULL. The links must be sorted by compare_starts.
static river_link *link_after(const water_search *work, const reach *stream)
{
    const double slack = 1e-4, x = stream->start.x + stream->chord.x, z = stream->start.z + stream->chord.z;
    size_t low = 0;
    for (size_t high = work->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (work->links[middle].stream.start.x < x - slack) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (; low < work->count && work->links[low].stream.start.x <= x + slack; low++) {
        if (fabs(work->links[low].stream.start.z - z) <= slack) {
            return &work->links[low];
        }
    }
    return NULL;
}

static bool trace_river(const water_search *work, const river_link *source)
{
    const landform *form = work->land->form;
    float level = INFINITY;
    for (const river_link *link = source; link; link = link->next) {
        course_point course[COURSE_POINTS];
        lm_river_course(work->land, &link->stream, course);
        for (int32_t i = link != source; i < COURSE_POINTS; i++) {
            const loam_vec2 place = course[i].place;
            if (course[i].level <= 0 && i > 0) {
                return true;
            }
            const float reshaped = lm_apply_after(form, course[i].level, place.x, place.z);
            level = MIN(reshaped, level);
            const river_point point = {to_local(form, place), level, course[i].width, link == source && i == 0};
            if (!lm_check_user_height(form, reshaped, place, work->error) ||
                !lm_water_plan_add_point(work->land->allocator, work->plan, point, work->error)) {
                return false;
            }
        }
    }
    return true;
}

static bool trace_rivers(water_search *work)
{
    if (work->count > 0) {
        qsort(work->links, work->count, sizeof *work->links, compare_starts);
    }
    for (size_t i = 0; i < work->count; i++) {
        river_link *link = &work->links[i];
        link->next = link->stream.main_stem ? link_after(work, &link->stream) : NULL;
        if (link->next) {
            link->next = link->next->is_fed ? NULL : link->next;
        }
        if (link->next) {
            link->next->is_fed = true;
        }
    }
    bool done = true;
    for (size_t i = 0; done && i < work->count; i++) {
        done = work->links[i].is_fed || trace_river(work, &work->links[i]);
    }
    return done;
}

bool lm_list_waters(drainage *land, loam_rect area, water_plan *plan, loam_error *error)
{
    const cell_rect cells = lm_cells_over(land, 0, area_to_land(land->form, area), REACH_STRAY);
    water_search work = {.land = land, .plan = plan, .error = error};
    const bool done = (!land->has_lakes || lm_visit_lakes(land, cells, note_lake, &work, error)) &&
                      (!land->has_rivers || lm_visit_reaches(land, 0, cells, note_reach, &work, error)) &&
                      !work.failed && trace_rivers(&work);
    lm_release(land->allocator, work.links);
    return done;
}
