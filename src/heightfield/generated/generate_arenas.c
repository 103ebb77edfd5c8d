// Listing arenas, and the areas that listings cover. Where arenas lie follows from the settings alone.
#include "base/error.h"
#include "base/maths/rect.h"
#include "generate/v1/arenas.h"
#include "heightfield/generated/generate.h"
#include "heightfield/samples.h"

typedef struct arena_listing {
    const terrain *land;
    const landform *form;
    const loam_rect *area;
    loam_transform transform;
    loam_arena *arenas;
    int32_t capacity, count;
    bool failed;
    loam_error *error;
} arena_listing;

static void list_arena(void *context, const clearing *disc)
{
    arena_listing *list = context;
    const grid *shape = &list->land->grid;
    loam_vec3 local = {disc->centre.x + list->form->centre.x, 0, disc->centre.z + list->form->centre.z};
    if (list->failed || !disc->is_arena ||
        !lm_listing_holds(list->land, list->area, (loam_vec2){local.x, local.z},
                          loam_to_world(&list->transform, local))) {
        return;
    }
    if (list->count < list->capacity) {
        const loam_window nearest = {floor_to_int((local.x - shape->corner.x) / shape->cell.x + 0.5),
                                     floor_to_int((local.z - shape->corner.z) / shape->cell.z + 0.5), 1, 1};
        float height = 0;
        list->failed = !lm_window_check(nearest, 0, list->error) ||
                       !lm_samples_read(list->land, NULL, LOAM_CHANNEL_HEIGHT, 0, nearest, &height, list->error);
        local.y = height;
        list->arenas[list->count] =
            (loam_arena){.centre = loam_to_world(&list->transform, local), .radius = disc->radius};
    }
    list->count++;
}

static bool list_arenas(arena_listing *list)
{
    const generated *made = list->land->generated;
    loam_generate_desc desc = made ? made->desc : loam_generate_defaults();
    // The caller's shape takes a flat one's defaults, and has no say in where arenas lie.
    desc.shape = desc.function.name ? LOAM_SHAPE_FLAT : desc.shape;
    desc.function = desc.after = (loam_function){0};
    landform form;
    loam_rect local;
    const double widest =
        4096 * (desc.wrap ? fmin(desc.arena_spacing, fmin(desc.size.x, desc.size.z)) : desc.arena_spacing);
    if (!lm_listing_area(list->land, list->area, widest, &local, list->error) ||
        !lm_landform_prepare(&desc, &(loam_log){0}, &form, list->error)) {
        return false;
    }
    list->form = &form;
    if (local.min.x <= local.max.x && local.min.z <= local.max.z) {
        const loam_rect metres = {{local.min.x - form.centre.x, local.min.z - form.centre.z},
                                  {local.max.x - form.centre.x, local.max.z - form.centre.z}};
        lm_visit_clearings(&form, metres, 1, list_arena, list);
    }
    list->form = NULL;
    return !list->failed;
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
