// Limits on JSON, checked before it is parsed: a tree of values takes forty times the memory of its text, and parsers
// go a level down the stack for each level of nesting.
#pragma once

#include <loam/base.h>

/// The error has the code `failure`. Text that is no JSON may pass.
bool lm_json_check_size(const char *text, size_t length, loam_code failure, loam_error *error);

/// The same, and it counts the items of the outermost list, of which an empty one has one.
bool lm_json_count_items(const char *text, size_t length, int32_t *items, loam_code failure, loam_error *error);
