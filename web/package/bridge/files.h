// The file hooks that lead into JavaScript.
#pragma once

#include <loam/hooks.h>

loam_file_hooks bridge_files(void *context);
