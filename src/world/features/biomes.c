#include "world/features/biomes.h"

#include "base/error.h"
#include "base/fields/fields_json.h"
#include "base/hash.h"
#include "base/text/json.h"
#include "world/terrain.h"

#include <assert.h>
#include <stdlib.h>

#define DEFAULT_FEATHER 0.3

static const loam_field fields[] = {
    {TEXT_FIELD(loam_biome_region, biome), .help = "forest, lake, mountain, hills, path, or a name of your own"},
    {NUMBER_FIELD(loam_biome_region, centre, -FARTHEST_PLACE, FARTHEST_PLACE), .unit = "m"},
    {NUMBER_FIELD(loam_biome_region, radius, 1e-6, FARTHEST_PLACE), .unit = "m", .help = "The weight is full to here"},
    {NUMBER_FIELD(loam_biome_region, feather, 0, FARTHEST_PLACE), .initial = {NAN}, .optional = true, .unit = "m",
     .help = "How far beyond the radius it fades; by default 0.3 of the radius"},
    {NUMBER_FIELD(loam_biome_region, density, 0, 1), .initial = {1}, .help = "The full weight"},
    {SEED_FIELD(loam_biome_region, id)},
};

static const loam_fields table = FIELD_TABLE(loam_biome_region, fields);

const loam_fields *loam_biome_region_fields(void)
{
    return &table;
}

loam_biome_region loam_biome_region_of(const char *biome, double x, double z, double radius)
{
    loam_biome_region disc = {.centre = {x, z}, .radius = radius, .feather = NAN, .density = 1};
    // A name that is too long is left unterminated, so that the later check rejects it.
    memcpy(disc.biome, biome ? biome : "", biome ? strnlen(biome, sizeof disc.biome) : 0);
    return disc;
}

double loam_biome_region_weight(const loam_biome_region *disc, double x, double z)
{
    const double feather = isnan(disc->feather) ? DEFAULT_FEATHER * disc->radius : disc->feather;
    const double across = x - disc->centre.x;
    const double down = z - disc->centre.z;
    const double beyond = sqrt(across * across + down * down) - disc->radius;
    if (beyond <= 0 || beyond >= feather) {
        return beyond <= 0 ? disc->density : 0;
    }
    const double left = 1 - beyond / feather;
    return disc->density * left * left * (3 - 2 * left);
}

static bool accept_region(loam_biome_region *disc, loam_error *error)
{
    if (!loam_fields_check(&table, disc, error)) {
        return false;
    }
    disc->feather = isnan(disc->feather) ? DEFAULT_FEATHER * disc->radius : disc->feather;
    return disc->biome[0] || FAIL(error, LOAM_ERROR_ARGUMENT, "a region's biome needs a name, such as forest");
}

uint64_t lm_biome_hash(const loam_biome_region *disc)
{
    // Adding zero turns -0 into +0, so that both hash alike.
    const double numbers[] = {disc->centre.x + 0.0, disc->centre.z + 0.0, disc->radius, disc->feather + 0.0,
                              disc->density + 0.0};
    return lm_hash(numbers, sizeof numbers, lm_hash(disc->biome, strlen(disc->biome), 0));
}

// An empty list with no references.
static biome_list *list_with_room(loam_world *world, int32_t room, loam_error *error)
{
    const size_t size = sizeof(biome_list) + (size_t)room * BIOME_REGION_BYTES;
    return lm_allocate_zeroed(&world->desc.allocator, 1, size, error);
}

void lm_biomes_copy_from(const biome_list *list, int32_t first, loam_biome_region *regions, int32_t capacity)
{
    for (; biome_count(list) > first; list = list->older) {
        const int32_t start = biome_count(list->older) - first;
        assert(start >= 0);
        for (int32_t i = 0; i < list->count && start + i < capacity; i++) {
            regions[start + i] = list->regions[i];
        }
    }
}

// Finishes a new list whose own regions are written: links it to `older`, and builds its hash and spatial index.
static biome_list *sealed(loam_world *world, biome_list *list, biome_list *older)
{
    lm_biomes_assign(world, &list->older, older);
    list->total = biome_count(older) + list->count;
    list->hash = older ? older->hash : 0;
    list->tree = (rect_tree){(rect_entry *)(list->regions + list->count), (size_t)list->count};
    for (size_t i = 0; i < list->tree.count; i++) {
        const loam_biome_region *disc = &list->regions[i];
        list->hash += lm_biome_hash(disc);
        const double reach = disc->radius + disc->feather;
        const double slack = 1e-12 * (reach + fabs(disc->centre.x) + fabs(disc->centre.z));
        list->tree.entries[i] =
            (rect_entry){.bounds = rect_widened((loam_rect){disc->centre, disc->centre}, reach + slack), .item = i};
    }
    lm_rect_tree_sort(list->tree);
    lm_rect_tree_build(list->tree);
    return list;
}

void lm_biomes_assign(loam_world *world, biome_list **holder, biome_list *list)
{
    biome_list *former = *holder;
    if (list) {
        list->references++;
    }
    assert(!former || former->references > 0);
    *holder = list;
    while (former && --former->references == 0) {
        biome_list *older = former->older;
        lm_retire_block(world, &former->retiree);
        former = older;
    }
}

