// Computing the difference between two lists of biome regions, and applying it to a third list.
#pragma once

#include "base/memory.h"
#include "world/features/biomes.h"

typedef ARRAY_OF(loam_biome_region) biome_array;

/// Zero-initialise it before use.
typedef struct biome_changes {
    biome_array removed, added;
} biome_changes;

void lm_biome_changes_free(const loam_allocator *allocator, biome_changes *changes);

/// Whether a list has a region with this id and the same content.
bool lm_biomes_hold(const biome_list *list, const loam_biome_region *disc);

/// Appends the differences between two lists to `changes`. The cost depends only on the parts that they do not share.
bool lm_biomes_compare(const loam_allocator *allocator, const biome_list *from, const biome_list *to,
                       biome_changes *changes, loam_error *error);

/// Applies changes to a terrain's regions. A region that is already there is not added twice, and one whose id belongs
/// to another region gets a new id. Unless `ids` is NULL, it receives the final id of each region in `added`.
bool lm_biomes_change(draft *edit, terrain *land, const biome_changes *changes, uint32_t *ids, loam_error *error);

/// Applies the difference between two lists to a terrain's regions.
bool lm_biomes_merge(draft *edit, terrain *land, const biome_list *from, biome_list *to, loam_error *error);

/// Applies the difference between two lists to `*holder`, which must not be a terrain's published list.
bool lm_biomes_follow(loam_world *world, biome_list **holder, const biome_list *from, biome_list *to,
                      loam_error *error);
