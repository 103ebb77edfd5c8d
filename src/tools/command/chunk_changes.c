// Comparing two versions of a chunk sample by sample, for a batch's result.
#include "heightfield/samples.h"
#include "tools/command/kind_editing.h"
#include "voxel/voxel_chunk.h"

// Reads a channel's value at a sample. Returns false for a sample that a coarse channel does not store.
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

void lm_heightfield_list_changes(const terrain *land, loam_chunk_key key, const chunk *before, const chunk *after,
                                 change_list *list)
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
}

// Voxels are only counted, since a loam_sample_change has no y.
void lm_voxel_list_changes(const terrain *land, loam_chunk_key key, const chunk *before, const chunk *after,
                           change_list *list)
{
    (void)land;
    (void)key;
    list->result.samples += lm_voxel_differences(as_voxels(before), as_voxels(after));
}
