#include "next_release.h"

#include "tools/sculpt/landform.c" // NOLINT(bugprone-suspicious-include)
