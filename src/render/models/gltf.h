// Reads glTF files as models, through tinygltf. This is the renderer's only C++.
#pragma once

#include <loam/render.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Receives a model, which is valid only during the call.
typedef bool model_callback(void *context, const loam_model *model, loam_error *error);

/// Reads a .glb, or a .gltf that holds its own buffers and images, and hands its scene to `take` as one model.
bool lm_gltf_read(const uint8_t *bytes, size_t size, model_callback *take, void *context, loam_error *error);

#ifdef __cplusplus
}
#endif
