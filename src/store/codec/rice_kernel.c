// The Rice decoder. It is a SIMD kernel, unlike the encoder, because games wait for chunks to load.
#include "base/maths/maths.h"
#include "store/codec/rice.h"

// Writes 0 to `places`, and then the bit position just after each set bit. Returns the number of set bits, or -1 if
// there are too many.
static int32_t find_ones(const uint8_t *bytes, int32_t size, uint16_t *places)
{
    uint16_t *next = places;
    *next++ = 0;
    for (int32_t start = 0; start < size; start += 8) {
        uint64_t word = 0;
        if (size - start >= 8) {
            memcpy(&word, bytes + start, sizeof word);
        } else {
            memcpy(&word, bytes + start, (size_t)(size - start));
        }
        if (next - places > MOST_ONES) {
            return -1;
        }
        // Positions are written eight at a time, even past the last, since a branch for each bit would often be
        // mispredicted.
        uint16_t *end = next + __builtin_popcountll(word);
        for (; next < end; next += 8) {
            for (int32_t i = 0; i < 8; i++, word &= word - 1) {
                next[i] = (uint16_t)(8 * start + 1 + __builtin_ctzll(word | (uint64_t)1 << 63));
            }
        }
        next = end;
    }
    return (int32_t)(next - places) - 1;
}

// Decodes one group. It may read up to eight bytes past the group's low bits.
static inline void take_group(const uint16_t *places, const uint8_t *low_bits, int32_t k, uint32_t *group)
{
    const uint64_t mask = ((uint64_t)1 << k) - 1;
    uint32_t low[RICE_GROUP];
    if (k <= 8) {
        // Eight numbers fill k whole bytes, and four of them fit in a lane.
        uint64_t words[2];
        memcpy(&words[0], low_bits, sizeof words[0]);
        memcpy(&words[1], low_bits + k, sizeof words[1]);
        const ints shifts = (lane_numbers() & 3) * k;
        for (int32_t first = 0; first < RICE_GROUP; first += LANES) {
            const uint64_t word = words[first / 8];
            const ints fours = ints_select(lane_numbers() + first % 8 < 4, ints_all((int32_t)(uint32_t)word),
                                           ints_all((int32_t)(uint32_t)(word >> 4 * k)));
            ints_store((int32_t *)low + first, fours >> shifts & (int32_t)mask);
        }
    } else {
        for (int32_t i = 0; i < RICE_GROUP; i++) {
            uint64_t word = 0;
            memcpy(&word, low_bits + i * k / 8, sizeof word);
            low[i] = (uint32_t)(word >> (i * k & 7) & mask);
        }
    }
    for (int32_t i = 0; i < RICE_GROUP; i++) {
        group[i] = (uint32_t)(uint16_t)(places[i + 1] - places[i] - 1) << k | low[i];
    }
}

bool KERNEL(lm_rice_unpack)(byte_reader *reader, int32_t groups, uint32_t *numbers)
{
    uint16_t size = 0;
    if (!take_bytes(reader, &size, sizeof size) || size > reader->end - reader->next || size > 8 * MOST_UNARY_WORDS) {
        return false;
    }
    uint16_t all_places[MOST_ONES + 1 + 64] = {0};
    const uint16_t *places = all_places;
    int32_t ones = find_ones(reader->next, size, all_places);
    const uint8_t *next = reader->next + size;
    for (int32_t group = 0, k = 0; group < groups; group++, numbers += RICE_GROUP) {
        if (ones < 1) {
            return false;
        }
        k += (int32_t)unzigzag((uint32_t)(places[1] - places[0] - 1));
        const int32_t count = k < 0 ? 1 : RICE_GROUP + 1;
        const int32_t low_size = MAX(k, 0) * RICE_GROUP / 8;
        if (k < -1 || k > LARGEST_K || ones < count || low_size > reader->end - next) {
            return false;
        }
        if (k < 0) {
            memset(numbers, 0, RICE_GROUP * sizeof *numbers);
        } else if (reader->end - next >= low_size + 8) {
            take_group(places + 1, next, k, numbers);
        } else {
            uint8_t padded[LARGEST_K * RICE_GROUP / 8 + 8] = {0};
            memcpy(padded, next, (size_t)low_size);
            take_group(places + 1, padded, k, numbers);
        }
        places += count;
        ones -= count;
        next += low_size;
    }
    reader->next = next;
    return ones == 0;
}
