// Error handling for the longer examples: print a message and exit if a call fails or a result is wrong.
#pragma once

#include <loam/loam.h>

#include <stdio.h>
#include <stdlib.h>

static loam_error error;

static inline void require(bool holds, const char *complaint)
{
    if (!holds) {
        fprintf(stderr, "Failed: %s\n", complaint);
        _Exit(EXIT_FAILURE);
    }
}

/// Checks the result of a call that was given `&error`.
static inline void check(bool done)
{
    require(done, error.message);
}
