// One btHeightfieldTerrainShape over a square of heights with 1 m cells, with its accelerator, in a world of its own.
#pragma once

#include <loam/query.h>

typedef struct bullet_peer bullet_peer;

/// The heights are not copied, and lie from 0 to `top`.
bullet_peer *bullet_peer_create(const float *heights, int32_t side, float top);
void bullet_peer_destroy(bullet_peer *peer);

/// What a game does after an edit: a new shape and accelerator in place of the old.
void bullet_peer_rebuild(bullet_peer *peer);

/// Casts rays directly at the shape, with no broadphase. A miss has an infinite distance.
void bullet_peer_cast(const bullet_peer *peer, const loam_ray *rays, size_t count, float *distances);
