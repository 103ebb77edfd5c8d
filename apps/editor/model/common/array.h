// The length of an array, as the signed type that Loam uses for counts.
#pragma once

#include <stdint.h>

#define COUNT_OF(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))
