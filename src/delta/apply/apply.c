// Applying a delta: loam_delta_apply and loam_delta_merge. world/baseline/baseline.h explains the terms.
//
// The whole application is one draft:
// 1. Revert all predictions. For a whole delta, also revert all that earlier deltas brought (revert.h), and choose the
//    segment to start from (starting_point.h).
// 2. Load the frames (delta_load.h).
// 3. Check that the result has the sender's hashes, unless this world is a later version that the delta is merged into.
// 4. Commit, and reapply the predictions that the delta has not answered.
#include "base/error.h"
#include "base/text/json.h"
#include "delta/apply/delta_load.h"
#include "delta/apply/head.h"
#include "delta/apply/revert.h"
#include "delta/apply/starting_point.h"
#include "store/manifest.h"
#include "world/baseline/prediction_replay.h"
#include "world/baseline/recording.h"
#include "world/baseline/version_hashes.h"
#include "world/edit/commit.h"
#include "world/writer.h"

// Whether the draft would give this world the sender's hashes, either with or without the terrains that it added
// itself. A delta with an area cannot match the ground's hash. The description may differ from the sender's if this
// world has missed no delta, since a client may change properties for itself.
static bool ends_as_sender(const delta_load *work, const delta_head *head, bool checks_description)
{
    const loam_world *world = work->edit.world;
    const bool follows = lm_lists_short_hash(json_member(head->json, "follows"), world->baseline.received_description);
    for (int32_t with_own = 0; with_own < 2; with_own++) {
        const world_hashes ours = lm_world_hashes(world, &work->edit, with_own);
        if ((head->has_area || ours.ground == head->hashes.ground) &&
            (!checks_description || follows || ours.description == head->hashes.description)) {
            return true;
        }
    }
    return false;
}

// Discards all that has been drafted, for another attempt or at the end.
static void start_again(delta_load *work)
{
    loam_world *world = work->edit.world;
    lm_receipts_end(work, false);
    lm_report_free(&world->desc.allocator, &work->report);
    lm_draft_clear(&work->side);
    lm_draft_clear(&work->edit);
    work->edit.cause = CAUSE_DELTA;
    work->land = work->own_caves = NULL;
}

static bool draft_segments(delta_load *work, const delta_head *head, byte_reader frames, loam_error *error)
{
    bool done = lm_revert_deltas(work, error) && lm_remove_own_caves(work, error);
    while (done && bytes_left(&frames) > 0) {
        frame segment;
        done = lm_frame_next(&frames, &segment, error) && lm_load_frames(work, &frames, error);
    }
    return done && (head->has_area || lm_refuse_own_edits(work, error)) && lm_draft_run_hooks(&work->edit, error);
}

// Drafts a whole delta. `*first_change` receives its story.
static bool draft_whole(delta_load *work, const delta_head *head, uint64_t *first_change, loam_error *error)
{
    const world_baseline *baseline = &work->edit.world->baseline;
    starting_point start;
    if (!lm_find_starting_point(work->edit.world, head->frames, &start, error)) {
        return false;
    }
    *first_change = start.story.first_change;
    work->drops_own_edits = head->replaces;
    work->is_other_version = start.version != baseline->version;
    work->is_rebuilt = start.generation < 0;
    // A world that was saved from the sender during play already has some of these changes. Adding height differences
    // would count them twice, so the delta's values overwrite the samples instead.
    const shared_history shared = work->is_other_version ? lm_shared_history(baseline, &start) : SHARED_NONE;
    work->policy = shared == SHARED_NONE ? MERGE_PREVAIL : MERGE_OVERWRITE;
    bool done = draft_segments(work, head, start.frames, error);
    // The stories matched only by chance, so the delta is merged after all.
    if (done && shared == SHARED_POSSIBLE && !ends_as_sender(work, head, true)) {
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

// Drafts an update. The world's own edits may be replays of the sender's, and then the update fits on top of them. If
// it does not, a second attempt reverts them first.
static bool draft_update(delta_load *work, const delta_head *head, loam_error *error)
{
    work->is_update = true;
    work->policy = MERGE_PREVAIL;
    const bool has_own_edits = !head->has_area && lm_has_own_edits(work);
    for (int32_t attempt = 0; attempt <= has_own_edits; attempt++) {
        byte_reader frames = head->frames;
        if (attempt > 0) {
            start_again(work);
        }
        if ((attempt > 0 && !(lm_predictions_revert(&work->edit, error) && lm_revert_own_edits(work, error) &&
                              lm_remove_own_caves(work, error))) ||
            !lm_load_frames(work, &frames, error) || !lm_draft_run_hooks(&work->edit, error)) {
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

// Records in the baseline that the delta has been applied.
static void note_receipt(delta_load *work, const delta_head *head, uint64_t first_change)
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

// The report is allocated before the commit, since nothing may fail after it.
static bool load(delta_load *work, const delta_head *head, loam_merge **merge, loam_error *error)
{
    loam_world *world = work->edit.world;
    const loam_allocator *allocator = &world->desc.allocator;
    // An update that is older than the last one is ignored if it is a repeat, and refused otherwise.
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
    if (!is_drafted || !lm_draft_run_hooks(&work->edit, error) || !lm_draft_prune(&work->edit, error) ||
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
    bool done = lm_world_given(world, error) && lm_delta_read_head(&world->desc.allocator, bytes, size, &head, error) &&
                lm_world_begin_writing(world, error);
    if (done) {
        delta_load work = {.edit = {.world = world, .cause = CAUSE_DELTA},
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
