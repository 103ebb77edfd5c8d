// Colliders by id, and when each came, changed and went. Ids are used again, so it grows only with their peak count.
#pragma once

#include "collision/collider_source.h"

enum {
    NO_COLLIDER = -1
};

typedef struct ledger_entry {
    owned_collider *held;
    uint64_t added, changed, dropped; ///< The last revision of each.
    int32_t next_free;
} ledger_entry;

typedef struct collider_ledger {
    const loam_allocator *allocator;
    ledger_entry *entries;
    size_t count, capacity;
    int32_t first_free;
    owned_collider *replaced; ///< Since the ledger was last opened.
    uint64_t revision;
    uint64_t open_revision; ///< What changes are entered under.
} collider_ledger;

/// Starts an update: frees what the last one replaced.
void lm_ledger_open(collider_ledger *ledger);

/// Makes room for so many new ids.
bool lm_ledger_reserve(collider_ledger *ledger, size_t extra, loam_error *error);

/// Makes `made`, which it owns, the collider of `*id`. NO_COLLIDER adds and NULL drops; an equal one changes nothing.
void lm_ledger_put(collider_ledger *ledger, int32_t *id, owned_collider *made);

/// As loam_colliders_list_changes.
int32_t lm_ledger_changes(const collider_ledger *ledger, uint64_t since, loam_collider_change *changes,
                          int32_t capacity);

/// All its colliders must have been dropped.
void lm_ledger_free(collider_ledger *ledger);
