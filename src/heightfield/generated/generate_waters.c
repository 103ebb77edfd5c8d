// Lists a generated terrain's rivers and lakes. Rivers come from the generator's plan. The shores of lakes are traced
// on the ground as it is now.
#include <loam/waters.h>

#include "base/error.h"
#include "base/maths/rect.h"
#include "base/memory.h"
#include "heightfield/generated/generate.h"
#include "heightfield/samples.h"

#include <assert.h>

enum {
    WIDEST_LAKE_WINDOW = 768 ///< Samples along a side. A larger lake is traced on a coarser level.
};

/// The result being built. The arrays move as they grow, so each river and lake only counts its points until
/// link_points gives it a pointer.
typedef struct water_list {
    loam_waters shown;
    loam_allocator allocator;
    loam_river *rivers;
    loam_lake *lakes;
    loam_river_point *points;
    loam_vec3 *shores;
    size_t point_count, shore_count;
    size_t river_capacity, lake_capacity, point_capacity, shore_capacity;
} water_list;

typedef struct listing {
    const terrain *land;
    const loam_rect *area;
    bool is_one_period; ///< The plan is being repeated round a torus, so its parts beyond the seam are left out.
    loam_transform transform;
    water_list *list;
    loam_error *error;
} listing;

void loam_waters_destroy(loam_waters *waters)
{
    if (waters) {
        water_list *list = (water_list *)waters;
        const loam_allocator allocator = list->allocator;
        lm_release(&allocator, list->rivers);
        lm_release(&allocator, list->lakes);
        lm_release(&allocator, list->points);
        lm_release(&allocator, list->shores);
        lm_release(&allocator, list);
    }
}

static loam_vec3 in_world(const listing *work, loam_vec2 place, double y)
{
    return loam_to_world(&work->transform, (loam_vec3){place.x, y, place.z});
}

static bool add_river(const listing *work, const river_point *from, size_t count, loam_vec2 shift)
{
    water_list *list = work->list;
    loam_river *rivers = lm_reserve(&list->allocator, list->rivers, &list->river_capacity,
                                    (size_t)list->shown.river_count + 1, sizeof *rivers, work->error);
    list->rivers = rivers ? rivers : list->rivers;
    loam_river_point *points = rivers ? lm_reserve(&list->allocator, list->points, &list->point_capacity,
                                                   list->point_count + count, sizeof *points, work->error)
                                      : NULL;
    if (!points) {
        return false;
    }
    list->points = points;
    for (size_t i = 0; i < count; i++) {
        const loam_vec2 place = {from[i].place.x + shift.x, from[i].place.z + shift.z};
        points[list->point_count++] =
            (loam_river_point){.point = in_world(work, place, from[i].level), .width = from[i].width};
    }
    rivers[list->shown.river_count++] = (loam_river){.count = (int32_t)count};
    return true;
}

static bool is_listed(const listing *work, loam_vec2 place, loam_vec2 shift)
{
    const loam_vec2 moved = {place.x + shift.x, place.z + shift.z};
    return lm_listing_holds(work->land, work->area, moved, in_world(work, moved, 0)) &&
           (!work->is_one_period || lm_listing_holds(work->land, NULL, place, (loam_vec3){0}));
}

// Each unbroken run of a river's points within the area is listed as one river.
static bool add_rivers(const listing *work, const water_plan *plan, loam_vec2 shift)
{
    for (size_t first = 0, end; first < plan->point_count; first = MAX(end, first + 1)) {
        end = first;
        while (end < plan->point_count && (end == first || !plan->points[end].is_source) &&
               is_listed(work, plan->points[end].place, shift)) {
            end++;
        }
        if (end - first > 1 && !add_river(work, plan->points + first, end - first, shift)) {
            return false;
        }
    }
    return true;
}

