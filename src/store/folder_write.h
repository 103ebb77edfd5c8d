// Writing to a world folder that has been claimed (folder_claim.h). Each file is written under a temporary name, synced
// and then renamed, so that a crash never leaves half a file under its real name.
#pragma once

#include "store/folder.h"

/// Call this before the first write. It empties an archive, and does nothing to a folder.
bool lm_folder_begin_saving(folder *place, loam_error *error);

/// Writes a blob, unless the file already holds these bytes. Safe from any thread and any process. `writer` names the
/// temporary file, and must differ among calls that run at once.
bool lm_folder_write_blob(const folder *place, blob_name name, const void *bytes, size_t size, uint64_t writer,
                          loam_error *error);

/// Replaces world.json, which is the atomic step that makes a save count. `replaced` tells whether the new text is in
/// place, even after a failure.
bool lm_folder_commit(folder *place, const char *manifest, bool *replaced, loam_error *error);

/// Garbage collection: deletes temporary files, and the blobs that are not in `kept`, which it sorts. It does nothing
/// while another program has the world open, and leaves that to a later save.
void lm_folder_sweep(folder *place, uint64_t *kept, size_t count);

/// After a failed first save, deletes the folder if lm_folder_claim created it.
void lm_folder_abandon(folder *place);
