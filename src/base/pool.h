// A pooling allocator. It keeps freed blocks in size classes and reuses them, so that steady work makes no calls to the
// host's allocator.
#pragma once

#include "base/system.h"

enum {
    POOL_CLASSES = 4 * 32
};

/// Safe from any thread. It must not move, and all its blocks must be freed before it is destroyed.
typedef struct pool {
    loam_allocator allocator; ///< Allocates from this pool.
    const loam_allocator *host;
    system_mutex mutex;
    struct pool_block *spare[POOL_CLASSES];
    size_t used_bytes, spare_bytes;
} pool;

void lm_pool_init(pool *blocks, const loam_allocator *host);
void lm_pool_destroy(pool *blocks);

/// Returns spare blocks to the host, largest first, until those left take at most `kept` bytes.
void lm_pool_trim(pool *blocks, size_t kept);
