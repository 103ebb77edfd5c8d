// The table of the versions of scatter placement. placement.h says how to add one.
#include "scatter/placement.h"

#include "base/memory.h"

extern const scatter_placement lm_scatter_placement_v1;

const scatter_placement *const lm_scatter_versions[] = {
    &lm_scatter_placement_v1,
};

_Static_assert(COUNT_OF(lm_scatter_versions) == LOAM_SCATTER_VERSION, "every version is listed");
