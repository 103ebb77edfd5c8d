// The list of kinds. A new kind is a folder of src/ with a terrain_kind, a value of loam_kind, and a line here.
#include "world/kind.h"

extern const terrain_kind lm_heightfield_kind, lm_voxel_kind;

const terrain_kind *const lm_kinds[] = {
    [LOAM_KIND_HEIGHTFIELD] = &lm_heightfield_kind,
    [LOAM_KIND_VOXEL] = &lm_voxel_kind,
    NULL,
};
