// loam_walker, a kinematic character controller built on the capsule sweep.
//
// Each tick moves and slides along the ground, tries stepping up where that is blocked, and then either snaps down to
// the ground or falls under gravity.
#include <loam/motion.h>

#include "base/error.h"
#include "base/fields/fields.h"
#include "base/maths/maths.h"

#include <assert.h>

/// The skin width: metres kept between the walker and the ground, so that the next sweep starts without contact.
#define SKIN 0.002
/// Seconds. A longer move is divided into equal ticks.
#define LONGEST_TICK (1.0 / 60)
/// Metres a second.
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

/// The state of one call of loam_walker_move.
typedef struct controller {
    const loam_world *world;
    loam_terrain terrain;
    loam_walker body;
    double least_normal_y; ///< The y of a normal at the slope limit.
    bool has_failed;
    bool lacks_ground; ///< A query answered from coarse ground, so the whole move will be taken back.
} controller;

static loam_vec3 upwards(double metres)
{
    return (loam_vec3){0, metres, 0};
}

static bool is_coarse(loam_status status)
{
    return status == LOAM_COARSE || status == LOAM_COARSE_MISS;
}

// Moves `feet` as far along `motion` as the capsule can go, or pushes them out of an overlap. Returns the contact.
static loam_contact move_capsule(controller *work, loam_vec3 *feet, loam_vec3 motion)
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
        // Backing off along the motion, and not along the normal, keeps a walker that stands on a slope from creeping.
        contact.fraction = fmax(0, contact.fraction + SKIN / vec3_dot(motion, contact.normal));
        *feet = vec3_add(*feet, vec3_scale(motion, contact.fraction));
    }
    return contact;
}

// `up` is 1 or -1.
static loam_hit cast_vertical_ray(controller *work, loam_vec3 origin, double up, double range)
{
    const loam_hit hit = loam_cast_ray(work->world, work->terrain, (loam_ray){origin, upwards(up), range});
    work->lacks_ground |= is_coarse(hit.status);
    return hit;
}

// Whether a contact is with walkable ground. The capsule's round foot meets the lip of a ledge at a steep angle, so for
// a steep contact the slope of the ground just behind the lip decides.
static bool can_stand_on(controller *work, const loam_contact *contact)
{
    if (contact->status != LOAM_EXACT || contact->normal.y >= work->least_normal_y || contact->normal.y <= 0) {
        return contact->status == LOAM_EXACT && contact->normal.y > 0;
    }
    const double inset = work->body.radius / 16;
    const loam_vec3 behind = {-contact->normal.x * inset, inset, -contact->normal.z * inset};
    return cast_vertical_ray(work, vec3_add(contact->point, behind), -1, 2 * inset).normal.y >= work->least_normal_y;
}

// Depenetration: lifts a walker that has no ground below it onto the ground above, as after an edit has buried it, and
// then pushes it out of any overlap.
static void depenetrate(controller *work)
{
    loam_vec3 *feet = &work->body.position;
    const loam_vec3 centre = vec3_add(*feet, upwards(work->body.radius));
    if (cast_vertical_ray(work, centre, -1, INFINITY).status == LOAM_NO_GROUND) {
        const loam_hit surface = cast_vertical_ray(work, centre, 1, INFINITY);
        feet->y = surface.status == LOAM_EXACT ? surface.point.y + SKIN : feet->y;
    }
    for (int32_t i = 0; i < MOST_SLIDES && move_capsule(work, feet, upwards(0)).depth > 0; i++) {
    }
}

