// The table of the layer rules' versions. layer_rules.h says how to add one.
#include "layers/layer_rules.h"

#include "base/memory.h"

extern const layer_rules lm_layer_rules_v1;

const layer_rules *const lm_layer_rule_versions[] = {
    &lm_layer_rules_v1,
};

_Static_assert(COUNT_OF(lm_layer_rule_versions) == LOAM_LAYERS_VERSION, "every version is listed");
