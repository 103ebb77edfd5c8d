// The top level of the page's state. The scripts' calls carry no context, so there is one instance for each module.
#pragma once

#include "autosave.h"
#include "model/editor.h"
#include "ui/screen.h"

typedef struct tab {
    editor *ed;
    screen screen;
    autosave_state autosave;
} tab;

extern tab the_tab;
