// An editor with no window, and short ways to work it.
#pragma once

#include "model/editor.h"
#include "support/check.h"

/// With one level terrain of 128 m at a height of 10 m, selected and in view. `recovery_root` may be NULL.
editor *desk_open(const char *recovery_root);

/// Opens the first tool that a search finds.
void open_tool(editor *ed, const char *search);

/// Puts the pointer over a terrain-local place.
void point_at(editor *ed, double x, double z);

double local_height(const editor *ed, double x, double z);
uint64_t ground_hash(const editor *ed);
int32_t undo_steps(editor *ed);

/// The newest message holds these words.
void assert_told(editor *ed, const char *words);
