// The state and the colours that widgets.cpp and widgets_frame.cpp share.
#pragma once

#include "ui/widgets/widgets.h"

#include <imgui.h>

/// The channels of the background draw list. They keep every line's shadow under all of the lines.
enum {
    SHADOW_CHANNEL,
    INK_CHANNEL,
    CHANNEL_COUNT
};

struct ui_context {
    ui_host host;
    ImFont *heading_font;
    float pixels_per_point;
    uint32_t font_texture, program, vertex_array, buffers[2];
};

inline ui_context &ui_current()
{
    return *static_cast<ui_context *>(ImGui::GetIO().UserData);
}

inline ImVec4 ui_colour(uint32_t rgb, float alpha = 1)
{
    return {float(rgb >> 16) / 255, float(rgb >> 8 & 255) / 255, float(rgb & 255) / 255, alpha};
}

inline ImVec4 ui_tone_colour(ui_tone tone)
{
    const uint32_t colours[] = {0xe9e7e1, 0x9b9fa3, 0xe5b567, 0xf0c674, 0xff8f80};
    return ui_colour(colours[tone]);
}

// Dear ImGui keeps a texture's name in a pointer.
inline ImTextureID ui_texture_id(uint32_t texture)
{
    return reinterpret_cast<ImTextureID>(uintptr_t(texture)); // NOLINT(performance-no-int-to-ptr)
}