// Collide and slide. Returns whether steep ground was in the way. Such ground acts as a vertical wall, so that pushing
// against it gains no height.
static bool move_and_slide(controller *work, loam_vec3 *feet, loam_vec3 motion)
{
    const loam_vec3 wanted = motion;
    bool was_blocked = false;
    for (int32_t i = 0; i < MOST_SLIDES && vec3_dot(motion, wanted) > 0; i++) {
        const loam_contact contact = move_capsule(work, feet, motion);
        if (contact.status != LOAM_EXACT) {
            break;
        }
        loam_vec3 normal = contact.normal;
        motion = vec3_scale(motion, 1 - contact.fraction);
        if (fabs(normal.y) < work->least_normal_y) {
            normal = vec3_normalise((loam_vec3){normal.x, 0, normal.z});
            motion.y = 0;
            was_blocked = true;
        }
        motion = vec3_subtract(motion, vec3_scale(normal, 1.001 * fmin(0, vec3_dot(motion, normal))));
    }
    return was_blocked;
}

// Moves horizontally. Where steep ground blocks a standing walker, it also tries the move from one step higher, and
// keeps that result if it lands on walkable ground and gets further.
static void move_with_step_up(controller *work, loam_vec3 motion)
{
    loam_walker *body = &work->body;
    const loam_vec3 start = body->position;
    if (!move_and_slide(work, &body->position, motion) || !body->on_ground) {
        return;
    }
    loam_vec3 stepped = start;
    move_capsule(work, &stepped, upwards(body->step_height));
    move_and_slide(work, &stepped, motion);
    const loam_contact landing = move_capsule(work, &stepped, upwards(start.y - stepped.y - SKIN));
    if (can_stand_on(work, &landing) && landing.point.y - start.y <= body->step_height &&
        vec3_dot(vec3_subtract(stepped, body->position), motion) > 0) {
        body->position = stepped;
    }
}

// Lowers the walker onto walkable ground within `reach`, so that it follows a slope down. Otherwise it leaves the
// ground.
static void snap_to_ground(controller *work, double reach)
{
    loam_vec3 lowered = work->body.position;
    const loam_contact contact = move_capsule(work, &lowered, upwards(-reach));
    work->body.on_ground = can_stand_on(work, &contact);
    work->body.position = work->body.on_ground ? lowered : work->body.position;
}

static void fall(controller *work, double seconds)
{
    loam_walker *body = &work->body;
    const double start = body->position.y;
    const double drop = (body->gravity * seconds / 2 - body->climb) * seconds;
    body->climb = fmax(body->climb - body->gravity * seconds, -FASTEST);
    loam_vec3 motion = upwards(-drop);
    for (int32_t i = 0; i < MOST_SLIDES && !body->on_ground; i++) {
        const loam_contact contact = move_capsule(work, &body->position, motion);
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
    // A walker that is wedged between steep faces counts as standing, so that it can jump out.
    body->on_ground |= start - body->position.y < drop / 100;
    body->climb = body->on_ground ? 0 : body->climb;
}

static void tick(controller *work, loam_vec2 velocity, double seconds)
{
    assert(seconds > 0 && work->least_normal_y > 0);
    loam_walker *body = &work->body;
    const loam_vec3 motion = {velocity.x * seconds, 0, velocity.z * seconds};
    body->on_ground &= body->climb <= 0;
    move_with_step_up(work, motion);
    if (body->on_ground) {
        body->climb = 0;
        snap_to_ground(work, body->step_height + 2 * SKIN + vec3_length(motion) / work->least_normal_y);
    }
    if (!body->on_ground) {
        fall(work, seconds);
    }
}

bool loam_walker_move(const loam_world *world, loam_terrain terrain, loam_walker *walker, loam_vec2 velocity,
                      double seconds, loam_error *error)
{
    controller work = {.world = world, .terrain = terrain};
    if (!lm_options_accept(&table, walker, &work.body, "loam_walker_defaults", error)) {
        return false;
    }
    if (!(seconds >= 0 && seconds <= 10 && fabs(velocity.x) <= FASTEST && fabs(velocity.z) <= FASTEST)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a walker moves for 0 to 10 seconds, at up to %g m/s", FASTEST);
    }
    work.least_normal_y = lm_cos_degrees(work.body.steepest);
    const loam_walker start = work.body;
    depenetrate(&work);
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