/// The samples round a lake, for a flood fill. Those on the window's edge are never marked.
typedef struct lake_samples {
    loam_window window;
    int32_t level;
    loam_vec2 corner, cell; ///< Of the window's samples, in local metres.
    float *heights, *water;
    int32_t *queue;
    uint8_t *marks; ///< 1 on the lake.
} lake_samples;

static lake_samples samples_round(const terrain *land, const lake_plan *hollow)
{
    const grid *shape = &land->grid;
    loam_rect bounds = EMPTY_RECT;
    for (int32_t i = 0; i < hollow->count; i++) {
        bounds = rect_joined(bounds, hollow->spine[i]);
    }
    const loam_vec2 size = {bounds.max.x - bounds.min.x + 2 * hollow->radius,
                            bounds.max.z - bounds.min.z + 2 * hollow->radius};
    lake_samples samples = {.cell = shape->cell};
    while (fmax(size.x, size.z) > WIDEST_LAKE_WINDOW * samples.cell.x && samples.level < land->levels - 1) {
        samples.level++;
        samples.cell = (loam_vec2){2 * samples.cell.x, 2 * samples.cell.z};
    }
    samples.window = (loam_window){floor_to_int((bounds.min.x - hollow->radius - shape->corner.x) / samples.cell.x) - 1,
                                   floor_to_int((bounds.min.z - hollow->radius - shape->corner.z) / samples.cell.z) - 1,
                                   (int32_t)CLAMP(size.x / samples.cell.x, 0, WIDEST_LAKE_WINDOW) + 4,
                                   (int32_t)CLAMP(size.z / samples.cell.z, 0, WIDEST_LAKE_WINDOW) + 4};
    samples.corner = (loam_vec2){shape->corner.x + (double)samples.window.x * samples.cell.x,
                                 shape->corner.z + (double)samples.window.z * samples.cell.z};
    return samples;
}

static loam_vec2 place_of(const lake_samples *samples, int32_t sample)
{
    const int32_t column = sample % samples->window.width, row = sample / samples->window.width;
    return (loam_vec2){samples->corner.x + column * samples->cell.x, samples->corner.z + row * samples->cell.z};
}

static double depth_of(const lake_samples *samples, int32_t sample)
{
    return (double)samples->water[sample] - samples->heights[sample];
}

// Water runs on into rivers at both ends, so the lake is cut off at its radius.
static bool may_be_lake(const terrain *land, const lake_samples *samples, const lake_plan *hollow, int32_t sample)
{
    const int32_t column = sample % samples->window.width, row = sample / samples->window.width;
    const loam_vec2 place = place_of(samples, sample);
    if (depth_of(samples, sample) <= 0 || column == 0 || row == 0 || column == samples->window.width - 1 ||
        row == samples->window.depth - 1 ||
        (land->grid.domain == LOAM_DOMAIN_BOUNDED && !lm_listing_holds(land, NULL, place, (loam_vec3){0}))) {
        return false;
    }
    return distance_to_spine(hollow->spine, hollow->count, place) < hollow->radius;
}

// Flood-fills the lake from its deepest sample. Returns that sample, or -1 where the lake is dry.
static int32_t mark_lake(const terrain *land, const lake_samples *samples, const lake_plan *hollow)
{
    const int32_t width = samples->window.width, steps[4] = {-1, 1, -width, width};
    int32_t deepest = -1, count = 0;
    for (int32_t sample = 0; sample < width * samples->window.depth; sample++) {
        if ((deepest < 0 || depth_of(samples, sample) > depth_of(samples, deepest)) &&
            may_be_lake(land, samples, hollow, sample)) {
            deepest = sample;
        }
    }
    if (deepest >= 0) {
        samples->marks[samples->queue[count++] = deepest] = 1;
    }
    for (int32_t i = 0; i < 4 * count; i++) {
        const int32_t other = samples->queue[i / 4] + steps[i % 4];
        if (!samples->marks[other] && may_be_lake(land, samples, hollow, other)) {
            samples->marks[samples->queue[count++] = other] = 1;
        }
    }
    return deepest;
}

