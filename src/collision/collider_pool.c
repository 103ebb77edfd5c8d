#include "collision/collider_pool.h"

#include "base/memory.h"

#include <assert.h>

void lm_collider_pool_begin_update(collider_pool *pool)
{
    while (pool->replaced) {
        owned_collider *old = pool->replaced;
        pool->replaced = old->next;
        loam_collider_destroy(&old->collider);
    }
    pool->update_revision = pool->revision + 1;
}

bool lm_collider_pool_reserve(collider_pool *pool, size_t extra, loam_error *error)
{
    pool_entry *entries =
        lm_reserve(pool->allocator, pool->entries, &pool->capacity, pool->count + extra, sizeof *entries, error);
    pool->entries = entries ? entries : pool->entries;
    return entries != NULL;
}

static int32_t take_id(collider_pool *pool)
{
    int32_t id = pool->first_free;
    if (id == NO_COLLIDER) {
        assert(pool->count < pool->capacity);
        id = (int32_t)pool->count++;
        pool->entries[id] = (pool_entry){0};
    } else {
        pool->first_free = pool->entries[id].next_free;
    }
    assert(!pool->entries[id].held);
    pool->entries[id].added = pool->update_revision;
    return id;
}

void lm_collider_pool_put(collider_pool *pool, int32_t *id, owned_collider *made)
{
    assert(*id == NO_COLLIDER || (*id >= 0 && (size_t)*id < pool->count && pool->entries[*id].held));
    owned_collider *old = *id == NO_COLLIDER ? NULL : pool->entries[*id].held;
    if (lm_colliders_equal(old, made)) {
        loam_collider_destroy(made ? &made->collider : NULL);
        return;
    }
    if (old) {
        old->next = pool->replaced;
        pool->replaced = old;
    } else {
        *id = take_id(pool);
    }
    pool_entry *entry = &pool->entries[*id];
    entry->held = made;
    entry->changed = pool->revision = pool->update_revision;
    if (!made) {
        entry->dropped = pool->revision;
        entry->next_free = pool->first_free;
        pool->first_free = *id;
        *id = NO_COLLIDER;
    }
}

int32_t lm_collider_pool_changes(const collider_pool *pool, uint64_t since, loam_collider_change *changes,
                                 int32_t capacity)
{
    int32_t count = 0;
    for (int32_t id = 0; since < pool->revision && id < (int32_t)pool->count; id++) {
        const pool_entry *entry = &pool->entries[id];
        if (since > 0 && entry->dropped > since && count++ < capacity) {
            changes[count - 1] = (loam_collider_change){.event = LOAM_COLLIDER_DROPPED, .id = id};
        }
        if (entry->held && entry->changed > since && count++ < capacity) {
            changes[count - 1] = (loam_collider_change){
                .event = entry->added > since ? LOAM_COLLIDER_ADDED : LOAM_COLLIDER_CHANGED, .id = id};
        }
    }
    return count;
}

void lm_collider_pool_free(collider_pool *pool)
{
    lm_collider_pool_begin_update(pool);
    lm_release(pool->allocator, pool->entries);
}
