// Ray casting and line-of-sight tests in world space, singly and in packets.
//
// This file checks the rays, moves them into each terrain's space and keeps the nearest hit. The search of one terrain
// is its kind's `cast_ray`: see heightfield/raycast/ and voxel/query/.
#include <loam/query.h>

#include "query/kind_queries.h"

#include <assert.h>

/// Metres at each end of a sight line that are not tested, so that its ends may lie on the ground.
#define SIGHT_MARGIN 1e-3

/// Fewer rays than this are faster one by one.
#define FEWEST_IN_PACKET 4

static const loam_hit MISS = {
    .status = LOAM_NO_GROUND, .terrain = {0}, .distance = NAN, .point = {NAN, NAN, NAN}, .normal = {NAN, NAN, NAN}};

static loam_hit no_hit(loam_status status)
{
    loam_hit hit = MISS;
    hit.status = status;
    return hit;
}

// Normalises a direction of any magnitude without overflow or underflow. False where it is zero or not finite.
static bool unit_direction(loam_vec3 direction, loam_vec3 *unit)
{
    double square = vec3_dot(direction, direction);
    if (!(square > 1e-200 && square < 1e200)) {
        const double largest = MAX(MAX(fabs(direction.x), fabs(direction.y)), fabs(direction.z));
        direction = (loam_vec3){direction.x / largest, direction.y / largest, direction.z / largest};
        square = vec3_dot(direction, direction);
    }
    *unit = vec3_scale(direction, 1 / sqrt(square));
    return !isnan(square);
}

static inline bool accept_ray(const loam_ray *ray, loam_vec3 *direction)
{
    return unit_direction(ray->direction, direction) && vec3_is_finite(ray->origin) && ray->max_distance >= 0;
}

// Writes the hit member by member, because copying a struct that has just been filled stalls the processor.
static inline void set_hit(loam_hit *hit, const terrain *land, const placement *placed, const local_hit *found,
                           loam_vec3 origin, loam_vec3 direction)
{
    const loam_vec3 normal = found->normal;
    const double distance = found->distance;
    hit->terrain.id = land->id;
    hit->distance = distance;
    hit->point = vec3_add(origin, vec3_scale(direction, distance));
    hit->normal = placed->is_turned ? direction_to_world(&placed->transform, normal) : normal;
}

// The nearest hit among the query's terrains. `reach` becomes the least distance at which any of them gave up, or
// infinity.
static loam_hit nearest_hit(query_context *query, loam_vec3 origin, loam_vec3 direction, double range, double *reach)
{
    loam_hit nearest = no_hit(LOAM_NO_GROUND);
    bool has_coarse_miss = false;
    *reach = INFINITY;
    for (int32_t i = 0; i < query->count; i++) {
        const terrain *land = query->terrains[i];
        local_ray local = ray_to_local(land->placement, origin, direction);
        local.far = loam_has_ground(nearest.status) ? nearest.distance : range;
        local_hit hit;
        const loam_status status = queries_of(land)->cast_ray(query, land, &local, &hit);
        if (status == LOAM_FAILED) {
            return no_hit(query_failed(query));
        }
        // Coarse ground that was missed might have been hit at full detail.
        has_coarse_miss = has_coarse_miss || status == LOAM_COARSE_MISS;
        *reach = status == LOAM_GAVE_UP ? MIN(*reach, hit.distance) : *reach;
        if (loam_has_ground(status) && !(hit.distance >= nearest.distance)) {
            nearest.status = status;
            hit.normal = queries_of(land)->hit_normal(land, &hit);
            set_hit(&nearest, land, land->placement, &hit, origin, direction);
        }
    }
    if (has_coarse_miss) {
        nearest.status = loam_has_ground(nearest.status) ? LOAM_COARSE : LOAM_COARSE_MISS;
    }
    return nearest;
}

static loam_hit cast_one_ray(query_context *query, const loam_ray *ray)
{
    loam_vec3 direction;
    if (!accept_ray(ray, &direction)) {
        lm_error_set(&query->error, LOAM_ERROR_ARGUMENT,
                     "a ray needs a finite origin, a finite direction that is not zero, and a range of 0 or more");
        return no_hit(query_failed(query));
    }
    query_select_along(query, ray->origin, direction, ray->max_distance, 0);
    query->may_renew = true;
    double reach = INFINITY;
    loam_hit hit = nearest_hit(query, ray->origin, direction, ray->max_distance, &reach);
    if (hit.distance > reach) {
        // A terrain whose search was given up may have ground before this hit. A ray with a finite range is followed
        // further, so cast again up to the hit.
        hit = nearest_hit(query, ray->origin, direction, MIN(hit.distance * (1 + 1e-9), ray->max_distance), &reach);
    }
    return reach < INFINITY && hit.status != LOAM_FAILED && !(hit.distance <= reach) ? no_hit(LOAM_GAVE_UP) : hit;
}

