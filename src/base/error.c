#include "base/error.h"

#include <loam/text.h>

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
    // Messages quote names and files, which may hold any bytes, so they are made printable. The buffer is a little
    // larger than the message, so that truncating here cannot split a UTF-8 character that is kept.
    char message[sizeof error->message + 4];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    loam_text_escape(message, error->message, sizeof error->message);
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
    char message[1024], shown[1020];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    loam_text_escape(message, shown, sizeof shown);
    log->write(log->context, level, shown);
}

bool lm_progress(const loam_progress *progress, const char *task, double done, loam_error *error)
{
    if (progress->report && !progress->report(progress->context, task, done)) {
        return FAIL(error, LOAM_ERROR_CANCELLED, "%s was cancelled", task);
    }
    return true;
}
