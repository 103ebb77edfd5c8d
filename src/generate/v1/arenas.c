#include "generate/v1/arenas.h"

#include "base/hash.h"
#include "base/maths/maths.h"
#include "base/maths/rect.h"

typedef struct clearing_search {
    const landform *form;
    loam_rect area;
    double radii;
    clearing_visitor *visit;
    void *context;
} clearing_search;

static loam_rect search_area(const clearing_search *search, double radius)
{
    return rect_widened(search->area, search->radii * radius);
}

static loam_vec2 to_land(const landform *form, loam_vec2 local)
{
    return lm_first_period(form, (loam_vec2){local.x - form->centre.x, local.z - form->centre.z});
}

// Visits a clearing that the settings place, which is the level disc or the arena at the spawn. On a torus it visits
// each copy.
static void visit_placed(const clearing_search *search, clearing disc)
{
    const landform *form = search->form;
    const loam_rect area = search_area(search, disc.radius);
    if (!form->desc.wrap) {
        disc.centre = disc.first_centre;
        if (rect_has_point(area, disc.centre)) {
            search->visit(search->context, &disc);
        }
        return;
    }
    const loam_vec2 first = disc.first_centre, size = form->size;
    for (int64_t z = -floor_to_int((first.z - area.min.z) / size.z); first.z + (double)z * size.z <= area.max.z; z++) {
        for (int64_t x = -floor_to_int((first.x - area.min.x) / size.x); first.x + (double)x * size.x <= area.max.x;
             x++) {
            disc.centre = (loam_vec2){first.x + (double)x * size.x, first.z + (double)z * size.z};
            search->visit(search->context, &disc);
        }
    }
}

static bool is_within(const landform *form, loam_vec2 place, loam_vec2 local, double distance)
{
    const loam_vec2 other = to_land(form, local);
    const loam_vec2 way = lm_first_period(form, (loam_vec2){place.x - other.x, place.z - other.z});
    return way.x * way.x + way.z * way.z < distance * distance;
}

// Whether an arena here lies inside the land, clear of the placed clearings, and away from an island's shore.
static bool has_room(const landform *form, loam_vec2 place)
{
    const loam_generate_desc *desc = &form->desc;
    const double radius = desc->arena_radius;
    if (form->grid.domain == LOAM_DOMAIN_BOUNDED &&
        (fabs(place.x) + radius > form->size.x / 2 || fabs(place.z) + radius > form->size.z / 2)) {
        return false;
    }
    if (is_within(form, place, desc->spawn, (CLEARING_REACH + 1) * radius) ||
        (desc->level_radius > 0 &&
         is_within(form, place, desc->level_centre, CLEARING_REACH * desc->level_radius + radius))) {
        return false;
    }
    return BEST_KERNEL(lm_landform_inland)(form, place.x, place.z) > 0.2f;
}

/// One axis of the grid whose cells each may hold an arena. On a torus the cells are stretched to fit the period.
typedef struct arena_axis {
    double origin, spacing;
    int64_t period;
} arena_axis;

static arena_axis axis_of(const landform *form, double size)
{
    if (!form->desc.wrap) {
        return (arena_axis){0, form->desc.arena_spacing, 0};
    }
    const int64_t period = MAX(1, floor_to_int(size / form->desc.arena_spacing));
    return (arena_axis){-size / 2, size / (double)period, period};
}

static int64_t first_cell(arena_axis axis, int64_t cell)
{
    return axis.period ? wrap_index(cell, axis.period) : cell;
}

// An arena is jittered within its cell, but stays far enough inside that no other arena's slopes reach its level
// ground.
static double place_in_cell(arena_axis axis, int64_t cell, double radius, uint64_t bits)
{
    const double play = fmax(0, axis.spacing - (CLEARING_REACH + 1) * radius);
    return axis.origin + ((double)cell + 0.5) * axis.spacing + play * ((double)(bits & 0xffff) * 0x1p-16 - 0.5);
}

