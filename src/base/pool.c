#include "base/pool.h"

#include "base/memory.h"

#include <assert.h>

/// The header in front of each block.
typedef struct pool_block {
    _Alignas(max_align_t) struct pool_block *next;
    int32_t size_class;
} pool_block;

// There are four size classes for each power of two.
static uint64_t size_of_class(int32_t size_class)
{
    return (uint64_t)(4 + size_class % 4) << (size_class / 4 + 4);
}

static void *allocate(void *context, size_t size)
{
    pool *blocks = context;
    int32_t size_class = 0;
    while (size_class < POOL_CLASSES && size_of_class(size_class) - sizeof(pool_block) < size) {
        size_class++;
    }
    if (size_class == POOL_CLASSES || size_of_class(size_class) > SIZE_MAX / 2) {
        return NULL;
    }
    const size_t bytes = (size_t)size_of_class(size_class);
    lm_mutex_lock(&blocks->mutex);
    pool_block *block = blocks->spare[size_class];
    if (block) {
        blocks->spare[size_class] = block->next;
        blocks->spare_bytes -= bytes;
    } else {
        block = lm_allocate(blocks->host, 1, bytes, NULL);
    }
    blocks->used_bytes += block ? bytes : 0;
    lm_mutex_unlock(&blocks->mutex);
    if (block) {
        block->size_class = size_class;
    }
    return block ? block + 1 : NULL;
}

static void release(void *context, void *bytes)
{
    pool *blocks = context;
    pool_block *block = (pool_block *)bytes - 1;
    lm_mutex_lock(&blocks->mutex);
    assert(blocks->used_bytes >= size_of_class(block->size_class));
    block->next = blocks->spare[block->size_class];
    blocks->spare[block->size_class] = block;
    blocks->used_bytes -= (size_t)size_of_class(block->size_class);
    blocks->spare_bytes += (size_t)size_of_class(block->size_class);
    lm_mutex_unlock(&blocks->mutex);
}

void lm_pool_init(pool *blocks, const loam_allocator *host)
{
    *blocks = (pool){.allocator = {.allocate = allocate, .release = release, .context = blocks}, .host = host};
    lm_mutex_init(&blocks->mutex);
}

void lm_pool_trim(pool *blocks, size_t kept)
{
    lm_mutex_lock(&blocks->mutex);
    for (int32_t size_class = POOL_CLASSES - 1; size_class >= 0 && blocks->spare_bytes > kept; size_class--) {
        while (blocks->spare[size_class] && blocks->spare_bytes > kept) {
            pool_block *block = blocks->spare[size_class];
            blocks->spare[size_class] = block->next;
            blocks->spare_bytes -= (size_t)size_of_class(size_class);
            lm_release(blocks->host, block);
        }
    }
    lm_mutex_unlock(&blocks->mutex);
}

void lm_pool_destroy(pool *blocks)
{
    assert(blocks->used_bytes == 0);
    lm_pool_trim(blocks, 0);
    lm_mutex_destroy(&blocks->mutex);
}
