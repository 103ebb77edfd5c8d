// Loads a delta, such as a player's save game, into the open world.
#pragma once

#include "model/common/messages.h"
#include "model/common/text_line.h"
#include "model/document/document.h"
#include "model/document/tasks.h"

typedef struct delta_loader {
    message_log *messages;
    open_document *document;
    task_runner *tasks;

    text_line path;
} delta_loader;

/// Starts the task. A delta replaces earlier changes and cannot be undone, so it is refused, with a message, if the
/// world has been changed since it was opened.
void delta_loader_start(delta_loader *loader, const char *path);
