#include "collision/collider_pool.h"

#include "base/memory.h"

void lm_ledger_open(collider_ledger *ledger)
{
    while (ledger->replaced) {
        owned_collider *old = ledger->replaced;
        ledger->replaced = old->next;
        loam_collider_destroy(&old->collider);
    }
    ledger->open_revision = ledger->revision + 1;
}

bool lm_ledger_reserve(collider_ledger *ledger, size_t extra, loam_error *error)
{
    ledger_entry *entries = lm_reserve(ledger->allocator, ledger->entries, &ledger->capacity, ledger->count + extra,
                                       sizeof *entries, error);
    ledger->entries = entries ? entries : ledger->entries;
    return entries != NULL;
}

static int32_t take_id(collider_ledger *ledger)
{
    int32_t id = ledger->first_free;
    if (id == NO_COLLIDER) {
        id = (int32_t)ledger->count++;
        ledger->entries[id] = (ledger_entry){0};
    } else {
        ledger->first_free = ledger->entries[id].next_free;
    }
    ledger->entries[id].added = ledger->open_revision;
    return id;
}

void lm_ledger_put(collider_ledger *ledger, int32_t *id, owned_collider *made)
{
    owned_collider *old = *id == NO_COLLIDER ? NULL : ledger->entries[*id].held;
    if (lm_colliders_equal(old, made)) {
        loam_collider_destroy(made ? &made->collider : NULL);
        return;
    }
    if (old) {
        old->next = ledger->replaced;
        ledger->replaced = old;
    } else {
        *id = take_id(ledger);
    }
    ledger_entry *entry = &ledger->entries[*id];
    entry->held = made;
    entry->changed = ledger->revision = ledger->open_revision;
    if (!made) {
        entry->dropped = ledger->revision;
        entry->next_free = ledger->first_free;
        ledger->first_free = *id;
        *id = NO_COLLIDER;
    }
}

int32_t lm_ledger_changes(const collider_ledger *ledger, uint64_t since, loam_collider_change *changes,
                          int32_t capacity)
{
    int32_t count = 0;
    for (int32_t id = 0; since < ledger->revision && id < (int32_t)ledger->count; id++) {
        const ledger_entry *entry = &ledger->entries[id];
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

void lm_ledger_free(collider_ledger *ledger)
{
    lm_ledger_open(ledger);
    lm_release(ledger->allocator, ledger->entries);
}
