// An allocator that keeps freed blocks for the next of about their size, so that steady work asks its host for nothing.
#pragma once

#include "base/system.h"

enum {
    POOL_CLASSES = 4 * 32
};

/// Safe from any thread. It must not move, and all its blocks must be freed before it is destroyed.
typedef struct pool {
    loam_allocator allocator; ///< The one to use.
    const loam_allocator *host;
    system_mutex mutex;
    struct pool_block *spare[POOL_CLASSES];
    size_t used_bytes, spare_bytes;
} pool;

void lm_pool_init(pool *blocks, const loam_allocator *host);
void lm_pool_destroy(pool *blocks);

/// Gives the host back the largest spare blocks, until those left take at most so many bytes.
void lm_pool_trim(pool *blocks, size_t kept);
