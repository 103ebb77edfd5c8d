// The widgets of widgets.h, as calls to Dear ImGui.
#include "ui/widgets/widgets_frame.h"

#include <algorithm>
#include <cmath>
#include <imgui_internal.h>
#include <string>

static const ImGuiWindowFlags FIXED = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                                      ImGuiWindowFlags_NoSavedSettings | ImGuiWindowFlags_NoFocusOnAppearing;

// Reports the widget that was just added to the host.
static void note(const char *label)
{
    const ui_host &host = ui_current().host;
    if (host.note && ImGui::IsItemVisible()) {
        const ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
        const bool is_enabled = !(ImGui::GetItemFlags() & ImGuiItemFlags_Disabled);
        host.note(host.context, label, {(low.x + high.x) / 2, (low.y + high.y) / 2}, is_enabled);
    }
}

static bool noted(const char *label, bool result)
{
    note(label);
    return result;
}

bool ui_is_touched(void)
{
    return ui_current().host.is_touched;
}

bool ui_covers(ui_point place)
{
    for (const ImGuiWindow *box : ImGui::GetCurrentContext()->Windows) {
        if (box->Active && !box->IsFallbackWindow && !box->Hidden && !(box->Flags & ImGuiWindowFlags_NoMouseInputs) &&
            box->OuterRectClipped.Contains(ImVec2(place.x, place.y))) {
            return true;
        }
    }
    return false;
}

bool ui_has_pointer(void)
{
    // WantCaptureMouse alone is not enough: it stays false throughout a drag that began in the viewport.
    return ImGui::GetIO().WantCaptureMouse || ui_covers({ImGui::GetMousePos().x, ImGui::GetMousePos().y});
}

bool ui_has_popup(void)
{
    return ImGui::GetCurrentContext()->OpenPopupStack.Size > 0;
}

bool ui_has_keyboard(void)
{
    const ImGuiContext &context = *ImGui::GetCurrentContext();
    return context.ActiveId != 0 && context.ActiveId == context.InputTextState.ID;
}

void ui_begin_box(const char *id, ui_surface surface, ui_point place, ui_point pivot, ui_point size)
{
    ImGui::SetNextWindowPos({place.x, place.y}, ImGuiCond_Always, {pivot.x, pivot.y});
    ImGui::SetNextWindowSize({ImMin(size.x, ImGui::GetIO().DisplaySize.x), size.y});
    const float opacities[] = {1, 0.95f, 0.8f, 0};
    const ImVec2 paddings[] = {{14, 12}, {14, 12}, {14, 7}, {0, 0}};
    ImGui::SetNextWindowBgAlpha(opacities[surface]);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, surface == UI_PANEL ? 0 : 6);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, paddings[surface]);
    const ImGuiWindowFlags extras[] = {ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoScrollWithMouse, 0,
                                       ImGuiWindowFlags_NoInputs, 0};
    ImGui::Begin(id, nullptr, FIXED | extras[surface]);
    ImGui::PopStyleVar(2);
}

float ui_end_box(void)
{
    const float height = ImGui::GetWindowHeight();
    ImGui::End();
    return height;
}

