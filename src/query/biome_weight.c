#include "query/ground.h"
#include "world/features/biomes.h"

typedef struct weighing {
    loam_vec2 place;
    loam_vec2 period; ///< Of a torus.
} weighing;

static bool holds_a_copy(double low, double high, double place, double period)
{
    const double slack = 1e-12 * (fabs(low) + fabs(high) + fabs(place) + period);
    return fabs(remainder(place - (low + high) / 2, period)) <= (high - low) / 2 + slack;
}

static bool holds_place(const void *context, const loam_rect *bounds)
{
    const weighing *asked = context;
    if (asked->period.x == 0) {
        return rect_meets(&(loam_rect){asked->place, asked->place}, bounds);
    }
    return holds_a_copy(bounds->min.x, bounds->max.x, asked->place.x, asked->period.x) &&
           holds_a_copy(bounds->min.z, bounds->max.z, asked->place.z, asked->period.z);
}

static double weight_of_region(const loam_biome_region *disc, const weighing *asked)
{
    loam_vec2 place = asked->place;
    if (asked->period.x > 0) {
        place.x = disc->centre.x + remainder(place.x - disc->centre.x, asked->period.x);
        place.z = disc->centre.z + remainder(place.z - disc->centre.z, asked->period.z);
    }
    return loam_biome_region_weight(disc, place.x, place.z);
}

static double weight_on_terrain(const terrain *land, const char *biome, loam_vec3 local)
{
    const grid *shape = &land->grid;
    const bool wraps = shape->domain == LOAM_DOMAIN_TORUS;
    const weighing asked = {{local.x, local.z},
                            {wraps * shape->cells.x * shape->cell.x, wraps * shape->cells.z * shape->cell.z}};
    double greatest = 0;
    for (const biome_list *list = land->biomes; list; list = list->older) {
        const rect_entry *entry = NULL;
        FOR_EACH_IN_TREE (entry, list->tree, holds_place, &asked) {
            const loam_biome_region *disc = &list->regions[entry->item];
            greatest = strcmp(disc->biome, biome) == 0 ? fmax(greatest, weight_of_region(disc, &asked)) : greatest;
        }
    }
    return greatest;
}

// On a tilted terrain the local place depends on the ground's height there.
static loam_status local_place(const query_context *query, terrain *const *which, loam_vec2 point, loam_vec3 *local)
{
    const placement *placed = (*which)->placement;
    found_ground found = {.height = placed->transform.position.y};
    loam_status status = LOAM_EXACT;
    if (placed->is_tilted) {
        query_context alone = {.scope = reader_begin(query->scope.world), .terrains = which, .count = 1};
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
        const loam_status status = local_place(&query, &query.terrains[i], (loam_vec2){x, z}, &local);
        if (status != LOAM_NO_GROUND) {
            greatest = status == LOAM_FAILED ? NAN : fmax(greatest, weight_on_terrain(query.terrains[i], biome, local));
        }
    }
    query_end(&query);
    return greatest;
}
