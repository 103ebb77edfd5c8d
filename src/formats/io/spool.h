// Temporary storage for data that cannot be streamed: memory if there is little of it, and otherwise a scratch file.
#pragma once

#include <loam/hooks.h>

typedef struct spool {
    const loam_allocator *allocator;
    uint64_t size;
    uint8_t *memory;
    bool on_disk;
    intptr_t file;
} spool;

/// Makes room for `size` bytes. Only what has been written may be read.
bool lm_spool_open(spool *store, const loam_allocator *allocator, uint64_t size, loam_error *error);

/// Accepts a zeroed spool.
void lm_spool_close(spool *store);

bool lm_spool_write(spool *store, uint64_t offset, const void *bytes, size_t size, loam_error *error);
bool lm_spool_read(const spool *store, uint64_t offset, void *bytes, size_t size, loam_error *error);
