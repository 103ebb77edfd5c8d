// A slab allocator, which keeps small items of one size side by side. From the general allocator they would be
// scattered among large blocks, and each access would miss the TLB. Safe from any thread.
#pragma once

#include <loam/hooks.h>

#include "base/system.h"

typedef struct slab_list {
    const loam_allocator *allocator;
    size_t item_size;
    system_mutex mutex;
    /// All slabs, and the free items. Both lists are linked through their first words.
    void *slabs, *spares;
} slab_list;

/// `item_size` must be a multiple of the size of a pointer.
void lm_slabs_init(slab_list *items, const loam_allocator *allocator, size_t item_size);

/// Slabs are returned to the allocator only here.
void lm_slabs_destroy(slab_list *items);

void *lm_slabs_take(slab_list *items, loam_error *error);
void lm_slabs_give_back(slab_list *items, void *item);
