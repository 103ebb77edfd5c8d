// Decoding and escaping text, for programs that read scripts or print names as the command line does.
//
// These calls are experimental, and may still change. They allocate nothing, and are safe from any thread.
#ifndef LOAM_TEXT_H
#define LOAM_TEXT_H

#include "base.h"

/// What loam_text_decode remembers between the pieces of one file. Start with all zeros; the members are Loam's own.
typedef struct loam_text_decoder {
    uint8_t encoding;
    bool has_started;
    uint8_t held_count;
    uint8_t held[4];
    uint64_t reserved[2];
} loam_text_decoder;

/// The most bytes that loam_text_decode writes for a piece of `size` bytes, with the closing zero.
#define LOAM_TEXT_ROOM(size) ((size) + (size) / 2 + 8)

/// Turns the next piece of a file into UTF-8, closed by a zero. `text` has room for LOAM_TEXT_ROOM(size) bytes.
///
/// A file is UTF-16 if it starts with that encoding's byte-order mark, and otherwise UTF-8. The mark is dropped. Pieces
/// may be cut anywhere: part of a character is held back for the next call, unless `is_last` is set. Malformed input
/// stays malformed. Fails with LOAM_ERROR_DAMAGED at a zero character, and `text` then holds what came before it.
LOAM_API bool loam_text_decode(loam_text_decoder *decoder, const void *bytes, size_t size, bool is_last, char *text,
                               loam_error *error);

/// Reduces UTF-8 that holds numbers to ASCII, in place. The no-break spaces and minus signs of spreadsheets become
/// plain ones, tabs and line ends stay, and any other character that is not printable ASCII becomes '?'.
LOAM_API void loam_text_to_ascii(char *text);

/// Copies text as Loam's messages show it, with control characters and malformed bytes as \n, \r, \t or \xff. It copies
/// as many whole characters as fit in `capacity` bytes, at least 1, with the closing zero.
LOAM_API void loam_text_escape(const char *text, char *escaped, size_t capacity);

#endif
