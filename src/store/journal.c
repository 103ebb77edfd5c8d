#include "store/journal.h"

#include "base/error.h"
#include "base/hash.h"

#include <string.h>

typedef struct note {
    region_record record;
    uint64_t checksum;
} note;

static folder_path note_path(const folder *place, uint64_t job, loam_chunk_key key)
{
    return lm_blob_path(place, (blob_name){lm_placed_hash(key, job), BLOB_NOTE});
}

// A note is not synced. If it is lost or torn, its region is simply generated again.
bool lm_journal_write(const folder *place, uint64_t job, const region_record *record, loam_error *error)
{
    const loam_file_hooks *files = &place->host->files;
    const note written = {*record, lm_hash(record, sizeof *record, job)};
    return files->write(files->context, note_path(place, job, record->key).text, &written, sizeof written, error);
}

bool lm_journal_read(const folder *place, uint64_t job, region_record *record, region_header *header, loam_error *error)
{
    const folder_path path = note_path(place, job, record->key);
    note found;
    if (!lm_folder_read(place, path.text, 0, &found, sizeof found, error)) {
        return false;
    }
    if (found.checksum != lm_hash(&found.record, sizeof found.record, job) ||
        memcmp(&found.record.key, &record->key, sizeof record->key) != 0) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "%s is damaged", path.text);
    }
    *record = found.record;
    return lm_region_read_header(place, record, header, error) && lm_region_check_size(place, record, header, error);
}
