// The public calls that list and find scattered vegetation and rocks. They check their arguments, and leave the placing
// to the version that the terrain has (placement.h).
#include "scatter/scatter.h"

#include "base/error.h"
#include "base/maths/window.h"
#include "query/ground.h"
#include "scatter/placement.h"
#include "world/properties/sea.h"

#include <assert.h>
#include <inttypes.h>

#define MOST_CANDIDATES 1e9
#define FARTHEST_AREA 1e13

// Copies only what one rule needs, since the properties are large and this is done for every small area.
static bool read_settings(scatter_site *site, loam_error *error)
{
    reader scope;
    const terrain *land = lm_reader_begin_on(&scope, site->world, site->terrain, error);
    if (!land) {
        return false;
    }
    const placement *placed = land->placement;
    const loam_scatter *scatter = &placed->properties.scatter;
    site->rule = scatter->rules[site->index];
    site->sea_level = placed->properties.look.sea_level;
    site->has_sea = is_flooded_by_sea(land, placed);
    const bool is_wanted = scatter->mode == LOAM_SCATTER_ON || (scatter->mode == LOAM_SCATTER_AUTO && land->generated);
    site->is_on = land->kind->has_scatter && is_wanted && site->rule.density > 0 && site->rule.cover > 0;
    assert(scatter->version >= 1 && lm_scatter_versions[scatter->version - 1]);
    site->placement = lm_scatter_versions[scatter->version - 1];
    reader_end(&scope);
    return true;
}

// Fills in a site whose world, terrain and index are set.
static bool open_site(scatter_site *site, loam_error *error)
{
    if (site->index < 0 || site->index >= LOAM_MAX_SCATTER_RULES) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "rule must be from 0 to %d, not %d", LOAM_MAX_SCATTER_RULES - 1,
                    site->index);
    }
    site->info = loam_terrain_info_defaults();
    return loam_terrain_get_info(site->world, site->terrain, &site->info, error) && read_settings(site, error);
}

int64_t loam_scatter_bound(const loam_world *world, loam_terrain handle, int32_t rule, loam_vec2 size)
{
    scatter_site site = {.world = world, .terrain = handle, .index = rule};
    return open_site(&site, NULL) && site.is_on
               ? (int64_t)fmin(site.placement->count_candidates(&site, size), MOST_CANDIDATES)
               : 0;
}

// Checks an area, and clips it to bounded land.
static bool clip_area(const loam_terrain_info *info, loam_rect *area, loam_error *error)
{
    if (!(area->min.x <= area->max.x && area->min.z <= area->max.z)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the area must be numbers, with its least corner first");
    }
    const loam_vec2 corner = info->corner, size = info->size;
    if (info->domain == LOAM_DOMAIN_BOUNDED) {
        *area = (loam_rect){
            {CLAMP(area->min.x, corner.x, corner.x + size.x), CLAMP(area->min.z, corner.z, corner.z + size.z)},
            {CLAMP(area->max.x, corner.x, corner.x + size.x), CLAMP(area->max.z, corner.z, corner.z + size.z)}};
    }
    return true;
}

static loam_vec2 size_of(loam_rect area)
{
    return (loam_vec2){area.max.x - area.min.x, area.max.z - area.min.z};
}

static bool check_extent(loam_rect area, double candidates, loam_error *error)
{
    const double farthest = MAX(MAX(-area.min.x, -area.min.z), MAX(area.max.x, area.max.z));
    return (farthest < FARTHEST_AREA && candidates <= MOST_CANDIDATES) ||
           FAIL(error, LOAM_ERROR_ARGUMENT,
                "the area is too large or too far out to list its scatter; ask for it in parts");
}

int64_t loam_scatter_list(const loam_world *world, loam_terrain handle, int32_t rule, loam_rect area,
                          loam_instance *instances, int64_t capacity, loam_error *error)
{
    scatter_site site = {
        .world = world, .terrain = handle, .index = rule, .land = lm_terrain_acquire(world, handle, error)};
    int64_t count = -1;
    if (site.land && open_site(&site, error) && clip_area(&site.info, &area, error) &&
        check_extent(area, site.placement->count_candidates(&site, size_of(area)), error)) {
        count = site.is_on ? site.placement->list(&site, area, instances, capacity, error) : 0;
    }
    lm_terrain_release(site.land);
    return count;
}

bool loam_scatter_is_ready(const loam_world *world, loam_terrain handle, loam_rect area)
{
    loam_terrain_info info = loam_terrain_info_defaults();
    // No rule is named, so the area is limited as if it had a candidate in each square metre.
    return loam_terrain_get_info(world, handle, &info, NULL) && clip_area(&info, &area, NULL) &&
           check_extent(area, cells_within((loam_vec2){1, 1}, size_of(area)), NULL) &&
           loam_window_is_ready(world, handle, 0, window_widened(cells_under(&info, area), 2));
}

static bool locate(scatter_site *site, uint64_t id, loam_vec2 *place, stump *felled, loam_error *error)
{
    if (site->index < LOAM_MAX_SCATTER_RULES && !open_site(site, error)) {
        return false;
    }
    return (site->is_on && site->placement->locate(site, id, place, felled) &&
            lm_grid_has_chunk(&site->land->grid, felled->key)) ||
           FAIL(error, LOAM_ERROR_MISSING, "no instance of this terrain has the id %016" PRIx64, id);
}

bool lm_scatter_place(const loam_world *world, loam_terrain handle, uint64_t id, loam_vec2 *place, stump *felled,
                      loam_error *error)
{
    scatter_site site = {.world = world,
                         .terrain = handle,
                         .index = (int32_t)(id >> ID_RULE_SHIFT),
                         .land = lm_terrain_acquire(world, handle, error)};
    const bool done = site.land && locate(&site, id, place, felled, error);
    lm_terrain_release(site.land);
    return done;
}

bool loam_scatter_find(const loam_world *world, loam_terrain handle, uint64_t id, loam_instance *instance,
                       loam_error *error)
{
    loam_vec2 place;
    stump felled;
    if (!lm_scatter_place(world, handle, id, &place, &felled, error)) {
        return false;
    }
    const loam_rect spot = {place, {nextafter(place.x, INFINITY), nextafter(place.z, INFINITY)}};
    const int64_t count = loam_scatter_list(world, handle, (int32_t)(id >> ID_RULE_SHIFT), spot, instance, 1, error);
    return count > 0 ||
           (count == 0 && FAIL(error, LOAM_ERROR_MISSING, "the instance %016" PRIx64 " does not stand now", id));
}
