// A voxel terrain's fill, which is its density where nothing has been edited, and the reading and editing of boxes of
// samples across chunk borders.
#pragma once

#include <loam/voxel.h>

#include "generate/density/density.h"
#include "voxel/voxel_chunk.h"
#include "world/edit/draft.h"

typedef struct volume {
    fill fill;
    solid *shape; ///< NULL for caves, which are UNDUG throughout.
} volume;

static inline const solid *solid_of(const terrain *land)
{
    return ((const volume *)land->fill)->shape;
}

/// Gives a new voxel terrain its fill. It takes `shape`, which is NULL for caves, even on failure.
bool lm_volume_attach(terrain *land, solid *shape, loam_error *error);

bool lm_volume_save(const terrain *land, cJSON *entry);
bool lm_volume_restore(terrain *land, const cJSON *entry, loam_error *error);
void lm_volume_free(terrain *land);

/// Samples the fill, without any edits.
void lm_volume_sample(const terrain *land, const sample_box *box, density_buffer to);

/// Copies out a box of samples. With a draft, level 0 is read as the draft would leave it. Fill that is not in memory
/// is sampled straight into the buffer, and is not paged in. `paint`, which may be NULL, has the buffer's layout, and
/// is written only where the box has any. Returns the READ_ flags, or -1 on failure.
int32_t lm_voxels_read(const terrain *land, const draft *edit, const sample_box *box, density_buffer to,
                       loam_layer_mix *paint, loam_error *error);

enum {
    READ_EDITS = 1, ///< Some of the box has been edited.
    READ_PAINT = 2  ///< Some of it is painted.
};

static inline density_buffer dense_buffer(float *densities, const sample_box *box)
{
    return (density_buffer){densities, (size_t)box->count[0], (size_t)box->count[0] * (size_t)box->count[2]};
}

/// The part of one chunk that an edit covers.
typedef struct voxel_tile {
    sample_box box;
    voxel_chunk *rock;
    int32_t first; ///< The index in the chunk of the box's first sample.
} voxel_tile;

/// Edits one tile. A sample's result may depend on its index and on the ground before this edit, but not on how the box
/// is cut into tiles.
typedef bool voxel_kernel(const void *context, const voxel_tile *tile, loam_error *error);

/// Runs a kernel on copies of the chunks in a box of level 0, which lies inside the volume's sides.
bool lm_voxels_edit(draft *edit, terrain *land, const sample_box *box, uint32_t extras, voxel_kernel *kernel,
                    const void *context, loam_error *error);

/// The samples that an edit may change within a local box. There may be none.
sample_box lm_editable_samples(const voxel_lattice *lattice, loam_box bounds);

/// Adds the keys of the level 0 chunks that hold edits, and of those in the draft, which may be NULL. Given `columns`,
/// which is counted in chunks, it may leave out the chunks that lie outside.
bool lm_list_written(const terrain *land, const draft *edit, const loam_rect *columns, key_list *keys,
                     loam_error *error);
