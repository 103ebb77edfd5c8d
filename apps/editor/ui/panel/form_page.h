// The frame that the pages with a form share: a heading, the scrolling fields, and one button that acts on them.
#pragma once

#include "model/common/text_line.h"
#include "model/document/selection.h"

/// Shows the title, and a Back button if there is a terrain to go back to.
void form_page_show_heading(selection_state *selection, const char *title);

/// A copy of a problem, which is empty for NULL. A form's own text may change while its fields are being shown.
text_line form_page_problem(const char *problem);

/// The fields go between these two calls. They scroll, so that the button, and the problem that disables it, stay in
/// sight. `problem` is empty if there is none. The second call returns whether the button was pressed.
void form_page_begin_fields(const char *id, const char *problem);
bool form_page_end_fields(const char *problem, const char *action, bool is_enabled);
