// A growing list of chunk keys.
#pragma once

#include <loam/hooks.h>
#include <loam/terrain.h>

typedef struct key_list {
    const loam_allocator *allocator;
    loam_chunk_key *keys;
    size_t count, capacity;
} key_list;

bool lm_key_list_add(key_list *list, loam_chunk_key key, loam_error *error);

/// Sorts by level, z, x and y, so that the chunks of a column lie together, and removes duplicates.
void lm_key_list_sort(key_list *list);

/// In a sorted list, the index of the first key that is not less than `key` (a lower bound).
size_t lm_key_list_find(const key_list *list, loam_chunk_key key);

void lm_key_list_free(key_list *list);
