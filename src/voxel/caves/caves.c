// Adding caves to a heightfield, and keeping them in step with it in each commit.
#include "voxel/caves/caves.h"

#include "base/error.h"

#include <stdio.h>

enum {
    /// With a smaller division, a hole at the nearest sample would not open all the voxels round a point.
    LEAST_DIVISION = 2,
    MOST_DIVISION = 256
};

static voxel_lattice divided(const grid *shape, double division)
{
    const double x = shape->cell.x / division, z = shape->cell.z / division;
    // The lattice is offset by half a voxel in y, so that level ground at a round height lies between two layers of
    // samples. Ground that lay in a layer would give a stepped rim.
    return (voxel_lattice){.chunk_cells = CAVE_CHUNK_CELLS,
                           .cell = {x, MIN(x, z), z},
                           .corner = {shape->corner.x, MIN(x, z) / 2, shape->corner.z}};
}

voxel_lattice lm_cave_lattice_of(const grid *shape, double division)
{
    return divided(shape, CLAMP(floor(division), LEAST_DIVISION, MOST_DIVISION));
}

voxel_lattice lm_cave_lattice(const grid *shape, double cell)
{
    return lm_cave_lattice_of(shape, ceil(MAX(shape->cell.x, shape->cell.z) / cell - 1e-6));
}

static bool check_fit(const terrain *parent, const voxel_lattice *lattice, loam_error *error)
{
    if (!parent || parent->kind->id != LOAM_KIND_HEIGHTFIELD || parent->grid.domain == LOAM_DOMAIN_TORUS) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "caves need a bounded or endless heightfield; a torus can have none");
    }
    const voxel_lattice expected = lm_cave_lattice_of(&parent->grid, parent->grid.cell.x / lattice->cell[0] + 0.5);
    bool fits = lattice->chunk_cells == expected.chunk_cells;
    for (int32_t axis = 0; axis < 3; axis++) {
        fits = fits && lattice->cells[axis] == 0 && lattice->cell[axis] == expected.cell[axis] &&
               lattice->corner[axis] == expected.corner[axis];
    }
    return fits || FAIL(error, LOAM_ERROR_ARGUMENT, "the lattice of some caves does not fit their heightfield");
}

// The properties that caves take from their heightfield. They are in no group, since they already move with it.
static loam_properties inherited(const draft *edit, const terrain *parent)
{
    const loam_properties *given = lm_draft_properties(edit, parent);
    loam_properties properties = *given;
    memset(properties.name, 0, sizeof properties.name);
    memset(properties.group, 0, sizeof properties.group);
    const bool has_room = given->name[0] && strlen(given->name) + sizeof " caves" <= sizeof properties.name;
    snprintf(properties.name, sizeof properties.name, "%.57s%scaves", has_room ? given->name : "", has_room ? " " : "");
    return properties;
}

terrain *lm_caves_add(draft *edit, terrain *parent, const voxel_lattice *lattice, uint32_t id, loam_error *error)
{
    loam_world *world = edit->world;
    const loam_properties properties = inherited(edit, parent);
    terrain *caves = check_fit(parent, lattice, error)
                         ? lm_terrain_create(world, LOAM_KIND_VOXEL, &(grid){.lattice = *lattice}, &properties, error)
                         : NULL;
    if (!caves) {
        return NULL;
    }
    caves->id = id ? id : lm_draft_new_id(edit);
    caves->parent_id = parent->id;
    const bool done = lm_volume_attach(caves, NULL, error) && lm_draft_set_presence(edit, caves, true, error);
    if (done) {
        edit->next_id = MAX(edit->next_id, id + 1);
        caves->first_hash = lm_terrain_hash(caves);
        lm_baseline_start(caves);
    }
    lm_terrain_release(caves);
    return done ? caves : NULL;
}

bool lm_caves_link(terrain *caves, loam_error *error)
{
    terrain *parent = lm_world_find(caves->world, (loam_terrain){caves->parent_id}, NULL);
    if (!check_fit(parent, &caves->grid.lattice, error) ||
        (parent->child_id && !FAIL(error, LOAM_ERROR_ARGUMENT, "a heightfield has two terrains of caves"))) {
        return false;
    }
    parent->child_id = caves->id;
    return true;
}

// Updates the caves of one heightfield. If the draft removes or replaces them, the mouths of the former caves close.
static bool follow_parent(draft *edit, terrain *parent, loam_error *error)
{
    const terrain_change *change = lm_draft_find(edit, parent);
    terrain *caves = lm_child_of(edit, parent);
    if (change && change->presence == PRESENCE_REMOVED) {
        return !caves || lm_draft_set_presence(edit, caves, false, error);
    }
    terrain *former = lm_terrain_list_find(edit->world->terrains, parent->child_id);
    if (former && former != caves && former->parent_id == parent->id &&
        !lm_caves_stitch(edit, parent, former, true, error)) {
        return false;
    }
    const loam_properties properties = inherited(edit, parent);
    return !caves || (lm_draft_set_properties(edit, caves, &properties, error) &&
                      lm_caves_stitch(edit, parent, caves, false, error));
}

// Checks that caves which the draft adds have a heightfield to go to. Undo can bring caves back after unrecorded
// changes have removed their heightfield, or given it other caves.
static bool check_arrival(const draft *edit, const terrain *caves, loam_error *error)
{
    const terrain *parent = lm_world_find(edit->world, (loam_terrain){caves->parent_id}, NULL);
    bool has_place = parent && !parent->child_id;
    for (const terrain_change *change = edit->changes; change; change = change->next) {
        has_place = has_place || (change->presence == PRESENCE_ADDED && change->land->id == caves->parent_id) ||
                    (change->presence == PRESENCE_REMOVED && change->land->parent_id == caves->parent_id);
    }
    return has_place || FAIL(error, LOAM_ERROR_TERRAIN, "the heightfield of these caves is gone, or has others now");
}

bool lm_caves_before_commit(draft *edit, loam_error *error)
{
    // The changes that this loop adds go to the front of the draft's list, and so are not visited.
    const terrain_change *first = edit->changes;
    for (const terrain_change *change = first; change; change = change->next) {
        terrain *land = change->land;
        if (land->parent_id && change->presence == PRESENCE_ADDED && !check_arrival(edit, land, error)) {
            return false;
        }
        terrain *parent = land->parent_id ? lm_world_find(edit->world, (loam_terrain){land->parent_id}, NULL) : land;
        if (!parent) {
            continue;
        }
        const terrain_change *parent_change = land == parent ? change : first;
        while (parent_change && parent_change->land != parent) {
            parent_change = parent_change->next;
        }
        const bool is_first_visit = land == parent || !parent_change;
        if (is_first_visit && (parent->child_id || lm_child_of(edit, parent)) && !follow_parent(edit, parent, error)) {
            return false;
        }
    }
    return true;
}
