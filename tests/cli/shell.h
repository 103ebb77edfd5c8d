// Running `loam` as a user does: from a shell, in a scratch folder.
#pragma once

#include "support/check.h"

#include <cJSON.h>

typedef struct outcome {
    int status;
    char out[1 << 16];
    char err[1 << 12];
} outcome;

/// Runs a shell command with the build folder first in the path. The outcome lasts until the next.
const outcome *shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

const outcome *check_outcome(const outcome *result, int status, const char *words, const char *file, int line);

/// The command succeeds. Gives its standard output.
#define succeeds(...) output_of(says(0, "", __VA_ARGS__))

static inline const char *output_of(const outcome *result)
{
    return result->out;
}

/// The command exits with this status, and its standard error holds these words.
#define says(status, words, ...) check_outcome(shell(__VA_ARGS__), status, words, __FILE__, __LINE__)

#define assert_holds(text, words) check_holds(text, words, __FILE__, __LINE__)
void check_holds(const char *text, const char *words, const char *file, int line);

/// One terrain of `loam info --json`. It lasts until the next.
const cJSON *terrain_info(const char *world, int index);

/// The number at a path such as "bounds.min.1", or NaN.
double number_at(const cJSON *json, const char *path);
const char *text_at(const cJSON *json, const char *path);

typedef struct world_hash {
    char text[17];
} world_hash;

world_hash hash_of(const char *world);
