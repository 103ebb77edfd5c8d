// Works out the part of a terrain that a listing of arenas or waters covers.
#include "base/error.h"
#include "base/maths/rect.h"
#include "heightfield/generated/generate.h"

static loam_rect whole_of(const grid *shape)
{
    return (loam_rect){
        shape->corner,
        {shape->corner.x + shape->cells.x * shape->cell.x, shape->corner.z + shape->cells.z * shape->cell.z}};
}

bool lm_listing_area(const terrain *land, const loam_rect *area, double widest, loam_rect *local, loam_error *error)
{
    const loam_rect whole = whole_of(&land->grid);
    if (!area) {
        *local = whole;
        return land->grid.domain != LOAM_DOMAIN_ENDLESS ||
               FAIL(error, LOAM_ERROR_ARGUMENT, "endless land has no whole to list; give an area");
    }
    if (!(area->min.x <= area->max.x && area->min.z <= area->max.z)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "an area must be numbers, with its min no greater than its max");
    }
    const loam_transform transform = lm_terrain_transform(land);
    *local = lm_area_to_local(&transform, *area);
    if (land->grid.domain == LOAM_DOMAIN_BOUNDED) {
        *local = rect_overlap(*local, whole);
        return true;
    }
    return fmax(local->max.x - local->min.x, local->max.z - local->min.z) <= widest ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "the area may be at most %.0f m a side on this land; list it in parts",
                widest);
}

bool lm_listing_holds(const terrain *land, const loam_rect *area, loam_vec2 place, loam_vec3 point)
{
    const bool is_clipped = !area || land->grid.domain == LOAM_DOMAIN_BOUNDED;
    return (!is_clipped || rect_has_point(whole_of(&land->grid), place)) &&
           (!area || rect_has_point(*area, (loam_vec2){point.x, point.z}));
}
