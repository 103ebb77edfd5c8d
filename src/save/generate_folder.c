// Generates a terrain straight into a folder, level by level. Each region is made alone: from the generator at level 0,
// and above that from the files of the four regions beneath it. A journal notes each finished region, so the work can
// be shared between processes (as under MPI), interrupted and resumed.
#include "base/error.h"
#include "base/hash.h"
#include "base/jobs.h"
#include "base/memory.h"
#include "heightfield/generated/generate.h"
#include "store/folder_claim.h"
#include "store/journal.h"
#include "store/region_builder.h"
#include "world/edit/draft.h"
#include "world/new_terrain.h"

#include <assert.h>

typedef struct folder_job {
    terrain *land; ///< It has no chunks until all are in the folder.
    const folder *place;
    loam_team team;
    uint64_t job; ///< A hash of the settings, which marks their entries in the journal.
    bool can_resume;
    int32_t level, regions_across, first_region;
} folder_job;

/// A finished region of the level below.
typedef struct lower_region {
    region_record record;
    region_header header;
    uint8_t *bytes;
} lower_region;

static bool read_lower(const folder_job *work, loam_chunk_key key, lower_region *lower, loam_error *error)
{
    if (!lm_grid_has_chunk(&work->land->grid, key_in_region(key, 0))) {
        return true;
    }
    lower->record.key = key;
    if (!lm_journal_read(work->place, work->job, &lower->record, &lower->header, error)) {
        return false;
    }
    const folder_path path = lm_blob_path(work->place, (blob_name){lower->record.name, BLOB_REGION});
    lower->bytes = lm_allocate(&work->place->host->allocator, lower->header.file_size, 1, error);
    return lower->bytes && lm_folder_read(work->place, path.text, 0, lower->bytes, lower->header.file_size, error);
}

static chunk *unpack_child(const folder_job *work, const lower_region *lower, loam_chunk_key key, loam_error *error)
{
    assert(lower->bytes);
    const region_entry *entry = &lower->header.entries[slot_of(key)];
    const uint8_t *bytes = lower->bytes + lower->header.offsets[slot_of(key)];
    if (lm_hash(bytes, entry->size, 0) != entry->checksum) {
        lm_error_set(error, LOAM_ERROR_DAMAGED, "%s is damaged; remove it, and generate again",
                     lm_blob_path(work->place, (blob_name){lower->record.name, BLOB_REGION}).text);
        return NULL;
    }
    return work->land->kind->unpack(terrain_site(work->land, key), &(byte_reader){bytes, bytes + entry->size}, error);
}

// Makes a chunk above level 0 from its children. `range` gets the range of all the full-detail ground beneath it.
static chunk *make_coarse(const folder_job *work, const lower_region *lowers, loam_chunk_key key, height_range *range,
                          loam_error *error)
{
    const terrain *land = work->land;
    const chunk *children[MOST_CHILDREN] = {NULL};
    bool done = true;
    *range = NO_RANGE;
    for (int32_t i = 0; done && i < land->kind->child_count; i++) {
        const loam_chunk_key child = child_key(key, i);
        const lower_region *lower = &lowers[child_number(region_key_of(child))];
        if (lm_grid_has_chunk(&land->grid, child)) {
            children[i] = unpack_child(work, lower, child, error);
            *range = join_ranges(*range, lower->header.entries[slot_of(child)].range);
            done = children[i] != NULL;
        }
    }
    chunk *made = done ? land->kind->coarsen(terrain_site(land, key), NULL, children, error) : NULL;
    for (int32_t i = 0; i < land->kind->child_count; i++) {
        lm_release(&work->place->host->allocator, (void *)children[i]);
    }
    return made;
}

