#include "text_file.h"

#include "support/cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_TEXT ((size_t)256 << 20)

// Reads to the end of a file whose size may not be known, such as a pipe. On failure, errno has the cause.
static unsigned char *read_all(FILE *file, size_t *size)
{
    unsigned char *bytes = NULL;
    *size = 0;
    for (size_t capacity = 1 << 16; capacity <= LARGEST_TEXT; capacity *= 2) {
        unsigned char *grown = cli_allocate(capacity, 1);
        if (bytes) {
            memcpy(grown, bytes, *size);
        }
        free(bytes);
        bytes = grown;
        *size += fread(bytes + *size, 1, capacity - *size, file);
        if (ferror(file)) {
            break;
        }
        if (*size < capacity) {
            return bytes;
        }
    }
    const int cause = ferror(file) ? errno : EFBIG;
    free(bytes);
    errno = cause;
    return NULL;
}

const char *text_file_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

char *read_text_file(const char *path)
{
    const bool piped = strcmp(path, "-") == 0;
    FILE *file = piped ? stdin : fopen(path, "rb");
    size_t size = 0;
    unsigned char *bytes = file ? read_all(file, &size) : NULL;
    if (!bytes) {
        cli_failure("cannot read %s: %s", text_file_name(path),
                    errno == EFBIG ? "it reaches the limit of 256 MiB for text" : strerror(errno));
    }
    if (file && !piped) {
        fclose(file);
    }
    char *text = bytes ? cli_allocate(LOAM_TEXT_ROOM(size), 1) : NULL;
    loam_error error;
    if (text && !loam_text_decode(&(loam_text_decoder){0}, bytes, size, true, text, &error)) {
        cli_failure("%s: %s", text_file_name(path), error.message);
        free(text);
        text = NULL;
    }
    free(bytes);
    return text;
}
