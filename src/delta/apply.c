// Applying deltas: choosing where a delta starts for this world, and checking that it ends where its sender did.
#include "base/error.h"
#include "base/text/json.h"
#include "delta/loading.h"
#include "delta/plan.h"
#include "store/manifest.h"
#include "voxel/caves/caves.h"
#include "world/baseline/versions.h"

typedef struct delta_head {
    uint64_t checksum;
    byte_reader frames; ///< Those after the head. In format 1, the whole body.
    cJSON *json;        ///< NULL in format 1.
    world_hashes hashes;
    uint64_t revision; ///< Of an update, or 0.
    uint64_t answered;
    loam_rect area;
    bool has_area, replaces;
} delta_head;

static bool read_head(const loam_allocator *allocator, const uint8_t *bytes, size_t size, delta_head *head,
                      loam_error *error)
{
    *head = (delta_head){.answered = UINT64_MAX};
    if (!bytes || size < DELTA_MARK_SIZE + sizeof head->checksum ||
        memcmp(bytes, DELTA_MARK, DELTA_MARK_SIZE - 1) != 0) {
        return FAIL(error, LOAM_ERROR_DAMAGED, "these bytes are not a Loam delta");
    }
    head->frames = (byte_reader){bytes + DELTA_MARK_SIZE, bytes + size - sizeof head->checksum};
    memcpy(&head->checksum, head->frames.end, sizeof head->checksum);
    if (head->checksum != lm_hash(bytes, size - sizeof head->checksum, 0)) {
        return lm_delta_damaged(error, "it is cut short, or fails its checksum");
    }
    if (memcmp(bytes, DELTA_MARK, DELTA_MARK_SIZE) != 0) {
        return bytes[DELTA_MARK_SIZE - 1] == '1' ||
               FAIL(error, LOAM_ERROR_UNSUPPORTED, "the delta is of a newer format; use a newer Loam");
    }
    frame first;
    head->json = lm_frame_next(&head->frames, &first, error) ? lm_frame_parse(allocator, &first, error) : NULL;
    const cJSON *area = json_member(head->json, "area");
    double corners[4];
    for (int32_t i = 0; i < COUNT_OF(corners); i++) {
        corners[i] = cJSON_GetNumberValue(cJSON_GetArrayItem(area, i));
    }
    head->area = (loam_rect){{corners[0], corners[1]}, {corners[2], corners[3]}};
    head->has_area = corners[0] <= corners[2] && corners[1] <= corners[3];
    head->replaces = cJSON_IsTrue(json_member(head->json, "replaces"));
    const double revision = cJSON_GetNumberValue(json_member(head->json, "revision"));
    head->revision = revision >= 1 && revision < 0x1p63 ? (uint64_t)revision : 0;
    lm_hash_from_json(json_member(head->json, "answered"), &head->answered);
    return head->json && ((lm_hash_from_json(json_member(head->json, "ground"), &head->hashes.ground) &&
                           lm_hash_from_json(json_member(head->json, "description"), &head->hashes.description)) ||
                          lm_delta_damaged(error, "it has no head"));
}

static bool lists_hash(const cJSON *list, uint64_t hash)
{
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, list) {
        if (cJSON_GetNumberValue(item) == short_hash(hash)) {
            return true;
        }
    }
    return false;
}

// The place of a version among those that the world was saved from, with its own last. It is -1 for any other.
static int64_t generation_of(const world_baseline *baseline, uint64_t version)
{
    int64_t generation = (int64_t)baseline->ancestors.count;
    if (version != baseline->version) {
        do {
            generation--;
        } while (generation >= 0 && baseline->ancestors.items[generation].version != version);
    }
    return generation;
}

/// Where a whole delta starts for this world, which may have been saved from its sender along the way.
typedef struct starting_point {
    byte_reader frames; ///< From the head of the first segment to load.
    uint64_t version;   ///< That this segment starts from.
    int64_t generation; ///< Of that version in this world, or -1 where the world was not saved from it.
    bool is_earlier;    ///< That version was saved from this world's.
    bool is_related;    ///< The two have a terrain in common.
    change_story story; ///< Of the first segment from there on that has one.
} starting_point;

