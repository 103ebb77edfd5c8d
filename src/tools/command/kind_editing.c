#include "tools/command/kind_editing.h"

#include "tools/tool.h"

#include <assert.h>

static const kind_editing kinds[KINDS_WITH_TOOLS] = {
    [LOAM_KIND_HEIGHTFIELD] = {lm_heightfield_surface_height, lm_heightfield_list_changes},
    [LOAM_KIND_VOXEL] = {lm_voxel_surface_height, lm_voxel_list_changes},
};

const kind_editing *lm_kind_editing(const terrain *land)
{
    assert((int32_t)land->kind->id < COUNT_OF(kinds));
    return &kinds[land->kind->id];
}
