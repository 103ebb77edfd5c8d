// What a batch changed, found by comparing its chunks before and after.
#include "tools/command/batch.h"
#include "voxel/voxel_chunk.h"

typedef struct listing {
    loam_batch_result result;
    loam_sample_change *changes;
    uint64_t capacity;
} listing;

// False for a sample that a coarse channel does not keep.
static bool value_at(const chunk *source, loam_channel channel, int32_t x, int32_t z, loam_sample_value *value)
{
    const plane_info *info = &lm_channels[channel];
    const char *plane = as_heights(source)->planes[channel];
    const size_t index = (size_t)(z >> info->shift) * (size_t)channel_side(channel) + (size_t)(x >> info->shift);
    memcpy(value, plane ? plane + index * info->item_size : info->blank, info->item_size);
    return (x | z) % (1 << info->shift) == 0;
}

static uint32_t differing_channels(const chunk *before, const chunk *after)
{
    uint32_t channels = 0;
    for (loam_channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        const void *old = as_heights(before)->planes[channel];
        const void *new = as_heights(after)->planes[channel];
        channels |= (old && new ? memcmp(old, new, channel_size(channel)) != 0 : old != new) ? CHANNEL_BIT(channel) : 0;
    }
    return channels;
}

static void list_chunk(const terrain *land, loam_chunk_key key, const chunk *before, const chunk *after, listing *list)
{
    const loam_extent own = lm_grid_own_samples(&land->grid, key);
    const uint32_t channels = differing_channels(before, after);
    for (int32_t i = 0; i < own.x * own.z; i++) {
        const int32_t x = i % own.x;
        const int32_t z = i / own.x;
        const uint64_t earlier = list->result.changes;
        for (uint32_t left = channels; left; left &= left - 1) {
            loam_sample_change change = {.terrain = {land->id},
                                         .channel = (loam_channel)__builtin_ctz(left),
                                         .x = (int64_t)key.x * CHUNK_CELLS + x,
                                         .z = (int64_t)key.z * CHUNK_CELLS + z};
            if (value_at(before, change.channel, x, z, &change.before) &&
                value_at(after, change.channel, x, z, &change.after) &&
                memcmp(&change.before, &change.after, lm_channels[change.channel].item_size) != 0 &&
                list->result.changes++ < list->capacity) {
                list->changes[list->result.changes - 1] = change;
            }
        }
        list->result.samples += list->result.changes > earlier;
    }
    list->result.chunks += before->hash != after->hash;
}

static bool list_terrain(const terrain_change *changes, listing *list, loam_error *error)
{
    const terrain *land = changes->land;
    const chunk_change *change = NULL;
    FOR_EACH_IN_MAP (change, changes->chunks) {
        reader scope = reader_begin(land->world);
        const chunk *before = page_chunk(&scope, land, change->key, change->before, error);
        const chunk *after = before ? page_chunk(&scope, land, change->key, change->after, error) : NULL;
        if (after && land->kind->id == LOAM_KIND_VOXEL) {
            list->result.chunks += before->hash != after->hash;
            list->result.samples += lm_voxel_differences(as_voxels(before), as_voxels(after));
        } else if (after) {
            list_chunk(land, change->key, before, after, list);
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
    listing list = {.changes = changes, .capacity = changes && capacity > 0 ? (uint64_t)capacity : 0};
    bool done = batch_given(batch, error);
    for (const terrain_change *next = done ? batch->applied : NULL; done && next; next = next->next) {
        done = list_terrain(next, &list, error);
    }
    if (done && result) {
        *result = list.result;
    }
    return done;
}
