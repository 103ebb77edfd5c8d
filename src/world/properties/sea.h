// The one rule for whether a terrain has a sea. Queries, scatter and every renderer go by it.
#pragma once

#include "world/terrain.h"

/// Whether ground of this terrain that lies below `look.sea_level` is under the sea.
static inline bool is_flooded_by_sea(const terrain *land, const placement *placed)
{
    const loam_sea sea = placed->properties.water.sea;
    // Caves follow their heightfield, whose properties they share.
    const bool is_open_land = !land->kind->is_volumetric || land->parent_id;
    return sea == LOAM_SEA_AUTO ? is_open_land && !placed->is_tilted : sea != LOAM_SEA_NONE;
}

/// How far that sea reaches, for land whose lowest local height is `low`. It is never LOAM_SEA_AUTO.
static inline loam_sea sea_of(const terrain *land, const placement *placed, double low)
{
    const loam_properties *properties = &placed->properties;
    const bool stays_dry = properties->water.sea == LOAM_SEA_AUTO &&
                           (land->parent_id || properties->position.y + low >= properties->look.sea_level);
    if (stays_dry || !is_flooded_by_sea(land, placed)) {
        return LOAM_SEA_NONE;
    }
    return properties->water.sea == LOAM_SEA_EDGE && land->grid.domain == LOAM_DOMAIN_BOUNDED ? LOAM_SEA_EDGE
                                                                                              : LOAM_SEA_HORIZON;
}
