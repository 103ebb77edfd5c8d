// The field tables of <loam/appearance.h>.
#pragma once

#include <loam/fields.h>

extern const loam_fields lm_display_table, lm_light_table, lm_water_table, lm_materials_table, lm_grass_table,
    lm_scatter_table;

/// The keys of the scatter rules, then "all".
extern const char *const lm_rule_choices[];
