#include "runtime/ground.h"
#include "terrain/biomes.h"

static double weight_on_terrain(const terrain *land, const char *biome, loam_vec3 local)
{
    const grid *shape = &land->grid;
    const biome_list *list = land->biomes;
    double greatest = 0;
    for (int32_t i = 0; list && i < list->count; i++) {
        const loam_biome_region *disc = &list->regions[i];
        if (strcmp(disc->biome, biome) != 0) {
            continue;
        }
        loam_vec2 place = {local.x, local.z};
        if (shape->domain == LOAM_DOMAIN_TORUS) {
            place.x = disc->centre.x + remainder(place.x - disc->centre.x, shape->cells.x * shape->cell.x);
            place.z = disc->centre.z + remainder(place.z - disc->centre.z, shape->cells.z * shape->cell.z);
        }
        greatest = fmax(greatest, loam_biome_region_weight(disc, place.x, place.z));
    }
    return greatest;
}

// On a tilted terrain the local place depends on the ground's height there.
static loam_status local_place(const asking *ask, terrain *const *which, loam_vec2 point, loam_vec3 *local)
{
    const placement *placed = (*which)->placement;
    found_ground found = {.height = placed->transform.position.y};
    loam_status status = LOAM_EXACT;
    if (placed->is_tilted) {
        asking alone = {.scope = reader_begin(ask->scope.world), .terrains = which, .count = 1};
        alone.scope.never_waits = ask->scope.never_waits;
        status = lm_find_ground(&alone, point, false, &found);
        asking_end(&alone);
    }
    *local = loam_to_local(&placed->transform, (loam_vec3){point.x, found.height, point.z});
    return status;
}

double loam_biome_weight_at(const loam_world *world, loam_terrain handle, const char *biome, double x, double z)
{
    asking ask;
    if (!biome || !isfinite(x + z) || !asking_begin(&ask, world, handle)) {
        return NAN;
    }
    double greatest = 0;
    for (int32_t i = 0; i < ask.count && !isnan(greatest); i++) {
        loam_vec3 local;
        const loam_status status = local_place(&ask, &ask.terrains[i], (loam_vec2){x, z}, &local);
        if (status != LOAM_NO_GROUND) {
            greatest = status == LOAM_FAILED ? NAN : fmax(greatest, weight_on_terrain(ask.terrains[i], biome, local));
        }
    }
    asking_end(&ask);
    return greatest;
}
