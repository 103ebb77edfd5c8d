// cmocka, and the assertions and seeded numbers that all tests share.
#pragma once

#include <loam/base.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/// What a test program returns when the data that it needs is absent.
#define SKIPPED 77

/// These sanitizers are slow and reserve terabytes of addresses, so a program cannot be held to limits under them.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define IS_SANITIZED
#endif

#define TEST(name) static void name(void **state __attribute__((unused)))

void check_near(double actual, double expected, double tolerance, const char *text, const char *file, int line);
void check_error(const loam_error *error, loam_code code, const char *words, const char *file, int line);
__attribute__((noreturn)) void check_failed(const char *text, const char *detail, const char *file, int line);

#define assert_near(actual, expected, tolerance) check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)

/// The error has this code, and its message holds these words.
#define assert_error(error, code, words) check_error(error, code, words, __FILE__, __LINE__)

/// A call succeeded; otherwise its error is shown. Unlike cmocka's own assertions, the analyzer sees that it stops.
#define assert_done(call, error) ((call) ? (void)0 : check_failed(#call, (error)->message, __FILE__, __LINE__))
#define require(condition) ((condition) ? (void)0 : check_failed(#condition, "is false", __FILE__, __LINE__))

/// Seeded random numbers. random_between excludes `high`, and random_int includes it.
double random_between(uint64_t *seed, double low, double high);
int32_t random_int(uint64_t *seed, int32_t low, int32_t high);

typedef struct test_path {
    char text[1024];
} test_path;

/// A path in a temporary folder that is removed when the program ends.
test_path scratch_path(const char *name);

/// Removes a file, or a folder and all in it.
void remove_tree(const char *path);
