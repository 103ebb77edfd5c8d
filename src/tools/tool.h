// What a tool is, and what it is given. A new one is a file here, a line in registry.c and a struct in loam/tools.h.
#pragma once

#include <loam/tools.h>

#include "base/error.h"
#include "base/fields/fields.h"
#include "heightfield/samples.h"

typedef struct tool_call {
    draft *edit;
    terrain *land;
    loam_target target; ///< Checked, with its feather settled.
    const void *desc;   ///< Checked. No height in it is left open.
    loam_window window; ///< The samples that may change. Never empty, but in a volume, where it is not used.
} tool_call;

/// Applies a tool to the call's draft.
typedef bool tool_function(const tool_call *call, loam_error *error);

enum {
    KINDS_WITH_TOOLS = LOAM_KIND_VOXEL + 1
};

typedef struct tool {
    loam_tool about;
    /// What the field table cannot check. May be NULL.
    bool (*check)(const void *desc, loam_error *error);
    /// The ground that the tool's own parameters confine it to, falloff included. May be NULL.
    loam_rect (*footprint)(const void *desc, loam_rect target_bounds);
    /// Square metres that it works through, where that can be far more than it touches. May be NULL.
    double (*effort)(const void *desc, double cell);
    bool is_crisp;    ///< A brush has no feather unless it is given one.
    bool levels_pads; ///< On a heightfield, a pad takes in the whole of each cell that it touches.
    /// For a heightfield's tool that acts in a volume: the lattice that it works on. May be NULL.
    voxel_lattice (*lattice_of)(const terrain *land, const void *desc);
    /// The function for each kind of terrain in `about.kinds`, indexed by loam_kind.
    tool_function *run[KINDS_WITH_TOOLS];
} tool;

enum {
    HEIGHTFIELDS = 1 << LOAM_KIND_HEIGHTFIELD,
    VOXELS = 1 << LOAM_KIND_VOXEL,
    ANY_TARGET = 1 << LOAM_TARGET_WHOLE | 1 << LOAM_TARGET_RECT | 1 << LOAM_TARGET_BRUSH,
    /// Bytes in the largest tool's struct.
    LARGEST_TOOL_DESC = 192
};

#define PLACE_FIELD(owner, member)                                                                                     \
    NUMBER_FIELD(owner, member, -FARTHEST_PLACE, FARTHEST_PLACE), .unit = "m", .role = LOAM_ROLE_PLACE
#define HEIGHT_FIELD(owner, member)                                                                                    \
    NUMBER_FIELD(owner, member, -LOAM_MAX_HEIGHT, LOAM_MAX_HEIGHT), .unit = "m", .role = LOAM_ROLE_HEIGHT

const tool *lm_tool_find(const char *name, loam_error *error);

/// A tool by its place in the registry, and the reverse.
const tool *lm_tool_at(int32_t number);
int32_t lm_tool_number(const tool *used);

extern const char *const lm_blend_names[];

extern const tool lm_biome_tool, lm_build_tool, lm_clear_tool, lm_dig_tool, lm_erode_tool, lm_excavate_tool,
    lm_fell_tool, lm_flat_tool, lm_flatten_tool, lm_hole_tool, lm_landform_tool, lm_lower_tool, lm_noise_tool,
    lm_paint_tool, lm_raise_tool, lm_road_tool, lm_smooth_tool, lm_stamp_tool, lm_unpaint_tool, lm_valley_tool,
    lm_water_tool;
