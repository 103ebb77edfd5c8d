#include "model/common/paths.h"

#include <stdlib.h>
#include <string.h>

bool path_is_file(const char *path)
{
    uint64_t size = 0;
    return loam_system_files().measure(NULL, path, &size, NULL);
}

bool path_is_world(const char *path)
{
    return loam_world_exists(path, NULL);
}

bool path_is_delta(const char *path)
{
    const char *extension = strrchr(path_name(path), '.');
    return extension && strcmp(extension, ".delta") == 0;
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

text_line path_without_trailing_slash(const char *path)
{
    text_line trimmed = format_line("%s", path);
    for (size_t length = strlen(trimmed.text); length > 1 && trimmed.text[length - 1] == '/'; length--) {
        trimmed.text[length - 1] = '\0';
    }
    return trimmed;
}

void *path_read(const char *path, size_t limit, size_t *size, loam_error *error)
{
    const loam_file_hooks files = loam_system_files();
    uint64_t length = 0;
    if (!files.measure(NULL, path, &length, error)) {
        return NULL;
    }
    *size = (size_t)length;
    void *bytes = length < limit ? malloc(*size + 1) : NULL;
    if (!bytes) {
        *error = (loam_error){.code = LOAM_ERROR_MEMORY, .message = "there is not enough memory to read the file"};
    } else if (!files.read(NULL, path, 0, bytes, *size, error)) {
        free(bytes);
        return NULL;
    }
    return bytes;
}
