// Room for what cannot be streamed: memory where it is small, and a scratch file where it is not.
#pragma once

#include <loam/hooks.h>

typedef struct spool {
    const loam_allocator *allocator;
    uint8_t *memory;
    bool on_disk;
    intptr_t file;
} spool;

/// Room for `size` bytes at most. Only what has been written may be read.
bool lm_spool_open(spool *store, const loam_allocator *allocator, uint64_t size, loam_error *error);

/// Accepts a zeroed spool.
void lm_spool_close(spool *store);

bool lm_spool_write(spool *store, uint64_t offset, const void *bytes, size_t size, loam_error *error);
bool lm_spool_read(const spool *store, uint64_t offset, void *bytes, size_t size, loam_error *error);
