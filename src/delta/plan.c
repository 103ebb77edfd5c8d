#include "delta/plan.h"

#include "base/text/json.h"
#include "store/manifest.h"
#include "world/baseline/version_json.h"
#include "world/properties/assets.h"

#include <loam/assets.h>

#include <assert.h>

enum {
    /// A segment names this many of its base's terrains, and of the versions before it.
    MOST_NAMED = 8
};

void lm_plan_free(delta_plan *plan)
{
    for (size_t i = 0; i < plan->frames.count; i++) {
        const planned_frame *planned = &plan->frames.items[i];
        cJSON_free(planned->text);
        lm_page_release(plan->world, planned->chunk.before);
        lm_page_release(plan->world, planned->chunk.after);
        lm_terrain_release(planned->land);
    }
    lm_release(&plan->world->desc.allocator, plan->frames.items);
    *plan = (delta_plan){.world = plan->world};
}

static bool add_text(delta_plan *plan, frame_type type, char *text, loam_error *error)
{
    const bool done = (text || plan_out_of_memory(error)) && ARRAY_ADD(&plan->world->desc.allocator, &plan->frames,
                                                                       ((planned_frame){type, .text = text}), error);
    if (!done) {
        cJSON_free(text);
    }
    return done;
}

bool lm_plan_add_json(delta_plan *plan, frame_type type, cJSON *object, bool is_whole, loam_error *error)
{
    char *text = is_whole ? cJSON_PrintUnformatted(object) : NULL;
    cJSON_Delete(object);
    return add_text(plan, type, text, error);
}

bool lm_plan_add_asset(delta_plan *plan, const char *name, loam_error *error)
{
    for (size_t i = plan->frames.count; i-- > 0 && plan->frames.items[i].type == FRAME_ASSET;) {
        if (lm_asset_hash(plan->frames.items[i].text) == lm_asset_hash(name)) {
            return true;
        }
    }
    char *copy = cJSON_malloc(strlen(name) + 1);
    return add_text(plan, FRAME_ASSET, copy ? memcpy(copy, name, strlen(name) + 1) : NULL, error);
}

bool lm_plan_add_chunk(delta_plan *plan, frame_type type, terrain *land, chunk_source source, loam_error *error)
{
    assert(source.after && source.key.level == 0 && source.part_count <= RECENT_CHANGES);
    if (!ARRAY_ADD(&plan->world->desc.allocator, &plan->frames, ((planned_frame){type, NULL, land, source}), error)) {
        return false;
    }
    land->references++;
    lm_page_retain(plan->world, source.before);
    lm_page_retain(plan->world, source.after);
    plan->chunks++;
    return true;
}

// An update has no way to say that a terrain of the base has come back, or has been resized.
bool lm_can_update(const loam_world *world, uint64_t since)
{
    const terrain_list *list = world->terrains;
    bool can = since >= world->baseline.revision && since <= world->revision;
    for (int32_t i = 0; can && i < list->count; i++) {
        can = !list->items[i]->baseline.base_id || list->items[i]->baseline.arrival_revision <= since;
    }
    return can;
}

static double largest_base_area(const world_baseline *baseline)
{
    double largest = 0;
    for (size_t i = 0; i < baseline->roster.count; i++) {
        const roster_entry *entry = &baseline->roster.items[i];
        largest = entry->parent_id ? largest : MAX(largest, entry->area);
    }
    return largest;
}

bool lm_plan_segment(delta_plan *plan, uint64_t version, loam_error *error)
{
    const world_baseline *baseline = &plan->world->baseline;
    cJSON *head = cJSON_CreateObject();
    bool done = lm_json_add(head, "from", lm_hash_to_json(baseline->version)) &&
                lm_json_add(head, "to", lm_hash_to_json(version)) && lm_story_save(baseline->story, head);
    cJSON *lineages = done ? cJSON_AddArrayToObject(head, "lineages") : NULL;
    cJSON *earlier = lineages ? cJSON_AddArrayToObject(head, "earlier") : NULL;
    done = earlier != NULL;
    // Two unrelated game levels may well share a small flat terrain, so only the large terrains identify the world.
    const double least_area = largest_base_area(baseline) / 4;
    for (size_t i = 0, named = 0; done && i < baseline->roster.count && named < MOST_NAMED; i++) {
        const roster_entry *entry = &baseline->roster.items[i];
        if (entry->is_base && !entry->parent_id && entry->area >= least_area) {
            done = lm_json_add(lineages, NULL, lm_json_number(short_hash(entry->identity.lineage)));
            named++;
        }
    }
    for (size_t i = baseline->ancestors.count - MIN(baseline->ancestors.count, MOST_NAMED);
         done && i < baseline->ancestors.count; i++) {
        done = lm_json_add(earlier, NULL, lm_json_number(short_hash(baseline->ancestors.items[i].version)));
    }
    return lm_plan_add_json(plan, FRAME_SEGMENT, head, done, error);
}

static bool write_asset(const loam_world *world, const char *name, frame_writer *writer, loam_error *error)
{
    const int64_t size = lm_frame_flush(writer, error) ? loam_asset_read(world, name, NULL, 0, error) : -1;
    uint8_t *bytes = size >= 0 ? lm_frame_begin(writer, (size_t)size, error) : NULL;
    if (!bytes || loam_asset_read(world, name, bytes, (size_t)size, error) < 0) {
        return false;
    }
    lm_frame_end(writer, FRAME_ASSET, bytes + size);
    return true;
}

bool lm_plan_write(const delta_plan *plan, size_t index, frame_writer *writer, loam_error *error)
{
    assert(index < plan->frames.count);
    const planned_frame *planned = &plan->frames.items[index];
    switch (planned->type) {
    case FRAME_ASSET:
        return write_asset(plan->world, planned->text, writer, error);
    case FRAME_GROUND:
        return lm_ground_write(writer, planned->land, planned->chunk.key, planned->chunk.after, error);
    case FRAME_CHANGES:
        return lm_record_write(writer, planned->land, &planned->chunk, error);
    default:
        return lm_frame_write(writer, planned->type, planned->text, strlen(planned->text) + 1, error);
    }
}
