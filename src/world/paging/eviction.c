#include "world/paging/eviction.h"

#include "base/error.h"
#include "world/terrain.h"

#include <assert.h>

enum {
    RETIRED_BEFORE_RECLAIMING = 1 << 20
};

/// In seconds.
#define LONGEST_WAIT_FOR_READERS 2.0

static void destroy_chunk(retiree *self, void *context)
{
    loam_world *world = context;
    world->pager.retired_bytes -= ((chunk *)self)->size;
    lm_release(&world->desc.allocator, self);
}

// Takes a page's chunk away. It is freed once no reader can be using it. The pager's mutex must be held.
static void evict(loam_world *world, page *victim)
{
    chunk *decoded = victim->chunk;
    assert(decoded && victim->address.home != HOME_MEMORY);
    remove_from_clock(&world->pager, victim);
    victim->chunk = NULL;
    world->pager.retired_bytes += decoded->size;
    decoded->retiree.destroy = destroy_chunk;
    lm_retire(&world->epoch, &decoded->retiree);
}

static bool write_to_scratch(loam_world *world, const page *victim, const chunk *decoded, page_address *address,
                             loam_error *error)
{
    uint8_t *bytes = lm_allocate(&world->desc.allocator, victim->kind->largest_packed, 1, error);
    byte_writer writer = {bytes};
    bool done = bytes && victim->kind->pack(&world->desc.allocator, decoded, &writer, error);
    if (done) {
        const uint32_t size = (uint32_t)(writer.next - bytes);
        *address = (page_address){.home = HOME_SCRATCH, .size = size, .checksum = lm_hash(bytes, size, 0)};
        done = lm_scratch_put(&world->pager.scratch, bytes, size, &address->offset, error);
    }
    lm_release(&world->desc.allocator, bytes);
    return done;
}

// Writes an unsaved chunk to the scratch file, and evicts it unless it was used meanwhile. The pager's mutex must be
// held, and is unlocked during the write.
static bool spill(loam_world *world, page *victim, loam_error *error)
{
    epoch_ticket *ticket = epoch_enter(&world->epoch);
    const chunk *decoded = victim->chunk;
    lm_mutex_unlock(&world->pager.mutex);
    page_address address;
    const bool done = write_to_scratch(world, victim, decoded, &address, error);
    lm_mutex_lock(&world->pager.mutex);
    if (done && victim->address.home == HOME_MEMORY) {
        victim->address = address;
    } else if (done) {
        // A save or another thread has given the page an address meanwhile.
        lm_scratch_forget(&world->pager.scratch, address.offset, address.size);
    }
    if (done && victim->references > 0 && victim->chunk && !victim->used) {
        evict(world, victim);
    }
    epoch_leave(ticket);
    return done;
}

// Goes round the resident pages at most twice. A page that was used since its last turn, or that streaming has pinned,
// is passed over. If the scratch file fails, unsaved chunks stay in memory and the log says so.
static void evict_to_budget(loam_world *world)
{
    pager *pages = &world->pager;
    // After the scratch file has failed, wait until memory has grown by an eighth. Trying again for each new chunk
    // would take quadratic time.
    if (pages->resident_bytes <=
        MAX(world->desc.memory_budget, pages->bytes_at_failure + pages->bytes_at_failure / 8)) {
        return;
    }
    loam_error failure;
    bool can_spill = true;
    lm_mutex_lock(&pages->mutex);
    for (uint64_t turns = 2 * pages->resident_chunks; turns > 0 && pages->resident_bytes > world->desc.memory_budget;
         turns--) {
        page *victim = pages->oldest;
        remove_from_clock(pages, victim);
        add_to_clock(pages, victim);
        if (atomic_exchange(&victim->used, false) || victim->wanted_by >= pages->oldest_plan) {
            continue;
        }
        if (victim->address.home != HOME_MEMORY) {
            evict(world, victim);
        } else if (can_spill) {
            can_spill = spill(world, victim, &failure);
        }
    }
    lm_mutex_unlock(&pages->mutex);
    pages->bytes_at_failure = can_spill ? 0 : pages->resident_bytes;
    if (!can_spill) {
        lm_error_prefix(&failure, "unsaved ground stays in memory, over the budget");
        lm_world_report(world, &failure);
    }
}

void lm_world_reclaim(loam_world *world)
{
    evict_to_budget(world);
    if (lm_regions_are_many(world) && lm_mutex_try(&world->writer)) {
        // In a build without threads the lock always succeeds, even inside the writer's own work.
        if (!world->is_writing) {
            lm_regions_trim_all(world);
        }
        lm_mutex_unlock(&world->writer);
    }
    lm_epoch_collect(&world->epoch);
}

void lm_world_reclaim_if_needed(loam_world *world)
{
    if (world->pager.resident_bytes > world->desc.memory_budget ||
        world->pager.retired_bytes > RETIRED_BEFORE_RECLAIMING) {
        lm_world_reclaim(world);
    }
}

// A reader may itself be waiting for this thread, inside one of the host's hooks. So the wait has a time limit, and
// after a timeout there is no more waiting until the retired memory has shrunk.
void lm_world_reclaim_and_wait(loam_world *world)
{
    pager *pages = &world->pager;
    const uint64_t allowed = MAX(world->desc.memory_budget / 4, 4 * (uint64_t)RETIRED_BEFORE_RECLAIMING);
    lm_world_reclaim_if_needed(world);
    if (pages->retired_bytes <= allowed) {
        pages->is_stalled = false;
        return;
    }
    for (const double start = lm_seconds(); !pages->is_stalled && pages->retired_bytes > allowed;
         lm_epoch_collect(&world->epoch)) {
        pages->is_stalled = lm_seconds() - start > LONGEST_WAIT_FOR_READERS || !lm_thread_pause();
    }
}
