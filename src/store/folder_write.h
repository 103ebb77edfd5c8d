#pragma once

#include "store/folder.h"

bool lm_folder_begin_saving(folder *place, loam_error *error);

/// Makes a blob durable under its name, unless these very bytes are there. Safe from any thread and any process;
/// `writer` must differ among those that run at once.
bool lm_folder_write_blob(const folder *place, blob_name name, const void *bytes, size_t size, uint64_t writer,
                          loam_error *error);

/// The one step that makes a save count. `replaced` tells whether the new text is in place, even after a failure.
bool lm_folder_commit(folder *place, const char *manifest, bool *replaced, loam_error *error);

/// Removes the blobs that are not in `kept`, which it sorts, and what interrupted writes have left. It does nothing
/// while there are other readers: a later save will.
void lm_folder_sweep(folder *place, uint64_t *kept, size_t count);

/// After a failed first save, takes away the folder that lm_folder_claim made.
void lm_folder_abandon(folder *place);
