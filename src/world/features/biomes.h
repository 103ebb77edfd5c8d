// A terrain's biome regions.
#pragma once

#include <loam/biomes.h>

#include "base/epoch.h"
#include "base/maths/rect_tree.h"

#include <cJSON.h>

typedef struct draft draft;
typedef struct terrain terrain;

/// Never changed, and sorted by id. NULL is an empty list.
///
/// A list holds its newest regions and shares the rest with an older list, which holds more. So adding one copies few
/// on average, and undo steps share nearly all (Bentley and Saxe, "Decomposable Searching Problems", 1980).
typedef struct biome_list {
    retiree retiree;
    _Atomic int32_t references;
    int32_t count, total; ///< Of its own regions, and with the older ones.
    struct biome_list *older;
    uint64_t hash;  ///< Of what all those say, whatever their ids and order.
    rect_tree tree; ///< Of where its own regions have any weight.
    loam_biome_region regions[];
} biome_list;

/// What each of a list's own regions takes.
#define BIOME_REGION_BYTES (sizeof(loam_biome_region) + sizeof(rect_entry))

#define LAST_BIOME_ID INT32_MAX

static inline int32_t biome_count(const biome_list *list)
{
    return list ? list->total : 0;
}

/// The greatest id among a list's own regions, or 0.
static inline uint32_t newest_biome_id(const biome_list *list)
{
    return list && list->count > 0 ? list->regions[list->count - 1].id : 0;
}

/// Makes `*holder` refer to `list`. Either may be NULL.
void lm_biomes_assign(loam_world *world, biome_list **holder, biome_list *list);

/// Checks regions, and gives them to a terrain that is not yet in the world.
bool lm_biomes_give(terrain *land, const loam_biome_region *regions, int32_t count, loam_error *error);

typedef bool biome_test(const void *context, const loam_biome_region *region);

/// A list with no references yet, or NULL. The regions must be checked, and their ids must differ.
biome_list *lm_biomes_create(loam_world *world, const loam_biome_region *regions, int32_t count, loam_error *error);

/// A list with no references yet that has one more region, which is checked; or NULL.
biome_list *lm_biomes_with(loam_world *world, biome_list *old, loam_biome_region disc, loam_error *error);

/// The same without the regions that pass a test. It is NULL on failure, and where `*removed` is 0.
biome_list *lm_biomes_without(loam_world *world, const biome_list *old, biome_test *test, const void *context,
                              int32_t *removed, loam_error *error);

/// Copies out the regions after the `first` oldest, which must be all those of a shared list.
void lm_biomes_copy_from(const biome_list *list, int32_t first, loam_biome_region *regions, int32_t capacity);

/// Copies out the regions that a list has beyond `older`, which is NULL or one of the lists that it shares.
void lm_biomes_copy(const biome_list *list, const biome_list *older, loam_biome_region *regions);

/// The region with an id, or NULL.
const loam_biome_region *lm_biome_find(const biome_list *list, uint32_t id);

/// Of all that a region says but its id.
uint64_t lm_biome_hash(const loam_biome_region *disc);

/// Reads and checks one region.
bool lm_biome_from_json(const cJSON *object, loam_biome_region *disc, loam_error *error);

cJSON *lm_biomes_to_json(const biome_list *list);

/// A list with no references yet, or NULL. `array` may be NULL.
biome_list *lm_biomes_from_json(loam_world *world, const cJSON *array, loam_error *error);
