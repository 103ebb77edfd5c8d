// loam_batch_get_result: what a batch changed, found by comparing its chunks before and after.
#include "tools/command/batch.h"
#include "tools/command/kind_editing.h"

static bool list_terrain(const terrain_change *changes, change_list *list, loam_error *error)
{
    const terrain *land = changes->land;
    const chunk_change *change = NULL;
    FOR_EACH_IN_MAP (change, changes->chunks) {
        reader scope = reader_begin(land->world);
        const chunk *before = page_chunk(&scope, land, change->key, change->before, error);
        const chunk *after = before ? page_chunk(&scope, land, change->key, change->after, error) : NULL;
        if (after) {
            list->result.chunks += before->hash != after->hash;
            lm_kind_editing(land)->list_changes(land, change->key, before, after, list);
        }
        reader_end(&scope);
        if (!after) {
            return false;
        }
    }
    return true;
}

bool loam_batch_get_result(const loam_batch *batch, loam_batch_result *result, loam_sample_change *changes,
                           int64_t capacity, loam_error *error)
{
    change_list list = {.changes = changes, .capacity = changes && capacity > 0 ? (uint64_t)capacity : 0};
    bool done = batch_given(batch, error);
    for (const terrain_change *next = done ? batch->applied : NULL; done && next; next = next->next) {
        done = list_terrain(next, &list, error);
    }
    if (done && result) {
        *result = list.result;
    }
    return done;
}
