// A world's list of terrains, searchable by id and by position.
#pragma once

#include <loam/terrain.h>

#include "base/epoch.h"
#include "base/maths/rect_tree.h"

typedef struct placement placement;
typedef struct terrain terrain;

/// The greatest id that a saved world may hold.
#define LAST_TERRAIN_ID (INT32_MAX - 2)

/// Immutable once published. A commit replaces the whole list, so that readers need no lock.
typedef struct terrain_list {
    retiree retiree;
    rect_tree tree; ///< A spatial index of the terrains' extents. Each entry's `item` is a terrain id.
    int32_t count;
    terrain *items[]; ///< Sorted by id.
} terrain_list;

/// An empty list with space for `room` terrains, to be freed with lm_release.
terrain_list *lm_terrain_list_create(const loam_allocator *allocator, size_t room, loam_error *error);

/// Builds the spatial index, once `items` has been filled.
void lm_terrain_list_seal(terrain_list *list);

/// The terrain with an id, or NULL.
terrain *lm_terrain_list_find(const terrain_list *list, uint32_t id);

/// Writes the terrains whose extents pass a test to `near`, in order of id. Returns their number, or -1 if they do not
/// fit.
int32_t lm_terrain_list_near(const terrain_list *list, rect_test *test, const void *context, terrain **near,
                             int32_t capacity);

/// A rectangle in world x and z that contains a terrain with a margin of some cells, whatever its heights become. It is
/// infinite for a terrain that is tilted or not bounded. The arguments are as in loam_terrain_info.
loam_rect lm_terrain_extent(const loam_transform *transform, loam_domain domain, loam_vec2 corner, loam_vec2 size,
                            loam_vec2 cell);

/// Fails where a world would have too many terrains to be saved and opened.
bool lm_check_terrain_count(int32_t count, loam_error *error);

/// The entry that a terrain with this placement has in the spatial index.
rect_entry lm_terrain_entry(const terrain *land, const placement *placed);
