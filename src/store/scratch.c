#include "store/scratch.h"

#include "base/memory.h"
#include "store/region_file.h"

#include <assert.h>

_Static_assert(256 << (SCRATCH_SIZE_CLASSES - 1) / 2 >= LARGEST_PACKED_CHUNK, "every chunk has a size class");

// Sizes run 256, 384, 512, 768 and so on, so that at most a third of a block is waste.
static uint32_t class_size(int32_t size_class)
{
    return (size_class & 1 ? 384u : 256u) << size_class / 2;
}

static int32_t class_of(uint32_t size)
{
    int32_t size_class = 0;
    while (class_size(size_class) < size) {
        size_class++;
    }
    assert(size_class < SCRATCH_SIZE_CLASSES);
    return size_class;
}

void lm_scratch_init(scratch *store, const loam_allocator *allocator)
{
    store->allocator = allocator;
    lm_mutex_init(&store->mutex);
}

void lm_scratch_destroy(scratch *store)
{
    if (store->is_open) {
        lm_scratch_close(store->file);
    }
    for (int32_t i = 0; i < SCRATCH_SIZE_CLASSES; i++) {
        lm_release(store->allocator, store->unused[i].offsets);
    }
    lm_mutex_destroy(&store->mutex);
}

bool lm_scratch_put(scratch *store, const void *bytes, uint32_t size, uint64_t *offset, loam_error *error)
{
    const int32_t size_class = class_of(size);
    lm_mutex_lock(&store->mutex);
    const bool is_open = store->is_open || lm_scratch_open(&store->file, error);
    store->is_open = is_open;
    if (store->unused[size_class].count > 0) {
        *offset = store->unused[size_class].offsets[--store->unused[size_class].count];
    } else if (is_open) {
        *offset = store->size;
        store->size += class_size(size_class);
    }
    lm_mutex_unlock(&store->mutex);
    if (is_open && !lm_scratch_write(store->file, *offset, bytes, size, error)) {
        lm_scratch_forget(store, *offset, size);
        return false;
    }
    return is_open;
}

bool lm_scratch_get(scratch *store, uint64_t offset, void *bytes, uint32_t size, loam_error *error)
{
    return lm_scratch_read(store->file, offset, bytes, size, error);
}

void lm_scratch_forget(scratch *store, uint64_t offset, uint32_t size)
{
    const int32_t size_class = class_of(size);
    lm_mutex_lock(&store->mutex);
    size_t *count = &store->unused[size_class].count;
    uint64_t *offsets = lm_reserve(store->allocator, store->unused[size_class].offsets,
                                   &store->unused[size_class].capacity, *count + 1, sizeof *offsets, NULL);
    // Without memory to note it, the block merely stays unused.
    if (offsets) {
        offsets[(*count)++] = offset;
        store->unused[size_class].offsets = offsets;
    }
    lm_mutex_unlock(&store->mutex);
}
