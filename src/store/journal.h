// The journal of a world that is being generated into its folder: one small file for each region that is finished.
// They let the work resume, and tell each member of a team what the others have made. A save sweeps them away.
#pragma once

#include "store/region_file.h"

/// `job` stands for the settings, so that the notes of other work are never taken for this one's.
bool lm_journal_write(const folder *place, uint64_t job, const region_record *record, loam_error *error);

/// Fills the record, whose key is set, and its header. Fails unless the region's file is there with that header.
bool lm_journal_read(const folder *place, uint64_t job, region_record *record, region_header *header,
                     loam_error *error);
