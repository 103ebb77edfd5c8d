// The file hooks that call JavaScript.
#pragma once

#include <loam/hooks.h>

loam_file_hooks bridge_files(void *context);
