#include "render/materials/images.h"

#include "base/error.h"
#include "base/memory.h"

#include <stb_image.h>
#include <stb_image_resize.h>
#include <string.h>

enum {
    LARGEST_IMAGE_SIDE = 8192,
    LARGEST_FILE = 256 << 20
};

bool lm_image_resample(const uint8_t *pixels, loam_extent size, square_image *image, loam_error *error)
{
    if (size.x == IMAGE_SIDE && size.z == IMAGE_SIDE) {
        memcpy(image->texels, pixels, sizeof image->texels);
        return true;
    }
    return stbir_resize_uint8_generic(pixels, size.x, size.z, 0, image->texels[0], IMAGE_SIDE, IMAGE_SIDE, 0, 4, 3, 0,
                                      STBIR_EDGE_WRAP, STBIR_FILTER_TRIANGLE, STBIR_COLORSPACE_LINEAR, NULL) ||
           FAIL(error, LOAM_ERROR_MEMORY, "out of memory, resampling an image");
}

bool lm_image_decode(const uint8_t *bytes, size_t size, square_image *image, loam_error *error)
{
    int width = 0, height = 0, channels = 0;
    // stb_image knows more formats, but almost any bytes would pass for some of them.
    if (size < 4 || (memcmp(bytes, "\x89PNG", 4) != 0 && memcmp(bytes, "\xff\xd8", 2) != 0)) {
        return FAIL(error, LOAM_ERROR_UNSUPPORTED, "it is neither a PNG nor a JPEG");
    }
    if (stbi_info_from_memory(bytes, (int)size, &width, &height, &channels) &&
        (width > LARGEST_IMAGE_SIDE || height > LARGEST_IMAGE_SIDE)) {
        return FAIL(error, LOAM_ERROR_UNSUPPORTED, "it is %d x %d pixels, and the most is %d a side", width, height,
                    LARGEST_IMAGE_SIDE);
    }
    uint8_t *pixels = stbi_load_from_memory(bytes, (int)size, &width, &height, &channels, 4);
    if (!pixels) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "it is damaged or cut short");
    }
    const bool done = lm_image_resample(pixels, (loam_extent){width, height}, image, error);
    stbi_image_free(pixels);
    return done;
}

static int64_t read_file(const loam_world *world, const char *path, void *bytes, size_t capacity, loam_error *error)
{
    const loam_file_hooks *files = &loam_world_get_desc(world)->files;
    uint64_t size = capacity;
    const bool done = bytes ? files->read(files->context, path, 0, bytes, capacity, error)
                            : files->measure(files->context, path, &size, error);
    return done && (size <= LARGEST_FILE || FAIL(error, LOAM_ERROR_UNSUPPORTED, "it is larger than 256 MiB"))
               ? (int64_t)size
               : -1;
}

uint8_t *lm_asset_load(const loam_world *world, const char *name, size_t *size, loam_error *error)
{
    const loam_allocator *allocator = &loam_world_get_desc(world)->allocator;
    __typeof__(read_file) *read = loam_is_asset_name(name) ? loam_asset_read : read_file;
    const int64_t length = read(world, name, NULL, 0, error);
    *size = (size_t)length;
    uint8_t *bytes = length >= 0 ? lm_allocate_zeroed(allocator, *size, 1, error) : NULL;
    if (bytes && read(world, name, bytes, *size, error) < 0) {
        lm_release(allocator, bytes);
        return NULL;
    }
    return bytes;
}

bool lm_image_load(const loam_world *world, const char *name, square_image *image, loam_error *error)
{
    size_t size = 0;
    uint8_t *bytes = lm_asset_load(world, name, &size, error);
    const bool done = bytes && lm_image_decode(bytes, size, image, error);
    lm_release(&loam_world_get_desc(world)->allocator, bytes);
    if (!done) {
        lm_error_prefix(error, "the image '%s' cannot be used", name);
    }
    return done;
}
