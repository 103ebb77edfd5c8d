// The back end for Dear ImGui: its theme, fonts and input, and drawing it with OpenGL ES 3.0.
#include "ui/widgets/widgets_frame.h"

#include <GLES3/gl3.h>

#include <cstdio>
#include <initializer_list>

static const char vertex_shader[] = R"(#version 300 es
uniform vec2 size;
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 corner_uv;
layout(location = 2) in vec4 corner_colour;
out vec2 uv;
out vec4 colour;
void main() {
    uv = corner_uv;
    colour = corner_colour;
    gl_Position = vec4((position / size - 0.5) * vec2(2.0, -2.0), 0.0, 1.0);
})";

static const char fragment_shader[] = R"(#version 300 es
precision highp float;
uniform sampler2D image;
in vec2 uv;
in vec4 colour;
out vec4 result;
void main() {
    result = colour * texture(image, uv);
})";

static void set_theme(bool is_touched)
{
    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowPadding = {14, 12};
    style.FramePadding = {8, is_touched ? 10.0f : 5.0f};
    style.ItemSpacing = {8, 6};
    style.GrabMinSize = is_touched ? 22 : 10;
    style.SelectableTextAlign = {0, 0.5f};
    style.IndentSpacing = 14;
    style.ScrollbarSize = 9;
    style.WindowMinSize = {8, 8};
    style.WindowBorderSize = style.PopupBorderSize = 0;
    style.WindowRounding = style.PopupRounding = 6;
    style.FrameRounding = style.GrabRounding = 4;
    style.DisabledAlpha = 0.4f;
    const auto paint = [&](uint32_t rgb, float alpha, std::initializer_list<ImGuiCol> parts) {
        for (ImGuiCol part : parts) {
            style.Colors[part] = ui_colour(rgb, alpha);
        }
    };
    paint(0x1d2023, 1, {ImGuiCol_WindowBg});
    paint(0x16181a, 1, {ImGuiCol_MenuBarBg});
    paint(0x292d32, 1, {ImGuiCol_PopupBg});
    paint(0x31363b, 1, {ImGuiCol_FrameBg, ImGuiCol_Separator});
    paint(0x3a4046, 1, {ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
    paint(0x485058, 1, {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab});
    paint(0x555e67, 1, {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
    paint(0xe5b567, 1, {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram});
    paint(0xe5b567, 0.35f, {ImGuiCol_TextSelectedBg});
    paint(0, 0, {ImGuiCol_ScrollbarBg, ImGuiCol_NavHighlight});
    paint(0, 0.45f, {ImGuiCol_ModalWindowDimBg});
    style.Colors[ImGuiCol_Text] = ui_tone_colour(UI_PLAIN);
    style.Colors[ImGuiCol_TextDisabled] = ui_tone_colour(UI_QUIET);
    style.Colors[ImGuiCol_Border] = ui_tone_colour(UI_ERROR);
}

static void map_keys(ImGuiIO &io)
{
    const int pairs[][2] = {{ImGuiKey_Tab, UI_KEY_TAB},
                            {ImGuiKey_LeftArrow, UI_KEY_LEFT},
                            {ImGuiKey_RightArrow, UI_KEY_RIGHT},
                            {ImGuiKey_UpArrow, UI_KEY_UP},
                            {ImGuiKey_DownArrow, UI_KEY_DOWN},
                            {ImGuiKey_Home, UI_KEY_HOME},
                            {ImGuiKey_End, UI_KEY_END},
                            {ImGuiKey_Delete, UI_KEY_DELETE},
                            {ImGuiKey_Backspace, UI_KEY_BACKSPACE},
                            {ImGuiKey_Enter, UI_KEY_ENTER},
                            {ImGuiKey_Escape, UI_KEY_ESCAPE},
                            {ImGuiKey_Space, ' '},
                            {ImGuiKey_A, 'a'},
                            {ImGuiKey_C, 'c'},
                            {ImGuiKey_V, 'v'},
                            {ImGuiKey_X, 'x'},
                            {ImGuiKey_Y, 'y'},
                            {ImGuiKey_Z, 'z'}};
    for (const auto &pair : pairs) {
        io.KeyMap[pair[0]] = pair[1];
    }
}

static void attach_shader(GLuint program, GLenum stage, const char *source)
{
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static const void *buffer_offset(size_t bytes)
{
    return reinterpret_cast<const void *>(bytes); // NOLINT(performance-no-int-to-ptr)
}

void ui_start(const ui_host *host)
{
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.UserData = new ui_context();
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false;
    io.GetClipboardTextFn = host->paste;
    io.SetClipboardTextFn = host->copy;
    io.ClipboardUserData = host->context;
    map_keys(io);
    set_theme(host->is_touched);
    ui_current().host = *host;
    ui_restore();
}

void ui_restore(void)
{
    ui_context &ui = ui_current();
    ui.font_texture = 0;
    ui.pixels_per_point = 0;
    ui.program = glCreateProgram();
    attach_shader(ui.program, GL_VERTEX_SHADER, vertex_shader);
    attach_shader(ui.program, GL_FRAGMENT_SHADER, fragment_shader);
    glLinkProgram(ui.program);
    glGenVertexArrays(1, &ui.vertex_array);
    glGenBuffers(2, ui.buffers);
    glBindVertexArray(ui.vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, ui.buffers[0]);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, ui.buffers[1]);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof(ImDrawVert), buffer_offset(offsetof(ImDrawVert, pos)));
    glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, sizeof(ImDrawVert), buffer_offset(offsetof(ImDrawVert, uv)));
    glVertexAttribPointer(2, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(ImDrawVert),
                          buffer_offset(offsetof(ImDrawVert, col)));
    for (GLuint attribute = 0; attribute < 3; attribute++) {
        glEnableVertexAttribArray(attribute);
    }
    glBindVertexArray(0);
}

void ui_stop(void)
{
    const ui_context *ui = &ui_current();
    glDeleteTextures(1, &ui->font_texture);
    glDeleteBuffers(2, ui->buffers);
    glDeleteVertexArrays(1, &ui->vertex_array);
    glDeleteProgram(ui->program);
    delete ui;
    ImGui::DestroyContext();
}

uint32_t ui_set_texture(uint32_t texture, const uint8_t *pixels, int width, int height)
{
    if (!texture) {
        glGenTextures(1, &texture);
    }
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

static ImFont *add_font(const char *path, float pixels)
{
    // Latin with its extensions, Greek, Cyrillic and punctuation, since users choose their own names and paths.
    static const ImWchar ranges[] = {0x20, 0x17f, 0x370, 0x4ff, 0x2010, 0x2027, 0};
    ImFontConfig config;
    config.SizePixels = pixels;
    config.RasterizerMultiply = 1.15f;
    FILE *file = fopen(path, "rb");
    if (!file) {
        return ImGui::GetIO().Fonts->AddFontDefault(&config);
    }
    fclose(file);
    return ImGui::GetIO().Fonts->AddFontFromFileTTF(path, pixels, &config, ranges);
}

// Glyphs are made for the screen's own pixels, and drawn at their size in points.
static void make_fonts(ui_context &ui, float pixels_per_point)
{
    ImGuiIO &io = ImGui::GetIO();
    io.Fonts->Clear();
    add_font(ui.host.font, 16 * pixels_per_point);
    ui.heading_font = add_font(ui.host.font, 21 * pixels_per_point);
    io.FontGlobalScale = 1 / pixels_per_point;
    unsigned char *pixels = nullptr;
    int width = 0, height = 0;
    io.Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
    ui.font_texture = ui_set_texture(ui.font_texture, pixels, width, height);
    io.Fonts->SetTexID(ui_texture_id(ui.font_texture));
    ui.pixels_per_point = pixels_per_point;
}

void ui_begin_frame(const ui_input *input, float pixels_per_point)
{
    if (ui_current().pixels_per_point != pixels_per_point) {
        make_fonts(ui_current(), pixels_per_point);
    }
    ImGuiIO &io = ImGui::GetIO();
    io.DisplaySize = {input->size.x, input->size.y};
    // A slow frame between a key's press and its release must not count as holding it.
    io.DeltaTime = input->seconds < 1e-4 ? 1e-4f : input->seconds > 0.1 ? 0.1f : float(input->seconds);
    io.MousePos = input->has_pointer ? ImVec2(input->pointer.x, input->pointer.y) : ImVec2(-FLT_MAX, -FLT_MAX);
    io.MouseWheel = input->wheel;
    io.KeyCtrl = input->control;
    io.KeyShift = input->shift;
    memcpy(io.MouseDown, input->buttons, sizeof input->buttons);
    memcpy(io.KeysDown, input->keys, sizeof input->keys);
    io.AddInputCharactersUTF8(input->text);
    ImGui::NewFrame();
    ImGui::GetBackgroundDrawList()->ChannelsSplit(CHANNEL_COUNT);
}

void ui_end_frame(void)
{
    ImGui::GetBackgroundDrawList()->ChannelsMerge();
    ImGui::Render();
}

static void paint_list(const ImDrawList &list, float scale, float height)
{
    glBufferData(GL_ARRAY_BUFFER, list.VtxBuffer.size_in_bytes(), list.VtxBuffer.Data, GL_STREAM_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, list.IdxBuffer.size_in_bytes(), list.IdxBuffer.Data, GL_STREAM_DRAW);
    for (const ImDrawCmd &command : list.CmdBuffer) {
        const ImVec4 clip = command.ClipRect;
        if (clip.z > clip.x && clip.w > clip.y) {
            glScissor(int(clip.x * scale), int((height - clip.w) * scale), int((clip.z - clip.x) * scale),
                      int((clip.w - clip.y) * scale));
            glBindTexture(GL_TEXTURE_2D, GLuint(reinterpret_cast<uintptr_t>(command.TextureId)));
            glDrawElements(GL_TRIANGLES, GLsizei(command.ElemCount), GL_UNSIGNED_SHORT,
                           buffer_offset(command.IdxOffset * sizeof(ImDrawIdx)));
        }
    }
}

void ui_paint(void)
{
    const ui_context &ui = ui_current();
    const ImDrawData *data = ImGui::GetDrawData();
    const ImVec2 size = data->DisplaySize;
    glViewport(0, 0, int(size.x * ui.pixels_per_point), int(size.y * ui.pixels_per_point));
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glEnable(GL_SCISSOR_TEST);
    glUseProgram(ui.program);
    glUniform2f(glGetUniformLocation(ui.program, "size"), size.x, size.y);
    glActiveTexture(GL_TEXTURE0);
    glBindSampler(0, 0);
    glBindVertexArray(ui.vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, ui.buffers[0]);
    for (int i = 0; i < data->CmdListsCount; i++) {
        paint_list(*data->CmdLists[i], ui.pixels_per_point, size.y);
    }
    glBindVertexArray(0);
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_BLEND);
}
