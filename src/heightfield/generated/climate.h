// The ground cover, woods and water that suit each of the generator's shapes.
#pragma once

#include <loam/generate.h>

/// Gives the shape's own value to each of `properties` that is still at its default.
void lm_suit_shape(const loam_generate_desc *desc, loam_properties *properties);
