// Attaching a world to Bullet, and the update that keeps the two in step. An update builds colliders round the viewers
// and the moving bodies, replaces the chunk bodies that have changed, and holds still any body whose ground has not
// loaded.
#include "physics/attachment.h"

#include <loam/loam.h>

#include "base/error.h"
#include "base/fields/fields.h"
#include "base/maths/maths.h"

#include <assert.h>

/// Ground is requested for WANTED_AHEAD seconds of a body's motion. The body is held unless the ground for NEEDED_AHEAD
/// seconds is ready.
#define WANTED_AHEAD 0.5
#define NEEDED_AHEAD 0.1

/// The highest speed that is allowed for, in metres a second. A body that falls for ever must not ask for ever more
/// ground.
#define FASTEST 250.0

/// Metres round a body within which ground is requested. This takes in trees that reach over from the next chunk.
#define MARGIN 2.0

static const loam_field fields[] = {
    {INT_FIELD(loam_bullet_desc, max_chunks, 1, 1 << 24), .initial = {16384}, .help = "The most to keep at once"},
    {NUMBER_FIELD(loam_bullet_desc, origin, -1e13, 1e13), .unit = "m", .help = "Where Bullet's origin lies"},
    {BOOL_FIELD(loam_bullet_desc, far_rays), .initial = {1}, .help = "Rays also hit ground that has no body"},
};
static const loam_fields table = OPTIONS_TABLE(loam_bullet_desc, fields);

void loam_bullet_desc_init(loam_bullet_desc *desc, size_t size)
{
    lm_options_init(&table, desc, size);
}

loam_bullet *loam_bullet_create(const loam_world *world, const loam_bullet_desc *desc, loam_error *error)
{
    loam_bullet_desc full;
    if (!lm_options_accept(&table, desc, &full, "loam_bullet_defaults", error)) {
        return NULL;
    }
    loam_colliders_desc wanted = loam_colliders_defaults();
    wanted.max_chunks = full.max_chunks;
    wanted.layers = false;
    loam_colliders *colliders = loam_colliders_create(world, &wanted, error);
    const loam_allocator *allocator = colliders ? &loam_world_get_desc(world)->allocator : NULL;
    loam_bullet *physics = colliders ? lm_allocate(allocator, 1, sizeof *physics, error) : NULL;
    if (!physics) {
        loam_colliders_destroy(colliders);
        return NULL;
    }
    *physics = (loam_bullet){.world = world, .allocator = allocator, .desc = full, .colliders = colliders};
    physics->world_revision = loam_world_get_stats(world).revision;
    physics->engine = lm_engine_create(physics, &full, error);
    if (!physics->engine || !lm_proxies_refresh(physics, error)) {
        loam_bullet_destroy(physics);
        return NULL;
    }
    return physics;
}

static void remove_chunk(loam_bullet *physics, size_t id)
{
    assert(id < physics->chunk_count);
    chunk_body *old = physics->chunks[id];
    if (old) {
        lm_engine_remove(physics->engine, old->object);
        lm_release(physics->allocator, old);
        physics->chunks[id] = NULL;
        physics->stats.colliders--;
    }
}

static void remove_chunks(loam_bullet *physics)
{
    for (size_t id = 0; id < physics->chunk_count; id++) {
        remove_chunk(physics, id);
    }
    physics->colliders_revision = 0;
}

void loam_bullet_destroy(loam_bullet *physics)
{
    if (!physics) {
        return;
    }
    for (size_t i = 0; i < physics->body_count; i++) {
        lm_engine_remove(physics->engine, physics->bodies[i].object);
    }
    remove_chunks(physics);
    lm_proxies_clear(physics);
    lm_engine_destroy(physics->engine);
    loam_colliders_destroy(physics->colliders);
    const loam_allocator *allocator = physics->allocator;
    void *blocks[] = {physics->chunks,    physics->proxies, physics->bodies, physics->movers,
                      physics->interests, physics->changes, physics};
    for (int32_t i = 0; i < COUNT_OF(blocks); i++) {
        lm_release(allocator, blocks[i]);
    }
}

