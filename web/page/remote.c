#include "remote.h"

#include "model/common/paths.h"
#include "page.h"

#include <stdio.h>
#include <string.h>

static bool is_url(const char *path)
{
    return strstr(path, "://") != NULL;
}

static text_line local_path(const char *path)
{
    return format_line("%s%s", is_url(path) ? REMOTE_FOLDER : "", path);
}

// If a URL has not been fetched, asks for it and reports how the fetch stands. Always returns false.
static bool fetch_and_fail(const char *path, loam_error *failure, loam_error *error)
{
    static const struct {
        loam_code code;
        const char *words;
    } states[] = {
        [FETCH_PENDING] = {LOAM_ERROR_PENDING, "has not yet sent"},
        [FETCH_MISSING] = {LOAM_ERROR_MISSING, "has no"},
        [FETCH_REFUSED] = {LOAM_ERROR_FILE, "refuses to send"},
    };
    if (failure->code == LOAM_ERROR_MISSING && is_url(path)) {
        const fetch_state state = host_fetch(path);
        failure->code = states[state].code;
        snprintf(failure->message, sizeof failure->message, "the host %s %s", states[state].words, path_name(path));
    }
    if (error) {
        *error = *failure;
    }
    return false;
}

static bool measure_file(void *context, const char *path, uint64_t *size, loam_error *error)
{
    loam_error failure;
    return loam_system_files().measure(context, local_path(path).text, size, &failure) ||
           fetch_and_fail(path, &failure, error);
}

static bool read_file(void *context, const char *path, uint64_t offset, void *bytes, size_t size, loam_error *error)
{
    loam_error failure;
    return loam_system_files().read(context, local_path(path).text, offset, bytes, size, &failure) ||
           fetch_and_fail(path, &failure, error);
}

loam_file_hooks remote_files(void)
{
    loam_file_hooks files = loam_system_files();
    files.measure = measure_file;
    files.read = read_file;
    files.lock = NULL;
    files.unlock = NULL;
    return files;
}
