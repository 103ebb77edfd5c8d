// Drives the real editor on an X server of its own, with real mouse and key events.
//
// The editor lists its widgets in a file, with a count of the key and button releases that it has seen. Each action
// waits for that count, so nothing depends on how fast the machine is.
#pragma once

#include "cli/shell.h"

/// Returns false if Xvfb or xdotool is not installed.
bool display_start(void);
void display_stop(void);

/// `world` may be NULL.
void launch(const char *world);

/// Returns the editor's exit status.
int await_exit(void);

/// Ends the editor as a crash would.
void crash(void);

/// Runs xdotool, whose commands release so many keys and buttons, and waits until the editor has dealt with them.
void perform(int releases, const char *commands);

void click(const char *label);
void type(const char *text);

/// Types over a text box, and presses Enter.
void fill_in(const char *label, const char *text);

/// Waits for a widget or a text, and says whether it is enabled.
bool await_widget(const char *label);
