// Telling a world's files from other people's, since a save replaces the first and must never touch the second.
#pragma once

#include "store/folder.h"

/// Fails unless a folder is absent or empty, or holds a world or the start of one.
bool lm_check_folder_is_ours(const folder *place, bool *exists, loam_error *error);

/// Becomes the writer, making the folder if need be. Refuses one that holds anything but a world or the start of one.
/// What is there can then be read, until lm_folder_begin_saving.
bool lm_folder_claim(folder *place, loam_error *error);
