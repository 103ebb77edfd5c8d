// The fell tool, which removes a single instance of vegetation or other scatter by recording a stump for it.
#include <loam/scatter.h>

#include "scatter/scatter.h"
#include "tools/target.h"
#include "tools/tool.h"
#include "world/properties/appearance.h"

#include <stdlib.h>

/// The radius in metres of the first search round the brush's centre. It doubles until an instance is found.
#define FIRST_SEARCH 8.0

static const loam_field fields[] = {
    {CHOICE_FIELD(loam_fell_tool, rule, lm_rule_choices), .initial = {LOAM_RULE_ALL},
     .help = "Which scatter rule's instances may be the nearest"},
    {TEXT_FIELD(loam_fell_tool, id), .help = "In place of the nearest, the one with this id, in hexadecimal"},
};

static const loam_fields table = OPTIONS_TABLE(loam_fell_tool, fields);

static bool check(const void *desc, loam_error *error)
{
    const char *id = ((const loam_fell_tool *)desc)->id;
    return strspn(id, "0123456789abcdefABCDEF") == strlen(id) ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "id must be up to 16 hexadecimal digits, not '%s'", id);
}

static double distance_from_target(const tool_call *call, loam_vec2 place)
{
    const grid *shape = &call->land->grid;
    loam_vec2 gap = {place.x - call->target.centre.x, place.z - call->target.centre.z};
    if (shape->domain == LOAM_DOMAIN_TORUS) {
        gap = (loam_vec2){remainder(gap.x, shape->cells.x * shape->cell.x),
                          remainder(gap.z, shape->cells.z * shape->cell.z)};
    }
    return sqrt(gap.x * gap.x + gap.z * gap.z);
}

typedef struct nearest {
    double distance; ///< To the nearest instance so far. Until one is found, it is the radius of the search.
    bool is_found;
    stump felled;
} nearest;

static bool search_rule(const tool_call *call, int32_t rule, nearest *best, loam_error *error)
{
    const loam_world *world = call->land->world;
    const loam_terrain handle = {call->land->id};
    const loam_vec2 centre = {call->target.centre.x, call->target.centre.z};
    const loam_rect area = rect_widened((loam_rect){centre, centre}, best->distance);
    const int64_t room = loam_scatter_list(world, handle, rule, area, NULL, 0, error);
    loam_instance *listed = room >= 0 ? lm_allocate(&world->desc.allocator, (size_t)room, sizeof *listed, error) : NULL;
    bool done = listed && loam_scatter_list(world, handle, rule, area, listed, room, error) == room;
    for (int64_t i = 0; done && i < room; i++) {
        loam_vec2 place;
        stump felled;
        bool is_down = false;
        done = lm_scatter_place(world, handle, listed[i].id, &place, &felled, error) &&
               lm_is_felled_or_cleared(call->land, call->edit, rule, felled, &is_down, error);
        if (done && !is_down && distance_from_target(call, place) < best->distance) {
            *best = (nearest){distance_from_target(call, place), true, felled};
        }
    }
    lm_release(&world->desc.allocator, listed);
    return done;
}

static bool fell_nearest(const tool_call *call, loam_rule choice, loam_error *error)
{
    const double radius = call->target.radius;
    nearest best = {0};
    for (int32_t round = 0; !best.is_found && best.distance < radius; round++) {
        best.distance = MIN(ldexp(FIRST_SEARCH, round), radius);
        for (int32_t rule = 0; rule < LOAM_MAX_SCATTER_RULES; rule++) {
            if ((choice == LOAM_RULE_ALL || (int32_t)choice == rule) && !search_rule(call, rule, &best, error)) {
                return false;
            }
        }
    }
    return !best.is_found || lm_stump_add(call->edit, call->land, best.felled, error);
}

static bool run(const tool_call *call, loam_error *error)
{
    const loam_fell_tool *desc = call->desc;
    const bool is_brush = call->target.shape == LOAM_TARGET_BRUSH;
    if (!desc->id[0]) {
        return is_brush
                   ? fell_nearest(call, desc->rule, error)
                   : FAIL(error, LOAM_ERROR_ARGUMENT, "give a brush or an id; clear takes all that stands in an area");
    }
    loam_vec2 place;
    stump felled;
    if (!lm_scatter_place(call->land->world, (loam_terrain){call->land->id}, strtoull(desc->id, NULL, 16), &place,
                          &felled, error)) {
        return false;
    }
    return !is_brush || distance_from_target(call, place) <= call->target.radius
               ? lm_stump_add(call->edit, call->land, felled, error)
               : FAIL(error, LOAM_ERROR_ARGUMENT, "the instance %s does not stand within the brush", desc->id);
}

const tool lm_fell_tool = {{"fell", "Take away the one tree, bush or rock that is nearest the brush's centre",
                            HEIGHTFIELDS, 1 << LOAM_TARGET_WHOLE | 1 << LOAM_TARGET_BRUSH, .fields = &table},
                           .check = check,
                           .run = {[LOAM_KIND_HEIGHTFIELD] = run}};
