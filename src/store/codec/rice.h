// Rice coding of small numbers, in groups of 16 that each have their own parameter.
//
// On the residues of heights it packs tighter than a Huffman code, since it follows the roughness of the ground within
// a chunk and has no table to store or to build.
//
// A number is its low k bits as they are, and the rest in unary: that many zeros and a one. All the unary parts come
// first and the low bits after them, so that neither has to wait for the other. Each group starts with the change in
// its k, also in unary. A k of -1 is a group of zeros, which takes nothing more.
#pragma once

#include "base/simd.h"
#include "store/codec/codec.h"

enum {
    RICE_GROUP = 16,
    MOST_RICE_GROUPS = (LARGEST_PLANE_SIDE * LARGEST_PLANE_SIDE + RICE_GROUP - 1) / RICE_GROUP,
    LARGEST_K = 31,
    /// A bound on a group's unary bits: the change in k, and the high parts, which average at most three zeros and a
    /// one.
    MOST_GROUP_BITS = 2 * (LARGEST_K + 1) + 1 + 4 * RICE_GROUP,
    MOST_UNARY_WORDS = MOST_RICE_GROUPS * MOST_GROUP_BITS / 64 + 1,
    MOST_ONES = MOST_RICE_GROUPS * (RICE_GROUP + 1)
};

/// Encodes `groups` times RICE_GROUP numbers.
void lm_rice_pack(const uint32_t *numbers, int32_t groups, byte_writer *writer);

/// The reverse of lm_rice_pack. Returns false if the bytes are malformed.
DECLARE_KERNEL(bool, lm_rice_unpack, (byte_reader * reader, int32_t groups, uint32_t *numbers));