static bool add_chunk(const folder_job *work, const lower_region *lowers, loam_chunk_key key, region_builder *file,
                      loam_error *error)
{
    const terrain *land = work->land;
    fill *source = &land->generated->fill;
    height_range range = NO_RANGE;
    chunk *made = key.level > 0 ? make_coarse(work, lowers, key, &range, error)
                                : source->make(source, terrain_site(land, key), error);
    byte_writer writer = {made ? lm_builder_room(file, error) : NULL};
    const bool done = writer.next && land->kind->pack(&land->world->desc.allocator, made, &writer, error);
    if (done) {
        const region_entry entry = {
            .hash = made->hash, .range = key.level > 0 ? range : made->range, .holes = made->holes};
        lm_builder_add(file, slot_of(key), entry, writer.next);
    }
    lm_release(&work->place->host->allocator, made);
    return done;
}

static loam_chunk_key region_at(const folder_job *work, int32_t number)
{
    return (loam_chunk_key){number % work->regions_across, 0, number / work->regions_across, work->level};
}

static bool make_region(void *job, int32_t index, loam_error *error)
{
    const folder_job *work = job;
    const loam_allocator *allocator = &work->place->host->allocator;
    const loam_chunk_key key = region_at(work, work->first_region + index);
    region_record record = {.key = key};
    region_header header;
    uint64_t present = 0;
    for (int32_t slot = 0; slot < REGION_CHUNKS; slot++) {
        present |= (uint64_t)lm_grid_has_chunk(&work->land->grid, key_in_region(key, slot)) << slot;
    }
    if (work->can_resume && lm_journal_read(work->place, work->job, &record, &header, NULL) &&
        record.present == present) {
        return true;
    }
    region_builder file = lm_builder_begin(allocator, key, present, &header);
    lower_region lowers[4] = {0};
    bool done = true;
    for (int32_t i = 0; done && key.level > 0 && i < COUNT_OF(lowers); i++) {
        done = read_lower(work, child_key(key, i), &lowers[i], error);
    }
    for (int32_t slot = 0; done && slot < REGION_CHUNKS; slot++) {
        done = !has_slot(present, slot) || add_chunk(work, lowers, key_in_region(key, slot), &file, error);
    }
    for (int32_t i = 0; i < COUNT_OF(lowers); i++) {
        lm_release(allocator, lowers[i].bytes);
    }
    return lm_builder_end(&file, done, work->place, 0, error) &&
           lm_journal_write(work->place, work->job, &file.record, error);
}

// Returns the number of regions in the level.
static int32_t start_level(folder_job *work, int32_t level)
{
    const loam_extent regions = grid_chunks(&work->land->grid, level + REGION_SHIFT);
    work->level = level;
    work->regions_across = regions.x;
    return regions.x * regions.z;
}

// Each member of the team takes one stretch of rows, so that the drainage that it works out for a region also serves
// the next.
static bool make_level(folder_job *work, int32_t level, loam_error *error)
{
    const loam_world_desc *host = work->place->host;
    const int64_t total = start_level(work, level);
    const int32_t start = (int32_t)(total * work->team.rank / work->team.count);
    const int32_t end = (int32_t)(total * (work->team.rank + 1) / work->team.count);
    // Threads stand idle at the end of a batch, so the batches grow faster than the number of threads.
    const int32_t batch = CLAMP(host->threads, 4, 16) * host->threads;
    for (work->first_region = start; work->first_region < end; work->first_region += batch) {
        const int32_t count = MIN(batch, end - work->first_region);
        const double done = level == 0 ? (double)(work->first_region + count - start) / (end - start)
                                       : (double)level / (work->land->levels - 1);
        if (!lm_parallel_for(&host->jobs, count, make_region, work, error) ||
            !lm_progress(&host->progress, level == 0 ? "generating" : "making coarse levels", done, error)) {
            return false;
        }
    }
    return true;
}

