// Compiles XXH3 once for each instruction set.
#include "base/hash.h"

// Inlining leaves the library with nothing of xxHash to link. The analyzer is spared its insides.
#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

uint64_t KERNEL(lm_hash_bytes)(const void *bytes, size_t size, uint64_t seed)
{
    return XXH3_64bits_withSeed(bytes, size, seed);
}
