// Where trees, bushes and rocks stand. It needs no GPU, and is the same on every machine.
//
// Places follow from a rule's numbers alone, and the ground only decides which of them are taken. So an edit changes
// no instance elsewhere.
#ifndef LOAM_SCATTER_H
#define LOAM_SCATTER_H

#include "appearance.h"

typedef struct loam_instance {
    uint64_t id;        ///< Lasts while its rule's seed, density and spacing do. Copies on a torus share one.
    loam_vec3 position; ///< Of the model's foot, in the world, after sinking.
    loam_vec3 up;
    float turn; ///< Degrees about `up`.
    float scale;
    uint64_t reserved[2];
} loam_instance;

/// Writes up to `capacity` of the instances that one of a terrain's scatter rules places in `area`, which is in the
/// terrain's own x and z and leaves out its greater edges. Returns how many there are, or -1. Safe from any thread.
LOAM_API int64_t loam_scatter_list(const loam_world *world, loam_terrain terrain, int32_t rule, loam_rect area,
                                   loam_instance *instances, int64_t capacity, loam_error *error);

/// Whether loam_scatter_list, which always waits for its ground, would find it there. If not, it is asked for.
LOAM_API bool loam_scatter_is_ready(const loam_world *world, loam_terrain terrain, loam_rect area);

/// The most that loam_scatter_list can give for an area of that size, whatever the ground. 0 where the rule is off.
LOAM_API int64_t loam_scatter_bound(const loam_world *world, loam_terrain terrain, int32_t rule, loam_vec2 size);

/// Metres from the camera beyond which a rule's models are drawn as impostors, or INFINITY where they never are.
LOAM_API double loam_scatter_card_distance(const loam_scatter_rule *rule);

/// Finds an instance by its id. Fails with LOAM_ERROR_MISSING where none stands there now. Safe from any thread.
LOAM_API bool loam_scatter_find(const loam_world *world, loam_terrain terrain, uint64_t id, loam_instance *instance,
                                loam_error *error);

/// Removes an instance, and those of rules that place alike, as an edit with the tool `fell`. Each chunk keeps up to
/// 16,384 such stumps, at 4 bytes each. The tool `clear` takes whole areas, and brings both back.
LOAM_API bool loam_scatter_fell(loam_world *world, loam_terrain terrain, uint64_t id, loam_error *error);

#endif
