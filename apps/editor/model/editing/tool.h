// The open tool: finding it, its settings, its target (the area that it works on), and applying it. The settings are a
// form made from the tool's field table, so a new tool of the library needs no code here.
#pragma once

#include "model/common/form.h"
#include "model/common/text_line.h"
#include "model/document/document.h"
#include "model/document/drag.h"
#include "model/document/selection.h"
#include "model/document/tasks.h"
#include "model/editing/stamp.h"

enum {
    MOST_TOOLS = 64,
    MOST_POINTS = 256
};

/// The values of the target's form, in terrain-local metres.
typedef struct target_values {
    loam_vec2 from, to, centre;
    double radius, feather;
    double height;     ///< Of a brush's centre, for a tool that works in a volume.
    double heights[2]; ///< Of a box's bottom and top, likewise.
} target_values;

typedef struct tool_state {
    open_document *document;
    const drag_state *drag;
    task_runner *tasks;
    selection_state *selection;

    char search[64];          ///< Filters the list of tools.
    const loam_tool *current; ///< NULL until a tool is first opened.
    form *settings;           ///< The current tool's entry in `forms`.
    form forms[MOST_TOOLS];   ///< Each tool remembers its settings. A form is made when its tool is first opened.

    loam_target_shape shape;
    form target;                   ///< Edits a target_values.
    loam_vec3 points[MOST_POINTS]; ///< A path's control points, terrain-local, with a y of NaN.
    int32_t point_count;
    stamp_grid stamp;
    text_line stamp_path;
    bool is_in_volume;   ///< The tool works in 3D, so the target's heights count.
    double other_radius; ///< The brush radius for surface tools while `is_in_volume`, and otherwise for 3D tools.
} tool_state;

/// Returns false if memory runs out.
bool tool_init(tool_state *tool);
void tool_free(tool_state *tool);

/// Writes the tools that suit the selected terrain and match the search, best first, and returns their number.
int32_t tool_list_matches(const tool_state *tool, const loam_tool *matches[MOST_TOOLS]);

/// Makes a tool the current one, and shows its page.
void tool_open(tool_state *tool, const loam_tool *wanted);

/// Gives the target a size and place that suit the selected terrain.
void tool_reset_target(tool_state *tool);

/// Whether the current tool takes a path of control points, and whether it takes a heightmap to stamp.
bool tool_takes_path(const tool_state *tool);
bool tool_takes_stamp(const tool_state *tool);

/// The keys of the target's fields that matter for its shape. The list ends in NULL.
const char *const *tool_target_keys(const tool_state *tool);

/// The edit that the current settings and target describe. It points into the settings.
loam_edit tool_edit(const tool_state *tool);

/// Why the current tool cannot be applied, or an empty line if it can.
text_line tool_problem(tool_state *tool);
bool tool_can_apply(tool_state *tool);

/// Applies the tool to its target as a task, if it can be applied.
void tool_apply(tool_state *tool);

/// Reads a heightmap for the stamp as a task. The caller has claimed the world.
void tool_load_stamp(tool_state *tool, const char *path);

/// The key of the setting that serves as the current tool's strength, or NULL.
const char *tool_strength_key(const tool_state *tool);

/// Each makes its value a fifth larger for every notch of the mouse wheel. They do nothing during a drag.
void tool_scale_radius(tool_state *tool, double notches);
void tool_scale_strength(tool_state *tool, double notches);
