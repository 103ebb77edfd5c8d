// A terrain's list of biome regions: named discs, such as forests, that steer scatter and ground layers.
#pragma once

#include <loam/biomes.h>

#include "base/epoch.h"
#include "base/maths/rect_tree.h"

#include <cJSON.h>

typedef struct draft draft;
typedef struct terrain terrain;

/// An immutable, reference-counted list, sorted by id. NULL is an empty list.
///
/// A list stores its newest regions itself, and shares the rest with an older and larger list. So adding a region
/// copies few on average, and undo steps share nearly all of them (Bentley and Saxe, "Decomposable Searching Problems",
/// 1980).
typedef struct biome_list {
    retiree retiree;
    _Atomic int32_t references;
    int32_t count, total; ///< The number of its own regions, and of all regions including those of `older`.
    struct biome_list *older;
    uint64_t hash;  ///< The sum of lm_biome_hash over all regions, so it ignores their ids and order.
    rect_tree tree; ///< A spatial index of its own regions, including their feathered edges.
    loam_biome_region regions[];
} biome_list;

/// The memory that each of a list's own regions takes.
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

/// Makes `*holder` refer to `list`, and updates both reference counts. Either may be NULL.
void lm_biomes_assign(loam_world *world, biome_list **holder, biome_list *list);

/// Checks regions, and gives them to a terrain that is not yet in the world.
bool lm_biomes_give(terrain *land, const loam_biome_region *regions, int32_t count, loam_error *error);

typedef bool biome_test(const void *context, const loam_biome_region *region);

/// A new list with no references yet, or NULL. The regions must be valid already, and their ids must differ.
biome_list *lm_biomes_create(loam_world *world, const loam_biome_region *regions, int32_t count, loam_error *error);

/// Checks `disc`, and returns a new list with no references yet that adds it to `old`. NULL on failure.
biome_list *lm_biomes_with(loam_world *world, biome_list *old, loam_biome_region disc, loam_error *error);

/// A new list with no references yet, without the regions that pass a test. NULL on failure, and if `*removed` is 0.
biome_list *lm_biomes_without(loam_world *world, const biome_list *old, biome_test *test, const void *context,
                              int32_t *removed, loam_error *error);

/// Copies up to `capacity` regions, skipping the `first` oldest. `first` must be 0 or the `total` of a list in the
/// chain.
void lm_biomes_copy_from(const biome_list *list, int32_t first, loam_biome_region *regions, int32_t capacity);

/// Copies the regions that `list` has beyond `older`, which is NULL or a list in its chain.
void lm_biomes_copy(const biome_list *list, const biome_list *older, loam_biome_region *regions);

/// Orders two loam_biome_region by id, for qsort and bsearch.
int lm_biome_compare_ids(const void *first, const void *second);

/// The region with an id, or NULL.
const loam_biome_region *lm_biome_find(const biome_list *list, uint32_t id);

/// A hash of all of a region but its id.
uint64_t lm_biome_hash(const loam_biome_region *disc);

/// Reads and checks one region.
bool lm_biome_from_json(const cJSON *object, loam_biome_region *disc, loam_error *error);

cJSON *lm_biomes_to_json(const biome_list *list);

/// Reads and checks a list. It has no references yet, and is NULL on failure. `array` may be NULL.
biome_list *lm_biomes_from_json(loam_world *world, const cJSON *array, loam_error *error);
