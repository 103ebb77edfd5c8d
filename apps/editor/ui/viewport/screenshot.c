#include "ui/viewport/screenshot.h"

#include "model/common/paths.h"

#include <errno.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static text_line unused_name(const open_document *document)
{
    const char *stem = document->path.text[0] ? document->path.text : "untitled";
    const char *extension = strrchr(path_name(stem), '.');
    const int length = (int)(extension ? (size_t)(extension - stem) : strlen(stem));
    for (int number = 1;; number++) {
        const text_line path = format_line("%.*s-%d.png", length, stem, number);
        if (!path_is_file(path.text)) {
            return path;
        }
    }
}

static void write_bytes(png_structp png, png_bytep bytes, size_t size)
{
    fwrite(bytes, 1, size, png_get_io_ptr(png));
}

// `pixels` is RGB, from the bottom row up. This avoids libpng's simplified API, which the page's build leaves out.
static bool write_png(FILE *file, const uint8_t *pixels, loam_extent size)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    if (!info || setjmp(png_jmpbuf(png))) {
        png_destroy_write_struct(&png, &info);
        return false;
    }
    png_set_write_fn(png, file, write_bytes, NULL);
    png_set_IHDR(png, info, (png_uint_32)size.x, (png_uint_32)size.z, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (int32_t row = size.z - 1; row >= 0; row--) {
        png_write_row(png, pixels + 3 * (size_t)row * (size_t)size.x);
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return !ferror(file);
}

void screenshot_save(scene_state *scene)
{
    const loam_extent size = scene->size;
    const size_t count = (size_t)size.x * (size_t)size.z;
    uint8_t *pixels = malloc(4 * count);
    if (!pixels) {
        messages_post(scene->messages, LOAM_LOG_ERROR, "There is no memory for a screenshot.");
        return;
    }
    scene_read_pixels(scene, pixels);
    // Pack RGBA down to RGB, in place.
    for (size_t i = 0; i < count; i++) {
        memmove(pixels + 3 * i, pixels + 4 * i, 3);
    }
    const text_line path = unused_name(scene->document);
    FILE *file = fopen(path.text, "wb");
    const bool is_written = file && write_png(file, pixels, size);
    if (file && fclose(file) == 0 && is_written) {
        messages_post(scene->messages, LOAM_LOG_NOTE, "Saved %s", path_name(path.text));
    } else {
        messages_post(scene->messages, LOAM_LOG_ERROR, "Cannot write %s: %s", path.text, strerror(errno));
    }
    free(pixels);
}
