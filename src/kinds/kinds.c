// The list of terrain kinds.
//
// To add a kind:
// 1. Add a value to the end of loam_kind, in include/loam/terrain.h.
// 2. Make a folder of src/ that defines a terrain_kind (world/kind.h), and the tables for streaming, queries and
//    colliders that it points to. src/heightfield/heightfield_kind.c and src/voxel/voxel_kind.c are the models.
// 3. Name the folder in cmake/core.cmake, and in scripts/check_includes.sh before `kinds`.
// 4. Add the table to the list below.
// 5. Write a public function that makes such a terrain, from the steps in world/new_terrain.h.
// 6. Raise KINDS_WITH_TOOLS in tools/tool.h, add a row to tools/command/kind_editing.c, and add a `run` function to
//    each tool that supports the kind.
//
// Paging, saving, undo, deltas and queries then work through the tables. To draw the kind, add a row to
// render/scene/terrain_kinds.c.
#include "world/kind.h"

extern const terrain_kind lm_heightfield_kind, lm_voxel_kind;

const terrain_kind *const lm_kinds[] = {
    [LOAM_KIND_HEIGHTFIELD] = &lm_heightfield_kind,
    [LOAM_KIND_VOXEL] = &lm_voxel_kind,
    NULL,
};
