// The list of terrain kinds.
//
// To add a kind:
// 1. Add a value to the end of loam_kind, in include/loam/terrain.h.
// 2. Make a folder of src/ that defines a terrain_kind (world/kind.h), and the tables for streaming, queries and
//    colliders that it points to. src/heightfield/heightfield_kind.c and src/voxel/voxel_kind.c are the models.
// 3. Name the folder in cmake/core.cmake, and in scripts/check_includes.sh before `kinds`.
// 4. Add the table to the list below.
// 5. Write a public function that makes such a terrain, from the steps in world/new_terrain.h, and store the new export
//    with `./run exports`.
//
// Paging, saving, undo, deltas, queries and colliders then work through the tables. The code above the core keeps small
// tables of its own, indexed by loam_kind, and each needs a row before it meets the new kind:
// - Tools: KINDS_WITH_TOOLS in tools/tool.h, and tools/command/kind_editing.c. A tool that supports the kind gets a
// `run`
//   function for it, and its bit in `about.kinds`.
// - The renderer: render/scene/terrain_kinds.c, which chooses between patches and voxel meshes.
// - The command line, the editor and the npm package: `git grep LOAM_KIND_VOXEL apps` lists their tables, and
//   web/package/src/terrain_info.ts has the names.
// Export (formats/export/export.c), Bullet's proxies (physics/terrain_proxies.c) and base/kinds.h know only two kinds.
#include "world/kind.h"

extern const terrain_kind lm_heightfield_kind, lm_voxel_kind;

const terrain_kind *const lm_kinds[] = {
    [LOAM_KIND_HEIGHTFIELD] = &lm_heightfield_kind,
    [LOAM_KIND_VOXEL] = &lm_voxel_kind,
    NULL,
};
