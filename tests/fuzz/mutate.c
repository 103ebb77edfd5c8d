// Mutations that need no coverage to guide them: they aim at numbers, which is where most checks are missed.
#include "fuzz/fuzz.h"

#include "base/maths/maths.h"

#include <float.h>

typedef struct mutation {
    uint8_t *bytes;
    size_t size, capacity;
    uint64_t *seed;
} mutation;

static size_t pick(mutation *work, size_t count)
{
    return (size_t)random_between(work->seed, 0, (double)count);
}

static void replace(mutation *work, size_t start, size_t length, const void *bytes, size_t size)
{
    if (work->size - length + size <= work->capacity) {
        memmove(work->bytes + start + size, work->bytes + start + length, work->size - start - length);
        memcpy(work->bytes + start, bytes, size);
        work->size = work->size - length + size;
    }
}

static bool is_one_of(const mutation *work, size_t place, const char *characters)
{
    return place < work->size && work->bytes[place] && strchr(characters, work->bytes[place]);
}

// The next number after a random place, or one of the words that JSON has for values.
static void change_value(mutation *work)
{
    static const char *const values[] = {
        "0",      "-0",    "1",     "-1",   "2",     "3",          "0.5",         "7",          "16",
        "63",     "64",    "65",    "255",  "256",   "513",        "4096",        "65536",      "1048576",
        "0.0001", "0.001", "0.01",  "1000", "10000", "1e5",        "1e6",         "1e7",        "-1e7",
        "1e9",    "-1e9",  "1e12",  "1e30", "-1e39", "1e-30",      "1e-320",      "1e308",      "1e999",
        "null",   "true",  "false", "[]",   "{}",    "2147483647", "-2147483648", "4294967295", "\"\"",
    };
    static const char *const digits = "0123456789.-+e";
    size_t start = pick(work, work->size);
    while (start < work->size &&
           !(is_one_of(work, start, "0123456789-tfn") && start > 0 && is_one_of(work, start - 1, " \t\n:,[(="))) {
        start++;
    }
    size_t end = start;
    while (is_one_of(work, end, is_one_of(work, start, digits) ? digits : "truefalsn")) {
        end++;
    }
    const char *value = values[pick(work, COUNT_OF(values))];
    if (end > start) {
        replace(work, start, end - start, value, strlen(value));
    }
}

// Drops or repeats what lies between two commas: in JSON, often a whole member.
static void change_member(mutation *work)
{
    size_t start = pick(work, work->size);
    while (start < work->size && !is_one_of(work, start, ",")) {
        start++;
    }
    size_t end = start + 1;
    for (int32_t depth = 0; end < work->size && (depth > 0 || !is_one_of(work, end, ",]}")); end++) {
        depth += is_one_of(work, end, "[{") - is_one_of(work, end, "]}");
    }
    if (end < work->size) {
        replace(work, end, 0, work->bytes + start, pick(work, 2) ? end - start : 0);
        replace(work, start, pick(work, 2) ? end - start : 0, "", 0);
    }
}

static void change_word(mutation *work)
{
    static const uint32_t integers[] = {0,  1,       2,       7,        8,          31,         32,        64,
                                        65, 0xffffu, 1 << 20, 1u << 28, 0x7fffffff, 0x80000000, 0xffffffff};
    static const float floats[] = {NAN, INFINITY, -INFINITY, FLT_MAX, 3.0e38f, -3.0e38f, 1e7f, -1e7f, 1e-42f};
    const size_t start = pick(work, work->size) & (pick(work, 2) ? ~(size_t)3 : ~(size_t)0);
    const void *word = pick(work, 3) ? (const void *)&integers[pick(work, COUNT_OF(integers))]
                                     : (const void *)&floats[pick(work, COUNT_OF(floats))];
    memcpy(work->bytes + start, word, MIN(4, work->size - start));
}

static void change_span(mutation *work)
{
    uint8_t span[32];
    const size_t from = pick(work, work->size), to = pick(work, work->size);
    const size_t wanted = pick(work, sizeof span), dropped = pick(work, sizeof span);
    const size_t length = MIN(wanted, work->size - from);
    memcpy(span, work->bytes + from, length);
    replace(work, to, MIN(dropped, work->size - to), span, length);
}

size_t mutate(uint8_t *bytes, size_t size, size_t capacity, uint64_t *seed)
{
    mutation work = {bytes, size, capacity, seed};
    const size_t choice = pick(&work, 16);
    if (size == 0) {
        return 0;
    }
    if (choice < 7) {
        change_value(&work);
    } else if (choice < 9) {
        change_member(&work);
    } else if (choice < 12) {
        change_word(&work);
    } else if (choice < 14) {
        const size_t bit = pick(&work, 8 * size);
        bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
    } else if (choice < 15) {
        change_span(&work);
    } else {
        work.size = pick(&work, size);
    }
    return work.size;
}
