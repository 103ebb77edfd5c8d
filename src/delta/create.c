// Making a delta: loam_delta_create. It plans the delta as the world's writer, and then writes the bytes with no lock
// held. baseline.h in world/baseline explains the terms, and apply/apply.c is the receiving side.
#include "base/error.h"
#include "base/text/json.h"
#include "delta/plan_changes.h"
#include "delta/segments.h"
#include "store/manifest.h"
#include "world/baseline/version_hashes.h"
#include "world/writer.h"

#include <loam/delta.h>

enum {
    MOST_SENT_DESCRIPTIONS = 256
};

static const loam_fields no_fields = {.struct_size = sizeof(loam_delta_desc)};

void loam_delta_desc_init(loam_delta_desc *desc, size_t size)
{
    const loam_delta_desc full = {.struct_size = (uint32_t)size, .answered = UINT64_MAX};
    memset(desc, 0, size);
    memcpy(desc, &full, MIN(size, sizeof full));
}

static bool accept_desc(const loam_delta_desc *given, loam_delta_desc *desc, loam_error *error)
{
    if (!lm_options_accept(&no_fields, given, desc, "loam_delta_defaults", error)) {
        return false;
    }
    if (!given || given->struct_size < offsetof(loam_delta_desc, answered) + sizeof desc->answered) {
        desc->answered = UINT64_MAX;
    }
    const loam_rect *area = desc->area;
    return !area || (area->min.x <= area->max.x && area->min.z <= area->max.z) ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "a delta's area must have min <= max, and no NaN");
}

static bool note_sent_description(loam_world *world, uint64_t hash, loam_error *error)
{
    world_baseline *baseline = &world->baseline;
    if (baseline->sent_descriptions.count == MOST_SENT_DESCRIPTIONS) {
        memmove(baseline->sent_descriptions.items, baseline->sent_descriptions.items + 1,
                --baseline->sent_descriptions.count * sizeof(hash_at_revision));
    }
    const size_t count = baseline->sent_descriptions.count;
    baseline->sent_descriptions.count -= count > 0 && baseline->sent_descriptions.items[count - 1].hash == hash;
    return ARRAY_ADD(&world->desc.allocator, &baseline->sent_descriptions, ((hash_at_revision){hash, world->revision}),
                     error);
}

// Adds the members that only an update's head has. "follows" lists the description hashes that were sent from `since`
// on: a receiver that has missed no delta has one of them.
static bool describe_update(const loam_world *world, uint64_t since, cJSON *head)
{
    cJSON *list = lm_json_add(head, "revision", lm_json_number((double)world->revision))
                      ? cJSON_AddArrayToObject(head, "follows")
                      : NULL;
    // A client that joined before the first change learns the story here. After a server's restart, the client has it
    // already.
    const bool starts_story = since < world->baseline.story_revision && world->baseline.segments.count == 0;
    bool done =
        list && (!starts_story || lm_json_add(head, "story", lm_hash_to_json(world->baseline.story.first_change)));
    for (size_t i = 0; done && i < world->baseline.sent_descriptions.count; i++) {
        const hash_at_revision sent = world->baseline.sent_descriptions.items[i];
        done = sent.revision < since || lm_json_add(list, NULL, lm_json_number(short_hash(sent.hash)));
    }
    return done;
}

static bool describe_area(const loam_rect *area, cJSON *head)
{
    const double corners[] = {area->min.x, area->min.z, area->max.x, area->max.z};
    cJSON *list = cJSON_AddArrayToObject(head, "area");
    bool done = true;
    for (int32_t i = 0; done && i < COUNT_OF(corners); i++) {
        done = lm_json_add(list, NULL, lm_json_number(CLAMP(corners[i], -FARTHEST_PLACE, FARTHEST_PLACE)));
    }
    return done;
}

