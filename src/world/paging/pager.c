#include "world/paging/pager.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "world/terrain.h"

static void list_page(pager *pages, page *listed)
{
    listed->older = pages->newest;
    listed->newer = NULL;
    *(pages->newest ? &pages->newest->newer : &pages->oldest) = listed;
    pages->newest = listed;
    pages->resident_chunks++;
    pages->resident_bytes += listed->chunk->size;
}

static void unlist_page(pager *pages, page *listed)
{
    *(listed->older ? &listed->older->newer : &pages->oldest) = listed->newer;
    *(listed->newer ? &listed->newer->older : &pages->newest) = listed->older;
    pages->resident_chunks--;
    pages->resident_bytes -= listed->chunk->size;
}

static void destroy_page(retiree *self, void *context)
{
    loam_world *world = context;
    page *dead = (page *)self;
    if (dead->address.home == HOME_SCRATCH) {
        lm_scratch_forget(&world->pager.scratch, dead->address.offset, dead->address.size);
    }
    world->pager.retired_bytes -= dead->chunk ? dead->chunk->size : 0;
    lm_release(&world->desc.allocator, dead->chunk);
    lm_slabs_give_back(&world->pager.pages, dead);
}

page *lm_page_create_stored(loam_world *world, const terrain_kind *kind, const region_entry *entry,
                            page_address address, loam_error *error)
{
    page *made = lm_slabs_take(&world->pager.pages, error);
    if (made) {
        *made = (page){.retiree.destroy = destroy_page,
                       .is_fill = address.home == HOME_FILL,
                       .holes = entry->holes,
                       .range = entry->range,
                       .hash = entry->hash,
                       .kind = kind,
                       .references = 1,
                       .address = address};
    }
    return made;
}

page *lm_page_create(loam_world *world, const terrain_kind *kind, chunk *decoded, bool is_fill, loam_error *error)
{
    if (!decoded) {
        return NULL;
    }
    const region_entry entry = {.hash = decoded->hash, .range = decoded->range, .holes = decoded->holes};
    const page_address address = {.home = is_fill ? HOME_FILL : HOME_MEMORY};
    page *made = lm_page_create_stored(world, kind, &entry, address, error);
    if (!made) {
        lm_release(&world->desc.allocator, decoded);
        return NULL;
    }
    made->has_gaps = decoded->has_gaps;
    made->chunk = decoded;
    made->used = true;
    lm_mutex_lock(&world->pager.mutex);
    list_page(&world->pager, made);
    lm_mutex_unlock(&world->pager.mutex);
    return made;
}

page *lm_page_retain(loam_world *world, page *shared)
{
    if (shared) {
        lm_mutex_lock(&world->pager.mutex);
        shared->references++;
        lm_mutex_unlock(&world->pager.mutex);
    }
    return shared;
}

void lm_page_release_locked(loam_world *world, page *shared)
{
    if (shared && --shared->references == 0) {
        if (shared->chunk) {
            unlist_page(&world->pager, shared);
            world->pager.retired_bytes += shared->chunk->size;
        }
        lm_retire(&world->epoch, &shared->retiree);
    }
}

void lm_page_release(loam_world *world, page *shared)
{
    if (shared) {
        lm_mutex_lock(&world->pager.mutex);
        lm_page_release_locked(world, shared);
        lm_mutex_unlock(&world->pager.mutex);
    }
}

void lm_page_assign(loam_world *world, page **holder, page *shared)
{
    page *former = *holder;
    *holder = lm_page_retain(world, shared);
    lm_page_release(world, former);
}

void lm_page_move_locked(loam_world *world, page *moved, page_address address)
{
    if (moved->address.home == HOME_SCRATCH) {
        lm_scratch_forget(&world->pager.scratch, moved->address.offset, moved->address.size);
    }
    moved->address = address;
}

// An address is good until the next save.
typedef struct source {
    page_address address;
    const folder *place;
    uint64_t saves;
} source;

static source source_of(loam_world *world, const terrain *land, const page *wanted)
{
    lm_mutex_lock(&world->pager.mutex);
    const source found = {wanted->address, terrain_folder(land), world->pager.saves};
    lm_mutex_unlock(&world->pager.mutex);
    return found;
}

static bool read_source(loam_world *world, const source *from, uint8_t *bytes, loam_error *error)
{
    const page_address *address = &from->address;
    if (address->home == HOME_SCRATCH) {
        return lm_scratch_get(&world->pager.scratch, address->offset, bytes, address->size, error) &&
               (lm_hash(bytes, address->size, 0) == address->checksum ||
                FAIL(error, LOAM_ERROR_DAMAGED, "the scratch file is damaged"));
    }
    const folder_path path = lm_blob_path(from->place, (blob_name){address->region_name, BLOB_REGION});
    return lm_folder_read(from->place, path.text, address->offset, bytes, address->size, error) &&
           (lm_hash(bytes, address->size, 0) == address->checksum ||
            FAIL(error, LOAM_ERROR_DAMAGED, "%s is damaged: a chunk fails its checksum", path.text));
}

static bool is_packed(page_address address)
{
    return address.home == HOME_SCRATCH || address.home == HOME_FOLDER;
}

