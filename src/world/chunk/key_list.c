#include "world/chunk/key_list.h"

#include "base/memory.h"

#include <stdlib.h>

bool lm_key_list_add(key_list *list, loam_chunk_key key, loam_error *error)
{
    loam_chunk_key *keys = lm_reserve(list->allocator, list->keys, &list->capacity, list->count + 1, sizeof key, error);
    if (keys) {
        list->keys = keys;
        keys[list->count++] = key;
    }
    return keys != NULL;
}

static int compare_keys(const void *first, const void *second)
{
    const loam_chunk_key *a = first, *b = second;
    const int32_t pairs[][2] = {{a->level, b->level}, {a->z, b->z}, {a->x, b->x}, {a->y, b->y}};
    for (int32_t i = 0; i < COUNT_OF(pairs); i++) {
        if (pairs[i][0] != pairs[i][1]) {
            return pairs[i][0] < pairs[i][1] ? -1 : 1;
        }
    }
    return 0;
}

void lm_key_list_sort(key_list *list)
{
    if (list->count < 2) {
        return;
    }
    qsort(list->keys, list->count, sizeof *list->keys, compare_keys);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++) {
        if (compare_keys(&list->keys[i], &list->keys[kept - 1]) != 0) {
            list->keys[kept++] = list->keys[i];
        }
    }
    list->count = kept;
}

size_t lm_key_list_find(const key_list *list, loam_chunk_key key)
{
    size_t first = 0;
    for (size_t end = list->count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (compare_keys(&list->keys[middle], &key) < 0) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

void lm_key_list_free(key_list *list)
{
    lm_release(list->allocator, list->keys);
    *list = (key_list){.allocator = list->allocator};
}
