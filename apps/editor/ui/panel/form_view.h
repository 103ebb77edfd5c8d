// Shows a form as widgets. Each field's type and range choose its widget.
#pragma once

#include "model/common/form.h"
#include "model/common/text_line.h"

/// Turns "snow_height" into "Snow height".
text_line title_of(const char *name);

/// Lists of keys end in NULL. Here `keys` may itself be NULL, for an empty list.
bool is_listed(const char *key, const char *const *keys);

/// Shows the fields with these keys. Returns the key of the one that the user has changed, or NULL.
const char *form_view_keys(form *sheet, const char *const *keys);

/// Shows every field of the nested struct `prefix`, or of the whole form if that is empty, except those in `others`.
/// Nested structs become collapsible nodes.
void form_view_rest(form *sheet, const char *prefix, const char *const *others);
