// The second half of a save: writing the snapshot's files, without the writer's lock.
#include "base/jobs.h"
#include "base/text/json.h"
#include "save/save_job.h"
#include "store/folder_write.h"
#include "store/index_file.h"
#include "store/manifest.h"
#include "world/baseline/version_json.h"
#include "world/properties/assets.h"

static bool write_region(void *job, int32_t index, loam_error *error)
{
    const save_job *work = job;
    return lm_region_write(work->pending.items[work->first_pending + (size_t)index], &work->target->folder, error);
}

static bool write_regions(save_job *work, loam_error *error)
{
    const loam_world_desc *host = &work->world->desc;
    const size_t total = work->pending.count;
    // A copy is made in the background, so it uses small batches and can be cancelled sooner.
    const size_t batch = (work->is_copy ? 1u : 8u) * (size_t)host->threads;
    for (; work->first_pending < total; work->first_pending += batch) {
        const size_t count = MIN(batch, total - work->first_pending);
        if (!lm_parallel_for(&host->jobs, (int32_t)count, write_region, work, error) ||
            !lm_progress(&host->progress, "saving", (double)(work->first_pending + count) / (double)total, error)) {
            return false;
        }
    }
    return true;
}

// Writes one terrain's index files. `*next` is the index of its first region in the snapshot, and is moved past its
// last.
static bool write_index(save_job *work, const terrain *land, cJSON *index, size_t *next, loam_error *error)
{
    const loam_allocator *allocator = &work->world->desc.allocator;
    size_t end = *next, count = 0;
    while (end < work->regions.count && work->regions.items[end].land == land) {
        end++;
    }
    region_record *records = ARRAY_RESERVE(allocator, &work->kept, 2 * (end - *next), error)
                                 ? lm_allocate(allocator, end - *next, sizeof *records, error)
                                 : NULL;
    for (; records && *next < end; ++*next) {
        const region_record *record = &work->regions.items[*next].record;
        if (record->present) {
            records[count++] = *record;
            work->kept.items[work->kept.count++] = record->name;
        }
    }
    const bool done = records && lm_index_write(&work->target->folder, records, count, index, work->kept.items,
                                                &work->kept.count, error);
    lm_release(allocator, records);
    return done;
}

// An asset that is no longer in use will lose its file, so it is copied into memory for a later undo. If it cannot be
// read any more, that does not fail the save.
static bool write_asset(save_job *work, const asset_name *name, loam_error *error)
{
    loam_error caught;
    if (!name->is_in_use) {
        return lm_asset_hold(work->world, name->text, &caught) || caught.code != LOAM_ERROR_MEMORY ||
               pass_error(error, &caught);
    }
    return ARRAY_ADD(&work->world->desc.allocator, &work->kept, lm_asset_hash(name->text), error) &&
           lm_asset_save(work->world, name->text, &work->target->folder, work->has_our_regions, error);
}

static bool write_segments(save_job *work, loam_error *error)
{
    const loam_allocator *allocator = &work->world->desc.allocator;
    const folder *place = &work->target->folder;
    byte_buffer file = {0};
    bool done = true;
    for (size_t i = 0; done && !work->has_our_regions && i < work->segments.count; i++) {
        const blob_name name = {work->segments.items[i], BLOB_SEGMENT};
        file.size = 0;
        done = lm_segment_read(work->world, name.hash, &file, error) &&
               lm_folder_write_blob(place, name, file.bytes, file.size, name.hash, error);
    }
    lm_release(allocator, file.bytes);
    done = done && lm_segment_save(&work->segment, place, &work->segments, error);
    for (size_t i = 0; done && i < work->segments.count; i++) {
        done = ARRAY_ADD(allocator, &work->kept, work->segments.items[i], error);
    }
    return done && (!work->is_served ||
                    lm_segments_save(work->segments.items, work->segments.count, work->revision, work->manifest) ||
                    save_out_of_memory(error));
}

static bool write_rest(save_job *work, loam_error *error)
{
    bool done = ARRAY_RESERVE(&work->world->desc.allocator, &work->kept, 1, error);
    for (size_t i = 0; done && i < work->assets.count; i++) {
        done = write_asset(work, &work->assets.items[i], error);
    }
    size_t next = 0;
    const cJSON *entry = json_member(work->manifest, "terrains")->child;
    for (size_t i = 0; done && i < work->terrains.count; i++, entry = entry->next) {
        done =
            write_index(work, work->terrains.items[i], cJSON_GetObjectItemCaseSensitive(entry, "index"), &next, error);
    }
    return done && write_segments(work, error) &&
           lm_manifest_write(&work->target->folder, work->manifest, &work->seen->identity, error);
}

bool lm_save_write_snapshot(save_job *work, loam_error *error)
{
    return write_regions(work, error) && write_rest(work, error);
}