loam_hit loam_cast_ray(const loam_world *world, loam_terrain handle, loam_ray ray)
{
    query_context query;
    if (!query_begin(&query, world, handle)) {
        return no_hit(LOAM_FAILED);
    }
    const loam_hit hit = cast_one_ray(&query, &ray);
    query_end(&query);
    return hit;
}

/// A packet of rays, in the space of the terrain that they are being cast against.
typedef struct ray_packet {
    local_ray rays[MOST_PACKET_RAYS];
    local_hit hits[MOST_PACKET_RAYS];
    loam_status statuses[MOST_PACKET_RAYS];
} ray_packet;

/// Fills the place in a packet of a ray that needs no more work. Its range is empty.
static const local_ray INACTIVE_RAY = {.direction.x = 1, .far = -1};

// Begins a query for a packet, which the caller must end. False where the rays must be cast one by one.
static bool begin_packet(query_context *query, const loam_world *world, loam_terrain handle, int32_t count)
{
    if (count < FEWEST_IN_PACKET || !query_begin(query, world, handle)) {
        return false;
    }
    for (int32_t i = 0; i < query->count; i++) {
        // In a world with many terrains, each ray selects its own candidates.
        if (query->searched_list || !queries_of(query->terrains[i])->cast_packet) {
            query_end(query);
            return false;
        }
    }
    return true;
}

// A ray that is invalid, needs a chunk loaded or is given up gets LOAM_FAILED, and the caller casts it again alone.
static void cast_packet(const query_context *query, const loam_ray *rays, int32_t count, loam_hit *hits)
{
    assert(count <= MOST_PACKET_RAYS);
    loam_vec3 directions[MOST_PACKET_RAYS];
    for (int32_t i = 0; i < count; i++) {
        hits[i] = MISS;
        hits[i].status = accept_ray(&rays[i], &directions[i]) ? LOAM_NO_GROUND : LOAM_FAILED;
    }
    for (terrain *const *land = query->terrains; land < query->terrains + query->count; land++) {
        const placement *placed = (*land)->placement;
        ray_packet packet;
        for (int32_t i = 0; i < count; i++) {
            packet.rays[i] = ray_to_local(placed, rays[i].origin, directions[i]);
            packet.rays[i].far = hits[i].status == LOAM_EXACT ? hits[i].distance : rays[i].max_distance;
            if (hits[i].status == LOAM_FAILED) {
                packet.rays[i] = INACTIVE_RAY;
            }
        }
        queries_of(*land)->cast_packet(*land, packet.rays, count, packet.hits, packet.statuses);
        for (int32_t i = 0; i < count; i++) {
            if (packet.statuses[i] == LOAM_FAILED) {
                hits[i].status = LOAM_FAILED;
            } else if (packet.statuses[i] == LOAM_EXACT && !(packet.hits[i].distance >= hits[i].distance)) {
                hits[i].status = LOAM_EXACT;
                set_hit(&hits[i], *land, placed, &packet.hits[i], rays[i].origin, directions[i]);
            }
        }
    }
}

// One ray can load a thousand chunks, so each ray that needs loading is cast again with a reader of its own.
void loam_cast_rays(const loam_world *world, loam_terrain handle, const loam_ray *rays, size_t count, loam_hit *hits)
{
    for (size_t first = 0; first < count; first += MOST_PACKET_RAYS) {
        const int32_t packet_size = (int32_t)MIN(count - first, MOST_PACKET_RAYS);
        query_context query;
        const bool is_packet = begin_packet(&query, world, handle, packet_size);
        if (is_packet) {
            cast_packet(&query, rays + first, packet_size, hits + first);
            query_end(&query);
        }
        for (size_t i = first; i < first + (size_t)packet_size; i++) {
            if (!is_packet || hits[i].status == LOAM_FAILED) {
                hits[i] = loam_cast_ray(world, handle, rays[i]);
            }
        }
    }
}

static inline local_ray line_to_local(const placement *placed, const loam_segment *line, double length)
{
    local_ray local = ray_to_local(placed, line->from, vec3_scale(vec3_subtract(line->to, line->from), 1 / length));
    local.near = SIGHT_MARGIN;
    local.far = length - SIGHT_MARGIN;
    return local;
}

