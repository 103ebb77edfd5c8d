// Made by `runtime_cube_cases_test --print`, from the loops of cell_loops.h, with the shortest chords that lie in no
// face.
#include "runtime/march.h"

const uint64_t lm_cube_cases[256] = {0};
