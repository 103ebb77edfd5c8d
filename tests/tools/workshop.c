#include "workshop.h"
#include "support/edits.h"

workshop workshop_open(plain_field field)
{
    workshop shop = {.world = world_with_budget(0), .field = field};
    shop.land = plain_add(shop.world, &field);
    loam_history_clear(shop.world);
    return shop;
}

void workshop_close(workshop *shop)
{
    loam_world_destroy(shop->world);
    plain_free(&shop->field);
}

void play(const workshop *shop, const char *json)
{
    loam_error error = {0};
    assert_done(try_edits(shop->world, shop->land, json, &error), &error);
}

loam_error refusal(const workshop *shop, const char *json)
{
    const uint64_t revision = loam_world_get_stats(shop->world).revision;
    loam_error error = {0};
    require(!try_edits(shop->world, shop->land, json, &error) &&
            loam_world_get_stats(shop->world).revision == revision);
    return error;
}

void read_back(workshop *shop)
{
    const loam_window all = {0, 0, shop->field.samples.x, shop->field.samples.z};
    require(loam_read_heights(shop->world, shop->land, all, shop->field.heights, NULL));
}

double height(const workshop *shop, double x, double z)
{
    return loam_height_at(shop->world, shop->land, x, z);
}

uint64_t hash_of(const workshop *shop)
{
    return info_of(shop->world, shop->land).hash;
}

double largest_step(const plain_field *field)
{
    float largest = 0;
    for (int32_t z = 0; z < field->samples.z; z++) {
        for (int32_t x = 0; x < field->samples.x; x++) {
            const float here = *plain_at(field, x, z);
            largest = fmaxf(largest,
                            fmaxf(fabsf(*plain_at(field, x + 1, z) - here), fabsf(*plain_at(field, x, z + 1) - here)));
        }
    }
    return largest;
}
