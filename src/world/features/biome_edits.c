// The functions of biome_edits.h, and the public calls that add, remove and list biome regions.
#include "world/features/biome_edits.h"

#include "base/error.h"
#include "world/edit/commit.h"
#include "world/edit/draft.h"

uint32_t lm_biome_add(draft *edit, terrain *land, const loam_biome_region *given, loam_error *error)
{
    loam_biome_region disc = *given;
    const terrain_change *drafted = lm_draft_find(edit, land);
    disc.id = MAX(land->last_biome_id, drafted ? drafted->last_biome_id : 0) + 1;
    if (disc.id > LAST_BIOME_ID) {
        lm_error_set(error, LOAM_ERROR_UNSUPPORTED, "this terrain has used up its ids for biome regions");
        return 0;
    }
    biome_list *list = lm_biomes_with(edit->world, lm_draft_biomes(edit, land), disc, error);
    return list && lm_draft_set_biomes(edit, land, list, error) ? disc.id : 0;
}

bool lm_biomes_remove(draft *edit, terrain *land, biome_test *test, const void *context, int32_t *removed,
                      loam_error *error)
{
    biome_list *list = lm_biomes_without(edit->world, lm_draft_biomes(edit, land), test, context, removed, error);
    return list ? lm_draft_set_biomes(edit, land, list, error) : *removed == 0;
}

uint32_t loam_biome_add(loam_world *world, loam_terrain handle, const loam_biome_region *disc, loam_error *error)
{
    draft edit;
    if (!(disc || FAIL(error, LOAM_ERROR_ARGUMENT, "the region is NULL")) || !lm_draft_begin(&edit, world, error)) {
        return 0;
    }
    terrain *land = lm_world_find(world, handle, error);
    const uint32_t id = land ? lm_biome_add(&edit, land, disc, error) : 0;
    return lm_draft_end(&edit, id != 0, error) ? id : 0;
}

static bool has_id(const void *context, const loam_biome_region *disc)
{
    return disc->id == *(const uint32_t *)context;
}

bool loam_biome_remove(loam_world *world, loam_terrain handle, uint32_t id, loam_error *error)
{
    draft edit;
    if (!lm_draft_begin(&edit, world, error)) {
        return false;
    }
    terrain *land = lm_world_find(world, handle, error);
    int32_t removed = 0;
    const bool ready = land && lm_biomes_remove(&edit, land, has_id, &id, &removed, error) &&
                       (removed > 0 || FAIL(error, LOAM_ERROR_ARGUMENT, "there is no biome region %u", id));
    return lm_draft_end(&edit, ready, error);
}

int32_t loam_biome_list(const loam_world *world, loam_terrain handle, loam_biome_region *regions, int32_t capacity,
                        loam_error *error)
{
    reader scope;
    const terrain *land = lm_reader_begin_on(&scope, world, handle, error);
    if (!land) {
        return -1;
    }
    const biome_list *list = land->biomes;
    const int32_t count = biome_count(list);
    lm_biomes_copy_from(list, 0, regions, capacity);
    reader_end(&scope);
    return count;
}
