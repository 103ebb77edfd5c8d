// Limits on JSON, checked before it is parsed: a tree of values takes forty times the memory of its text, and parsers
// go a level down the stack for each level of nesting.
#pragma once

#include <loam/base.h>

/// Fails, with the code `failure`, if the text has too many values or is nested too deeply. Syntax is not checked.
bool lm_json_check_size(const char *text, size_t length, loam_code failure, loam_error *error);

/// The same check, which also counts the items of the outermost list. An empty list counts as one item.
bool lm_json_count_items(const char *text, size_t length, int32_t *items, loam_code failure, loam_error *error);
