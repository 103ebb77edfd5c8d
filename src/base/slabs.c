#include "base/slabs.h"

#include "base/memory.h"

#include <assert.h>

// AddressSanitizer finds leaks and use after free only in separate allocations, so slabs are off under it.
#if defined(__SANITIZE_ADDRESS__)
#define USES_SLABS false
#elif defined(__has_feature)
#define USES_SLABS (!__has_feature(address_sanitizer))
#else
#define USES_SLABS true
#endif

enum {
    SLAB_ITEMS = 128
};

static void push(void **list, void *item)
{
    *(void **)item = *list;
    *list = item;
}

static void *pop(void **list)
{
    void *item = *list;
    *list = item ? *(void **)item : NULL;
    return item;
}

void lm_slabs_init(slab_list *items, const loam_allocator *allocator, size_t item_size)
{
    assert(item_size > 0 && item_size % sizeof(void *) == 0);
    *items = (slab_list){.allocator = allocator, .item_size = item_size};
    lm_mutex_init(&items->mutex);
}

void lm_slabs_destroy(slab_list *items)
{
    while (items->slabs) {
        lm_release(items->allocator, pop(&items->slabs));
    }
    lm_mutex_destroy(&items->mutex);
}

// The first item of each slab is not handed out, and links the slab into the list of slabs.
static void add_slab(slab_list *items, loam_error *error)
{
    char *slab = lm_allocate(items->allocator, SLAB_ITEMS, items->item_size, error);
    for (size_t i = SLAB_ITEMS; slab && i-- > 0;) {
        push(i > 0 ? &items->spares : &items->slabs, slab + i * items->item_size);
    }
}

void *lm_slabs_take(slab_list *items, loam_error *error)
{
    if (!USES_SLABS) {
        return lm_allocate(items->allocator, 1, items->item_size, error);
    }
    lm_mutex_lock(&items->mutex);
    if (!items->spares) {
        add_slab(items, error);
    }
    void *item = pop(&items->spares);
    lm_mutex_unlock(&items->mutex);
    return item;
}

void lm_slabs_give_back(slab_list *items, void *item)
{
    if (!USES_SLABS) {
        lm_release(items->allocator, item);
        return;
    }
    lm_mutex_lock(&items->mutex);
    push(&items->spares, item);
    lm_mutex_unlock(&items->mutex);
}
