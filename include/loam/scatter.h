// Scatter: the procedural placement of vegetation and rocks. It needs no GPU, and is the same on every machine.
//
// Candidate positions depend only on a rule's settings, and the ground only decides which candidates are used. An edit
// therefore never changes an instance elsewhere.
#ifndef LOAM_SCATTER_H
#define LOAM_SCATTER_H

#include "appearance.h"

typedef struct loam_instance {
    uint64_t id;        ///< Stable while its rule's seed, density and spacing are. Copies on a torus share one id.
    loam_vec3 position; ///< The model's foot in world space, after the rule's `sink`.
    loam_vec3 up;
    float turn; ///< Degrees about `up`.
    float scale;
    uint64_t reserved[2];
} loam_instance;

/// Writes up to `capacity` of the instances that one of a terrain's scatter rules places in `area`, and returns how
/// many there are, or -1. The area is terrain-local, and excludes its maximum edges. Safe from any thread.
LOAM_API int64_t loam_scatter_list(const loam_world *world, loam_terrain terrain, int32_t rule, loam_rect area,
                                   loam_instance *instances, int64_t capacity, loam_error *error);

/// Whether loam_scatter_list could run without waiting for ground to load. If not, that ground is requested.
LOAM_API bool loam_scatter_is_ready(const loam_world *world, loam_terrain terrain, loam_rect area);

/// An upper bound on the count from loam_scatter_list for an area of that size, on any ground. 0 if the rule is off.
LOAM_API int64_t loam_scatter_bound(const loam_world *world, loam_terrain terrain, int32_t rule, loam_vec2 size);

/// Metres from the camera beyond which a rule's models are drawn as impostors ("cards"), or INFINITY if they never are.
/// It resolves the rule's `card_distance`, `radius` and `align` as Loam's renderer does.
LOAM_API double loam_scatter_card_distance(const loam_scatter_rule *rule);

/// Finds an instance by its id. Fails with LOAM_ERROR_MISSING where none stands there now. Safe from any thread.
LOAM_API bool loam_scatter_find(const loam_world *world, loam_terrain terrain, uint64_t id, loam_instance *instance,
                                loam_error *error);

/// Removes one instance, as an edit with the tool `fell`. Instances that other rules put in the same place (see
/// loam_scatter_rule) go with it. Each chunk records up to 16,384 removals, at 4 bytes each. The tool `clear` removes
/// whole areas, and with `regrow` restores both cleared and felled instances.
LOAM_API bool loam_scatter_fell(loam_world *world, loam_terrain terrain, uint64_t id, loam_error *error);

#endif
