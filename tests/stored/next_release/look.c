#include "next_release.h"

#include "world/properties/look.c" // NOLINT(bugprone-suspicious-include)