/// Whether this world was saved from the delta's sender, or from one of its clients, after the changes had begun.
typedef enum kinship {
    KINSHIP_NONE,
    KINSHIP_POSSIBLE, ///< Their first changes are the same, which may be chance.
    KINSHIP_CERTAIN
} kinship;

static kinship kinship_with(const world_baseline *baseline, const starting_point *start)
{
    kinship closest = KINSHIP_NONE;
    for (size_t i = (size_t)MAX(start->generation, 0); start->story.first_change && i < baseline->ancestors.count;
         i++) {
        const change_story ours = baseline->ancestors.items[i].story;
        if (ours.first_change == start->story.first_change) {
            const bool is_certain = !ours.first_save || ours.first_save == start->story.first_save;
            closest = MAX(closest, is_certain ? KINSHIP_CERTAIN : KINSHIP_POSSIBLE);
        }
    }
    return closest;
}

static bool has_lineage_in(const loam_world *world, const cJSON *lineages)
{
    bool has = cJSON_GetArraySize(lineages) == 0;
    for (size_t i = 0; !has && i < world->baseline.roster.count; i++) {
        const roster_entry *entry = &world->baseline.roster.items[i];
        has = entry->is_base && !entry->parent_id && lists_hash(lineages, entry->identity.lineage);
    }
    return has;
}

static bool consider_segment(const loam_world *world, const cJSON *segment, byte_reader frames, starting_point *start,
                             uint64_t *end, loam_error *error)
{
    const world_baseline *baseline = &world->baseline;
    uint64_t from = 0;
    change_story story;
    if (!lm_hash_from_json(json_member(segment, "from"), &from) ||
        !lm_hash_from_json(json_member(segment, "to"), end) || !lm_story_restore(segment, &story)) {
        return lm_delta_damaged(error, "a segment has no versions");
    }
    const int64_t generation = generation_of(baseline, from);
    if (!start->frames.next || generation >= MAX(start->generation, 0)) {
        *start = (starting_point){frames, from, generation,
                                  .is_earlier = lists_hash(json_member(segment, "earlier"), baseline->version),
                                  .is_related = has_lineage_in(world, json_member(segment, "lineages"))};
    }
    start->story = start->story.first_change ? start->story : story;
    return true;
}

static bool find_start(const loam_world *world, byte_reader frames, starting_point *start, loam_error *error)
{
    *start = (starting_point){0};
    uint64_t end = 0;
    while (bytes_left(&frames) > 0) {
        const byte_reader here = frames;
        frame next;
        if (!lm_frame_next(&frames, &next, error)) {
            return false;
        }
        cJSON *segment = next.type == FRAME_SEGMENT ? lm_frame_parse(&world->desc.allocator, &next, error) : NULL;
        const bool done =
            next.type != FRAME_SEGMENT || (segment && consider_segment(world, segment, here, start, &end, error));
        cJSON_Delete(segment);
        if (!done) {
            return false;
        }
    }
    if (!start->frames.next) {
        return lm_delta_damaged(error, "it has no segment");
    }
    // The world has all these changes already, unless they lead back to a version that came before their start.
    const int64_t last = generation_of(&world->baseline, end);
    if (last >= MAX(start->generation, 0)) {
        *start = (starting_point){frames, end, .generation = last};
    }
    if (start->generation >= 0) {
        return true;
    }
    if (!start->is_related) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    "the delta was made from another world: none of the terrains that it started with is in this one");
    }
    if (start->is_earlier && world->baseline.story.first_change && !world->baseline.received_count) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    "the delta starts from a level that was built on this world's base; once this world's level is "
                    "built, call loam_delta_set_base");
    }
    return !start->is_earlier ||
           FAIL(error, LOAM_ERROR_ARGUMENT,
                "the delta was made from a later version of this world; update this one, or if the sender has "
                "restarted from "
                "its own save, have it call loam_delta_set_serving before it saves");
}

