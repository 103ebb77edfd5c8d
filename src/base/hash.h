// Checksums of bytes, and mixing of integers.
#pragma once

#include "base/simd.h"

DECLARE_KERNEL(uint64_t, lm_hash_bytes, (const void *bytes, size_t size, uint64_t seed));

/// XXH3, 64 bits.
static inline uint64_t lm_hash(const void *bytes, size_t size, uint64_t seed)
{
    return BEST_KERNEL(lm_hash_bytes)(bytes, size, seed);
}

/// Folds one more value into a hash.
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    uint64_t mixed = (hash ^ (hash >> 29)) * 0x9e3779b97f4a7c15u + value;
    mixed = (mixed ^ (mixed >> 32)) * 0xd6e8feb86659fd93u;
    mixed = (mixed ^ (mixed >> 32)) * 0xd6e8feb86659fd93u;
    return mixed ^ (mixed >> 32);
}
