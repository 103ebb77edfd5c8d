// What is drawn over the viewport: the tool's outline, messages, a task's progress, and the frame statistics.
#pragma once

#include "model/common/messages.h"
#include "model/document/tasks.h"
#include "model/editing/pointer.h"
#include "ui/layout.h"
#include "ui/viewport/scene.h"

void overlays_show_outline(const pointer_state *pointer, window_layout layout);
void overlays_show_messages(message_log *messages, const window_layout *layout);

/// A progress bar with a Cancel button. A task is running.
void overlays_show_progress(task_runner *tasks, const window_layout *layout);

/// `frame_seconds` is the average time between frames.
void overlays_show_stats(const scene_state *scene, const pointer_state *pointer, const window_layout *layout,
                         double frame_seconds);
