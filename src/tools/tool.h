// The definition of an editing tool, and the arguments that it is called with.
//
// To add a tool, give it a file in a subfolder of src/tools, a name in the list at the end of this file, a line in
// registry.c, and a struct for its parameters in loam/tools.h.
#pragma once

#include <loam/tools.h>

#include "base/error.h"
#include "base/fields/fields.h"
#include "heightfield/samples.h"

/// The arguments of one use of a tool, all validated and terrain-local.
typedef struct tool_call {
    draft *edit;
    terrain *land;
    loam_target target; ///< Its feather is never NaN.
    const void *desc;   ///< The tool's own struct. Heights that were left as NaN have been filled in.
    /// The heightfield samples that may change. Never empty, but for a tool in a volume, which ignores it.
    loam_window window;
} tool_call;

/// Applies a tool to the call's draft.
typedef bool tool_function(const tool_call *call, loam_error *error);

enum {
    KINDS_WITH_TOOLS = LOAM_KIND_VOXEL + 1
};

typedef struct tool {
    loam_tool about;
    /// Validates what the field table cannot, such as how parameters relate. May be NULL.
    bool (*check)(const void *desc, loam_error *error);
    /// The rectangle to which the tool's own parameters confine it, falloff included. May be NULL.
    loam_rect (*footprint)(const void *desc, loam_rect target_bounds);
    /// The square metres that the tool processes, for a tool that may process far more than it touches. May be NULL.
    double (*effort)(const void *desc, double cell);
    bool has_hard_edge; ///< A brush has no feather unless it is given one.
    bool levels_pads;   ///< On a heightfield, a pad takes in the whole of each cell that it touches.
    /// For a heightfield's tool that acts in a volume: the voxel lattice that it works on. May be NULL.
    voxel_lattice (*lattice_of)(const terrain *land, const void *desc);
    /// For a tool in a volume: metres beyond the target in which it changes densities. NULL stands for the narrow band.
    double (*margin)(const terrain *land, const loam_target *target);
    /// The function for each kind of terrain in `about.kinds`, indexed by loam_kind.
    tool_function *run[KINDS_WITH_TOOLS];
} tool;

enum {
    /// Masks for a loam_tool's `kinds` and `targets`.
    HEIGHTFIELDS = 1 << LOAM_KIND_HEIGHTFIELD,
    VOXELS = 1 << LOAM_KIND_VOXEL,
    ANY_TARGET = 1 << LOAM_TARGET_WHOLE | 1 << LOAM_TARGET_RECT | 1 << LOAM_TARGET_BRUSH,
    /// Bytes in the largest tool's struct.
    LARGEST_TOOL_DESC = 192
};

/// Parameters that are positions or heights. Their role has them converted from world to local coordinates.
#define PLACE_FIELD(owner, member)                                                                                     \
    NUMBER_FIELD(owner, member, -FARTHEST_PLACE, FARTHEST_PLACE), .unit = "m", .role = LOAM_ROLE_PLACE
#define HEIGHT_FIELD(owner, member)                                                                                    \
    NUMBER_FIELD(owner, member, -LOAM_MAX_HEIGHT, LOAM_MAX_HEIGHT), .unit = "m", .role = LOAM_ROLE_HEIGHT

const tool *lm_tool_find(const char *name, loam_error *error);

/// The tool at an index of the registry, and a tool's index.
const tool *lm_tool_at(int32_t number);
int32_t lm_tool_number(const tool *used);

/// The names of loam_blend's values.
extern const char *const lm_blend_names[];

extern const tool lm_biome_tool, lm_build_tool, lm_clear_tool, lm_dig_tool, lm_erode_tool, lm_excavate_tool,
    lm_fell_tool, lm_flat_tool, lm_flatten_tool, lm_hole_tool, lm_landform_tool, lm_lower_tool, lm_noise_tool,
    lm_paint_tool, lm_raise_tool, lm_road_tool, lm_smooth_tool, lm_stamp_tool, lm_unpaint_tool, lm_valley_tool,
    lm_water_tool;
