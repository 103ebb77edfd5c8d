// A kinematic walker: move and slide, try a step where that is blocked, then keep to the ground or fall.
#include <loam/motion.h>

#include "base/error.h"
#include "base/fields/fields.h"
#include "base/maths/maths.h"

/// Metres kept between the walker and the ground, so that the next sweep starts free.
#define SKIN 0.002
#define LONGEST_TICK (1.0 / 60)
#define FASTEST 1000.0

enum {
    MOST_SLIDES = 4
};

static const loam_field fields[] = {
    {BOOL_FIELD(loam_walker, on_ground), .help = "Whether it stands on ground that it can walk"},
    {BOOL_FIELD(loam_walker, is_waiting), .help = "Whether it stayed put because its ground has not come"},
    {NUMBER_FIELD(loam_walker, position, -1e13, 1e13), .unit = "m", .help = "Of its lowest point"},
    {NUMBER_FIELD(loam_walker, climb, -FASTEST, FASTEST), .unit = "m/s", .help = "Upward speed while in the air"},
    {NUMBER_FIELD(loam_walker, radius, 0.01, 100), .initial = {0.35}, .unit = "m", .help = "Of its capsule"},
    {NUMBER_FIELD(loam_walker, height, 0.02, 1000), .initial = {1.8}, .unit = "m", .help = "From foot to crown"},
    {NUMBER_FIELD(loam_walker, steepest, 1, 85), .initial = {50}, .unit = "degrees",
     .help = "The steepest ground that it can stand on"},
    {NUMBER_FIELD(loam_walker, step_height, 0, 100), .initial = {0.4}, .unit = "m",
     .help = "The highest ledge that it steps onto"},
    {NUMBER_FIELD(loam_walker, gravity, 0, 1000), .initial = {9.81}, .unit = "m/s^2", .help = "How fast it falls"},
};

static const loam_fields table = OPTIONS_TABLE(loam_walker, fields);

const loam_fields *loam_walker_fields(void)
{
    return &table;
}

void loam_walker_init(loam_walker *walker, size_t size)
{
    lm_options_init(&table, walker, size);
}

typedef struct walk {
    const loam_world *world;
    loam_terrain terrain;
    loam_walker body;
    double least_upright; ///< normal.y at the slope limit.
    bool has_failed, lacks_ground;
} walk;

static loam_vec3 upwards(double metres)
{
    return (loam_vec3){0, metres, 0};
}

static bool is_coarse(loam_status status)
{
    return status == LOAM_COARSE || status == LOAM_COARSE_MISS;
}

// Moves `feet` as far as they can go, and says what stopped them.
static loam_contact advance(walk *work, loam_vec3 *feet, loam_vec3 motion)
{
    const double radius = work->body.radius;
    const loam_capsule capsule = {vec3_add(*feet, upwards(radius)),
                                  vec3_add(*feet, upwards(fmax(radius, work->body.height - radius))), radius};
    loam_contact contact = loam_sweep_capsule(work->world, work->terrain, capsule, motion);
    work->has_failed |= contact.status == LOAM_FAILED;
    work->lacks_ground |= is_coarse(contact.status);
    if (contact.status != LOAM_EXACT) {
        *feet = vec3_add(*feet, motion);
    } else if (contact.depth > 0) {
        *feet = vec3_add(*feet, vec3_scale(contact.normal, contact.depth + SKIN));
    } else {
        // Backing off along the way, and not along the normal, keeps a walker that stands on a slope from creeping.
        contact.fraction = fmax(0, contact.fraction + SKIN / vec3_dot(motion, contact.normal));
        *feet = vec3_add(*feet, vec3_scale(motion, contact.fraction));
    }
    return contact;
}

static loam_hit look_from(walk *work, loam_vec3 origin, double up, double range)
{
    const loam_hit hit = loam_cast_ray(work->world, work->terrain, (loam_ray){origin, upwards(up), range});
    work->lacks_ground |= is_coarse(hit.status);
    return hit;
}

// The round foot meets the lip of a ledge at a steep angle, so there it is the ground behind the lip that counts.
static bool can_stand_on(walk *work, const loam_contact *contact)
{
    if (contact->status != LOAM_EXACT || contact->normal.y >= work->least_upright || contact->normal.y <= 0) {
        return contact->status == LOAM_EXACT && contact->normal.y > 0;
    }
    const double inset = work->body.radius / 16;
    const loam_vec3 behind = {-contact->normal.x * inset, inset, -contact->normal.z * inset};
    return look_from(work, vec3_add(contact->point, behind), -1, 2 * inset).normal.y >= work->least_upright;
}

static void climb_out(walk *work)
{
    loam_vec3 *feet = &work->body.position;
    const loam_vec3 centre = vec3_add(*feet, upwards(work->body.radius));
    if (look_from(work, centre, -1, INFINITY).status == LOAM_NO_GROUND) {
        const loam_hit surface = look_from(work, centre, 1, INFINITY);
        feet->y = surface.status == LOAM_EXACT ? surface.point.y + SKIN : feet->y;
    }
    for (int32_t i = 0; i < MOST_SLIDES && advance(work, feet, upwards(0)).depth > 0; i++) {
    }
}

