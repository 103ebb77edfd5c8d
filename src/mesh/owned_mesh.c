#include "mesh/owned_mesh.h"

#include "base/memory.h"

void loam_mesh_destroy(loam_mesh *mesh)
{
    if (mesh) {
        const loam_allocator allocator = ((owned_mesh *)mesh)->allocator;
        lm_release(&allocator, mesh);
    }
}
