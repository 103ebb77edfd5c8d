#include "store/tar.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

// Numbers are octal text.
typedef struct tar_header {
    char name[100], mode[8], user[8], group[8], size[12], time[12], checksum[8];
    char type, link[100], magic[6], version[2], user_name[32], group_name[32], device[16], prefix[155], spare[12];
} tar_header;

_Static_assert(sizeof(tar_header) == TAR_BLOCK, "a header is one block");

static uint64_t read_octal(const char *digits, size_t length)
{
    uint64_t value = 0;
    for (size_t i = 0; i < length && digits[i]; i++) {
        value = digits[i] >= '0' && digits[i] <= '7' ? value * 8 + (uint64_t)(digits[i] - '0') : value;
    }
    return value;
}

static uint32_t checksum_of(tar_header header)
{
    memset(header.checksum, ' ', sizeof header.checksum);
    uint32_t sum = 0;
    for (size_t i = 0; i < sizeof header; i++) {
        sum += ((const uint8_t *)&header)[i];
    }
    return sum;
}

size_t lm_tar_room(size_t size)
{
    return TAR_BLOCK + (size + TAR_BLOCK - 1) / TAR_BLOCK * TAR_BLOCK;
}

static bool next_block(tar_reader *reader, tar_member *member, char *type)
{
    const size_t left = (size_t)(reader->end - reader->next);
    tar_header header = {0};
    reader->is_damaged = left < sizeof header;
    if (reader->is_damaged || memcmp(reader->next, &header, sizeof header) == 0) {
        return false;
    }
    memcpy(&header, reader->next, sizeof header);
    const uint64_t size = read_octal(header.size, sizeof header.size);
    reader->is_damaged = read_octal(header.checksum, sizeof header.checksum) != checksum_of(header) || size > left ||
                         lm_tar_room((size_t)size) > left;
    if (reader->is_damaged) {
        return false;
    }
    // GNU's headers keep other things where the prefix is.
    const bool has_prefix = memcmp(header.magic, "ustar", sizeof header.magic) == 0 && header.prefix[0];
    snprintf(member->path, sizeof member->path, "%.155s%s%.100s", has_prefix ? header.prefix : "",
             has_prefix ? "/" : "", header.name);
    *type = header.type;
    member->is_file = header.type == '0' || header.type == '\0';
    member->is_content = member->is_file || !strchr("5xgLK", header.type);
    member->bytes = reader->next + sizeof header;
    member->size = (size_t)size;
    reader->next += lm_tar_room(member->size);
    return true;
}

// A pax header is a list of "LENGTH KEY=VALUE\n", where the length is decimal and counts the whole record.
static void find_pax_path(const tar_member *header, const char **path, size_t *length)
{
    const char *text = (const char *)header->bytes;
    for (size_t start = 0, size = 0; start < header->size; start += size) {
        size_t at = start;
        for (size = 0; at < header->size && text[at] >= '0' && text[at] <= '9' && size <= header->size; at++) {
            size = size * 10 + (size_t)(text[at] - '0');
        }
        const size_t value = at + strlen(" path=");
        if (size == 0 || size > header->size - start) {
            return;
        }
        if (value < start + size && memcmp(text + at, " path=", value - at) == 0) {
            *path = text + value;
            *length = start + size - 1 - value;
        }
    }
}

bool lm_tar_next(tar_reader *reader, tar_member *member)
{
    const char *long_path = NULL;
    size_t length = 0;
    for (char type = 0; next_block(reader, member, &type);) {
        if (type == 'L') {
            long_path = (const char *)member->bytes;
            length = member->size;
        } else if (type == 'x') {
            find_pax_path(member, &long_path, &length);
        } else if (type != 'K') {
            if (long_path) {
                snprintf(member->path, sizeof member->path, "%.*s",
                         (int)(length < TAR_PATH_SIZE ? length : TAR_PATH_SIZE), long_path);
            }
            return true;
        }
    }
    return false;
}

void lm_tar_put(uint8_t *room, const char *folder_name, const char *name, const void *bytes, size_t size)
{
    assert(strlen(folder_name) < TAR_NAME_SIZE && strlen(name) < TAR_NAME_SIZE);
    // The time is fixed, so that one world always gives the same bytes. It is the start of 2000.
    tar_header header = {.mode = "0000644",
                         .user = "0000000",
                         .group = "0000000",
                         .time = "07033241600",
                         .type = '0',
                         .magic = "ustar",
                         .version = {'0', '0'}};
    memcpy(header.prefix, folder_name, strlen(folder_name));
    memcpy(header.name, name, strlen(name));
    snprintf(header.size, sizeof header.size, "%011o", (uint32_t)size);
    snprintf(header.checksum, sizeof header.checksum, "%07o", checksum_of(header) & 07777777);
    memcpy(room, &header, sizeof header);
    memcpy(room + sizeof header, bytes, size);
}
