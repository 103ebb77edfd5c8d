// Measuring and routing the edit commands that act in a volume: those on voxel terrain, and `excavate`.
#include "tools/command/command.h"
#include "tools/voxel_rows.h"

/// The most samples that one edit of voxels may touch.
#define MOST_VOXELS_EDITED 2147483648.0

bool lm_command_is_underground(const edit_command *command, const terrain *land, bool in_world)
{
    const loam_target *target = &command->target;
    const bool is_brush = target->shape == LOAM_TARGET_BRUSH;
    const loam_vec2 middle = rect_centre(target->rect);
    const loam_transform transform = lm_terrain_transform(land);
    const loam_vec3 given = is_brush ? target->centre : (loam_vec3){middle.x, target->top, middle.z};
    const loam_vec3 local = in_world ? loam_to_local(&transform, given) : given;
    double ground = 0;
    return target->shape != LOAM_TARGET_WHOLE && vec3_is_finite(local) &&
           lm_draft_height(NULL, land, (loam_vec2){local.x, local.z}, &ground, NULL) &&
           local.y + (is_brush ? target->radius / 2 : 0) < ground;
}

// A brush with no y is put on the ground only when it is applied. Until then it is measured at the middle height of the
// volume, where it covers the most voxels.
static bool place_for_measuring(loam_target *target, const voxel_lattice *lattice, loam_error *error)
{
    if (target->shape != LOAM_TARGET_BRUSH) {
        return true;
    }
    if (isnan(target->centre.y)) {
        target->centre.y = lattice->corner[1] + lattice->cells[1] * lattice->cell[1] / 2;
    }
    return fabs(target->centre.y) <= FARTHEST_PLACE || FAIL(error, LOAM_ERROR_ARGUMENT, NO_GROUND_FOR_BRUSH);
}

// Whether a box lies beside a bounded terrain. The lattice of caves is endless, but they end where their heightfield
// does.
static bool misses_bounded_ground(const terrain *land, loam_box box)
{
    const loam_target whole = loam_whole();
    const loam_rect part = rect_overlap(lm_target_bounds(&whole, &land->grid),
                                        (loam_rect){{box.min.x, box.min.z}, {box.max.x, box.max.z}});
    return land->grid.domain == LOAM_DOMAIN_BOUNDED && (part.min.x > part.max.x || part.min.z > part.max.z);
}

// The range of heights of a terrain's surface, joined with that of its caves or of its heightfield.
static height_range surface_range(const terrain *land)
{
    terrain *other =
        lm_terrain_acquire(land->world, (loam_terrain){land->parent_id ? land->parent_id : land->child_id}, NULL);
    const height_range range = join_ranges(unpack_range(land->range), other ? unpack_range(other->range) : NO_RANGE);
    lm_terrain_release(other);
    return range;
}

bool lm_command_measure_volume(edit_command *command, const terrain *land, loam_error *error)
{
    const voxel_lattice lattice =
        command->tool->lattice_of ? command->tool->lattice_of(land, command->desc) : land->grid.lattice;
    loam_target target = command->target;
    if (!place_for_measuring(&target, &lattice, error)) {
        return false;
    }
    const loam_box own = lm_target_box(&target, 0);
    if (lattice.cells[0] == 0 && !isfinite(own.max.y - own.min.y)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "there is no top or bottom to work between; give a box or a brush");
    }
    const double margin = command->tool->margin ? command->tool->margin(land, &target) : narrow_band(&lattice);
    const sample_box box = lm_editable_samples(&lattice, lm_target_box(&target, margin));
    // At its real height, such a brush may cover one more layer of voxels.
    const bool may_move = target.shape == LOAM_TARGET_BRUSH && isnan(command->target.centre.y);
    const double samples = (double)box.count[0] * (box.count[1] + may_move) * box.count[2];
    if (samples > MOST_VOXELS_EDITED) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the target is too large for one edit, at over %.0f voxels",
                    MOST_VOXELS_EDITED);
    }
    command->samples =
        lm_editable_samples(&lattice, own).count[0] == 0 || misses_bounded_ground(land, own) ? 0 : (uint64_t)samples;
    loam_box local = box_bounds(&lattice, &box);
    if (may_move) {
        // On a tilted terrain, where the brush lies in the world depends on the height that it is put at.
        const height_range ground = surface_range(land);
        local.min.y = MIN(local.min.y, ground.low - target.radius - margin);
        local.max.y = MAX(local.max.y, ground.high + target.radius + margin);
    }
    lm_command_set_bounds(command, land, local);
    return true;
}

double lm_command_middle_height(const edit_command *command)
{
    const loam_box box = lm_target_box(&command->target, 0);
    const double middle =
        command->target.shape == LOAM_TARGET_BRUSH ? command->target.centre.y : (box.min.y + box.max.y) / 2;
    return isfinite(middle) ? middle : 0;
}
