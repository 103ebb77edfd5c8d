// A world's terrains, by id and by place.
#pragma once

#include <loam/terrain.h>

#include "base/epoch.h"
#include "base/maths/rect_tree.h"

typedef struct placement placement;
typedef struct terrain terrain;

/// The greatest id that a saved world may hold.
#define LAST_TERRAIN_ID (INT32_MAX - 2)

/// Replaced whole, never changed.
typedef struct terrain_list {
    retiree retiree;
    rect_tree tree; ///< Of their extents. An item is an id.
    int32_t count;
    terrain *items[]; ///< Sorted by id.
} terrain_list;

/// An empty list, to be freed with lm_release.
terrain_list *lm_terrain_list_create(const loam_allocator *allocator, size_t room, loam_error *error);

/// Makes the tree of a list that has been filled.
void lm_terrain_list_seal(terrain_list *list);

/// NULL where there is none.
terrain *lm_terrain_list_find(const terrain_list *list, uint32_t id);

/// Writes the terrains whose extents pass a test, oldest first. Returns their number, or -1 where they do not fit.
int32_t lm_terrain_list_near(const terrain_list *list, rect_test *test, const void *context, terrain **near,
                             int32_t capacity);

/// World x and z that hold a terrain with some cells to spare, whatever its heights become. So that of a tilted one is
/// infinite. `size` and the rest are as in loam_terrain_info.
loam_rect lm_terrain_extent(const loam_transform *transform, loam_domain domain, loam_vec2 corner, loam_vec2 size,
                            loam_vec2 cell);

/// Fails where a world would have too many terrains to be saved and opened.
bool lm_check_terrain_count(int32_t count, loam_error *error);

/// A terrain's entry in the tree of a list, when it has this placement.
rect_entry lm_terrain_entry(const terrain *land, const placement *placed);
