// Filling errors and writing to the host's log.
#pragma once

#include <loam/hooks.h>

// To MinGW's GCC the "printf" format means Microsoft's old dialect, but with _GNU_SOURCE it links a standard printf.
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#else
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#endif

/// Does nothing if `error` is NULL.
void lm_error_set(loam_error *error, loam_code code, const char *format, ...) PRINTF_LIKE(3);

/// Puts "context: " before the message of an error that has been set.
void lm_error_prefix(loam_error *error, const char *format, ...) PRINTF_LIKE(2);

void lm_log(const loam_log *log, loam_log_level level, const char *format, ...) PRINTF_LIKE(3);

/// Sets an error and evaluates to false, so that a check reads `return FAIL(error, code, "...")`.
#define FAIL(...) (lm_error_set(__VA_ARGS__), false)

/// Copies an error that was caught in a local variable to the caller's. Always returns false.
static inline bool pass_error(loam_error *error, const loam_error *caught)
{
    if (error) {
        *error = *caught;
    }
    return false;
}

/// Reports progress, and fails with LOAM_ERROR_CANCELLED where the host says stop.
bool lm_progress(const loam_progress *progress, const char *task, double done, loam_error *error);