void ui_begin_dialog(const char *id, float width)
{
    if (!ImGui::IsPopupOpen(id)) {
        ImGui::OpenPopup(id);
    }
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({size.x / 2, size.y / 2}, ImGuiCond_Always, {0.5f, 0.5f});
    ImGui::SetNextWindowSize({ImMin(width, size.x - 16), 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {20, 18});
    ImGui::BeginPopupModal(id, nullptr, FIXED & ~ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleVar();
    // Frames are drawn only on demand, so there are too few for a fade.
    ImGui::GetCurrentContext()->DimBgRatio = 1;
}

void ui_end_dialog(void)
{
    ImGui::EndPopup();
}

void ui_close_dialog(void)
{
    if (ImGui::GetTopMostPopupModal()) {
        ImGui::ClosePopupToLevel(0, true);
    }
}

void ui_begin_scroll(const char *id, float height)
{
    ImGui::BeginChild(id, {0, height});
}

void ui_end_scroll(void)
{
    ImGui::EndChild();
}

float ui_begin_menu_bar(void)
{
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {8, ui_is_touched() ? 14.0f : 8.0f});
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({ImGui::GetIO().DisplaySize.x, ImGui::GetFrameHeight()});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::Begin("menus", nullptr, FIXED | ImGuiWindowFlags_MenuBar);
    ImGui::BeginMenuBar();
    ImGui::PopStyleVar(2);
    return ImGui::GetWindowHeight();
}

void ui_end_menu_bar(void)
{
    ImGui::EndMenuBar();
    ImGui::End();
}

bool ui_begin_menu(const char *label)
{
    const bool is_open = ImGui::BeginMenu(label);
    return is_open || noted(label, false);
}

void ui_end_menu(void)
{
    if (ImGui::IsKeyPressed(UI_KEY_ESCAPE)) {
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndMenu();
}

bool ui_menu_item(const char *label, const char *keys, bool is_ticked, bool is_enabled)
{
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {8, ui_row_height() - ImGui::GetFontSize()});
    const bool is_chosen =
        noted(label, ImGui::MenuItem(label, ui_is_touched() ? nullptr : keys, is_ticked, is_enabled));
    ImGui::PopStyleVar();
    return is_chosen;
}

void ui_begin_disabled(bool is_disabled, bool is_dimmed)
{
    ImGui::PushStyleVar(ImGuiStyleVar_DisabledAlpha, is_dimmed ? ImGui::GetStyle().DisabledAlpha : 1);
    ImGui::BeginDisabled(is_disabled);
    ImGui::PopStyleVar();
}

void ui_end_disabled(void)
{
    ImGui::EndDisabled();
}

void ui_beside(float x)
{
    ImGui::SameLine(x);
}

void ui_gap(void)
{
    ImGui::Dummy({0, 2});
}

void ui_rule(void)
{
    ImGui::Separator();
}

float ui_room(void)
{
    return ImGui::GetContentRegionAvail().x;
}

float ui_indent(void)
{
    return ImGui::GetCursorPosX();
}

float ui_row_height(void)
{
    return ImGui::GetTextLineHeightWithSpacing() + (ui_is_touched() ? 16 : 0);
}

float ui_button_height(void)
{
    return ImGui::GetFrameHeightWithSpacing();
}

float ui_text_width(const char *text)
{
    return ImGui::CalcTextSize(text).x;
}

float ui_paragraph_height(const char *text)
{
    return ImGui::CalcTextSize(text, nullptr, false, ui_room()).y;
}

void ui_push_id(const char *id)
{
    ImGui::PushID(id);
}

void ui_pop_id(void)
{
    ImGui::PopID();
}

void ui_heading(const char *text)
{
    ImGui::PushFont(ui_current().heading_font);
    ui_paragraph(UI_PLAIN, text);
    ImGui::PopFont();
}

void ui_text(ui_tone tone, const char *text)
{
    ImGui::TextColored(ui_tone_colour(tone), "%s", text);
    note(text);
}

void ui_paragraph(ui_tone tone, const char *text)
{
    ImGui::PushTextWrapPos(0);
    ui_text(tone, text);
    ImGui::PopTextWrapPos();
}

void ui_label(ui_tone tone, const char *text)
{
    ImGui::AlignTextToFramePadding();
    ImGui::TextColored(ui_tone_colour(tone), "%s", text);
}

void ui_tooltip(const char *text)
{
    if (!ui_is_touched() && ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) && !ImGui::IsItemActive()) {
        // Beside the panel, where it hides none of the form.
        const ImGuiWindow *box = ImGui::GetCurrentWindow()->RootWindow;
        ImGui::SetNextWindowPos({box->Pos.x + box->Size.x + 8, ImGui::GetItemRectMin().y - 10});
        ImGui::BeginTooltip();
        ImGui::PushTextWrapPos(300);
        ImGui::TextUnformatted(text);
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
}

bool ui_button(const char *label, ui_tone tone, float width, bool is_enabled)
{
    const bool is_accented = tone == UI_ACCENT && is_enabled;
    if (is_accented) {
        ImGui::PushStyleColor(ImGuiCol_Button, ui_tone_colour(UI_ACCENT));
        ImGui::PushStyleColor(ImGuiCol_ButtonHovered, ui_colour(0xf2c983));
        ImGui::PushStyleColor(ImGuiCol_ButtonActive, ui_colour(0xcf9f52));
        ImGui::PushStyleColor(ImGuiCol_Text, ui_colour(0x1d2023));
    }
    ImGui::BeginDisabled(!is_enabled);
    const bool is_pressed = noted(label, ImGui::Button(label, {width, 0}));
    ImGui::EndDisabled();
    ImGui::PopStyleColor(is_accented ? 4 : 0);
    return is_pressed;
}

// Replaces control characters, since a file's name may contain line breaks.
static std::string on_one_line(std::string name)
{
    std::replace_if(
        name.begin(), name.end(), [](unsigned char byte) { return byte < ' '; }, '?');
    return name;
}

bool ui_name_button(const char *id, const char *name)
{
    const bool is_pressed = noted(id, ImGui::Button(id, {-1, 0}));
    const std::string shown = on_one_line(name);
    const ImVec2 size = ImGui::CalcTextSize(shown.c_str());
    ImGui::RenderTextClippedEx(ImGui::GetWindowDrawList(), ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                               shown.c_str(), shown.c_str() + shown.size(), &size, {0.5f, 0.5f});
    return is_pressed;
}

bool ui_tab(const char *label, bool is_selected, float width)
{
    if (ImGui::GetCurrentWindow()->DC.MenuBarAppending) {
        ImGui::SetCursorPosY((ImGui::GetWindowHeight() - ImGui::GetFrameHeight()) / 2);
    }
    ImGui::PushStyleColor(ImGuiCol_Button, ui_colour(is_selected ? 0x4a4230 : 0x282c30));
    ImGui::PushStyleColor(ImGuiCol_Text, ui_tone_colour(is_selected ? UI_ACCENT : UI_PLAIN));
    const bool is_pressed = noted(label, ImGui::Button(label, {width, 0}));
    ImGui::PopStyleColor(2);
    return is_pressed;
}

bool ui_row(const char *label, const char *detail, bool is_selected)
{
    const float height = ui_row_height() - ImGui::GetStyle().ItemSpacing.y;
    ImVec2 start = ImGui::GetCursorScreenPos();
    const float top = start.y;
    start.y += (height - ImGui::GetFontSize()) / 2;
    const float end = start.x + ui_room();
    // Rows show the user's names, in which Dear ImGui would give "##" a meaning. So a row's id is its position.
    const std::string shown = on_one_line(label);
    ImGui::PushID(int(ImGui::GetCursorPosY()));
    const bool is_pressed =
        noted(shown.c_str(), ImGui::Selectable("", is_selected, ImGuiSelectableFlags_DontClosePopups, {0, height}));
    ImGui::PopID();
    ImGui::RenderText({start.x, top}, shown.c_str(), nullptr, false);
    if (detail) {
        ImGui::PushStyleColor(ImGuiCol_Text, ui_tone_colour(UI_QUIET));
        ImGui::RenderTextEllipsis(ImGui::GetWindowDrawList(), {start.x + 76, start.y},
                                  {end, start.y + ImGui::GetFontSize()}, end, end, detail, nullptr, nullptr);
        ImGui::PopStyleColor();
    }
    return is_pressed;
}

bool ui_checkbox(const char *label, bool *value)
{
    return noted(label, ImGui::Checkbox(label, value));
}

bool ui_slider(const char *label, double *value, double least, double most, float width)
{
    const bool is_unset = std::isnan(*value);
    double shown = is_unset ? (least + most) / 2 : *value;
    ImGui::SetNextItemWidth(width);
    ImGui::PushStyleColor(ImGuiCol_SliderGrab, is_unset ? ui_colour(0x555e67) : ui_tone_colour(UI_ACCENT));
    const bool is_moved = ImGui::SliderScalar(label, ImGuiDataType_Double, &shown, &least, &most, "",
                                              ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
    ImGui::PopStyleColor();
    *value = is_moved ? shown : *value;
    return noted(label, is_moved);
}

bool ui_choice(const char *label, const char *const *choices, int *index)
{
    ImGui::SetNextItemWidth(-1);
    if (!ImGui::BeginCombo(label, choices[*index], ImGuiComboFlags_HeightLarge)) {
        return noted(label, false);
    }
    const int before = *index;
    for (int i = 0; choices[i]; i++) {
        const ImVec2 size = {0, ui_row_height() - ImGui::GetStyle().ItemSpacing.y};
        *index = noted(choices[i], ImGui::Selectable(choices[i], i == before, 0, size)) ? i : *index;
    }
    if (ImGui::IsKeyPressed(UI_KEY_ESCAPE)) {
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndCombo();
    return *index != before;
}

bool ui_swatch(const char *label, float rgb[3])
{
    return ImGui::ColorEdit3(
        label, rgb, ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoOptions);
}

ui_typing ui_input_text(const char *label, const char *hint, char *text, size_t size, bool is_wrong)
{
    ImGui::SetNextItemWidth(-1);
    ImGui::PushStyleVar(ImGuiStyleVar_FrameBorderSize, is_wrong ? 1 : 0);
    const bool is_typed = ImGui::InputTextWithHint(label, hint, text, size, ImGuiInputTextFlags_AutoSelectAll);
    ImGui::PopStyleVar();
    note(label);
    const bool is_entered = ImGui::IsItemDeactivated() && ImGui::IsKeyPressed(UI_KEY_ENTER);
    return is_entered ? UI_ENTERED : is_typed ? UI_TYPED : UI_UNTOUCHED;
}

void ui_focus_next(void)
{
    ImGui::SetKeyboardFocusHere();
}

bool ui_section(const char *label)
{
    ImGui::PushStyleColor(ImGuiCol_Header, ui_colour(0x282c30));
    const bool is_open = noted(label, ImGui::CollapsingHeader(label));
    ImGui::PopStyleColor();
    return is_open;
}

bool ui_begin_node(const char *label, bool starts_open)
{
    return noted(label, ImGui::TreeNodeEx(label, starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0));
}

void ui_end_node(void)
{
    ImGui::TreePop();
}

void ui_progress(double fraction)
{
    const float width = ui_room();
    const ImVec2 start = ImGui::GetCursorScreenPos();
    ImGui::ProgressBar(fraction < 0 ? 0 : float(fraction), {-1, 6}, "");
    if (fraction < 0) {
        const float left = start.x + width * 0.4f * float(1 + std::sin(3 * ImGui::GetTime()));
        ImGui::GetWindowDrawList()->AddRectFilled({left, start.y}, {left + width / 5, start.y + 6},
                                                  ImGui::GetColorU32(ImGuiCol_PlotHistogram), 3);
    }
}

void ui_image(uint32_t texture, float side)
{
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + (ui_room() - side) / 2);
    if (texture) {
        ImGui::Image(ui_texture_id(texture), {side, side});
    } else {
        ImGui::Dummy({side, side});
    }
}

void ui_draw_line(ui_point from, ui_point to, bool is_faint)
{
    ImDrawList *list = ImGui::GetBackgroundDrawList();
    if (!is_faint) {
        list->ChannelsSetCurrent(SHADOW_CHANNEL);
        list->AddLine({from.x, from.y}, {to.x, to.y}, IM_COL32(0, 0, 0, 120), 4);
    }
    list->ChannelsSetCurrent(INK_CHANNEL);
    list->AddLine({from.x, from.y}, {to.x, to.y}, IM_COL32(255, 214, 130, is_faint ? 90 : 255), 2);
}

void ui_draw_handle(ui_point place, bool is_hovered)
{
    ImDrawList *list = ImGui::GetBackgroundDrawList();
    list->AddCircleFilled({place.x, place.y}, is_hovered ? 9 : 7, IM_COL32(29, 32, 35, 255));
    list->AddCircleFilled({place.x, place.y}, is_hovered ? 7 : 5,
                          is_hovered ? IM_COL32_WHITE : IM_COL32(255, 214, 130, 255));
}
