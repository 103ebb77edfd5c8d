#include "text_file.h"

#include "support/cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_TEXT ((size_t)256 << 20)

// Leaves zeros after the bytes.
static unsigned char *read_all(FILE *file, size_t *size)
{
    unsigned char *bytes = NULL;
    *size = 0;
    for (size_t capacity = 1 << 16; capacity <= LARGEST_TEXT; capacity *= 2) {
        unsigned char *grown = cli_allocate(capacity + 4, 1);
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

static unsigned char *put_utf8(unsigned char *text, uint32_t point)
{
    const int following = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    *text++ = (unsigned char)(following ? 0xff80u >> following | point >> 6 * following : point);
    for (int i = following - 1; i >= 0; i--) {
        *text++ = (unsigned char)(0x80 | (point >> 6 * i & 0x3f));
    }
    return text;
}

// Windows PowerShell writes UTF-16 unless it is told otherwise.
static unsigned char *from_utf16(const unsigned char *bytes, size_t *size)
{
    const size_t high = bytes[0] == 0xff;
    unsigned char *text = cli_allocate(*size + 1, 2);
    unsigned char *end = text;
    for (size_t i = 2; i + 1 < *size; i += 2) {
        uint32_t point = (uint32_t)bytes[i + high] << 8 | bytes[i + 1 - high];
        if (point >= 0xd800 && point < 0xdc00) {
            i += 2;
            point = 0x10000 + ((point & 0x3ff) << 10 | (bytes[i + high] & 3u) << 8 | bytes[i + 1 - high]);
        }
        end = put_utf8(end, point);
    }
    *size = (size_t)(end - text);
    return text;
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
    if (bytes && ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] == 0xfe && bytes[1] == 0xff))) {
        unsigned char *converted = from_utf16(bytes, &size);
        free(bytes);
        bytes = converted;
    }
    if (bytes && strlen((const char *)bytes) != size) {
        cli_failure("%s holds a zero byte; save it as text in UTF-8", text_file_name(path));
        free(bytes);
        return NULL;
    }
    return (char *)bytes;
}