bool lm_biomes_give(terrain *land, const loam_biome_region *regions, int32_t count, loam_error *error)
{
    if (count < 0 || (count > 0 && !regions)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "region_count is %d, and that many regions are not given", count);
    }
    biome_list *list = count > 0 ? list_with_room(land->world, count, error) : NULL;
    if (!list) {
        return count == 0;
    }
    list->references = 1;
    land->biomes = list;
    for (; list->count < count; list->count++) {
        loam_biome_region *disc = &list->regions[list->count];
        *disc = regions[list->count];
        disc->id = ++land->last_biome_id;
        if (!accept_region(disc, error)) {
            lm_error_prefix(error, "region %u", disc->id);
            return false;
        }
    }
    sealed(land->world, list, NULL);
    return true;
}

biome_list *lm_biomes_with(loam_world *world, biome_list *old, loam_biome_region disc, loam_error *error)
{
    // Like carries in a binary counter, the new list absorbs each older list that is no larger than itself.
    biome_list *shared = old;
    int32_t count = 1;
    for (; shared && shared->count <= count; shared = shared->older) {
        count += shared->count;
    }
    biome_list *list = accept_region(&disc, error) ? list_with_room(world, count, error) : NULL;
    if (!list) {
        return NULL;
    }
    lm_biomes_copy_from(old, biome_count(shared), list->regions, count);
    list->regions[count - 1] = disc;
    list->count = count;
    return sealed(world, list, shared);
}

biome_list *lm_biomes_without(loam_world *world, const biome_list *old, biome_test *test, const void *context,
                              int32_t *removed, loam_error *error)
{
    biome_list *shared = NULL;
    *removed = 0;
    for (const biome_list *part = old; part; part = part->older) {
        for (int32_t i = 0; i < part->count; i++) {
            if (test(context, &part->regions[i])) {
                ++*removed;
                shared = part->older;
            }
        }
    }
    const int32_t count = biome_count(old) - biome_count(shared);
    biome_list *list = *removed > 0 ? list_with_room(world, count, error) : NULL;
    if (!list) {
        return NULL;
    }
    lm_biomes_copy_from(old, biome_count(shared), list->regions, count);
    for (int32_t i = 0; i < count; i++) {
        if (!test(context, &list->regions[i])) {
            list->regions[list->count++] = list->regions[i];
        }
    }
    return sealed(world, list, shared);
}

int lm_biome_compare_ids(const void *first, const void *second)
{
    const uint32_t a = ((const loam_biome_region *)first)->id;
    const uint32_t b = ((const loam_biome_region *)second)->id;
    return (a > b) - (a < b);
}

const loam_biome_region *lm_biome_find(const biome_list *list, uint32_t id)
{
    const loam_biome_region wanted = {.id = id}, *found = NULL;
    for (; list && !found; list = list->older) {
        found = bsearch(&wanted, list->regions, (size_t)list->count, sizeof wanted, lm_biome_compare_ids);
    }
    return found;
}

biome_list *lm_biomes_create(loam_world *world, const loam_biome_region *regions, int32_t count, loam_error *error)
{
    biome_list *list = list_with_room(world, count, error);
    for (; list && list->count < count; list->count++) {
        list->regions[list->count] = regions[list->count];
    }
    if (list) {
        qsort(list->regions, (size_t)count, sizeof list->regions[0], lm_biome_compare_ids);
    }
    return list ? sealed(world, list, NULL) : NULL;
}

void lm_biomes_copy(const biome_list *list, const biome_list *older, loam_biome_region *regions)
{
    lm_biomes_copy_from(list, biome_count(older), regions, INT32_MAX);
}

bool lm_biome_from_json(const cJSON *object, loam_biome_region *disc, loam_error *error)
{
    lm_fields_reset(&table, disc);
    return lm_fields_from_object(&table, disc, object, error) && accept_region(disc, error) &&
           ((disc->id > 0 && disc->id <= LAST_BIOME_ID) ||
            FAIL(error, LOAM_ERROR_ARGUMENT, "the ids of biome regions must rise, from 1 to %d", LAST_BIOME_ID));
}

cJSON *lm_biomes_to_json(const biome_list *list)
{
    cJSON *array = list ? lm_biomes_to_json(list->older) : cJSON_CreateArray();
    for (int32_t i = 0; list && i < list->count; i++) {
        if (!lm_json_add(array, NULL, lm_fields_to_object(&table, &list->regions[i]))) {
            cJSON_Delete(array);
            return NULL;
        }
    }
    return array;
}

biome_list *lm_biomes_from_json(loam_world *world, const cJSON *array, loam_error *error)
{
    const bool is_list = !array || cJSON_IsArray(array) || FAIL(error, LOAM_ERROR_ARGUMENT, "biomes must be a list");
    biome_list *list = is_list ? list_with_room(world, cJSON_GetArraySize(array), error) : NULL;
    uint32_t last_id = 0;
    for (const cJSON *item = list && array ? array->child : NULL; item; item = item->next) {
        loam_biome_region *disc = &list->regions[list->count++];
        if (!lm_biome_from_json(item, disc, error) ||
            !(disc->id > last_id || FAIL(error, LOAM_ERROR_ARGUMENT, "the ids of biome regions must rise"))) {
            lm_release(&world->desc.allocator, list);
            return NULL;
        }
        last_id = disc->id;
    }
    return list ? sealed(world, list, NULL) : NULL;
}
