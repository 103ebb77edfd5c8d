// File hooks that read a world from a web host. A URL is read from the files that the scripts have fetched, and one
// that is not there yet is asked for, and fails with LOAM_ERROR_PENDING.
#pragma once

#include <loam/loam.h>

/// Paths that are not URLs go to the system's files.
loam_file_hooks remote_files(void);
