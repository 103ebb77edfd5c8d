#include "world/streaming/streamer.h"

#include "base/error.h"
#include "base/memory.h"
#include "world/streaming/stream_plan.h"

#include <assert.h>

/// A new plan is made once a viewer has moved this share of its radius.
#define REPLAN_FRACTION (1.0 / 32)
/// Seconds after which a file that was missing or could not be read is asked for again.
#define RETRY_DELAY 1.0

void lm_streamer_destroy(loam_world *world)
{
    streamer *stream = &world->streamer;
    lm_mutex_lock(&stream->mutex);
    stream->is_closing = true;
    lm_signal_wake_all(&stream->changed);
    lm_mutex_unlock(&stream->mutex);
    for (int32_t i = 0; i < stream->thread_count; i++) {
        lm_thread_join(stream->threads[i]);
    }
    lm_release(&world->desc.allocator, stream->viewers);
    lm_release(&world->desc.allocator, stream->plan.chunks);
    lm_signal_destroy(&stream->changed);
    lm_mutex_destroy(&stream->mutex);
}

static double retry_delay(loam_code code)
{
    if (code == LOAM_ERROR_PENDING) {
        return 0;
    }
    return code == LOAM_ERROR_MISSING || code == LOAM_ERROR_FILE ? RETRY_DELAY : (double)INFINITY;
}

// Loads one chunk. After a failure that may pass, it returns the seconds to wait before a retry. Otherwise INFINITY.
static double load(loam_world *world, wanted_chunk wanted, bool is_planned)
{
    reader scope = reader_begin(world);
    loam_error error = {0};
    const terrain *land = lm_world_find(world, (loam_terrain){wanted.terrain}, NULL);
    page *held = land ? lm_terrain_page(&scope, land, wanted.key, &error) : NULL;
    if (held && is_planned) {
        held->wanted_by = world->pager.plans;
    }
    if (land && !(held && page_chunk(&scope, land, wanted.key, held, &error))) {
        lm_world_report(world, &error);
    }
    reader_end(&scope);
    if (world->desc.stream_threads > 0) {
        lm_world_reclaim_and_wait(world);
    }
    return retry_delay(error.code);
}

// make_plan and load_next are called with the streamer's mutex held, and unlock it while they work.
static void make_plan(loam_world *world)
{
    streamer *stream = &world->streamer;
    const loam_allocator *allocator = &world->desc.allocator;
    const size_t count = stream->viewer_count;
    loam_error error = {0};
    loam_stream_viewer *viewers = lm_allocate(allocator, count, sizeof *viewers, &error);
    for (size_t i = 0; viewers && i < count; i++) {
        viewers[i] = stream->viewers[i];
    }
    stream->needs_plan = false;
    stream->is_planning = true;
    lm_mutex_unlock(&stream->mutex);

    stream_plan plan = {0};
    if (!viewers || !lm_stream_plan(world, viewers, count, &plan, &error)) {
        lm_world_report(world, &error);
        plan.count = 0;
    }
    lm_release(allocator, viewers);

    lm_mutex_lock(&stream->mutex);
    lm_release(allocator, stream->plan.chunks);
    stream->plan = plan;
    stream->next_in_plan = 0;
    stream->is_planning = false;
    stream->retry_time = fmin(stream->retry_time, lm_seconds() + retry_delay(error.code));
}

static void load_next(loam_world *world)
{
    streamer *stream = &world->streamer;
    const bool is_planned = stream->request_count == 0;
    assert(!is_planned || stream->next_in_plan < stream->plan.count);
    const wanted_chunk wanted =
        is_planned ? stream->plan.chunks[stream->next_in_plan++] : stream->requests[--stream->request_count];
    lm_mutex_unlock(&stream->mutex);
    const double delay = load(world, wanted, is_planned);
    lm_mutex_lock(&stream->mutex);
    stream->retry_time = fmin(stream->retry_time, lm_seconds() + delay);
}

// Makes a plan or loads a chunk. Returns false if there is nothing to do. The streamer's mutex must be held.
static bool do_next_task(loam_world *world)
{
    streamer *stream = &world->streamer;
    const bool plans = stream->needs_plan && !stream->is_planning;
    if (!plans && stream->request_count == 0 && stream->next_in_plan == stream->plan.count) {
        return false;
    }
    stream->busy_count++;
    (plans ? make_plan : load_next)(world);
    if (--stream->busy_count == 0 || plans) {
        lm_signal_wake_all(&stream->changed);
    }
    return true;
}

static void *serve(void *argument)
{
    loam_world *world = argument;
    streamer *stream = &world->streamer;
    lm_thread_yield_priority();
    lm_mutex_lock(&stream->mutex);
    while (!stream->is_closing) {
        if (!do_next_task(world)) {
            lm_signal_wait(&stream->changed, &stream->mutex);
        }
    }
    lm_mutex_unlock(&stream->mutex);
    return NULL;
}