// Adds the point where the ground meets the water, between a sample on the lake and one that is not.
static bool add_shore_point(const listing *work, const lake_samples *samples, int32_t wet, int32_t dry, float level)
{
    water_list *list = work->list;
    loam_vec3 *shores = lm_reserve(&list->allocator, list->shores, &list->shore_capacity, list->shore_count + 1,
                                   sizeof *shores, work->error);
    if (!shores) {
        return false;
    }
    const double depth = depth_of(samples, wet), rise = (double)samples->heights[dry] - samples->heights[wet];
    const double share = rise >= depth ? depth / rise : 0;
    const loam_vec2 from = place_of(samples, wet), to = place_of(samples, dry);
    list->shores = shores;
    shores[list->shore_count++] =
        in_world(work, (loam_vec2){from.x + (to.x - from.x) * share, from.z + (to.z - from.z) * share}, level);
    return true;
}

// Contour tracing: walks the edges between wet and dry samples with the lake on the right, from the top of its first
// sample.
static bool trace_shore(const listing *work, const lake_samples *samples, float level)
{
    const int32_t width = samples->window.width, steps[4] = {-width, 1, width, -1};
    int32_t start = 0;
    while (!samples->marks[start]) {
        start++;
    }
    int32_t sample = start, side = 0;
    do {
        if (!add_shore_point(work, samples, sample, sample + steps[side], level)) {
            return false;
        }
        const int32_t ahead = sample + steps[(side + 1) % 4];
        if (!samples->marks[ahead]) {
            side = (side + 1) % 4;
        } else if (samples->marks[ahead + steps[side]]) {
            sample = ahead + steps[side];
            side = (side + 3) % 4;
        } else {
            sample = ahead;
        }
    } while (sample != start || side != 0);
    return true;
}

static bool trace_lake(const listing *work, const lake_samples *samples, const lake_plan *hollow)
{
    water_list *list = work->list;
    const int32_t deepest = mark_lake(work->land, samples, hollow);
    if (deepest < 0) {
        return true;
    }
    loam_lake *lakes = lm_reserve(&list->allocator, list->lakes, &list->lake_capacity,
                                  (size_t)list->shown.lake_count + 1, sizeof *lakes, work->error);
    list->lakes = lakes ? lakes : list->lakes;
    const size_t first = list->shore_count;
    const float level = samples->water[deepest];
    if (!lakes || !trace_shore(work, samples, level)) {
        return false;
    }
    lakes[list->shown.lake_count++] = (loam_lake){.level = in_world(work, place_of(samples, deepest), level).y,
                                                  .count = (int32_t)(list->shore_count - first)};
    return true;
}

static bool add_lake(const listing *work, lake_plan hollow, loam_vec2 shift)
{
    const terrain *land = work->land;
    assert(hollow.count >= 2 && hollow.count <= MOST_SPINE_POINTS);
    const loam_vec2 first = hollow.spine[0], last = hollow.spine[hollow.count - 1];
    if (!is_listed(work, (loam_vec2){(first.x + last.x) / 2, (first.z + last.z) / 2}, shift)) {
        return true;
    }
    for (int32_t i = 0; i < hollow.count; i++) {
        hollow.spine[i] = (loam_vec2){hollow.spine[i].x + shift.x, hollow.spine[i].z + shift.z};
    }
    lake_samples samples = samples_round(land, &hollow);
    const size_t count = (size_t)samples.window.width * (size_t)samples.window.depth;
    samples.heights = lm_allocate_zeroed(&work->list->allocator, count, 3 * sizeof(float) + 1, work->error);
    if (!samples.heights) {
        return false;
    }
    samples.water = samples.heights + count;
    samples.queue = (int32_t *)(samples.water + count);
    samples.marks = (uint8_t *)(samples.queue + count);
    const bool done =
        lm_window_check(samples.window, samples.level, work->error) &&
        lm_samples_read(land, NULL, LOAM_CHANNEL_HEIGHT, samples.level, samples.window, samples.heights, work->error) &&
        lm_samples_read(land, NULL, LOAM_CHANNEL_WATER, samples.level, samples.window, samples.water, work->error) &&
        trace_lake(work, &samples, &hollow);
    lm_release(&work->list->allocator, samples.heights);
    return done;
}

