// The table of all file formats, in which an import or an export looks up the format of its file.
#pragma once

#include "formats/format.h"

/// The format that has the extension of `path`, or NULL.
const file_format *lm_format_by_extension(const char *path);

/// The format of a file that starts with these bytes, which a zero follows; or NULL.
const file_format *lm_format_by_signature(const char *start);

typedef struct extension_list {
    char text[160];
} extension_list;

/// The extensions of the formats that can be exported, or else imported, for messages: ".png, .tif, ...".
extension_list lm_format_extensions(bool for_export);
