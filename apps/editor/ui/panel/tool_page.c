#include "ui/panel/tool_page.h"

#include "model/common/array.h"
#include "ui/panel/form_page.h"
#include "ui/panel/form_view.h"
#include "ui/widgets/widgets.h"

#include <assert.h>

static void show_target(tool_state *tool)
{
    static const char *const shapes[] = {"Whole", "Rectangle", "Brush"};
    const float third = (ui_room() - 16) / 3;
    for (int32_t shape = 0, shown = 0; shape < COUNT_OF(shapes); shape++) {
        if (!(tool->current->targets >> shape & 1)) {
            continue;
        }
        if (shown++) {
            ui_beside(0);
        }
        if (ui_tab(shape == LOAM_TARGET_RECT && tool->is_in_volume ? "Box" : shapes[shape],
                   tool->shape == (loam_target_shape)shape, third)) {
            tool->shape = (loam_target_shape)shape;
        }
    }
    form_view_keys(&tool->target, tool_target_keys(tool));
}

static void show_points(tool_state *tool)
{
    ui_label(UI_PLAIN, format_line("%d point%s", tool->point_count, tool->point_count == 1 ? "" : "s").text);
    ui_beside(118);
    if (ui_button("Clear", UI_PLAIN, -1, tool->point_count > 0)) {
        tool->point_count = 0;
    }
}

void tool_page_show(tool_state *tool, prompt_state *prompt)
{
    assert(tool->current);
    const text_line problem = tool_problem(tool);
    form_page_show_heading(tool->selection, title_of(tool->current->name).text);
    form_page_begin_fields(tool->current->name, problem.text);
    ui_paragraph(UI_QUIET, format_line("%s.", tool->current->help).text);
    ui_gap();
    if (tool_takes_path(tool)) {
        show_points(tool);
    } else {
        show_target(tool);
    }
    ui_gap();
    ui_rule();
    ui_gap();
    const bool has_stamp = tool_takes_stamp(tool);
    if (has_stamp &&
        ui_button(tool->stamp.heights ? "Choose another heightmap…" : "Choose a heightmap…", UI_PLAIN, -1, true)) {
        prompt_ask(prompt, QUESTION_STAMP);
    }
    ui_push_id("tool");
    form_view_rest(tool->settings, "", has_stamp ? (const char *[]){"samples", "centre", NULL} : NULL);
    ui_pop_id();
    if (form_page_end_fields(problem.text, "Apply", !problem.text[0])) {
        tool_apply(tool);
    }
}