static bool add_plan(const listing *work, const water_plan *plan, loam_vec2 shift)
{
    bool done = add_rivers(work, plan, shift);
    for (size_t i = 0; done && i < plan->lake_count; i++) {
        done = add_lake(work, plan->lakes[i], shift);
    }
    return done;
}

// A saved plan holds one period of a torus, and a little more.
static bool add_saved_plan(const listing *work, loam_rect local)
{
    const grid *shape = &work->land->grid;
    const water_plan *plan = &work->land->generated->waters;
    if (shape->domain != LOAM_DOMAIN_TORUS || !work->area) {
        return add_plan(work, plan, (loam_vec2){0, 0});
    }
    const loam_vec2 size = {shape->cells.x * shape->cell.x, shape->cells.z * shape->cell.z};
    bool done = true;
    for (int64_t z = floor_to_int((local.min.z - shape->corner.z) / size.z);
         done && shape->corner.z + (double)z * size.z <= local.max.z; z++) {
        for (int64_t x = floor_to_int((local.min.x - shape->corner.x) / size.x);
             done && shape->corner.x + (double)x * size.x <= local.max.x; x++) {
            listing period = *work;
            period.is_one_period = true;
            done = add_plan(&period, plan, (loam_vec2){(double)x * size.x, (double)z * size.z});
        }
    }
    return done;
}

static bool add_waters(const listing *work)
{
    const terrain *land = work->land;
    const generated *made = land->generated;
    loam_rect local;
    if (!lm_listing_area(land, work->area, 65536 * land->grid.cell.x, &local, work->error)) {
        return false;
    }
    if (!made || local.min.x > local.max.x || local.min.z > local.max.z) {
        return true;
    }
    if (!made->maker && has_user_functions(made)) {
        return add_saved_plan(work, local);
    }
    generator *maker = made->maker ? made->maker : lm_generator_create(&made->desc, &land->world->desc, work->error);
    water_plan plan = {0};
    const bool done =
        maker && lm_generator_plan_waters(maker, local, &plan, work->error) && add_plan(work, &plan, (loam_vec2){0, 0});
    lm_water_plan_free(made->allocator, &plan);
    lm_generator_destroy(made->maker ? NULL : maker);
    return done;
}

static void link_points(water_list *list)
{
    size_t point = 0, shore = 0;
    for (int32_t i = 0; i < list->shown.river_count; point += (size_t)list->rivers[i++].count) {
        list->rivers[i].points = list->points + point;
    }
    for (int32_t i = 0; i < list->shown.lake_count; shore += (size_t)list->lakes[i++].count) {
        list->lakes[i].outline = list->shores + shore;
    }
    list->shown.rivers = list->rivers;
    list->shown.lakes = list->lakes;
}

loam_waters *loam_waters_create(const loam_world *world, loam_terrain handle, const loam_rect *area, loam_error *error)
{
    terrain *land = lm_terrain_acquire(world, handle, error);
    water_list *list = land ? lm_allocate_zeroed(&world->desc.allocator, 1, sizeof *list, error) : NULL;
    if (list) {
        list->allocator = world->desc.allocator;
        const listing work = {
            .land = land, .area = area, .transform = lm_terrain_transform(land), .list = list, .error = error};
        if (add_waters(&work)) {
            link_points(list);
        } else {
            loam_waters_destroy(&list->shown);
            list = NULL;
        }
    }
    lm_terrain_release(land);
    return (loam_waters *)list;
}
