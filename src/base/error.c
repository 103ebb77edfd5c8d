#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

const char *loam_version(void)
{
    return LOAM_VERSION;
}

void lm_error_set(loam_error *error, loam_code code, const char *format, ...)
{
    if (!error) {
        return;
    }
    error->code = code;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void lm_error_prefix(loam_error *error, const char *format, ...)
{
    if (!error) {
        return;
    }
    const loam_error cause = *error;
    char context[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    lm_error_set(error, cause.code, "%s: %s", context, cause.message);
}

void lm_log(const loam_log *log, loam_log_level level, const char *format, ...)
{
    if (!log->write) {
        return;
    }
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    log->write(log->context, level, message);
}

bool lm_progress(const loam_progress *progress, const char *task, double done, loam_error *error)
{
    if (progress->report && !progress->report(progress->context, task, done)) {
        return FAIL(error, LOAM_ERROR_CANCELLED, "%s was cancelled", task);
    }
    return true;
}
