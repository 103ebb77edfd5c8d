#include "base/memory.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

void *lm_allocate(const loam_allocator *allocator, size_t count, size_t item_size, loam_error *error)
{
    void *block = NULL;
    size_t size = 0;
    if (!__builtin_mul_overflow(count, item_size, &size) && size <= PTRDIFF_MAX) {
        size += size == 0;
        block = allocator->allocate ? allocator->allocate(allocator->context, size) : malloc(size);
    }
    if (!block) {
        lm_error_set(error, LOAM_ERROR_MEMORY, "out of memory, asking for %.0f bytes",
                     (double)count * (double)item_size);
    }
    return block;
}

void *lm_allocate_zeroed(const loam_allocator *allocator, size_t count, size_t item_size, loam_error *error)
{
    void *block = lm_allocate(allocator, count, item_size, error);
    if (block) {
        memset(block, 0, count * item_size);
    }
    return block;
}

void lm_release(const loam_allocator *allocator, void *block)
{
    if (!allocator->release) {
        free(block);
    } else if (block) {
        allocator->release(allocator->context, block);
    }
}

void *lm_reserve(const loam_allocator *allocator, void *items, size_t *capacity, size_t needed, size_t item_size,
                 loam_error *error)
{
    if (items && needed <= *capacity) {
        return items;
    }
    const size_t doubled = *capacity < 4 ? 8 : *capacity * 2;
    const size_t grown = needed > doubled ? needed : doubled;
    void *moved = lm_allocate(allocator, grown, item_size, error);
    if (!moved) {
        return NULL;
    }
    if (items) {
        memcpy(moved, items, *capacity * item_size);
        lm_release(allocator, items);
    }
    *capacity = grown;
    return moved;
}

char *lm_copy_text(const loam_allocator *allocator, const char *text, loam_error *error)
{
    const size_t size = strlen(text) + 1;
    char *copy = lm_allocate(allocator, size, 1, error);
    if (copy) {
        memcpy(copy, text, size);
    }
    return copy;
}

bool lm_array_reserve(const loam_allocator *allocator, void *items, size_t *capacity, size_t needed, size_t item_size,
                      loam_error *error)
{
    if (needed <= *capacity) {
        return true;
    }
    void *held = NULL;
    memcpy(&held, items, sizeof held);
    held = lm_reserve(allocator, held, capacity, needed, item_size, error);
    if (held) {
        memcpy(items, &held, sizeof held);
    }
    return held != NULL;
}
