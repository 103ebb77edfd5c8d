// Where a brush with no y stands: on the topmost surface, as the edits before it leave that. Queries see no drafts,
// so this reads the densities down one column.
#include "tools/command/command.h"
#include "tools/voxel_rows.h"
#include "voxel/caves/caves.h"

enum {
    LAYERS_AT_A_TIME = 32,
    /// Voxels above and below the origin that are searched in a volume with no top or bottom.
    FARTHEST_LAYER = 1 << 16
};

typedef struct column {
    const draft *edit;
    const terrain *land;
    int64_t x, z;
    double u, v;
    int64_t first; ///< The lowest layer in `corners`.
    float corners[LAYERS_AT_A_TIME][4];
} column;

static column column_at(const draft *edit, const terrain *land, loam_vec2 place)
{
    const voxel_lattice *lattice = &land->grid.lattice;
    const double reach = (double)VOXEL_REACH - 2;
    const double x = CLAMP((place.x - lattice->corner[0]) / lattice->cell[0], -reach, reach);
    const double z = CLAMP((place.z - lattice->corner[2]) / lattice->cell[2], -reach, reach);
    return (column){edit, land, floor_to_int(x), floor_to_int(z), x - floor(x), z - floor(z), .first = INT64_MAX};
}

// Layers are asked for from the top down.
static bool read_layer(column *shaft, int64_t layer, double *density, loam_error *error)
{
    if (layer < shaft->first) {
        shaft->first = layer - LAYERS_AT_A_TIME + 1;
        const sample_box box = {{shaft->x, shaft->first, shaft->z}, {2, LAYERS_AT_A_TIME, 2}, 0};
        if (lm_voxels_read(shaft->land, shaft->edit, &box, dense_buffer(&shaft->corners[0][0], &box), NULL, error) <
            0) {
            return false;
        }
    }
    const float *at = shaft->corners[layer - shaft->first];
    *density = ((1 - shaft->u) * at[0] + shaft->u * at[1]) * (1 - shaft->v) +
               ((1 - shaft->u) * at[2] + shaft->u * at[3]) * shaft->v;
    return true;
}

static double layer_of(const terrain *land, double y)
{
    return (y - land->grid.lattice.corner[1]) / land->grid.lattice.cell[1];
}

// The first place from `top` down where air turns to rock, or NaN.
static bool descend(column *shaft, int64_t top, int64_t bottom, double *height, loam_error *error)
{
    const voxel_lattice *lattice = &shaft->land->grid.lattice;
    double above = -1;
    *height = NAN;
    for (int64_t layer = top; layer >= bottom && isnan(*height); layer--) {
        double below = 0;
        if (!read_layer(shaft, layer, &below, error)) {
            return false;
        }
        if (above >= 0 && below < 0) {
            *height = lattice_place(lattice, 1, layer) + lattice->cell[1] * below / (below - above);
        }
        above = below;
    }
    return true;
}

static bool stand_on_voxels(const draft *edit, const terrain *land, loam_vec2 place, double *height, loam_error *error)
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
    column shaft = column_at(edit, land, place);
    return descend(&shaft, floor_to_int(high) + 2, floor_to_int(low) - 1, height, error);
}

// Where the ground has been dug away, the surface is the floor of the pit.
static bool stand_on_heights(const draft *edit, const terrain *land, loam_vec2 place, double *height, loam_error *error)
{
    const terrain *caves = lm_child_of(edit, land);
    if (!lm_draft_height(edit, land, place, height, error)) {
        return false;
    }
    if (!caves) {
        return true;
    }
    column shaft = column_at(edit, caves, place);
    const double level = layer_of(caves, *height), share = level - floor(level);
    const int64_t layer = floor_to_int(level);
    double above = 0, below = 0;
    if (!read_layer(&shaft, layer + 1, &above, error) || !read_layer(&shaft, layer, &below, error)) {
        return false;
    }
    const bool is_dug = below + share * (above - below) >= 0;
    return !is_dug || descend(&shaft, layer + 1, layer - FARTHEST_LAYER, height, error);
}

bool lm_command_find_footing(const draft *edit, const terrain *land, edit_command *task, loam_error *error)
{
    loam_vec3 *centre = &task->target.centre;
    if (!task->is_in_volume || task->target.shape != LOAM_TARGET_BRUSH || !isnan(centre->y)) {
        return true;
    }
    const terrain *ground = land->parent_id ? lm_world_find(edit->world, (loam_terrain){land->parent_id}, error) : land;
    if (!ground || !(ground->kind->id == LOAM_KIND_VOXEL ? stand_on_voxels : stand_on_heights)(
                       edit, ground, (loam_vec2){centre->x, centre->z}, &centre->y, error)) {
        return false;
    }
    return !isnan(centre->y) || FAIL(error, LOAM_ERROR_ARGUMENT, "%s: " NO_FOOTING, task->tool->about.name);
}
