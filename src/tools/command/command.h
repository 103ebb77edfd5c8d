// An edit command is a loam_edit that has been validated and made terrain-local, and that owns the lists it points to.
//
// Single edits, batches and strokes all go through it. It is filled in (command.c), prepared (command_prepare.c), and
// run in a draft (command_run.c). Batches and the undo history keep it packed (command_pack.c).
#pragma once

#include "tools/tool.h"

#include <cJSON.h>

typedef struct edit_command {
    const tool *tool;
    loam_terrain terrain;
    loam_target target;
    _Alignas(double) char desc[LARGEST_TOOL_DESC]; ///< The tool's own struct of parameters.
    bool is_in_volume;                             ///< It edits voxels, so the target's extent along y matters.
    uint64_t samples;                              ///< The most samples that it may touch.
    loam_rect bounds;                              ///< The bounds of those samples, in world x and z.
} edit_command;

/// Starts a command with a tool's defaults, and the whole terrain as its target.
void lm_command_init(edit_command *command, const tool *used, loam_terrain handle);
void lm_command_release(loam_world *world, edit_command *command);

/// Sets the parameters from an edit's struct, and then from its words.
bool lm_command_set_parameters(loam_world *world, edit_command *command, const loam_edit *given, loam_error *error);

/// Sets a parameter from a member of a JSON object.
bool lm_command_set_member(loam_world *world, edit_command *command, const cJSON *member, loam_error *error);

/// The target as the tool gets it, with a pad grown to whole cells. The command keeps its target as it was given, so
/// that a replay does not grow it again.
loam_target lm_command_target(const edit_command *command, const grid *shape);

/// The local rectangle that a command may change. On a torus, a target of the whole terrain takes in all its copies.
loam_rect lm_command_reach(const edit_command *command, const grid *shape);

/// Sets `bounds` from a local box that holds the samples.
void lm_command_set_bounds(edit_command *command, const terrain *land, loam_box local);

/// Validates a command whose target and parameters are set, makes it terrain-local and measures it. It may pass the
/// command from a heightfield to its caves, or the reverse. Missing the terrain is no error here.
bool lm_command_prepare(loam_world *world, edit_command *command, bool in_world, loam_error *error);

/// Fills in and prepares a command for an edit. After a failure there is nothing to release.
bool lm_command_from_edit(loam_world *world, const loam_edit *given, edit_command *command, loam_error *error);

/// Fails for a command that touches no sample.
bool lm_command_check_hit(const edit_command *command, loam_error *error);

/// Fills in the heights that were left as NaN, from the ground at the target's centre as the draft would leave it.
bool lm_command_resolve_heights(draft *edit, edit_command *command, loam_error *error);

/// Runs a prepared command in a draft. A command that misses the terrain does nothing.
bool lm_command_run(draft *edit, const edit_command *command, loam_error *error);

/// Appends a command to a buffer, in about 60 bytes for a brush dab. With `with_lists` the items of its list parameters
/// are copied in too. Otherwise only the pointers are, and the packed command owns the lists from then on.
bool lm_command_pack(const loam_allocator *allocator, const edit_command *command, bool with_lists,
                     byte_buffer *commands, loam_error *error);

/// Reads the next command, but for its `samples` and `bounds`. Lists that were copied in point into the buffer.
void lm_command_unpack(byte_reader *commands, edit_command *command);

/// Converts a brush's centre from world to local coordinates. A y of NaN stands for the ground's height.
bool lm_centre_to_local(const terrain *land, loam_vec3 *centre, loam_error *error);

/// Converts the target, and the positions and heights among the parameters, from world to local coordinates.
bool lm_command_to_local(const terrain *land, edit_command *command, loam_error *error);

// For commands that act in a volume:

/// Whether the target has a y that puts it well under a heightfield's ground.
bool lm_command_is_underground(const edit_command *command, const terrain *land, bool in_world);

#define NO_GROUND_FOR_BRUSH "there is no ground to put the brush on; give its x, y, z and radius"

/// Sets `samples` and `bounds`.
bool lm_command_measure_volume(edit_command *command, const terrain *land, loam_error *error);

/// The height of the target's centre, or 0 where it has none.
double lm_command_middle_height(const edit_command *command);