// The sphere that bounds a mover's path for the next so many seconds.
static loam_interest swept_sphere(const mover *body, double seconds, double margin)
{
    const double speed = body->status == LOAM_BODY_ASLEEP ? 0 : vec3_length(body->velocity);
    const double half_way = MIN(speed, FASTEST) * seconds / 2;
    return (loam_interest){speed > 0 ? vec3_add(body->centre, vec3_scale(body->velocity, half_way / speed))
                                     : body->centre,
                           body->radius + half_way + margin};
}

static bool find_movers(loam_bullet *physics, loam_error *error)
{
    const int32_t objects = lm_engine_object_count(physics->engine);
    mover *movers = lm_reserve(physics->allocator, physics->movers, &physics->mover_capacity, (size_t)objects,
                               sizeof *movers, error);
    physics->mover_count = 0;
    if (!movers) {
        return false;
    }
    physics->movers = movers;
    for (int32_t i = 0; i < objects; i++) {
        physics->mover_count += lm_engine_get_mover(physics->engine, i, &movers[physics->mover_count]);
    }
    return true;
}

static bool update_colliders(loam_bullet *physics, const loam_interest *viewers, size_t count, loam_error *error)
{
    loam_interest *interests = lm_reserve(physics->allocator, physics->interests, &physics->interest_capacity,
                                          count + physics->mover_count, sizeof *interests, error);
    if (!interests) {
        return false;
    }
    physics->interests = interests;
    for (size_t i = 0; i < count + physics->mover_count; i++) {
        interests[i] = i < count ? viewers[i] : swept_sphere(&physics->movers[i - count], WANTED_AHEAD, MARGIN);
    }
    return loam_colliders_update(physics->colliders, interests, (int32_t)(count + physics->mover_count), error);
}

// Lists the changes to the colliders, and makes room for their chunk bodies. Returns their number, or -1.
static int32_t list_changes(loam_bullet *physics, loam_error *error)
{
    const int32_t count = loam_colliders_list_changes(physics->colliders, physics->colliders_revision, NULL, 0);
    loam_collider_change *changes = lm_reserve(physics->allocator, physics->changes, &physics->change_capacity,
                                               (size_t)count, sizeof *changes, error);
    if (!changes) {
        return -1;
    }
    physics->changes = changes;
    loam_colliders_list_changes(physics->colliders, physics->colliders_revision, changes, count);
    size_t ids = physics->chunk_count;
    for (int32_t i = 0; i < count; i++) {
        ids = MAX(ids, (size_t)changes[i].id + 1);
    }
    chunk_body **chunks =
        lm_reserve(physics->allocator, physics->chunks, &physics->chunk_capacity, ids, sizeof(chunk_body *), error);
    if (!chunks) {
        return -1;
    }
    physics->chunks = chunks;
    while (physics->chunk_count < ids) {
        chunks[physics->chunk_count++] = NULL;
    }
    return count;
}

static const chunk_body *add_chunk(loam_bullet *physics, int32_t id, loam_error *error)
{
    assert((size_t)id < physics->chunk_count && !physics->chunks[id]);
    chunk_body *made = lm_chunk_body_create(physics->allocator, loam_colliders_get(physics->colliders, id), error);
    if (made) {
        made->object = lm_engine_add_chunk(physics->engine, made);
        physics->chunks[id] = made;
        physics->stats.colliders++;
        physics->stats.built++;
    }
    return made;
}