typedef struct reverting {
    loading *work;
    loam_error *error;
} reverting;

static bool revert_terrain(void *context, terrain *land)
{
    loading *work = ((const reverting *)context)->work;
    loam_error *error = ((const reverting *)context)->error;
    const terrain_baseline *baseline = &land->baseline;
    return lm_is_own_terrain(land) ||
           (lm_revert_chunks(work, land, work->drops_own_edits, error) &&
            (land->parent_id || !baseline->received.properties ||
             lm_load_whole_description(work, land, lm_base_properties(land), baseline->biomes, error)) &&
            (!baseline->is_received || lm_draft_set_presence(&work->edit, land, false, error)));
}

// Drafts the way back to the base from all that earlier deltas brought.
static bool revert_deltas(loading *work, loam_error *error)
{
    loam_world *world = work->edit.world;
    bool done = true;
    for (size_t i = 0; done && i < world->baseline.roster.count; i++) {
        terrain *land = world->baseline.roster.items[i].set_aside;
        const roster_entry *parent = land && land->parent_id ? lm_roster_find(world, land->parent_id) : NULL;
        const bool has_place = !parent || parent->set_aside || lm_terrain_list_find(world->terrains, parent->id);
        done = !land || !has_place || lm_draft_set_presence(&work->edit, land, true, error);
    }
    return done && lm_visit_terrains(world, &work->edit, revert_terrain, &(reverting){work, error});
}

typedef bool own_edit_visitor(loading *work, terrain *land, const chunk_record *record, loam_error *error);

