// Small items of one size, side by side. Left to the allocator they would lie among large blocks, each on a page of
// memory of its own, and every visit would miss the processor's cache of pages. Safe from any thread.
#pragma once

#include <loam/hooks.h>

#include "base/system.h"

typedef struct slab_list {
    const loam_allocator *allocator;
    size_t item_size;
    system_mutex mutex;
    void *slabs, *spares; ///< Lists, linked through their first words.
} slab_list;

/// `item_size` is a multiple of a pointer's.
void lm_slabs_init(slab_list *items, const loam_allocator *allocator, size_t item_size);

/// Its memory goes back to the allocator only here.
void lm_slabs_destroy(slab_list *items);

void *lm_slabs_take(slab_list *items, loam_error *error);
void lm_slabs_give_back(slab_list *items, void *item);
