// loam_biome_weight_at: how strongly a biome applies at a point, which is the greatest weight among its regions there.
#include <loam/biomes.h>

#include "query/ground.h"
#include "world/features/biomes.h"

#include <string.h>

typedef struct biome_point {
    loam_vec2 place;
    loam_vec2 period; ///< The size of a torus, or zero on other terrain.
} biome_point;

// Whether the interval holds `place`, or a copy of it that is a whole number of periods away.
static bool contains_periodic(double low, double high, double place, double period)
{
    const double slack = 1e-12 * (fabs(low) + fabs(high) + fabs(place) + period);
    return fabs(remainder(place - (low + high) / 2, period)) <= (high - low) / 2 + slack;
}

static bool rect_contains_point(const void *context, const loam_rect *bounds)
{
    const biome_point *at = context;
    if (at->period.x == 0) {
        return rect_meets(&(loam_rect){at->place, at->place}, bounds);
    }
    return contains_periodic(bounds->min.x, bounds->max.x, at->place.x, at->period.x) &&
           contains_periodic(bounds->min.z, bounds->max.z, at->place.z, at->period.z);
}

static double weight_of_region(const loam_biome_region *disc, const biome_point *at)
{
    loam_vec2 place = at->place;
    if (at->period.x > 0) {
        place.x = disc->centre.x + remainder(place.x - disc->centre.x, at->period.x);
        place.z = disc->centre.z + remainder(place.z - disc->centre.z, at->period.z);
    }
    return loam_biome_region_weight(disc, place.x, place.z);
}

static double weight_on_terrain(const terrain *land, const char *biome, loam_vec3 local)
{
    const grid *shape = &land->grid;
    const bool wraps = shape->domain == LOAM_DOMAIN_TORUS;
    const biome_point at = {{local.x, local.z},
                            {wraps * shape->cells.x * shape->cell.x, wraps * shape->cells.z * shape->cell.z}};
    double greatest = 0;
    for (const biome_list *list = land->biomes; list; list = list->older) {
        const rect_entry *entry = NULL;
        FOR_EACH_IN_TREE (entry, list->tree, rect_contains_point, &at) {
            const loam_biome_region *disc = &list->regions[entry->item];
            greatest = strcmp(disc->biome, biome) == 0 ? fmax(greatest, weight_of_region(disc, &at)) : greatest;
        }
    }
    return greatest;
}

// Finds the local point under a world x and z. On a tilted terrain that depends on the ground's height there.
static loam_status find_local_point(const query_context *query, terrain *const *land, loam_vec2 point, loam_vec3 *local)
{
    const placement *placed = (*land)->placement;
    found_ground found = {.height = placed->transform.position.y};
    loam_status status = LOAM_EXACT;
    if (placed->is_tilted) {
        query_context alone = {.scope = reader_begin(query->scope.world), .terrains = land, .count = 1};
        alone.scope.never_waits = query->scope.never_waits;
        status = lm_find_ground(&alone, point, false, &found);
        query_end(&alone);
    }
    *local = loam_to_local(&placed->transform, (loam_vec3){point.x, found.height, point.z});
    return status;
}

double loam_biome_weight_at(const loam_world *world, loam_terrain handle, const char *biome, double x, double z)
{
    query_context query;
    if (!biome || !isfinite(x + z) || !query_begin(&query, world, handle)) {
        return NAN;
    }
    double greatest = 0;
    for (int32_t i = 0; i < query.count && !isnan(greatest); i++) {
        loam_vec3 local;
        const loam_status status = find_local_point(&query, &query.terrains[i], (loam_vec2){x, z}, &local);
        if (status != LOAM_NO_GROUND) {
            greatest = status == LOAM_FAILED ? NAN : fmax(greatest, weight_on_terrain(query.terrains[i], biome, local));
        }
    }
    query_end(&query);
    return greatest;
}
