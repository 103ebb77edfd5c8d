// The inside of the file dialog: a listing of one folder, and a box for a name. A browser shows only the box.
#pragma once

#include "model/common/text_line.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct listed_file {
    char name[256];
    bool is_folder; ///< A folder that is a world counts as a file.
} listed_file;

typedef struct file_chooser {
    bool lists_worlds; ///< It lists worlds and no other files. Otherwise it lists the other files and no worlds.
    text_line folder, name;
    listed_file *files;
    int32_t count;
    bool wants_focus;
} file_chooser;

/// Starts in the folder that was last shown. The first time, that is the one that holds `world_path`, or else the
/// working directory.
void file_chooser_open(file_chooser *chooser, bool lists_worlds, text_line name, const char *world_path);
void file_chooser_free(file_chooser *chooser);

void file_chooser_show_folder(file_chooser *chooser, float height);

/// Returns whether the user has pressed Enter in the box.
bool file_chooser_show_name(file_chooser *chooser, const char *hint);

/// The path that the name stands for. The name may also be absolute, or start with "~/".
text_line file_chooser_path(const file_chooser *chooser);

/// If `path` is a folder and not a world, shows it and returns true.
bool file_chooser_try_folder(file_chooser *chooser, const char *path);
