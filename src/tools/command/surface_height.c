// The height of the topmost surface as a draft would leave it, which is where a brush with no y is put. Ray queries
// cannot see drafts, so this reads the densities down one column of voxels.
#include "tools/command/kind_editing.h"
#include "tools/sample_rows.h"
#include "voxel/volume.h"

#include <assert.h>

enum {
    LAYERS_AT_A_TIME = 32,
    /// Voxels above and below the origin that are searched in a volume with no top or bottom.
    FARTHEST_LAYER = 1 << 16
};

/// A vertical line through the lattice, with a cache of the densities round it.
typedef struct voxel_column {
    const draft *edit;
    const terrain *land;
    int64_t x, z;  ///< The cell that the line passes through.
    double u, v;   ///< The line's position in that cell, from 0 to 1.
    int64_t first; ///< The lowest layer in `corners`.
    float corners[LAYERS_AT_A_TIME][4];
} voxel_column;

static voxel_column column_at(const draft *edit, const terrain *land, loam_vec2 place)
{
    const voxel_lattice *lattice = &land->grid.lattice;
    const double reach = (double)VOXEL_REACH - 2;
    const double x = CLAMP((place.x - lattice->corner[0]) / lattice->cell[0], -reach, reach);
    const double z = CLAMP((place.z - lattice->corner[2]) / lattice->cell[2], -reach, reach);
    return (voxel_column){edit, land, floor_to_int(x), floor_to_int(z), x - floor(x), z - floor(z), .first = INT64_MAX};
}

// Interpolates the density in one layer of samples. Layers must be asked for from the top down.
static bool read_layer(voxel_column *column, int64_t layer, double *density, loam_error *error)
{
    if (layer < column->first) {
        column->first = layer - LAYERS_AT_A_TIME + 1;
        const sample_box box = {{column->x, column->first, column->z}, {2, LAYERS_AT_A_TIME, 2}, 0};
        if (lm_voxels_read(column->land, column->edit, &box, dense_buffer(&column->corners[0][0], &box), NULL, error) <
            0) {
            return false;
        }
    }
    assert(layer - column->first < LAYERS_AT_A_TIME);
    const float *at = column->corners[layer - column->first];
    *density = ((1 - column->u) * at[0] + column->u * at[1]) * (1 - column->v) +
               ((1 - column->u) * at[2] + column->u * at[3]) * column->v;
    return true;
}

static double layer_of(const terrain *land, double y)
{
    return (y - land->grid.lattice.corner[1]) / land->grid.lattice.cell[1];
}

// Finds the first height from `top` down at which air turns to rock, or NaN.
static bool search_down(voxel_column *column, int64_t top, int64_t bottom, double *height, loam_error *error)
{
    const voxel_lattice *lattice = &column->land->grid.lattice;
    double above = -1;
    *height = NAN;
    for (int64_t layer = top; layer >= bottom && isnan(*height); layer--) {
        double below = 0;
        if (!read_layer(column, layer, &below, error)) {
            return false;
        }
        if (above >= 0 && below < 0) {
            *height = lattice_place(lattice, 1, layer) + lattice->cell[1] * below / (below - above);
        }
        above = below;
    }
    return true;
}

bool lm_voxel_surface_height(const draft *edit, const terrain *land, loam_vec2 place, double *height, loam_error *error)
{
    const height_range range = unpack_range(land->range);
    const int32_t cells = land->grid.lattice.cells[1], side = land->grid.lattice.chunk_cells;
    const double limit = cells ? cells : FARTHEST_LAYER;
    double low = CLAMP(layer_of(land, range.low), -limit, limit),
           high = CLAMP(layer_of(land, range.high), -limit, limit);
    const terrain_change *changes = lm_draft_find(edit, land);
    const chunk_change *change = NULL;
    FOR_EACH_IN_MAP (change, changes ? changes->chunks : NULL) {
        low = MIN(low, MAX((double)change->key.y * side, -limit));
        high = MAX(high, MIN((change->key.y + 1.0) * side, limit));
    }
    voxel_column column = column_at(edit, land, place);
    return search_down(&column, floor_to_int(high) + 2, floor_to_int(low) - 1, height, error);
}

// Where the ground has been dug away, the surface is the floor of the pit.
bool lm_heightfield_surface_height(const draft *edit, const terrain *land, loam_vec2 place, double *height,
                                   loam_error *error)
{
    const terrain *caves = lm_child_of(edit, land);
    if (!lm_draft_height(edit, land, place, height, error)) {
        return false;
    }
    if (!caves) {
        return true;
    }
    voxel_column column = column_at(edit, caves, place);
    const double level = layer_of(caves, *height), share = level - floor(level);
    const int64_t layer = floor_to_int(level);
    double above = 0, below = 0;
    if (!read_layer(&column, layer + 1, &above, error) || !read_layer(&column, layer, &below, error)) {
        return false;
    }
    const bool is_dug = below + share * (above - below) >= 0;
    return !is_dug || search_down(&column, layer + 1, layer - FARTHEST_LAYER, height, error);
}
