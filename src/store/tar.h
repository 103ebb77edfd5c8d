// The headers of a tar file, in the ustar form of POSIX.1-1988. Long paths are read as GNU tar and pax write them.
#pragma once

#include <loam/base.h>

enum {
    TAR_BLOCK = 512,
    TAR_NAME_SIZE = 101,
    TAR_PATH_SIZE = 4096,
    TAR_END = 2 * TAR_BLOCK ///< Bytes of zeros after the last member.
};

typedef struct tar_member {
    char path[TAR_PATH_SIZE]; ///< A longer path is truncated.
    bool is_file;
    bool is_content; ///< False for a folder, and for a header that only describes other members.
    const uint8_t *bytes;
    size_t size;
} tar_member;

typedef struct tar_reader {
    const uint8_t *next, *end;
    bool is_damaged;
} tar_reader;

/// Reads the next member. Returns false at the end, and also on damage, which sets `is_damaged`.
bool lm_tar_next(tar_reader *reader, tar_member *member);

/// The bytes that a member of this size takes, with its header and padding.
size_t lm_tar_room(size_t size);

/// Writes a member into lm_tar_room(size) zeroed bytes. Its folder and name must each fit in TAR_NAME_SIZE.
void lm_tar_put(uint8_t *room, const char *folder_name, const char *name, const void *bytes, size_t size);
