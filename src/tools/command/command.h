// An order is an edit that has been checked and made terrain-local, and that owns all it points to.
#pragma once

#include "tools/tool.h"

#include <cJSON.h>

typedef struct edit_command {
    const tool *tool;
    loam_terrain terrain;
    loam_target target;
    _Alignas(double) char desc[LARGEST_TOOL_DESC];
    bool is_in_volume; ///< Its target's heights count.
    uint64_t samples;  ///< The most that it may touch.
    loam_rect bounds;  ///< Of those, in the world.
} edit_command;

/// A tool's defaults on the whole terrain.
void lm_command_init(edit_command *task, const tool *used, loam_terrain handle);
void lm_command_release(loam_world *world, edit_command *task);

/// Sets a parameter from a member of a JSON object.
bool lm_command_set_member(loam_world *world, edit_command *task, const cJSON *member, loam_error *error);

/// Checks an order whose target and parameters are set, and makes it local. It may miss the terrain.
bool lm_command_finish(loam_world *world, edit_command *task, bool in_world, loam_error *error);

/// All of the above, for an edit. After a failure there is nothing to release.
bool lm_command_from_edit(loam_world *world, const loam_edit *given, edit_command *task, loam_error *error);

/// Fails for an order that touches no sample.
bool lm_command_check_hit(const edit_command *task, loam_error *error);

/// Gives each height that is left open that of the ground at the target's centre.
bool lm_command_settle(draft *edit, edit_command *task, loam_error *error);

/// An order that misses the terrain does nothing.
bool lm_command_run(draft *edit, const edit_command *task, loam_error *error);

/// Appends an order to a list of commands, in about 60 bytes for a dab. Unless `with_lists` copies its lists too, the
/// command owns them from then on.
bool lm_command_pack(const loam_allocator *allocator, const edit_command *task, bool with_lists, byte_buffer *commands,
                     loam_error *error);

/// Reads the next command, all but its `samples` and `bounds`. Lists that were copied stay where they are.
void lm_command_unpack(byte_reader *commands, edit_command *task);

/// Turns a world point into a brush's local centre. A y of NaN is the ground's.
bool lm_centre_to_local(const terrain *land, loam_vec3 *centre, loam_error *error);

/// Turns a world target, and the places and heights among the parameters, into local ones.
bool lm_command_to_local(const terrain *land, edit_command *task, loam_error *error);

// For orders in a volume:

/// Whether the target has a height, and lies well under a heightfield's ground.
bool lm_command_is_underground(const edit_command *task, const terrain *land, bool in_world);

#define NO_FOOTING "there is no ground to put the brush on; give its x, y, z and radius"

/// Puts a local brush whose y is NaN on the ground, as the draft would leave that.
bool lm_command_find_footing(const draft *edit, const terrain *land, edit_command *task, loam_error *error);

/// Sets `samples` and `bounds`.
bool lm_command_measure_volume(edit_command *task, const terrain *land, loam_error *error);

/// The height of the target's centre, or 0 where it has none.
double lm_command_middle_height(const edit_command *task);
