// Streaming for voxel terrain: which chunks to load ahead of the viewers.
#include "base/maths/box.h"
#include "voxel/volume.h"
#include "voxel/voxel_kind.h"

// The fill of voxels is quick to make, so only the edits near each viewer are loaded ahead.
static bool add_voxels(const stream_planner *work, const terrain *land, const loam_stream_viewer *viewers, size_t count,
                       loam_error *error)
{
    const placement *placed = land->placement;
    key_list written = {.allocator = &work->world->desc.allocator};
    rect_tree eyes = {lm_allocate(written.allocator, count, sizeof(rect_entry), error), 0};
    bool done = eyes.entries && lm_list_written(land, NULL, NULL, &written, error);
    for (; done && eyes.count < count; eyes.count++) {
        const loam_vec3 local = loam_to_local(&placed->transform, viewers[eyes.count].position);
        const loam_rect spot = {{local.x, local.z}, {local.x, local.z}};
        eyes.entries[eyes.count] =
            (rect_entry){.bounds = rect_widened(spot, viewers[eyes.count].radius), .item = eyes.count};
    }
    lm_rect_tree_sort(eyes);
    lm_rect_tree_build(eyes);
    for (size_t i = 0; done && i < written.count; i++) {
        const loam_box box = chunk_bounds(&land->grid.lattice, written.keys[i]);
        const loam_rect area = {{box.min.x, box.min.z}, {box.max.x, box.max.z}};
        const rect_entry *eye = NULL;
        FOR_EACH_IN_TREE (eye, eyes, rect_meets, &area) {
            const loam_stream_viewer *viewer = &viewers[eye->item];
            const double gap = sqrt(square_to_box(loam_to_local(&placed->transform, viewer->position), box));
            done = done && (gap > viewer->radius ||
                            lm_stream_want(work, land, written.keys[i], gap / (box.max.x - box.min.x), error));
        }
    }
    lm_release(written.allocator, eyes.entries);
    lm_key_list_free(&written);
    return done;
}

const kind_streaming lm_voxel_streaming = {.plan_terrain = add_voxels};