static bool visit_own_edits(loading *work, own_edit_visitor *visit, loam_error *error)
{
    const terrain_list *list = work->edit.world->terrains;
    for (int32_t i = 0; i < list->count; i++) {
        terrain *land = list->items[i];
        const key_list *keys = &land->baseline.unconfirmed;
        for (size_t k = 0; k < keys->count && !lm_is_own_terrain(land) && lm_draft_has(&work->edit, land); k++) {
            const chunk_record *record = key_map_find(land->baseline.chunks, keys->keys[k]);
            if (!record->is_predicted && !visit(work, land, record, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool revert_own_edit(loading *work, terrain *land, const chunk_record *record, loam_error *error)
{
    return lm_draft_put(&work->edit, land, record->key, record->confirmed, error);
}

// An edit that has been undone since leaves nothing to lose.
static bool refuse_own_edit(loading *work, terrain *land, const chunk_record *record, loam_error *error)
{
    const terrain_change *drafted = lm_draft_find(&work->edit, land);
    if (drafted && key_map_find(drafted->chunks, record->key)) {
        return true;
    }
    return ready_page(land, record->key)->hash == record->confirmed->hash
               ? lm_draft_put(&work->edit, land, record->key, record->base, error)
               : FAIL(error, LOAM_ERROR_ARGUMENT,
                      "terrain %u has edits of its own, which the delta would not replace; open the world again, or "
                      "make "
                      "them part of its base with loam_delta_set_base, or make them with loam_delta_set_predicting on",
                      land->id);
}

// Caves that this world dug for itself go when its digging is taken back.
static bool remove_own_caves(loading *work, loam_error *error)
{
    const terrain_list *list = work->edit.world->terrains;
    bool done = true;
    for (int32_t i = 0; done && i < list->count; i++) {
        terrain *land = list->items[i];
        done = !land->parent_id || land->baseline.base_id || land->baseline.is_received || lm_is_own_terrain(land) ||
               lm_draft_version(&work->edit, land) != 0 || lm_draft_set_presence(&work->edit, land, false, error);
    }
    return done;
}

static bool ends_as_sender(const loading *work, const delta_head *head, bool checks_description)
{
    const loam_world *world = work->edit.world;
    const bool follows = lists_hash(json_member(head->json, "follows"), world->baseline.received_description);
    for (int32_t with_own = 0; with_own < 2; with_own++) {
        const world_hashes ours = lm_world_hashes(world, &work->edit, with_own);
        if ((head->has_area || ours.ground == head->hashes.ground) &&
            (!checks_description || follows || ours.description == head->hashes.description)) {
            return true;
        }
    }
    return false;
}

static void start_again(loading *work)
{
    loam_world *world = work->edit.world;
    lm_receipts_end(work, false);
    lm_report_free(&world->desc.allocator, &work->report);
    lm_draft_clear(&work->side);
    lm_draft_clear(&work->edit);
    work->edit.cause = CAUSE_DELTA;
    work->land = work->own_caves = NULL;
}

static bool draft_segments(loading *work, const delta_head *head, byte_reader frames, loam_error *error)
{
    bool done = revert_deltas(work, error) && remove_own_caves(work, error);
    while (done && bytes_left(&frames) > 0) {
        frame segment;
        done = lm_frame_next(&frames, &segment, error) && lm_load_frames(work, &frames, error);
    }
    return done && (head->has_area || visit_own_edits(work, refuse_own_edit, error)) &&
           lm_draft_settle(&work->edit, error);
}

static bool draft_whole(loading *work, const delta_head *head, uint64_t *first_change, loam_error *error)
{
    const world_baseline *baseline = &work->edit.world->baseline;
    starting_point start;
    if (!find_start(work->edit.world, head->frames, &start, error)) {
        return false;
    }
    *first_change = start.story.first_change;
    work->drops_own_edits = head->replaces;
    work->is_other_version = start.version != baseline->version;
    work->is_rebuilt = start.generation < 0;
    // A world that was saved from the sender in mid-play has some of these changes, which must not be added twice.
    const kinship kin = work->is_other_version ? kinship_with(baseline, &start) : KINSHIP_NONE;
    work->policy = kin == KINSHIP_NONE ? MERGE_PREVAIL : MERGE_OVERWRITE;
    bool done = draft_segments(work, head, start.frames, error);
    if (done && kin == KINSHIP_POSSIBLE && !ends_as_sender(work, head, true)) {
        start_again(work);
        work->policy = MERGE_PREVAIL;
        done = lm_predictions_revert(&work->edit, error) && draft_segments(work, head, start.frames, error);
    }
    const bool must_match = !work->is_other_version || head->replaces || work->policy == MERGE_OVERWRITE;
    return done &&
           (!must_match || ends_as_sender(work, head, false) ||
            FAIL(error, LOAM_ERROR_ARGUMENT, "this world would not end up as the delta's, since %s; open the world %s",
                 !work->is_other_version ? "it has changes of its own"
                 : head->replaces        ? "it is another version of it"
                                         : "it holds a part of the delta's changes and others too",
                 !work->is_other_version ? "again" : "that the sender started from"));
}

static bool is_not_own_edit(loading *work, terrain *land, const chunk_record *record, loam_error *error)
{
    (void)work;
    (void)land;
    (void)record;
    (void)error;
    return false;
}

// The world's own edits may be the sender's, replayed, and then the update fits on top of them. If not, they go.
static bool draft_update(loading *work, const delta_head *head, loam_error *error)
{
    work->is_update = true;
    work->policy = MERGE_PREVAIL;
    const bool has_own_edits = !head->has_area && !visit_own_edits(work, is_not_own_edit, NULL);
    for (int32_t attempt = 0; attempt <= has_own_edits; attempt++) {
        byte_reader frames = head->frames;
        if (attempt > 0) {
            start_again(work);
        }
        if ((attempt > 0 && !(lm_predictions_revert(&work->edit, error) &&
                              visit_own_edits(work, revert_own_edit, error) && remove_own_caves(work, error))) ||
            !lm_load_frames(work, &frames, error) || !lm_draft_settle(&work->edit, error)) {
            return false;
        }
        if (work->report.conflicts.count == 0 && ends_as_sender(work, head, true)) {
            return true;
        }
    }
    return FAIL(
        error, LOAM_ERROR_ARGUMENT,
        "this world would not end up as the delta's: it has missed a delta, or is another world or another version "
        "of it; ask for a whole delta");
}

static bool was_applied(const world_baseline *baseline, uint64_t checksum)
{
    bool was = false;
    for (int32_t i = 0; i < RECENT_DELTAS; i++) {
        was = was || baseline->received_checksums[i] == checksum;
    }
    return was;
}

static void note_receipt(loading *work, const delta_head *head, uint64_t first_change)
{
    loam_world *world = work->edit.world;
    world_baseline *baseline = &world->baseline;
    const terrain_list *list = world->terrains;
    for (int32_t i = 0; i < list->count; i++) {
        lm_baseline_confirm(list->items[i], head->has_area ? &work->edit : NULL);
    }
    if (first_change) {
        baseline->story = (change_story){.first_change = first_change};
        baseline->is_story_received = true;
    }
    baseline->received_description = head->hashes.description;
    if (!head->has_area || !head->revision) {
        baseline->received_revision = head->revision;
        baseline->received_checksums[baseline->received_count++ % RECENT_DELTAS] = head->checksum;
    }
}

// Publishes the report before the commit, since nothing may fail after it.
static bool load(loading *work, const delta_head *head, loam_merge **merge, loam_error *error)
{
    loam_world *world = work->edit.world;
    const loam_allocator *allocator = &world->desc.allocator;
    if (head->revision && head->revision < world->baseline.received_revision && !head->has_area) {
        return (was_applied(&world->baseline, head->checksum) ||
                FAIL(error, LOAM_ERROR_ARGUMENT,
                     "the delta is older than one that this world has had; if its sender has restarted, ask for a "
                     "whole delta")) &&
               (!merge || (*merge = lm_report_publish(allocator, &work->report, error)));
    }
    uint64_t first_change = 0;
    lm_hash_from_json(json_member(head->json, "story"), &first_change);
    const bool is_drafted =
        lm_predictions_revert(&work->edit, error) && (!head->json      ? lm_load_format1(work, head->frames, error)
                                                      : head->revision ? draft_update(work, head, error)
                                                                       : draft_whole(work, head, &first_change, error));
    if (!is_drafted || !lm_draft_settle(&work->edit, error) || !lm_draft_prune(&work->edit, error) ||
        (merge && !(*merge = lm_report_publish(allocator, &work->report, error))) ||
        (work->edit.changes && !lm_draft_commit(&work->edit, error))) {
        return false;
    }
    lm_receipts_end(work, true);
    note_receipt(work, head, first_change);
    prediction *pending = lm_predictions_take(world);
    lm_predictions_repeat(world, pending, head->answered);
    lm_predictions_release(world, pending);
    lm_report_log(&world->desc.log, &work->report);
    return true;
}

static bool apply(loam_world *world, const void *bytes, size_t size, loam_merge **merge, loam_error *error)
{
    delta_head head = {0};
    bool done = lm_world_given(world, error) && read_head(&world->desc.allocator, bytes, size, &head, error) &&
                lm_world_begin_writing(world, error);
    if (done) {
        loading work = {.edit = {.world = world, .cause = CAUSE_DELTA},
                        .area = head.has_area ? &head.area : NULL,
                        .side.world = world};
        done = load(&work, &head, merge, error);
        start_again(&work);
        lm_world_end_writing(world);
    }
    cJSON_Delete(head.json);
    return done;
}

bool loam_delta_apply(loam_world *world, const void *bytes, size_t size, loam_error *error)
{
    return apply(world, bytes, size, NULL, error);
}

loam_merge *loam_delta_merge(loam_world *world, const void *bytes, size_t size, loam_error *error)
{
    loam_merge *merge = NULL;
    if (apply(world, bytes, size, &merge, error)) {
        return merge;
    }
    loam_merge_destroy(merge);
    return NULL;
}
