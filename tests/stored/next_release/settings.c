#include "next_release.h"

#include "generate/settings.c" // NOLINT(bugprone-suspicious-include)
