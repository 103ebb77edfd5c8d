#include "delta/area.h"

// Whether [start, end] overlaps [low, high]. With a period above 0, the first span repeats, as it does on a torus.
static bool spans_meet(double period, double start, double end, double low, double high)
{
    const double shift = period > 0 && isfinite(low) ? ceil((low - end) / period) * period : 0;
    return end + shift >= low && (start + shift <= high || (period > 0 && !isfinite(low)));
}

bool lm_chunk_in_area(const terrain *land, loam_chunk_key key, const loam_rect *area)
{
    const placement *placed = land->placement;
    if (!area || placed->is_tilted) {
        return true;
    }
    const grid *shape = &land->grid;
    const loam_rect local = lm_area_to_local(&placed->transform, *area), own = chunk_rect(shape, key);
    const double wraps = shape->domain == LOAM_DOMAIN_TORUS;
    return spans_meet(wraps * shape->cells.x * shape->cell.x, own.min.x, own.max.x, local.min.x, local.max.x) &&
           spans_meet(wraps * shape->cells.z * shape->cell.z, own.min.z, own.max.z, local.min.z, local.max.z);
}
