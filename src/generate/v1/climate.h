// The ground cover, vegetation and water that suit each of version 1's shapes.
#pragma once

#include <loam/generate.h>

/// The generator's `set_climate`.
void lm_set_climate(const loam_generate_desc *desc, double elevation, const loam_fields *table,
                    loam_properties *properties);
