// The scratch file: swap space for unsaved chunks that are evicted from memory. Safe from any thread.
#pragma once

#include "base/system.h"

enum {
    SCRATCH_SIZE_CLASSES = 23 ///< Enough for LARGEST_PACKED_CHUNK.
};

typedef struct scratch {
    const loam_allocator *allocator;
    system_mutex mutex;
    bool is_open;
    intptr_t file;
    uint64_t size;
    struct {
        uint64_t *offsets;
        size_t count, capacity;
    } unused[SCRATCH_SIZE_CLASSES]; ///< A free list for each size class.
} scratch;

/// The struct must be zeroed. The file is made at the first write.
void lm_scratch_init(scratch *store, const loam_allocator *allocator);
void lm_scratch_destroy(scratch *store);

bool lm_scratch_put(scratch *store, const void *bytes, uint32_t size, uint64_t *offset, loam_error *error);
bool lm_scratch_get(scratch *store, uint64_t offset, void *bytes, uint32_t size, loam_error *error);

/// Frees a block for later writes. `size` is the size that it was put with.
void lm_scratch_forget(scratch *store, uint64_t offset, uint32_t size);
