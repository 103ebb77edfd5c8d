// glTF files as models, through tinygltf. This is the renderer's only C++.
#pragma once

#include <loam/render.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The model lasts until it returns.
typedef bool model_taker(void *context, const loam_model *model, loam_error *error);

/// Reads a .glb, or a .gltf that holds its own buffers and images, and hands its scene to `take` as one model.
bool lm_gltf_read(const uint8_t *bytes, size_t size, model_taker *take, void *context, loam_error *error);

#ifdef __cplusplus
}
#endif