static bool check_viewers(const loam_stream_viewer *viewers, int32_t count, loam_error *error)
{
    if (count < 0 || (count > 0 && !viewers)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the viewers are NULL, or their count is negative");
    }
    for (int32_t i = 0; i < count; i++) {
        if (!vec3_is_finite(viewers[i].position) || !(viewers[i].radius >= 0) || !(viewers[i].horizon >= 0)) {
            return FAIL(error, LOAM_ERROR_ARGUMENT,
                        "viewer %d needs a finite position, and a radius and horizon of 0 or more", i);
        }
    }
    return true;
}

static bool have_moved(const streamer *stream, const loam_stream_viewer *viewers, size_t count)
{
    bool moved = count != stream->viewer_count;
    for (size_t i = 0; !moved && i < count; i++) {
        const loam_stream_viewer *was = &stream->viewers[i];
        moved =
            was->radius != viewers[i].radius || was->horizon != viewers[i].horizon ||
            vec3_length(vec3_subtract(was->position, viewers[i].position)) > MIN(was->radius * REPLAN_FRACTION, 16.0);
    }
    return moved;
}

// Asks for a new plan if the viewers have moved, the world has changed, or a retry is due. The mutex must be held.
static bool take_viewers(loam_world *world, const loam_stream_viewer *viewers, size_t count, loam_error *error)
{
    streamer *stream = &world->streamer;
    const bool can_retry = stream->next_in_plan == stream->plan.count && lm_seconds() >= stream->retry_time;
    if (!have_moved(stream, viewers, count) && stream->planned_revision == world->revision + 1 && !can_retry) {
        return true;
    }
    loam_stream_viewer *kept =
        lm_reserve(&world->desc.allocator, stream->viewers, &stream->viewer_capacity, count, sizeof *kept, error);
    if (!kept) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        kept[i] = viewers[i];
    }
    stream->viewers = kept;
    stream->viewer_count = count;
    stream->planned_revision = world->revision + 1;
    stream->retry_time = INFINITY;
    stream->needs_plan = true;
    lm_streamer_wake(world);
    return true;
}

bool loam_stream_update(loam_world *world, const loam_stream_viewer *viewers, int32_t count, double seconds,
                        loam_error *error)
{
    if (!lm_world_given(world, error) || !check_viewers(viewers, count, error)) {
        return false;
    }
    streamer *stream = &world->streamer;
    const double deadline = lm_seconds() + seconds;
    lm_mutex_lock(&stream->mutex);
    const bool done = take_viewers(world, viewers, (size_t)count, error);
    // Without streaming threads, the caller does the work until its time is up.
    while (done && stream->thread_count == 0 && do_next_task(world) && lm_seconds() < deadline) {
    }
    lm_mutex_unlock(&stream->mutex);
    return done;
}

void loam_stream_finish(loam_world *world)
{
    if (!world) {
        return;
    }
    streamer *stream = &world->streamer;
    lm_mutex_lock(&stream->mutex);
    for (bool more = true; more;) {
        more = do_next_task(world);
        if (!more && stream->busy_count > 0) {
            lm_signal_wait(&stream->changed, &stream->mutex);
            more = true;
        }
    }
    lm_mutex_unlock(&stream->mutex);
}

void loam_stream_set_waiting(loam_world *world, bool may_wait)
{
    if (!world) {
        return;
    }
    // Load each terrain's coarsest chunk now, so that queries have an answer even before the first update.
    reader scope = reader_begin(world);
    const terrain_list *list = world->terrains;
    for (int32_t i = 0; !may_wait && i < list->count; i++) {
        const terrain *land = list->items[i];
        if (land->grid.domain != LOAM_DOMAIN_ENDLESS) {
            load(world, (wanted_chunk){.terrain = land->id, .key.level = land->levels - 1}, true);
        }
    }
    reader_end(&scope);
    world->streamer.never_waits = !may_wait;
}

bool loam_stream_may_wait(const loam_world *world)
{
    return !world || !world->streamer.never_waits;
}

static uint64_t count_resident_regions(const terrain *land)
{
    uint64_t count = 0;
    const key_map *map = land->regions;
    const region *area = NULL;
    FOR_EACH_IN_MAP (area, map) {
        const region_slots *slots = area->slots;
        count += slots && lm_slots_hold_chunks(slots);
    }
    return count;
}

loam_stream_stats loam_stream_get_stats(const loam_world *world)
{
    loam_stream_stats stats = {0};
    if (!world) {
        return stats;
    }
    const reader scope = reader_begin(world);
    const terrain_list *list = world->terrains;
    for (int32_t i = 0; i < list->count; i++) {
        stats.resident_regions += count_resident_regions(list->items[i]);
    }
    reader_end(&scope);
    streamer *stream = &scope.world->streamer;
    lm_mutex_lock(&stream->mutex);
    stats.waiting_chunks = stream->plan.count - stream->next_in_plan +
                           (size_t)(stream->request_count + stream->busy_count) + stream->needs_plan;
    lm_mutex_unlock(&stream->mutex);
    return stats;
}

void lm_streamer_init(streamer *stream)
{
    lm_mutex_init(&stream->mutex);
    lm_signal_init(&stream->changed);
    stream->serve = serve;
    stream->retry_time = INFINITY;
}
