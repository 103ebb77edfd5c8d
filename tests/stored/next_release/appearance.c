#include "next_release.h"

#include "world/properties/appearance.c" // NOLINT(bugprone-suspicious-include)
