// The journal of a world that is being generated into its folder: one small file, a note, for each finished region. The
// notes let interrupted work resume, and tell each process of a team what the others have made. A save deletes them.
#pragma once

#include "store/region_file.h"

/// `job` is a hash of the generator's settings, so that notes from other work are never mistaken for these.
bool lm_journal_write(const folder *place, uint64_t job, const region_record *record, loam_error *error);

/// Reads the note for `record->key`, and fills in the record and the header. Fails unless the region's file is there
/// and matches.
bool lm_journal_read(const folder *place, uint64_t job, region_record *record, region_header *header,
                     loam_error *error);
