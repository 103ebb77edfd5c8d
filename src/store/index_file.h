// The index: a terrain's region records, in files that each cover one square of the ground at all levels.
#pragma once

#include "store/region_file.h"

#include <cJSON.h>

/// Sorts the records, writes their index files, and appends an entry for each to the JSON array `list`.
/// The files' names are added to `names`, which must have room for `count` more.
bool lm_index_write(const folder *place, region_record *records, size_t count, cJSON *list, uint64_t *names,
                    size_t *name_count, loam_error *error);

/// The records of one entry of that array, from the host's allocator.
region_record *lm_index_read(const folder *place, const cJSON *entry, size_t *count, loam_error *error);