static void visit_seeded(const clearing_search *search)
{
    const landform *form = search->form;
    const double radius = form->desc.arena_radius;
    const loam_rect area = search_area(search, radius);
    const arena_axis across = axis_of(form, form->size.x), down = axis_of(form, form->size.z);
    const int64_t last_x = floor_to_int((area.max.x - across.origin) / across.spacing);
    const int64_t last_z = floor_to_int((area.max.z - down.origin) / down.spacing);
    for (int64_t z = floor_to_int((area.min.z - down.origin) / down.spacing); z <= last_z; z++) {
        const uint64_t row_seed = hash_mix(hash_mix(form->desc.seed, 0xa7e9a), (uint64_t)first_cell(down, z));
        for (int64_t x = floor_to_int((area.min.x - across.origin) / across.spacing); x <= last_x; x++) {
            const uint64_t bits = hash_mix(row_seed, (uint64_t)first_cell(across, x));
            const clearing disc = {
                .centre = {place_in_cell(across, x, radius, bits), place_in_cell(down, z, radius, bits >> 16)},
                .first_centre = {place_in_cell(across, first_cell(across, x), radius, bits),
                                 place_in_cell(down, first_cell(down, z), radius, bits >> 16)},
                .radius = radius,
                .height = NAN,
                .is_arena = true,
            };
            if ((double)(bits >> 32) * 0x1p-32 < form->desc.arenas && rect_has_point(area, disc.centre) &&
                has_room(form, disc.first_centre)) {
                search->visit(search->context, &disc);
            }
        }
    }
}

void lm_visit_clearings(const landform *form, loam_rect area, double radii, clearing_visitor *visit, void *context)
{
    const clearing_search search = {form, area, radii, visit, context};
    const loam_generate_desc *desc = &form->desc;
    if (desc->arenas > 0) {
        visit_seeded(&search);
        visit_placed(&search, (clearing){.first_centre = to_land(form, desc->spawn),
                                         .radius = desc->arena_radius,
                                         .height = NAN,
                                         .is_arena = true});
    }
    if (desc->level_radius > 0) {
        visit_placed(&search, (clearing){.first_centre = to_land(form, desc->level_centre),
                                         .radius = desc->level_radius,
                                         .height = desc->level_height});
    }
}

typedef struct proximity_query {
    loam_vec2 place;
    double distance;
    bool found;
} proximity_query;

static void note_if_near(void *context, const clearing *disc)
{
    proximity_query *query = context;
    const double x = disc->centre.x - query->place.x, z = disc->centre.z - query->place.z;
    query->found |= sqrt(x * x + z * z) < 1.5 * disc->radius + query->distance;
}

bool lm_near_clearing(const landform *form, loam_vec2 place, double distance)
{
    // The distance is capped at the spacing of the arenas, since a wider search would find one almost everywhere.
    distance = form->desc.arenas > 0 ? fmin(distance, form->desc.arena_spacing) : distance;
    proximity_query query = {place, distance, false};
    const loam_rect area = {{place.x - distance, place.z - distance}, {place.x + distance, place.z + distance}};
    lm_visit_clearings(form, area, 1.5, note_if_near, &query);
    return query.found;
}

typedef struct arena_search {
    loam_vec2 land_centre;
    arena_visitor *visit;
    void *context;
} arena_search;

static void visit_if_arena(void *context, const clearing *disc)
{
    const arena_search *search = context;
    if (disc->is_arena) {
        const loam_vec2 local = {disc->centre.x + search->land_centre.x, disc->centre.z + search->land_centre.z};
        search->visit(search->context, local, disc->radius);
    }
}

bool lm_visit_arenas(const loam_generate_desc *desc, loam_rect area, arena_visitor *visit, void *context,
                     loam_error *error)
{
    landform form;
    if (!lm_landform_prepare(desc, &form, error)) {
        return false;
    }
    lm_visit_clearings(&form, area_to_land(&form, area), 1, visit_if_arena,
                       &(arena_search){form.centre, visit, context});
    return true;
}
