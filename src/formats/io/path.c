#include "formats/io/path.h"

#include <loam/hooks.h>

#include <string.h>

bool lm_file_exists(const char *path)
{
    uint64_t size = 0;
    return loam_system_files().measure(NULL, path, &size, NULL);
}

const char *lm_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *lm_extension(const char *path)
{
    const char *dot = strrchr(lm_file_name(path), '.');
    return dot ? dot : path + strlen(path);
}

bool lm_starts_with(const char *text, const char *lower)
{
    for (; *lower; text++, lower++) {
        if ((*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text) != *lower) {
            return false;
        }
    }
    return true;
}

bool lm_is_word(const char *text, const char *lower)
{
    return lm_starts_with(text, lower) && text[strlen(lower)] == '\0';
}
