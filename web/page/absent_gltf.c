// What the page's renderer says to a model in a file.
#include "render/gltf.h"

#include "base/error.h"

bool lm_gltf_read(const uint8_t *bytes, size_t size, model_taker *take, void *context, loam_error *error)
{
    (void)bytes;
    (void)size;
    (void)take;
    (void)context;
    return FAIL(error, LOAM_ERROR_UNSUPPORTED, "the page draws only the built-in models");
}
