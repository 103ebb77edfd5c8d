#include "generate/v1/water_plan.h"

#include "generate/v1/water.h"

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"
#include "base/text/json.h"

#include <stdlib.h>

bool lm_water_plan_add_point(const loam_allocator *allocator, water_plan *plan, river_point point, loam_error *error)
{
    river_point *points =
        lm_reserve(allocator, plan->points, &plan->point_capacity, plan->point_count + 1, sizeof point, error);
    if (points) {
        plan->points = points;
        points[plan->point_count++] = point;
    }
    return points != NULL;
}

bool lm_water_plan_add_lake(const loam_allocator *allocator, water_plan *plan, lake_plan hollow, loam_error *error)
{
    lake_plan *lakes =
        lm_reserve(allocator, plan->lakes, &plan->lake_capacity, plan->lake_count + 1, sizeof hollow, error);
    if (lakes) {
        plan->lakes = lakes;
        lakes[plan->lake_count++] = hollow;
    }
    return lakes != NULL;
}

void lm_water_plan_free(const loam_allocator *allocator, water_plan *plan)
{
    lm_release(allocator, plan->points);
    lm_release(allocator, plan->lakes);
    *plan = (water_plan){0};
}

typedef struct river_link {
    reach stream;
    struct river_link *next; ///< Where the same river goes on.
    bool is_fed;             ///< Another link goes on into this one.
} river_link;

typedef struct survey {
    drainage *land;
    water_plan *plan;
    river_link *links;
    size_t count, capacity;
    bool failed;
    loam_error *error;
} survey;

static loam_vec2 to_local(const landform *form, loam_vec2 place)
{
    return (loam_vec2){place.x + form->centre.x, place.z + form->centre.z};
}

static void note_reach(void *context, const reach *stream)
{
    survey *work = context;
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

static void note_lake(void *context, const lake *hollow)
{
    survey *work = context;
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

// The link that starts where another ends, among links in order of x.
static river_link *link_after(const survey *work, const reach *stream)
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

static bool trace_river(const survey *work, const river_link *source)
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
            if (!lm_check_own_height(form, reshaped, place, work->error) ||
                !lm_water_plan_add_point(work->land->allocator, work->plan, point, work->error)) {
                return false;
            }
        }
    }
    return true;
}

static bool trace_rivers(survey *work)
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

bool lm_water_plan_make(drainage *land, loam_rect area, water_plan *plan, loam_error *error)
{
    const loam_vec2 centre = land->form->centre;
    const loam_rect metres = {{area.min.x - centre.x, area.min.z - centre.z},
                              {area.max.x - centre.x, area.max.z - centre.z}};
    const cell_rect cells = lm_cells_over(land, 0, metres, REACH_STRAY);
    survey work = {.land = land, .plan = plan, .error = error};
    const bool done = (!land->has_lakes || lm_visit_lakes(land, cells, note_lake, &work, error)) &&
                      (!land->has_rivers || lm_visit_reaches(land, 0, cells, note_reach, &work, error)) &&
                      !work.failed && trace_rivers(&work);
    lm_release(land->allocator, work.links);
    return done;
}

static bool add_numbers(cJSON *list, const double *numbers, int32_t count)
{
    bool done = true;
    for (int32_t i = 0; done && i < count; i++) {
        done = lm_json_add(list, NULL, lm_json_number(numbers[i]));
    }
    return done;
}

// A river is a list of x, z, level and width for each point; a lake is its radius, and then x and z along its spine.
cJSON *lm_water_plan_to_json(const water_plan *plan)
{
    cJSON *saved = cJSON_CreateObject(), *list = NULL;
    cJSON *rivers = cJSON_AddArrayToObject(saved, "rivers"), *lakes = cJSON_AddArrayToObject(saved, "lakes");
    bool done = rivers && lakes;
    for (size_t i = 0; done && i < plan->point_count; i++) {
        const river_point point = plan->points[i];
        done = (!point.is_source || lm_json_add(rivers, NULL, list = cJSON_CreateArray())) &&
               add_numbers(list, (double[]){point.place.x, point.place.z, point.level, point.width}, 4);
    }
    for (size_t i = 0; done && i < plan->lake_count; i++) {
        const lake_plan *hollow = &plan->lakes[i];
        done = lm_json_add(lakes, NULL, list = cJSON_CreateArray()) && add_numbers(list, &hollow->radius, 1);
        for (int32_t point = 0; done && point < hollow->count; point++) {
            done = add_numbers(list, (double[]){hollow->spine[point].x, hollow->spine[point].z}, 2);
        }
    }
    if (!done) {
        cJSON_Delete(saved);
    }
    return done ? saved : NULL;
}

static bool take_numbers(const cJSON **next, double *numbers, int32_t count, loam_error *error)
{
    for (int32_t i = 0; i < count; i++, *next = (*next)->next) {
        numbers[i] = cJSON_GetNumberValue(*next);
        if (!*next || !(fabs(numbers[i]) <= 1e12)) {
            return FAIL(error, LOAM_ERROR_ARGUMENT, "a river or a lake lacks a number");
        }
    }
    return true;
}

static bool read_river(const loam_allocator *allocator, const cJSON *list, water_plan *plan, loam_error *error)
{
    for (const cJSON *next = list->child; next;) {
        const bool is_source = next == list->child;
        double read[4];
        if (!take_numbers(&next, read, 4, error) ||
            !lm_water_plan_add_point(
                allocator, plan, (river_point){{read[0], read[1]}, (float)read[2], (float)read[3], is_source}, error)) {
            return false;
        }
    }
    return true;
}

static bool read_lake(const loam_allocator *allocator, const cJSON *list, water_plan *plan, loam_error *error)
{
    lake_plan hollow = {0};
    const cJSON *next = list->child;
    bool done = take_numbers(&next, &hollow.radius, 1, error);
    for (; done && hollow.count < LONGEST_SPINE && (next || hollow.count < 2); hollow.count++) {
        double read[2] = {0};
        done = take_numbers(&next, read, 2, error);
        hollow.spine[hollow.count] = (loam_vec2){read[0], read[1]};
    }
    return done && lm_water_plan_add_lake(allocator, plan, hollow, error);
}

bool lm_water_plan_from_json(const loam_allocator *allocator, const cJSON *saved, water_plan *plan, loam_error *error)
{
    const cJSON *rivers = cJSON_GetObjectItemCaseSensitive(saved, "rivers");
    const cJSON *lakes = cJSON_GetObjectItemCaseSensitive(saved, "lakes");
    bool done = true;
    for (const cJSON *list = rivers ? rivers->child : NULL; done && list; list = list->next) {
        done = read_river(allocator, list, plan, error);
    }
    for (const cJSON *list = lakes ? lakes->child : NULL; done && list; list = list->next) {
        done = read_lake(allocator, list, plan, error);
    }
    return done;
}