// Copies out the bytes of a page that lies in a file. For any other page it succeeds and writes nothing.
static bool read_packed(loam_world *world, const terrain *land, loam_chunk_key key, const page *wanted,
                        byte_writer *writer, loam_error *error)
{
    source from = source_of(world, land, wanted);
    loam_error caught;
    while (is_packed(from.address) && !read_source(world, &from, writer->next, &caught)) {
        const source again = source_of(world, land, wanted);
        if (again.saves == from.saves) {
            if (from.address.home == HOME_FOLDER) {
                lm_region_blame(region_key_of(key), &caught);
            }
            return pass_error(error, &caught);
        }
        from = again;
    }
    writer->next += is_packed(from.address) ? from.address.size : 0;
    return true;
}

static chunk *decode(loam_world *world, const terrain *land, loam_chunk_key key, const page *wanted, byte_reader bytes,
                     loam_error *error)
{
    loam_error caught = {.code = LOAM_ERROR_DAMAGED, .message = "a chunk does not match its hash"};
    chunk *decoded = land->kind->unpack(terrain_site(land, key), &bytes, &caught);
    if (decoded && decoded->hash == wanted->hash && decoded->holes == wanted->holes) {
        return decoded;
    }
    lm_release(&world->desc.allocator, decoded);
    caught.code = caught.code == LOAM_ERROR_MEMORY ? LOAM_ERROR_MEMORY : LOAM_ERROR_DAMAGED;
    lm_region_blame(region_key_of(key), &caught);
    pass_error(error, &caught);
    return NULL;
}

// Another thread may have loaded the page meanwhile, and then its chunk is the one that stays.
static const chunk *install(reader *scope, page *wanted, chunk *decoded)
{
    loam_world *world = scope->world;
    lm_mutex_lock(&world->pager.mutex);
    const chunk *present = wanted->chunk;
    if (!present) {
        wanted->has_gaps = decoded->has_gaps;
        wanted->chunk = decoded;
        wanted->used = true;
        if (wanted->references > 0) {
            list_page(&world->pager, wanted);
        } else {
            world->pager.retired_bytes += decoded->size;
        }
    }
    lm_mutex_unlock(&world->pager.mutex);
    scope->has_loaded = true;
    if (present) {
        lm_release(&world->desc.allocator, decoded);
    }
    return present ? present : decoded;
}

const chunk *lm_page_load(reader *scope, const terrain *land, loam_chunk_key key, page *wanted, loam_error *error)
{
    loam_world *world = scope->world;
    if (wanted->is_fill) {
        chunk *made = land->fill->make(land->fill, terrain_site(land, key), error);
        return made ? install(scope, wanted, made) : NULL;
    }
    uint8_t *bytes = lm_allocate(&world->desc.allocator, land->kind->largest_packed, 1, error);
    const chunk *result = NULL;
    byte_writer writer = {bytes};
    // A page found to have no file was loaded and detached just now. It is resident, or on its way to the scratch file.
    while (bytes && !result && writer.next == bytes && read_packed(world, land, key, wanted, &writer, error)) {
        if (writer.next == bytes) {
            result = wanted->chunk;
        } else {
            chunk *decoded = decode(world, land, key, wanted, (byte_reader){bytes, writer.next}, error);
            result = decoded ? install(scope, wanted, decoded) : NULL;
        }
    }
    lm_release(&world->desc.allocator, bytes);
    return result;
}

bool lm_page_pack(reader *scope, const terrain *land, loam_chunk_key key, page *wanted, byte_writer *writer,
                  loam_error *error)
{
    const uint8_t *start = writer->next;
    loam_error caught;
    const bool is_read = read_packed(scope->world, land, key, wanted, writer, &caught);
    if (is_read && writer->next > start) {
        return true;
    }
    // Where the file has failed, a chunk that is still in memory is the true one.
    const chunk *decoded = is_read ? page_chunk(scope, land, key, wanted, &caught) : wanted->chunk;
    return decoded ? land->kind->pack(&scope->world->desc.allocator, decoded, writer, error)
                   : pass_error(error, &caught);
}

bool lm_page_detach(reader *scope, const terrain *land, loam_chunk_key key, page *stored, loam_error *error)
{
    pager *pages = &scope->world->pager;
    for (;;) {
        lm_mutex_lock(&pages->mutex);
        if (stored->address.home == HOME_FOLDER && stored->chunk) {
            stored->address = (page_address){.home = HOME_MEMORY};
        }
        const bool is_free = stored->address.home != HOME_FOLDER;
        lm_mutex_unlock(&pages->mutex);
        if (is_free) {
            return true;
        }
        if (!lm_page_load(scope, land, key, stored, error)) {
            return false;
        }
    }
}

static void destroy_chunk(retiree *self, void *context)
{
    loam_world *world = context;
    world->pager.retired_bytes -= ((chunk *)self)->size;
    lm_release(&world->desc.allocator, self);
}

static void evict(loam_world *world, page *victim)
{
    chunk *decoded = victim->chunk;
    unlist_page(&world->pager, victim);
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

// Called with the mutex held, which is let go meanwhile. The page keeps its chunk.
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
        lm_scratch_forget(&world->pager.scratch, address.offset, address.size);
    }
    if (done && victim->references > 0 && victim->chunk && !victim->used) {
        evict(world, victim);
    }
    epoch_leave(ticket);
    return done;
}

// The clock algorithm: a page that was used since its last turn gets one more.
void lm_pager_make_room(loam_world *world)
{
    pager *pages = &world->pager;
    // After a failure, going round again for each new chunk would cost the square of their number.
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
        unlist_page(pages, victim);
        list_page(pages, victim);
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
