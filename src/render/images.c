#include "render/images.h"

#include "base/error.h"
#include "base/memory.h"

#include <stb_image.h>
#include <stb_image_resize.h>
#include <stdio.h>
#include <string.h>

enum {
    LARGEST_IMAGE_SIDE = 8192,
    LARGEST_ASSET = 1 << 29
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
    // The decoder knows more formats, some of which almost any bytes would pass for.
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

uint8_t *lm_asset_read(const loam_world *world, const char *folder, const char *name, size_t *size, loam_error *error)
{
    const loam_world_desc *hooks = loam_world_get_desc(world);
    const loam_file_hooks *files = &hooks->files;
    char joined[4096];
    uint64_t length = 0;
    const bool in_folder = folder && name[0] != '/' &&
                           snprintf(joined, sizeof joined, "%s/%s", folder, name) < (int)sizeof joined &&
                           files->measure(files->context, joined, &length, NULL);
    const char *path = in_folder ? joined : name;
    if (!files->measure(files->context, path, &length, error)) {
        return NULL;
    }
    if (length > LARGEST_ASSET) {
        lm_error_set(error, LOAM_ERROR_UNSUPPORTED, "it is larger than 512 MiB");
        return NULL;
    }
    *size = (size_t)length;
    uint8_t *bytes = lm_allocate(&hooks->allocator, *size, 1, error);
    if (bytes && !files->read(files->context, path, 0, bytes, *size, error)) {
        lm_release(&hooks->allocator, bytes);
        return NULL;
    }
    return bytes;
}

bool lm_image_load(const loam_world *world, const char *folder, const char *name, square_image *image,
                   loam_error *error)
{
    size_t size = 0;
    uint8_t *bytes = lm_asset_read(world, folder, name, &size, error);
    const bool done = bytes && lm_image_decode(bytes, size, image, error);
    lm_release(&loam_world_get_desc(world)->allocator, bytes);
    if (!done) {
        lm_error_prefix(error, "the image '%s' cannot be used", name);
    }
    return done;
}
