// Allocation through the host's hooks. An allocator with no functions is the C library's.
#pragma once

#include <loam/hooks.h>

#define COUNT_OF(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))

/// For public calls whose allocator may be NULL.
static inline loam_allocator allocator_or_default(const loam_allocator *allocator)
{
    return allocator ? *allocator : (loam_allocator){0};
}

/// Room for `count` items, or NULL with LOAM_ERROR_MEMORY. Never NULL for a count of zero.
void *lm_allocate(const loam_allocator *allocator, size_t count, size_t item_size, loam_error *error);
void *lm_allocate_zeroed(const loam_allocator *allocator, size_t count, size_t item_size, loam_error *error);

/// Accepts NULL.
void lm_release(const loam_allocator *allocator, void *block);

/// Makes room in a growing array for `needed` items. Returns the array, which may have moved. On failure it returns
/// NULL and leaves the array as it was.
void *lm_reserve(const loam_allocator *allocator, void *items, size_t *capacity, size_t needed, size_t item_size,
                 loam_error *error);

char *lm_copy_text(const loam_allocator *allocator, const char *text, loam_error *error);

/// A growing array of `type`. Zero-initialise it, and free `items` with lm_release.
#define ARRAY_OF(type)                                                                                                 \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

/// The function behind ARRAY_RESERVE. `items` is the address of the array's pointer.
bool lm_array_reserve(const loam_allocator *allocator, void *items, size_t *capacity, size_t needed, size_t item_size,
                      loam_error *error);

/// Makes room in an ARRAY_OF for `more` items. After a failure it is as it was.
#define ARRAY_RESERVE(allocator, array, more, error)                                                                   \
    lm_array_reserve(allocator, &(array)->items, &(array)->capacity, (array)->count + (more),                          \
                     sizeof(__typeof__((array)->items[0])), error)

/// Appends one item. Evaluates to false if memory runs out.
#define ARRAY_ADD(allocator, array, item, error)                                                                       \
    (ARRAY_RESERVE(allocator, array, 1, error) && ((array)->items[(array)->count++] = (item), true))
