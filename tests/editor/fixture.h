// The tests' fixture: an editor with no window, and shorthands for working it.
#pragma once

#include "model/editor.h"
#include "support/check.h"

/// An editor with one flat terrain, 128 m across and 10 m high, selected and in view. `recovery_root` may be NULL.
editor *open_editor(const char *recovery_root);

form *heightfield_settings(editor *ed);

/// Opens the first tool that a search finds.
void open_tool(editor *ed, const char *search);

/// Puts the pointer over a terrain-local place.
void point_at(editor *ed, double x, double z);

double local_height(const editor *ed, double x, double z);
uint64_t ground_hash(const editor *ed);

/// Waits for any task first.
int32_t undo_steps(editor *ed);

/// Checks that the newest message contains these words.
void assert_told(editor *ed, const char *words);
