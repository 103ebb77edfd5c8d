// Loading a delta's frames in order, and adding, resizing and removing the terrains that its entries name.
#include "base/text/json.h"
#include "delta/apply/delta_load.h"
#include "delta/apply/match_terrain.h"
#include "delta/apply/revert.h"
#include "heightfield/generated/generated.h"
#include "heightfield/resize.h"
#include "store/manifest.h"
#include "voxel/caves/caves.h"
#include "world/description.h"
#include "world/new_terrain.h"
#include "world/properties/assets.h"

// Marks a terrain that is not in the base as coming from a delta. The receipt undoes that if the delta fails.
static bool mark_received(delta_load *work, terrain *land, loam_error *error)
{
    if (land->baseline.is_received || land->baseline.base_id == land->id) {
        return true;
    }
    if (!lm_receipt_of(work, land, error)) {
        return false;
    }
    land->baseline.is_received = true;
    return true;
}

// Adds a new terrain to the draft, makes it the current one, and releases the caller's reference. If `made` is NULL it
// fails and leaves `error` as it is.
static bool add_terrain(delta_load *work, const sent_terrain *sent, terrain *made, loam_error *error)
{
    if (!made) {
        return false;
    }
    made->baseline.identity = sent->identity;
    made->baseline.is_received = true;
    made->baseline.sent_id = sent->id;
    made->id = lm_choose_local_id(work, sent->id, sent->identity, 0);
    const bool done = lm_draft_set_presence(&work->edit, made, true, error);
    work->land = done ? made : NULL;
    lm_terrain_release(made);
    return done;
}

static bool load_ground(terrain *land, byte_reader *frames, loam_error *error)
{
    bool done = true;
    while (done && lm_frame_peek(frames) == FRAME_GROUND) {
        frame next;
        sent_chunk record;
        done = lm_frame_next(frames, &next, error) && lm_record_next(&next.stored, &record, error) &&
               (terrain_has_chunk(land, record.key) || lm_delta_damaged(error, "a chunk does not fit the terrain")) &&
               lm_terrain_put(land, record.key, land->kind->unpack(terrain_site(land, record.key), &record.body, error),
                              error);
    }
    return done && lm_terrain_check_whole(land, error);
}

// Builds an added terrain from its description, and from the generator or the FRAME_GROUNDs that follow.
static terrain *make_terrain(loam_world *world, const cJSON *description, uint64_t first_version, byte_reader *frames,
                             loam_error *error)
{
    terrain *land = lm_terrain_from_description(world, description, error);
    if (!land) {
        return NULL;
    }
    const bool is_generated = lm_generated_can_repeat(land) && lm_frame_peek(frames) != FRAME_GROUND;
    const bool done =
        (!land->parent_id || lm_delta_damaged(error, "caves have no heightfield")) &&
        (is_generated ? lm_generated_repeat(land, error) : land->fill || load_ground(land, frames, error)) &&
        lm_terrain_complete(land, error) &&
        (land->baseline.version == first_version ||
         lm_delta_damaged(error, "an added terrain does not match its hash"));
    if (!done) {
        lm_terrain_release(land);
    }
    return done ? land : NULL;
}

// Uses a terrain that this world has already in place of the one that the delta adds, and resets it to its first
// ground.
static bool adopt_addition(delta_load *work, terrain *land, const cJSON *description, loam_error *error)
{
    loam_world *world = work->edit.world;
    loam_properties properties;
    biome_list *biomes = NULL;
    lm_biomes_assign(world, &biomes,
                     lm_properties_from_json(json_member(description, "properties"), &properties, error)
                         ? lm_biomes_from_json(world, json_member(description, "biomes"), error)
                         : NULL);
    const bool done = biomes && lm_draft_set_presence(&work->edit, land, true, error) &&
                      mark_received(work, land, error) && lm_revert_chunks(work, land, true, error) &&
                      lm_load_whole_description(work, land, &properties, biomes, error);
    lm_biomes_assign(world, &biomes, NULL);
    work->land = land;
    return done;
}

static bool load_addition(delta_load *work, const sent_terrain *sent, byte_reader *frames, loam_error *error)
{
    const cJSON *description = json_member(sent->entry, "added");
    uint64_t first_version = 0;
    if (!lm_hash_from_json(json_member(sent->entry, "first_version"), &first_version)) {
        return lm_delta_damaged(error, "an added terrain has no hash");
    }
    terrain *known = lm_find_sent_addition(work, sent, first_version);
    return known ? adopt_addition(work, known, description, error)
                 : add_terrain(work, sent, make_terrain(work->edit.world, description, first_version, frames, error),
                               error);
}

static bool read_numbers(const cJSON *list, double *numbers, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        numbers[i] = cJSON_GetNumberValue(cJSON_GetArrayItem(list, i));
        if (!(numbers[i] >= 0 && numbers[i] <= LOAM_MAX_SAMPLES)) {
            return false;
        }
    }
    return true;
}