static bool plan_head(delta_plan *plan, const loam_delta_desc *desc, world_hashes hashes, loam_error *error)
{
    cJSON *head = cJSON_CreateObject();
    const bool done = lm_json_add(head, "ground", lm_hash_to_json(hashes.ground)) &&
                      lm_json_add(head, "description", lm_hash_to_json(hashes.description)) &&
                      (!plan->since || describe_update(plan->world, plan->since, head)) &&
                      (plan->since || !desc->since || lm_json_add(head, "replaces", cJSON_CreateTrue())) &&
                      (!desc->area || describe_area(desc->area, head)) &&
                      (desc->answered == UINT64_MAX || lm_json_add(head, "answered", lm_hash_to_json(desc->answered)));
    return lm_plan_add_json(plan, FRAME_HEAD, head, done, error);
}

static bool plan_delta(delta_plan *plan, const loam_delta_desc *desc, name_array *segments, loam_error *error)
{
    loam_world *world = plan->world;
    world_baseline *baseline = &world->baseline;
    // A restarted server has new revision numbers. A client that is at the revision of the save is at the new base.
    const uint64_t since = desc->since && desc->since == baseline->saved_revision ? baseline->revision : desc->since;
    const world_hashes hashes = lm_world_hashes(world, NULL, true);
    plan->since = lm_can_update(world, since) ? since : 0;
    plan->area = desc->area;
    bool done = note_sent_description(world, hashes.description, error) && plan_head(plan, desc, hashes, error) &&
                (plan->since || lm_plan_segment(plan, version_of(hashes), error)) && lm_plan_changes(plan, error);
    for (size_t i = 0; done && !plan->since && i < baseline->segments.count; i++) {
        done = ARRAY_ADD(&world->desc.allocator, segments, baseline->segments.items[i], error);
    }
    if (done) {
        baseline->last_sent_revision = world->revision;
    }
    return done;
}

// The order is: the head, which is the plan's first frame; the segments of earlier runs; and the rest of the plan.
static bool write_delta(const delta_plan *plan, const name_array *segments, frame_writer *writer, loam_error *error)
{
    bool done = lm_buffer_append(writer->allocator, &writer->output, DELTA_MARK, DELTA_MARK_SIZE, error) &&
                lm_plan_write(plan, 0, writer, error) &&
                lm_segments_write(plan->world, segments, plan->area, writer, error);
    for (size_t i = 1; done && i < plan->frames.count; i++) {
        done = lm_plan_write(plan, i, writer, error);
    }
    done = done && lm_frame_flush(writer, error);
    const uint64_t checksum = done ? lm_hash(writer->output.bytes, writer->output.size, 0) : 0;
    return done && lm_buffer_append(writer->allocator, &writer->output, &checksum, sizeof checksum, error);
}

typedef struct owned_delta {
    loam_delta delta;
    loam_allocator allocator;
} owned_delta;

loam_delta *loam_delta_create(loam_world *world, const loam_delta_desc *given, loam_error *error)
{
    loam_delta_desc desc;
    if (!accept_desc(given, &desc, error) || !lm_world_begin_writing(world, error)) {
        return NULL;
    }
    const loam_allocator *allocator = &world->desc.allocator;
    const uint64_t revision = world->revision;
    delta_plan plan = {.world = world};
    name_array segments = {0};
    const bool is_planned = plan_delta(&plan, &desc, &segments, error);
    lm_world_end_writing(world);

    frame_writer writer = {.allocator = allocator};
    owned_delta *owned = is_planned && write_delta(&plan, &segments, &writer, error)
                             ? lm_allocate(allocator, 1, sizeof *owned, error)
                             : NULL;
    if (owned) {
        *owned = (owned_delta){{writer.output.bytes, writer.output.size, revision, plan.chunks}, *allocator};
        writer.output.bytes = NULL;
        lm_note_clients(world);
    }
    lm_frame_writer_free(&writer);
    lm_release(allocator, segments.items);
    lm_plan_free(&plan);
    return owned ? &owned->delta : NULL;
}

void loam_delta_destroy(loam_delta *delta)
{
    if (delta) {
        const loam_allocator allocator = ((owned_delta *)delta)->allocator;
        lm_release(&allocator, delta->bytes);
        lm_release(&allocator, delta);
    }
}
