// Lists a generated terrain's arenas. Their places follow from the settings alone, and their heights from the ground as
// it is now.
#include "base/error.h"
#include "base/maths/rect.h"
#include "heightfield/generated/generate.h"
#include "heightfield/samples.h"

typedef struct arena_listing {
    const terrain *land;
    const loam_rect *area;
    loam_transform transform;
    loam_arena *arenas;
    int32_t capacity, count;
    bool failed;
    loam_error *error;
} arena_listing;

static void list_arena(void *context, loam_vec2 centre, double radius)
{
    arena_listing *list = context;
    const grid *shape = &list->land->grid;
    loam_vec3 local = {centre.x, 0, centre.z};
    if (list->failed || !lm_listing_holds(list->land, list->area, centre, loam_to_world(&list->transform, local))) {
        return;
    }
    if (list->count < list->capacity) {
        const loam_window nearest = {floor_to_int((local.x - shape->corner.x) / shape->cell.x + 0.5),
                                     floor_to_int((local.z - shape->corner.z) / shape->cell.z + 0.5), 1, 1};
        float height = 0;
        list->failed = !lm_window_check(nearest, 0, list->error) ||
                       !lm_samples_read(list->land, NULL, LOAM_CHANNEL_HEIGHT, 0, nearest, &height, list->error);
        local.y = height;
        list->arenas[list->count] = (loam_arena){.centre = loam_to_world(&list->transform, local), .radius = radius};
    }
    list->count++;
}

static bool list_arenas(arena_listing *list)
{
    const generated *made = list->land->generated;
    const loam_generate_desc desc = made ? made->desc : loam_generate_defaults();
    const double widest =
        4096 * (desc.wrap ? fmin(desc.arena_spacing, fmin(desc.size.x, desc.size.z)) : desc.arena_spacing);
    loam_rect local;
    if (!lm_listing_area(list->land, list->area, widest, &local, list->error)) {
        return false;
    }
    if (!made || local.min.x > local.max.x || local.min.z > local.max.z) {
        return true;
    }
    return lm_generator_visit_arenas(&desc, local, list_arena, list, list->error) && !list->failed;
}

int32_t loam_arena_list(const loam_world *world, loam_terrain handle, const loam_rect *area, loam_arena *arenas,
                        int32_t capacity, loam_error *error)
{
    terrain *land = lm_terrain_acquire(world, handle, error);
    if (!land) {
        return -1;
    }
    arena_listing list = {.land = land,
                          .area = area,
                          .transform = lm_terrain_transform(land),
                          .arenas = arenas,
                          .capacity = arenas ? capacity : 0,
                          .error = error};
    const bool done = list_arenas(&list);
    lm_terrain_release(land);
    return done ? list.count : -1;
}
