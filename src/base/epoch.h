// Epoch-based reclamation: freeing objects that other threads may still be reading, without making those threads take a
// lock or share a counter.
//
// A reader enters, follows pointers, and leaves. Whoever unlinks an object retires it, and it is destroyed once every
// reader that could have seen it has left. The scheme is McKenney's "Sleepable RCU" (2006).
#pragma once

#include "base/system.h"

#include <stdatomic.h>

/// Embedded in any object that can be retired, usually as its first member.
typedef struct retiree {
    struct retiree *next;
    void (*destroy)(struct retiree *self, void *context);
} retiree;

enum {
    EPOCH_STRIPE_BITS = 5
};

typedef _Atomic int32_t epoch_ticket;

/// Readers count themselves on one of two sides, which `phase` selects. The counters are spread over stripes, so that
/// threads seldom share a cache line.
typedef struct epoch {
    struct {
        epoch_ticket readers[2];
        char own_cache_lines[120];
    } stripes[1 << EPOCH_STRIPE_BITS];
    _Atomic uint32_t phase;
    system_mutex mutex;
    retiree *young, *old; ///< Objects retired in this phase, and in the previous one.
    void *context;
} epoch;

/// `context` is handed to each destroy function. The struct must be zeroed.
void lm_epoch_init(epoch *domain, void *context);

/// Destroys all that is retired. No reader may be left.
void lm_epoch_destroy(epoch *domain);

/// Schedules an object for its `destroy` function. New readers must already be unable to reach it.
void lm_retire(epoch *domain, retiree *object);

/// Destroys what no reader can still see. Destroy functions may take locks, so the caller must not hold those.
void lm_epoch_collect(epoch *domain);

static inline epoch_ticket *epoch_enter(epoch *domain)
{
    // Threads have stacks far apart, so a stack address spreads them over the stripes with no thread-local storage.
    const uint32_t stack = (uint32_t)((uintptr_t)__builtin_frame_address(0) >> 16);
    const uint32_t stripe = stack * 0x9e3779b9u >> (32 - EPOCH_STRIPE_BITS);
    epoch_ticket *ticket = &domain->stripes[stripe].readers[domain->phase & 1];
    atomic_fetch_add(ticket, 1);
    return ticket;
}

static inline void epoch_leave(epoch_ticket *ticket)
{
    atomic_fetch_sub_explicit(ticket, 1, memory_order_release);
}