static void probe_lines(const terrain *land, const local_ray *rays, int32_t count, loam_status *statuses)
{
    if (queries_of(land)->probe_lines) {
        queries_of(land)->probe_lines(land, rays, count, statuses);
    }
}

// Returns LOAM_EXACT or LOAM_COARSE where ground blocks the line, and LOAM_NO_GROUND where the view is clear.
static loam_status test_sight_line(query_context *query, loam_segment line)
{
    const double length = vec3_length(vec3_subtract(line.to, line.from));
    if (!isfinite(length)) {
        lm_error_set(&query->error, LOAM_ERROR_ARGUMENT, "a sight line needs two finite ends");
        return query_failed(query);
    }
    query_select_along(query, line.from, vec3_subtract(line.to, line.from), 1, 0);
    query->may_renew = true;
    loam_status clear = LOAM_NO_GROUND;
    for (int32_t i = 0; i < query->count && length > 2 * SIGHT_MARGIN; i++) {
        const local_ray local = line_to_local(query->terrains[i]->placement, &line, length);
        loam_status status = LOAM_NO_GROUND;
        probe_lines(query->terrains[i], &local, 1, &status);
        local_hit hit;
        status = loam_has_ground(status)
                     ? status
                     : queries_of(query->terrains[i])->cast_ray(query, query->terrains[i], &local, &hit);
        if (loam_has_ground(status) || status == LOAM_FAILED) {
            return status == LOAM_FAILED ? query_failed(query) : status;
        }
        clear = MAX(clear, status == LOAM_COARSE_MISS ? queries_of(query->terrains[i])->coarse_sight : status);
    }
    return clear;
}

static loam_status test_one_sight_line(const loam_world *world, loam_terrain handle, loam_segment line)
{
    query_context query;
    if (!query_begin(&query, world, handle)) {
        return LOAM_FAILED;
    }
    const loam_status status = test_sight_line(&query, line);
    query_end(&query);
    return status;
}

// As in cast_packet, a line that gets LOAM_FAILED is tested again alone.
static void test_sight_packet(const query_context *query, const loam_segment *lines, int32_t count,
                              loam_status *statuses)
{
    assert(count <= MOST_PACKET_RAYS);
    double lengths[MOST_PACKET_RAYS];
    for (int32_t i = 0; i < count; i++) {
        lengths[i] = vec3_length(vec3_subtract(lines[i].to, lines[i].from));
        statuses[i] = isfinite(lengths[i]) && lengths[i] > 2 * SIGHT_MARGIN ? LOAM_NO_GROUND : LOAM_FAILED;
    }
    for (terrain *const *land = query->terrains; land < query->terrains + query->count; land++) {
        const placement *placed = (*land)->placement;
        ray_packet packet;
        for (int32_t i = 0; i < count; i++) {
            packet.rays[i] =
                statuses[i] == LOAM_NO_GROUND ? line_to_local(placed, &lines[i], lengths[i]) : INACTIVE_RAY;
        }
        probe_lines(*land, packet.rays, count, statuses);
        // Only the lines that the probes did not settle are cast as rays.
        int32_t line_indices[MOST_PACKET_RAYS], open_count = 0;
        for (int32_t i = 0; i < count; i++) {
            packet.rays[open_count] = packet.rays[i];
            line_indices[open_count] = i;
            open_count += statuses[i] == LOAM_NO_GROUND;
        }
        queries_of(*land)->cast_packet(*land, packet.rays, open_count, packet.hits, packet.statuses);
        for (int32_t i = 0; i < open_count; i++) {
            statuses[line_indices[i]] = packet.statuses[i];
        }
    }
}

void loam_sight_lines(const loam_world *world, loam_terrain handle, const loam_segment *lines, size_t count,
                      loam_status *statuses)
{
    for (size_t first = 0; first < count; first += MOST_PACKET_RAYS) {
        const int32_t packet_size = (int32_t)MIN(count - first, MOST_PACKET_RAYS);
        query_context query;
        const bool is_packet = begin_packet(&query, world, handle, packet_size);
        if (is_packet) {
            test_sight_packet(&query, lines + first, packet_size, statuses + first);
            query_end(&query);
        }
        for (size_t i = first; i < first + (size_t)packet_size; i++) {
            if (!is_packet || statuses[i] == LOAM_FAILED) {
                statuses[i] = test_one_sight_line(world, handle, lines[i]);
            }
        }
    }
}

bool loam_can_see(const loam_world *world, loam_terrain handle, loam_vec3 from, loam_vec3 to)
{
    const loam_status status = test_one_sight_line(world, handle, (loam_segment){from, to});
    return status == LOAM_NO_GROUND || status == LOAM_COARSE_MISS;
}
