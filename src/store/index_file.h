// The index: the list of a terrain's saved regions. It is split into files that each cover one square of ground at all
// levels, so that a save rewrites only the files where something changed.
#pragma once

#include "store/region_file.h"

#include <cJSON.h>

/// Sorts the records, writes their index files, and appends an entry for each to the JSON array `list`.
/// The files' names are added to `names`, which must have room for `count` more.
bool lm_index_write(const folder *place, region_record *records, size_t count, cJSON *list, uint64_t *names,
                    size_t *name_count, loam_error *error);

/// Reads and verifies the file that one entry of that array names. The records come from the host's allocator.
region_record *lm_index_read(const folder *place, const cJSON *entry, size_t *count, loam_error *error);