// Applies each resize in `steps`. Returns a reference to the last result, or NULL.
static terrain *resize_in_turn(const draft *edit, terrain *land, const cJSON *steps, loam_error *error)
{
    land->references++;
    for (const cJSON *step = steps->child; land && step; step = step->next) {
        double n[4];
        terrain *next =
            read_numbers(step, n, 4) || lm_delta_damaged(error, "a resize has no size")
                ? lm_resized_copy(edit, land, (resize_step){{(int32_t)n[0], (int32_t)n[1]}, {n[2], n[3]}}, NULL, error)
                : NULL;
        lm_terrain_release(land);
        land = next;
    }
    return land;
}

// The resized terrain from an earlier delta, `known`, is kept so that its handle stays valid. It gets the description
// and chunks of `fresh`, which has just been resized again.
static bool renew_successor(delta_load *work, terrain *known, terrain *fresh, loam_error *error)
{
    const loam_extent chunks = grid_chunks(&fresh->grid, 0);
    bool done = lm_draft_set_presence(&work->edit, known, true, error) &&
                lm_load_whole_description(work, known, lm_draft_properties(NULL, fresh), fresh->biomes, error);
    for (int32_t i = 0; done && i < chunks.x * chunks.z; i++) {
        const loam_chunk_key key = {.x = i % chunks.x, .z = i / chunks.x};
        reader scope = reader_begin(known->world);
        page *made = lm_terrain_page(&scope, fresh, key, error);
        done = made && lm_draft_put(&work->edit, known, key, made, error);
        reader_end(&scope);
    }
    work->land = known;
    return done;
}

static bool remove_terrain(delta_load *work, terrain *land, uint64_t expected_version, loam_error *error)
{
    terrain *caves = lm_child_of(&work->edit, land);
    const bool is_contested = work->is_other_version && work->policy != MERGE_OVERWRITE &&
                              lm_draft_version(&work->edit, land) != expected_version;
    return (!is_contested || lm_report_conflict(work, land, (loam_conflict){.outcome = LOAM_CONFLICT_REPLACED},
                                                "terrain", NULL, error)) &&
           (!caves || lm_draft_set_presence(&work->edit, caves, false, error)) &&
           lm_draft_set_presence(&work->edit, land, false, error);
}

static bool load_resizes(delta_load *work, const sent_terrain *sent, terrain *land, const cJSON *steps,
                         loam_error *error)
{
    double former[2];
    if (read_numbers(json_member(sent->entry, "former_cells"), former, 2) && work->policy != MERGE_OVERWRITE &&
        (former[0] != land->grid.cells.x || former[1] != land->grid.cells.z) &&
        !lm_report_conflict(work, land, (loam_conflict){.outcome = LOAM_CONFLICT_REPLACED}, "size", NULL, error)) {
        return false;
    }
    terrain *caves = lm_child_of(&work->edit, land), *fresh = resize_in_turn(&work->edit, land, steps, error);
    if (!fresh || (caves && !remove_terrain(work, caves, 0, error))) {
        lm_terrain_release(fresh);
        return false;
    }
    terrain *known = lm_find_sent_successor(work, sent, &fresh->grid);
    if (!lm_draft_set_presence(&work->edit, land, false, error) || known) {
        const bool done = known && !lm_draft_has(&work->edit, land) && renew_successor(work, known, fresh, error);
        lm_terrain_release(fresh);
        return done;
    }
    return add_terrain(work, sent, fresh, error);
}

static bool load_known_terrain(delta_load *work, const sent_terrain *sent, terrain *land, loam_error *error)
{
    const cJSON *steps = json_member(sent->entry, "resizes");
    const bool is_resized_already = work->policy == MERGE_OVERWRITE && land->id == sent->id;
    work->land = land;
    if (cJSON_IsArray(steps) && steps->child && !is_resized_already && !load_resizes(work, sent, land, steps, error)) {
        return false;
    }
    work->sent_grid = work->land->grid;
    double cells[2];
    if (read_numbers(json_member(sent->entry, "cells"), cells, 2) && !land->kind->is_volumetric &&
        land->grid.domain == LOAM_DOMAIN_BOUNDED) {
        work->sent_grid.cells = (loam_extent){(int32_t)MAX(cells[0], 1), (int32_t)MAX(cells[1], 1)};
    }
    return mark_received(work, work->land, error) && lm_load_description(work, work->land, sent->entry, error);
}

// Gives a heightfield empty caves. Those of an earlier delta are reused if they match, so that their handle stays
// valid.
static terrain *make_caves(delta_load *work, terrain *parent, const voxel_lattice *lattice, uint32_t id,
                           loam_error *error)
{
    terrain *former = lm_terrain_list_find(work->edit.world->terrains, parent->child_id);
    if (former && former->baseline.is_received && former->baseline.identity.first_id == id &&
        former->grid.lattice.cell[0] == lattice->cell[0]) {
        const bool is_empty =
            lm_draft_set_presence(&work->edit, former, true, error) && lm_revert_chunks(work, former, true, error);
        return is_empty ? former : NULL;
    }
    terrain *caves = lm_caves_add(&work->edit, parent, lattice,
                                  lm_choose_local_id(work, id, (terrain_identity){0}, parent->id), error);
    if (caves) {
        caves->baseline.identity.first_id = id;
        caves->baseline.is_received = true;
    }
    return caves;
}

