#include "next_release.h"

#include "voxel/volume.c" // NOLINT(bugprone-suspicious-include)