// Brings the chunk bodies up to date with the colliders, waking and lifting the bodies on those that changed. Ground
// that merely streams in wakes no body.
static bool replace_chunks(loam_bullet *physics, bool was_edited, loam_error *error)
{
    const int32_t count = list_changes(physics, error);
    bool done = count >= 0;
    for (int32_t i = 0; done && i < count; i++) {
        const loam_collider_change change = physics->changes[i];
        const chunk_body *old = physics->chunks[change.id];
        if (old) {
            lm_wake_movers(physics, old->collider);
            lm_lift_movers(physics, old->collider);
        }
        remove_chunk(physics, (size_t)change.id);
        if (change.event != LOAM_COLLIDER_DROPPED) {
            const chunk_body *added = add_chunk(physics, change.id, error);
            done = added != NULL;
            if (added && (was_edited || old)) {
                lm_wake_movers(physics, added->collider);
            }
        }
    }
    physics->colliders_revision = loam_colliders_get_revision(physics->colliders);
    // The old colliders are freed at the next update, so after a failure no chunk body may be left pointing to one.
    if (!done) {
        remove_chunks(physics);
    }
    physics->lacks_chunks = !done;
    return done;
}

static bool has_collision(const loam_bullet *physics, loam_interest ball)
{
    return !physics->lacks_chunks && loam_colliders_are_ready(physics->colliders, ball);
}

// Holds the bodies whose ground is not ready, releases those whose ground has come, and counts them all.
static void hold_movers(loam_bullet *physics)
{
    loam_bullet_stats *stats = &physics->stats;
    stats->moving = stats->asleep = stats->held = 0;
    for (mover *body = physics->movers; body < physics->movers + physics->mover_count; body++) {
        if (!body->is_dynamic) {
            continue;
        }
        const bool must_hold = !has_collision(physics, swept_sphere(body, NEEDED_AHEAD, 0));
        if (must_hold || body->status == LOAM_BODY_HELD) {
            lm_engine_hold(physics->engine, body->object, must_hold);
        }
        if (!must_hold && body->status == LOAM_BODY_HELD) {
            lm_lift_released_mover(physics, body);
        }
        (*(must_hold ? &stats->held : body->status == LOAM_BODY_ASLEEP ? &stats->asleep : &stats->moving))++;
    }
}

bool loam_bullet_update(loam_bullet *physics, const loam_interest *viewers, int32_t count, loam_error *error)
{
    if (!physics_given(physics, error)) {
        return false;
    }
    if (count < 0 || (count > 0 && !viewers)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the viewers are NULL, or their count is negative");
    }
    bool done = find_movers(physics, error) && update_colliders(physics, viewers, (size_t)count, error);
    const uint64_t revision = loam_world_get_stats(physics->world).revision;
    const bool was_edited = revision != physics->world_revision;
    done = replace_chunks(physics, was_edited, error) && done;
    if (was_edited && lm_proxies_refresh(physics, error)) {
        for (size_t i = 0; i < physics->mover_count; i++) {
            lm_lift_from_volumes(physics, &physics->movers[i], physics->world_revision);
        }
        physics->world_revision = revision;
    }
    hold_movers(physics);
    return done && physics->world_revision == revision;
}

bool loam_bullet_step(loam_bullet *physics, const loam_interest *viewers, int32_t count, double seconds,
                      loam_error *error)
{
    if (!physics_given(physics, error)) {
        return false;
    }
    if (!(seconds >= 0)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "seconds must be 0 or more");
    }
    const bool done = loam_bullet_update(physics, viewers, count, error);
    lm_engine_step(physics->engine, MIN(seconds, NEEDED_AHEAD));
    return done;
}

bool loam_bullet_ground_is_ready(const loam_bullet *physics, loam_interest ball)
{
    return physics && has_collision(physics, ball) &&
           loam_ground_is_ready(physics->world, LOAM_WHOLE_WORLD, ball.position.x, ball.position.z);
}

btDynamicsWorld *loam_bullet_get_dynamics(const loam_bullet *physics)
{
    return physics ? lm_engine_dynamics(physics->engine) : NULL;
}

loam_terrain loam_bullet_terrain_of(const loam_bullet *physics, const btCollisionObject *object)
{
    return physics ? lm_engine_terrain_of(physics->engine, object) : (loam_terrain){0};
}

loam_bullet_stats loam_bullet_get_stats(const loam_bullet *physics)
{
    return physics ? physics->stats : (loam_bullet_stats){0};
}
