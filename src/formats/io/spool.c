#include "formats/io/spool.h"

#include "base/memory.h"
#include "base/system.h"

#include <assert.h>
#include <string.h>

enum {
    MOST_IN_MEMORY = 48 << 20
};

bool lm_spool_open(spool *store, const loam_allocator *allocator, uint64_t size, loam_error *error)
{
    *store = (spool){.allocator = allocator, .size = size};
    if (size <= MOST_IN_MEMORY) {
        store->memory = lm_allocate(allocator, (size_t)size, 1, error);
        return store->memory != NULL;
    }
    store->on_disk = lm_scratch_open(&store->file, error);
    return store->on_disk;
}

void lm_spool_close(spool *store)
{
    if (store->on_disk) {
        lm_scratch_close(store->file);
    } else if (store->memory) {
        lm_release(store->allocator, store->memory);
    }
    *store = (spool){0};
}

bool lm_spool_write(spool *store, uint64_t offset, const void *bytes, size_t size, loam_error *error)
{
    assert(offset + size <= store->size);
    if (store->on_disk) {
        return lm_scratch_write(store->file, offset, bytes, size, error);
    }
    memcpy(store->memory + offset, bytes, size);
    return true;
}

bool lm_spool_read(const spool *store, uint64_t offset, void *bytes, size_t size, loam_error *error)
{
    assert(offset + size <= store->size);
    if (store->on_disk) {
        return lm_scratch_read(store->file, offset, bytes, size, error);
    }
    memcpy(bytes, store->memory + offset, size);
    return true;
}
