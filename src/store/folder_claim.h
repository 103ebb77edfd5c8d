// Claiming a folder for a save. A save replaces a world's files and must never touch anyone else's, so this first
// checks that the folder is Loam's.
#pragma once

#include "store/folder.h"

/// Fails unless the folder is absent or empty, or holds a world or what an interrupted first save has left.
bool lm_check_folder_is_ours(const folder *place, bool *exists, loam_error *error);

/// Checks the folder, creates it if need be, and takes the lock for saving. The world that is there can then be read,
/// until lm_folder_begin_saving.
bool lm_folder_claim(folder *place, loam_error *error);
