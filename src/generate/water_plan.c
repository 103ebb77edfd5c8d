#include "generate/water_plan.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/text/json.h"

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
    for (; done && hollow.count < MOST_SPINE_POINTS && (next || hollow.count < 2); hollow.count++) {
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
