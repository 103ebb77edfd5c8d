// The difference between two lists of biome regions, and making that difference to a third.
#pragma once

#include "base/memory.h"
#include "world/features/biomes.h"

typedef ARRAY_OF(loam_biome_region) biome_array;

/// Starts as zeros.
typedef struct biome_changes {
    biome_array removed, added;
} biome_changes;

void lm_biome_changes_free(const loam_allocator *allocator, biome_changes *changes);

/// Whether a list has this very region, under its id.
bool lm_biomes_hold(const biome_list *list, const loam_biome_region *disc);

/// Appends what leads from one list to the other. The cost follows the parts that they do not share.
bool lm_biomes_compare(const loam_allocator *allocator, const biome_list *from, const biome_list *to,
                       biome_changes *changes, loam_error *error);

/// Makes the changes to a terrain's regions. A region that is already there is not added twice. One whose id belongs to
/// another region gets a new id, which is written to `ids`, in the order of `added`, unless that is NULL.
bool lm_biomes_change(draft *edit, terrain *land, const biome_changes *changes, uint32_t *ids, loam_error *error);

/// The same for the difference between two lists.
bool lm_biomes_merge(draft *edit, terrain *land, const biome_list *from, biome_list *to, loam_error *error);

/// Makes `*holder`, which is no terrain's present list, follow the difference between two lists.
bool lm_biomes_follow(loam_world *world, biome_list **holder, const biome_list *from, biome_list *to,
                      loam_error *error);