// Returns whether steep ground was in the way. Such ground acts as a wall, so that pushing at it gains no height.
static bool slide_across(walk *work, loam_vec3 *feet, loam_vec3 motion)
{
    const loam_vec3 wish = motion;
    bool was_blocked = false;
    for (int32_t i = 0; i < MOST_SLIDES && vec3_dot(motion, wish) > 0; i++) {
        const loam_contact contact = advance(work, feet, motion);
        if (contact.status != LOAM_EXACT) {
            break;
        }
        loam_vec3 normal = contact.normal;
        motion = vec3_scale(motion, 1 - contact.fraction);
        if (fabs(normal.y) < work->least_upright) {
            normal = vec3_normalise((loam_vec3){normal.x, 0, normal.z});
            motion.y = 0;
            was_blocked = true;
        }
        motion = vec3_subtract(motion, vec3_scale(normal, 1.001 * fmin(0, vec3_dot(motion, normal))));
    }
    return was_blocked;
}

static void walk_across(walk *work, loam_vec3 motion)
{
    loam_walker *body = &work->body;
    const loam_vec3 start = body->position;
    if (!slide_across(work, &body->position, motion) || !body->on_ground) {
        return;
    }
    loam_vec3 stepped = start;
    advance(work, &stepped, upwards(body->step_height));
    slide_across(work, &stepped, motion);
    const loam_contact landing = advance(work, &stepped, upwards(start.y - stepped.y - SKIN));
    if (can_stand_on(work, &landing) && landing.point.y - start.y <= body->step_height &&
        vec3_dot(vec3_subtract(stepped, body->position), motion) > 0) {
        body->position = stepped;
    }
}

static void keep_to_ground(walk *work, double reach)
{
    loam_vec3 lowered = work->body.position;
    const loam_contact contact = advance(work, &lowered, upwards(-reach));
    work->body.on_ground = can_stand_on(work, &contact);
    work->body.position = work->body.on_ground ? lowered : work->body.position;
}

static void fall(walk *work, double seconds)
{
    loam_walker *body = &work->body;
    const double start = body->position.y;
    const double drop = (body->gravity * seconds / 2 - body->climb) * seconds;
    body->climb = fmax(body->climb - body->gravity * seconds, -FASTEST);
    loam_vec3 motion = upwards(-drop);
    for (int32_t i = 0; i < MOST_SLIDES && !body->on_ground; i++) {
        const loam_contact contact = advance(work, &body->position, motion);
        if (contact.status != LOAM_EXACT) {
            return;
        }
        body->on_ground = drop > 0 && can_stand_on(work, &contact);
        motion = vec3_scale(motion, 1 - contact.fraction);
        motion = vec3_subtract(motion, vec3_scale(contact.normal, 1.001 * vec3_dot(motion, contact.normal)));
        if (drop < 0) {
            body->climb = 0;
            return;
        }
    }
    // Wedged between steep faces it counts as standing, so that it can jump out.
    body->on_ground |= start - body->position.y < drop / 100;
    body->climb = body->on_ground ? 0 : body->climb;
}

static void tick(walk *work, loam_vec2 velocity, double seconds)
{
    loam_walker *body = &work->body;
    const loam_vec3 motion = {velocity.x * seconds, 0, velocity.z * seconds};
    body->on_ground &= body->climb <= 0;
    walk_across(work, motion);
    if (body->on_ground) {
        body->climb = 0;
        keep_to_ground(work, body->step_height + 2 * SKIN + vec3_length(motion) / work->least_upright);
    }
    if (!body->on_ground) {
        fall(work, seconds);
    }
}

bool loam_walker_move(const loam_world *world, loam_terrain terrain, loam_walker *walker, loam_vec2 velocity,
                      double seconds, loam_error *error)
{
    walk work = {.world = world, .terrain = terrain};
    if (!lm_options_accept(&table, walker, &work.body, "loam_walker_defaults", error)) {
        return false;
    }
    if (!(seconds >= 0 && seconds <= 10 && fabs(velocity.x) <= FASTEST && fabs(velocity.z) <= FASTEST)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a walker moves for 0 to 10 seconds, at up to %g m/s", FASTEST);
    }
    work.least_upright = lm_cos_degrees(work.body.steepest);
    const loam_walker start = work.body;
    climb_out(&work);
    const int32_t ticks = (int32_t)ceil(seconds / LONGEST_TICK);
    for (int32_t i = 0; i < ticks && !work.has_failed && !work.lacks_ground; i++) {
        tick(&work, velocity, seconds / ticks);
    }
    if (work.has_failed) {
        return FAIL(error, LOAM_ERROR_TERRAIN, "the ground under the walker cannot be read; the log says why");
    }
    work.body = work.lacks_ground ? start : work.body;
    work.body.is_waiting = work.lacks_ground;
    return lm_options_return(&work.body, sizeof work.body, walker, "loam_walker_defaults", error);
}
