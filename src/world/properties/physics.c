#include "world/properties/physics.h"

#include "base/fields/fields.h"

#include <loam/terrain.h>

static const loam_field fields[] = {
    {BOOL_FIELD(loam_physics, enabled), .help = "Whether bodies collide with the terrain"},
    {BOOL_FIELD(loam_physics, scatter), .initial = {1},
     .help = "Whether bodies also collide with its trunks and rocks"},
    {NUMBER_FIELD(loam_physics, friction, 0, 10), .initial = {0.8}, .help = "From 0, like ice, to about 1"},
    {NUMBER_FIELD(loam_physics, restitution, 0, 1), .initial = {0.3}, .help = "How much bodies bounce"},
    {SEED_FIELD(loam_physics, collision_group), .initial = {2},
     .help = "Collision filter: a body's mask must share a bit with this"},
    {SEED_FIELD(loam_physics, collision_mask), .initial = {UINT32_MAX},
     .help = "Collision filter: a body's group must share a bit with this"},
};

const loam_fields lm_physics_fields = FIELD_TABLE(loam_physics, fields);
