#include "picture.h"

#include "support/cli.h"

#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool write_png(const uint8_t *pixels, loam_extent size, const char *path, loam_error *error)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)size.x,
                       .height = (png_uint_32)size.z,
                       .format = PNG_FORMAT_RGB};
    char draft[CLI_PATH_SIZE + 32];
    snprintf(draft, sizeof draft, "%s.%ld.part", path, (long)getpid());
    if (png_image_write_to_file(&image, draft, 0, pixels, 0, NULL) && rename(draft, path) == 0) {
        return true;
    }
    error->code = LOAM_ERROR_FILE;
    snprintf(error->message, sizeof error->message, "cannot write '%.400s': %s", path, strerror(errno));
    remove(draft);
    return false;
}

bool save_picture(loam_canvas *canvas, loam_extent size, const char *path, loam_error *error)
{
    const size_t count = (size_t)size.x * (size_t)size.z;
    uint8_t *pixels = cli_allocate(count, 4);
    bool done = loam_canvas_read_pixels(canvas, pixels, error);
    for (size_t i = 0; done && i < count; i++) {
        memmove(pixels + 3 * i, pixels + 4 * i, 3);
    }
    done = done && write_png(pixels, size, path, error);
    free(pixels);
    return done;
}
