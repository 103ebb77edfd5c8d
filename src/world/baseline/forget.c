// Freeing what a terrain's baseline has recorded.
#include "world/terrain.h"

void lm_baseline_forget(terrain *land)
{
    loam_world *world = land->world;
    terrain_baseline *baseline = &land->baseline;
    const loam_allocator *allocator = &world->desc.allocator;
    chunk_record *record = NULL;
    FOR_EACH_IN_MAP (record, baseline->chunks) {
        lm_page_release(world, record->base);
        lm_page_release(world, record->confirmed);
        lm_release(allocator, record);
    }
    void *const blocks[] = {baseline->chunks,
                            baseline->unconfirmed.keys,
                            baseline->resizes.items,
                            baseline->properties,
                            baseline->received.properties,
                            baseline->changed_properties.items,
                            baseline->changed_biomes.items};
    for (int32_t i = 0; i < COUNT_OF(blocks); i++) {
        lm_release(allocator, blocks[i]);
    }
    lm_biomes_assign(world, &baseline->biomes, NULL);
    lm_biomes_assign(world, &baseline->received.biomes, NULL);
    *baseline = (terrain_baseline){.identity = baseline->identity,
                                   .version = baseline->version,
                                   .first_version = baseline->first_version,
                                   .unconfirmed.allocator = allocator};
}
