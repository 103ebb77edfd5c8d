// The table of the generator's versions. generator.h says how to add one.
#include "generate/generator.h"

#include "base/memory.h"

extern const generator_version lm_generator_v1;

const generator_version *const lm_generator_versions[] = {
    &lm_generator_v1,
};

_Static_assert(COUNT_OF(lm_generator_versions) == LOAM_GENERATOR_VERSION, "every version is listed");
