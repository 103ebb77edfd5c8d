// The colliders of scattered vegetation and rocks: one capsule for each trunk or rock.
#pragma once

#include "collision/owned_collider.h"

/// Makes one collider that holds the capsules of a chunk. Where it has none, this succeeds and sets `*made` to NULL.
bool lm_collider_of_scatter(const collider_source *source, const chunk_footprint *footprint, owned_collider **made,
                            loam_error *error);
