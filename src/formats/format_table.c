#include "formats/format_table.h"

#include "base/memory.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

// One line for each file format. Its descriptor is defined beside its code.
// clang-format off
#define EACH_FORMAT(FORMAT) \
    FORMAT(lm_png_format) \
    FORMAT(lm_tiff_format) \
    FORMAT(lm_exr_format) \
    FORMAT(lm_r8_format) \
    FORMAT(lm_r16_format) \
    FORMAT(lm_r32_format) \
    FORMAT(lm_hgt_format) \
    FORMAT(lm_asc_format) \
    FORMAT(lm_glb_format) \
    FORMAT(lm_obj_format) \
    FORMAT(lm_scatter_csv_format) \
    FORMAT(lm_document_format)
// clang-format on

#define DECLARE(descriptor) extern const file_format descriptor;
#define ADDRESS(descriptor) &(descriptor),

EACH_FORMAT(DECLARE)
static const file_format *const formats[] = {EACH_FORMAT(ADDRESS) NULL};

const file_format *lm_format_by_extension(const char *path)
{
    for (const file_format *const *format = formats; *format; format++) {
        const char *const *extensions = (*format)->extensions;
        for (int32_t i = 0; i < COUNT_OF((*format)->extensions) && extensions[i]; i++) {
            if (lm_is_word(lm_extension(path), extensions[i])) {
                return *format;
            }
        }
    }
    return NULL;
}

const file_format *lm_format_by_signature(const char *start)
{
    for (const file_format *const *format = formats; *format; format++) {
        const char *const *signatures = (*format)->signatures;
        for (int32_t i = 0; i < COUNT_OF((*format)->signatures) && signatures[i]; i++) {
            if (strncmp(start, signatures[i], strlen(signatures[i])) == 0) {
                return *format;
            }
        }
    }
    return NULL;
}

extension_list lm_format_extensions(bool for_export)
{
    extension_list list = {""};
    size_t length = 0;
    for (const file_format *const *entry = formats; *entry; entry++) {
        const file_format *format = *entry;
        const bool is_listed =
            for_export ? format->export_terrain != NULL : format->open_raster || format->import_terrain;
        for (int32_t i = 0; is_listed && i < COUNT_OF(format->extensions) && format->extensions[i]; i++) {
            length += (size_t)snprintf(list.text + length, sizeof list.text - length, "%s%s", length ? ", " : "",
                                       format->extensions[i]);
            assert(length < sizeof list.text);
        }
    }
    return list;
}
