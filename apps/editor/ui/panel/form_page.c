#include "ui/panel/form_page.h"

#include "ui/panel/form_view.h"
#include "ui/widgets/widgets.h"

void form_page_show_heading(selection_state *selection, const char *title)
{
    const float right = ui_indent() + ui_room();
    ui_heading(title);
    if (selection->terrain.id) {
        ui_beside(right - 56);
        if (ui_tab("Back", false, 56)) {
            selection_close_page(selection);
        }
    }
}

text_line form_page_problem(const char *problem)
{
    return format_line("%s", problem ? problem : "");
}

void form_page_begin_fields(const char *id, const char *problem)
{
    ui_begin_scroll(id, -ui_button_height() - 2 - (problem[0] ? ui_paragraph_height(problem) + 6 : 0));
}

bool form_page_end_fields(const char *problem, const char *action, bool is_enabled)
{
    ui_end_scroll();
    if (problem[0]) {
        ui_paragraph(UI_WARNING, title_of(problem).text);
    }
    return ui_button(action, UI_ACCENT, -1, is_enabled);
}
