#include "world/paging/pager.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "world/terrain.h"

#include <assert.h>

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
    add_to_clock(&world->pager, made);
    lm_mutex_unlock(&world->pager.mutex);
    return made;
}

page *lm_page_retain(loam_world *world, page *shared)
{
    if (shared) {
        lm_mutex_lock(&world->pager.mutex);
        assert(shared->references > 0);
        shared->references++;
        lm_mutex_unlock(&world->pager.mutex);
    }
    return shared;
}

void lm_page_release_locked(loam_world *world, page *shared)
{
    assert(!shared || shared->references > 0);
    if (shared && --shared->references == 0) {
        if (shared->chunk) {
            remove_from_clock(&world->pager, shared);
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

/// A copy of where a page is stored, taken under the mutex. It may be out of date once `saves` has changed.
typedef struct page_source {
    page_address address;
    const folder *place;
    uint64_t saves;
} page_source;

static page_source source_of(loam_world *world, const terrain *land, const page *wanted)
{
    lm_mutex_lock(&world->pager.mutex);
    const page_source found = {wanted->address, terrain_folder(land), world->pager.saves};
    lm_mutex_unlock(&world->pager.mutex);
    return found;
}

static bool read_source(loam_world *world, const page_source *from, uint8_t *bytes, loam_error *error)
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

// Copies the packed bytes of a page that is in a file, and retries if a save moves the page meanwhile. For any other
// page it succeeds and writes nothing.
static bool read_packed(loam_world *world, const terrain *land, loam_chunk_key key, const page *wanted,
                        byte_writer *writer, loam_error *error)
{
    page_source from = source_of(world, land, wanted);
    loam_error caught;
    while (is_packed(from.address) && !read_source(world, &from, writer->next, &caught)) {
        const page_source again = source_of(world, land, wanted);
        if (again.saves == from.saves) {
            if (from.address.home == HOME_FOLDER) {
                lm_error_name_region(region_key_of(key), &caught);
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
    lm_error_name_region(region_key_of(key), &caught);
    pass_error(error, &caught);
    return NULL;
}

// Gives a page its loaded chunk. If another thread was quicker, that thread's chunk is returned and `decoded` is freed.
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
            add_to_clock(&world->pager, wanted);
        } else {
            // The page has been released already, and frees the chunk when it is destroyed.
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
    // If the page turns out to have no file, another thread has just loaded and detached it. Then it is either
    // resident, or has since gone to the scratch file, where the next round finds it.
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
    // If the file cannot be read, a chunk that is still in memory can be packed instead.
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
