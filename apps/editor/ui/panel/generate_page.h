// The panel's page for generating a terrain: its kind, the preview, and the generator's settings.
#pragma once

#include "model/terrains/generator.h"
#include "ui/layout.h"

/// The copy of the preview that is on the GPU. Zero it after the GL context has been lost.
typedef struct preview_texture {
    uint32_t name, version;
} preview_texture;

void generate_page_show(generator_state *generator, preview_texture *texture, const window_layout *layout);
