#include "store/codec/rice.h"

#include <assert.h>

static int32_t parameter_for(const uint32_t *group)
{
    uint64_t sum = 0;
    for (int32_t i = 0; i < RICE_GROUP; i++) {
        sum += group[i];
    }
    // The best k is near the logarithm of the mean.
    const uint64_t mean = sum / RICE_GROUP;
    return sum == 0 ? -1 : 63 - __builtin_clzll(mean | 1);
}

typedef struct unary_writer {
    uint64_t words[MOST_UNARY_WORDS];
    uint32_t length;
} unary_writer;

static inline void put_unary(unary_writer *unary, uint32_t zeros)
{
    unary->length += zeros;
    unary->words[unary->length / 64] |= (uint64_t)1 << unary->length % 64;
    unary->length++;
}

static uint8_t *put_low_bits(const uint32_t *group, int32_t k, uint8_t *next)
{
    uint64_t waiting = 0;
    int32_t count = 0;
    for (int32_t i = 0; i < RICE_GROUP; i++) {
        waiting |= (group[i] & (((uint64_t)1 << k) - 1)) << count;
        count += k;
        memcpy(next, &waiting, sizeof waiting);
        next += count / 8;
        waiting >>= count & ~7;
        count &= 7;
    }
    return next;
}

void lm_rice_pack(const uint32_t *numbers, int32_t groups, byte_writer *writer)
{
    assert(groups <= MOST_RICE_GROUPS);
    unary_writer unary = {.length = 0};
    int8_t parameters[MOST_RICE_GROUPS];
    for (int32_t group = 0, last = 0; group < groups; group++) {
        const int32_t k = parameter_for(numbers + group * RICE_GROUP);
        put_unary(&unary, zigzag((uint32_t)(k - last)));
        for (int32_t i = 0; k >= 0 && i < RICE_GROUP; i++) {
            put_unary(&unary, numbers[group * RICE_GROUP + i] >> k);
        }
        parameters[group] = (int8_t)k;
        last = k;
    }
    const uint16_t size = (uint16_t)((unary.length + 7) / 8);
    put_bytes(writer, &size, sizeof size);
    put_bytes(writer, unary.words, size);
    for (int32_t group = 0; group < groups; group++) {
        if (parameters[group] > 0) {
            writer->next = put_low_bits(numbers + group * RICE_GROUP, parameters[group], writer->next);
        }
    }
}