static bool load_caves(delta_load *work, const sent_terrain *sent, terrain *parent, loam_error *error)
{
    const uint32_t id = json_id(json_member(sent->entry, "caves"), LAST_TERRAIN_ID);
    const uint32_t division = json_id(json_member(sent->entry, "division"), INT32_MAX);
    if (!id || !division) {
        return lm_delta_damaged(error, "caves have no id or no lattice");
    }
    const voxel_lattice lattice = lm_cave_lattice_of(&parent->grid, division);
    terrain *caves = lm_child_of(&work->edit, parent);
    caves = caves ? caves : make_caves(work, parent, &lattice, id, error);
    const bool starts_again = work->is_update && json_member(sent->entry, "added");
    if (!caves || !mark_received(work, caves, error) || (starts_again && !lm_revert_chunks(work, caves, true, error)) ||
        !lm_report_new_id(work, (loam_new_id){.sent = id, .given = caves->id}, error)) {
        return false;
    }
    work->own_caves = caves->grid.lattice.cell[0] == lattice.cell[0] ? NULL : caves;
    work->land = work->own_caves ? lm_caves_add(&work->side, parent, &lattice, id, error) : caves;
    work->sent_grid = work->land ? work->land->grid : work->sent_grid;
    return work->land != NULL;
}

static bool load_entry(delta_load *work, const cJSON *entry, byte_reader *frames, loam_error *error)
{
    sent_terrain sent = {entry, json_id(json_member(entry, "id"), LAST_TERRAIN_ID), {0}};
    sent.identity.first_id =
        json_member(entry, "first_id") ? json_id(json_member(entry, "first_id"), LAST_TERRAIN_ID) : sent.id;
    if (!sent.id || !sent.identity.first_id ||
        !lm_hash_from_json(json_member(entry, "lineage"), &sent.identity.lineage)) {
        return lm_delta_damaged(error, "a terrain has no id or no lineage");
    }
    const bool is_caves = json_member(entry, "caves");
    if (!is_caves && json_member(entry, "added")) {
        const bool done = load_addition(work, &sent, frames, error) &&
                          lm_report_new_id(work, (loam_new_id){.sent = sent.id, .given = work->land->id}, error);
        work->sent_grid = done ? work->land->grid : work->sent_grid;
        return done;
    }
    terrain *land = lm_find_sent_terrain(work, &sent);
    uint64_t version = 0;
    if (lm_hash_from_json(json_member(entry, "removed"), &version)) {
        // The commit's hook would not know of caves that this draft has only just restored, so their mouths are closed
        // here.
        terrain *gone = land && is_caves ? lm_child_of(&work->edit, land) : land;
        return !gone || ((!is_caves || lm_caves_stitch(&work->edit, land, gone, true, error)) &&
                         remove_terrain(work, gone, version, error));
    }
    if (!land) {
        return lm_report_conflict(work, NULL, (loam_conflict){.outcome = LOAM_CONFLICT_DROPPED}, "terrain", NULL,
                                  error);
    }
    return is_caves ? load_caves(work, &sent, land, error)
                    : load_known_terrain(work, &sent, land, error) &&
                          (work->is_update ||
                           lm_report_new_id(work, (loam_new_id){.sent = sent.id, .given = work->land->id}, error));
}

// Ends the frames of the current terrain.
static bool leave_terrain(delta_load *work, loam_error *error)
{
    const bool done =
        !work->own_caves || lm_caves_resample(&work->edit, work->own_caves, &work->side, work->land, error);
    lm_draft_clear(&work->side);
    work->land = work->own_caves = NULL;
    return done;
}

static bool load_frame(delta_load *work, byte_reader *frames, byte_buffer *room, loam_error *error)
{
    loam_world *world = work->edit.world;
    frame next;
    byte_reader content;
    if (!lm_frame_next(frames, &next, error)) {
        return false;
    }
    if (next.type == FRAME_TERRAIN) {
        cJSON *entry = leave_terrain(work, error) ? lm_frame_parse(&world->desc.allocator, &next, error) : NULL;
        const bool done = entry && load_entry(work, entry, frames, error);
        cJSON_Delete(entry);
        return done;
    }
    // A FRAME_GROUND gets here only if the world already had its terrain, and is then skipped.
    return next.type == FRAME_GROUND ||
           ((next.type == FRAME_CHANGES || next.type == FRAME_ASSET ||
             lm_delta_damaged(error, "a frame is out of place")) &&
            lm_frame_open(&world->desc.allocator, &next, room, &content, error) &&
            (next.type == FRAME_ASSET ? lm_asset_add_bytes(world, content.next, bytes_left(&content), error)
                                      : lm_load_records(work, content, error)));
}

bool lm_load_frames(delta_load *work, byte_reader *frames, loam_error *error)
{
    byte_buffer room = {0};
    bool done = true;
    while (done && bytes_left(frames) > 0 && lm_frame_peek(frames) != FRAME_SEGMENT) {
        done = load_frame(work, frames, &room, error);
    }
    lm_release(&work->edit.world->desc.allocator, room.bytes);
    return done && leave_terrain(work, error);
}
