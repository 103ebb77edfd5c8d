// Makes the table of marching cubes, and checks that the library has it. With --print it writes the table's entries.
#include "mesh/cell_loops.h"
#include "mesh/marching_cubes.h"
#include "support/check.h"

#include <inttypes.h>
#include <stdio.h>

static int32_t edge_number(cell_edge edge)
{
    const int32_t at[3] = {edge.low % 3 / 2, edge.low / 3 % 3 / 2, edge.low / 9 / 2};
    const int32_t axis = edge.high - edge.low == 2 ? 0 : edge.high - edge.low == 6 ? 1 : 2;
    return 4 * axis + at[axis == 0] + 2 * at[2 - (axis == 2)];
}

// The squared length of the chord between the middles of two edges, or infinity where that chord lies in a face.
static double chord_cost(int32_t first, int32_t second)
{
    int32_t a[3], b[3];
    edge_start(first, a);
    edge_start(second, b);
    double square = 0;
    for (int32_t axis = 0; axis < 3; axis++) {
        const double gap = (axis == first / 4 ? 0.5 : a[axis]) - (axis == second / 4 ? 0.5 : b[axis]);
        if (gap == 0 && axis != first / 4) {
            return INFINITY;
        }
        square += gap * gap;
    }
    return square;
}

typedef struct fan {
    double cost;
    uint64_t edges;
    int32_t count;
} fan;

// The cheapest triangles for the polygon from loop[first] to loop[last].
static fan triangulate(const int32_t *loop, int32_t first, int32_t last)
{
    fan best = {.cost = last - first < 2 ? 0 : INFINITY};
    for (int32_t apex = first + 1; apex < last; apex++) {
        const fan left = triangulate(loop, first, apex), right = triangulate(loop, apex, last);
        const double cost = left.cost + right.cost + (apex - first > 1 ? chord_cost(loop[first], loop[apex]) : 0) +
                            (last - apex > 1 ? chord_cost(loop[apex], loop[last]) : 0);
        if (cost < best.cost) {
            const uint64_t own = (uint64_t)(loop[first] | loop[apex] << 4 | loop[last] << 8);
            best = (fan){cost, own | (left.edges | right.edges << 12 * left.count) << 12, 1 + left.count + right.count};
        }
    }
    return best;
}

static uint64_t make_case(uint32_t corners)
{
    uint32_t rock = 0;
    for (uint32_t i = 0; i < 8; i++) {
        rock |= (corners >> i & 1) << (2 * (i & 1) + 6 * (i >> 2) + 18 * (i >> 1 & 1));
    }
    cell_loops loops;
    lm_trace_loops(CORNER_POINTS, rock, &loops);
    uint64_t entry = 0;
    const cell_edge *next = loops.crossings;
    for (int32_t i = 0; i < loops.count; i++) {
        int32_t loop[12] = {0};
        for (int32_t j = 0; j < loops.lengths[i]; j++) {
            loop[j] = edge_number(*next++);
        }
        const fan best = triangulate(loop, 0, loops.lengths[i] - 1);
        require(isfinite(best.cost) && (entry & 15) + (uint64_t)best.count <= 5);
        entry = (entry | best.edges << (4 + 12 * (entry & 15))) + (uint64_t)best.count;
    }
    return entry;
}

TEST(the_table_is_what_the_generator_makes)
{
    for (uint32_t corners = 0; corners < 256; corners++) {
        assert_int_equal(lm_cube_cases[corners], make_case(corners));
    }
}

int main(int count, char **words)
{
    for (uint32_t corners = 0; count > 1 && corners < 256; corners++) {
        printf("0x%016" PRIx64 ",\n", make_case(corners));
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_table_is_what_the_generator_makes)};
    return count > 1 ? strcmp(words[1], "--print") != 0 : cmocka_run_group_tests(tests, NULL, NULL);
}