// Adds all the regions that the journal lists to the terrain.
static bool add_journalled_regions(folder_job *work, loam_error *error)
{
    for (int32_t level = 0; level < work->land->levels; level++) {
        const int32_t total = start_level(work, level);
        for (int32_t number = 0; number < total; number++) {
            region_record record = {.key = region_at(work, number)};
            region_header header;
            if (!lm_journal_read(work->place, work->job, &record, &header, error) ||
                !lm_region_add_stored(work->land, &record, error)) {
                return false;
            }
        }
    }
    return true;
}

// A barrier for the team. It is true only if every member succeeded.
static bool all_agree(const loam_team *team, bool succeeded, loam_error *error)
{
    if (team->count == 1 || team->agree(team->context, succeeded)) {
        return succeeded;
    }
    return succeeded && FAIL(error, LOAM_ERROR_CANCELLED, "another member of the team has failed");
}

static bool has_name(const loam_function *function)
{
    return !function->name || function->name[0];
}

static bool make_regions(folder_job *work, loam_error *error)
{
    const generated *made = work->land->generated;
    work->job = made->fill.hash;
    // The journal cannot tell unnamed functions apart, so work that uses one is never resumed.
    work->can_resume = has_name(&made->desc.function) && has_name(&made->desc.after);
    bool done = true;
    for (int32_t level = 0; done && !work->land->fill && level < work->land->levels; level++) {
        done = all_agree(&work->team, make_level(work, level, error), error);
    }
    return done;
}

static bool finish(folder_job *work, const char *path, loam_error *error)
{
    terrain *land = work->land;
    loam_world *world = land->world;
    lm_shared_folder_assign(world, &land->folder, world->folder);
    const bool is_made = land->fill || (add_journalled_regions(work, error) && lm_generate_end(land, error));
    land->references++;
    return lm_terrain_finish(land, is_made, error).id != 0 && loam_world_save(world, path, error);
}

static bool prepare(folder_job *work, loam_world *world, const char *path, const loam_generate_desc *desc,
                    loam_error *error)
{
    work->land = world ? lm_generate_begin(world, desc, error) : NULL;
    if (!work->land) {
        return false;
    }
    world->folder = lm_shared_folder_create(world, path, error);
    if (!world->folder) {
        return false;
    }
    world->folder->is_being_made = true;
    work->place = &world->folder->folder;
    const bool is_ready = work->team.rank != 0 || lm_folder_claim(&world->folder->folder, error);
    // After a failure the folder stays, so that the work can be resumed.
    world->folder->folder.was_made = false;
    return is_ready;
}

static bool generate_one_file(const char *path, const loam_generate_desc *desc, const loam_world_desc *world_desc,
                              loam_error *error)
{
    loam_world *world = loam_world_create(world_desc, error);
    const bool done = world && loam_world_watch(world, path, error) && loam_generate(world, desc, error).id != 0 &&
                      loam_world_save(world, path, error);
    loam_world_destroy(world);
    return done;
}

bool loam_generate_folder(const char *path, const loam_generate_desc *desc, const loam_world_desc *world_desc,
                          const loam_team *team, loam_error *error)
{
    folder_job work = {.team = team ? *team : (loam_team){.count = 1}};
    if (work.team.rank < 0 || work.team.rank >= work.team.count || (work.team.count > 1 && !work.team.agree)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a team needs a rank from 0 to below its count, and a way to agree");
    }
    if (lm_names_archive(path)) {
        return work.team.count == 1
                   ? generate_one_file(path, desc, world_desc, error)
                   : FAIL(error, LOAM_ERROR_ARGUMENT, "a team needs a folder, and %s is one file", path);
    }
    loam_world *world = loam_world_create(world_desc, error);
    const bool is_ready = prepare(&work, world, path, desc, error);
    const bool done = all_agree(&work.team, is_ready, error) && is_ready && make_regions(&work, error) &&
                      all_agree(&work.team, work.team.rank != 0 || finish(&work, path, error), error);
    lm_terrain_release(work.land);
    loam_world_destroy(world);
    return done;
}
