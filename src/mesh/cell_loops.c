#include "mesh/cell_loops.h"

#include "base/maths/maths.h"

#include <assert.h>

typedef struct segments {
    cell_edge from[MOST_CROSSINGS], to[MOST_CROSSINGS];
    int32_t count;
} segments;

static cell_edge edge_between(uint8_t a, uint8_t b)
{
    return (cell_edge){MIN(a, b), MAX(a, b)};
}

// Adds a segment for each run of rock round a polygon. `ring` runs anticlockwise seen from outside the cell.
static void walk_polygon(const uint8_t *ring, int32_t count, uint32_t rock, segments *found)
{
    for (int32_t i = 0; i < count; i++) {
        int32_t last = (i + 1) % count;
        if (rock >> ring[i] & 1 || !(rock >> ring[last] & 1)) {
            continue;
        }
        assert(found->count < MOST_CROSSINGS);
        found->from[found->count] = edge_between(ring[i], ring[last]);
        while (rock >> ring[(last + 1) % count] & 1) {
            last = (last + 1) % count;
        }
        found->to[found->count++] = edge_between(ring[last], ring[(last + 1) % count]);
    }
}

static void walk_face(int32_t axis, int32_t side, uint32_t points, uint32_t rock, segments *found)
{
    static const int8_t steps[] = {1, 3, 9};
    static const int8_t round[8][2] = {{-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}};
    const uint8_t middle = (uint8_t)(CELL_POINTS / 2 + side * steps[axis]);
    uint8_t ring[8];
    int32_t count = 0;
    for (int32_t i = 0; i < 8; i++) {
        ring[count] =
            (uint8_t)(middle + round[i][0] * side * steps[(axis + 1) % 3] + round[i][1] * steps[(axis + 2) % 3]);
        count += (int32_t)(points >> ring[count] & 1);
    }
    if (!(points >> middle & 1)) {
        walk_polygon(ring, count, rock, found);
        return;
    }
    assert(count == 8);
    for (int32_t corner = 0; corner < 8; corner += 2) {
        walk_polygon((const uint8_t[]){ring[(corner + 7) % 8], ring[corner], ring[corner + 1], middle}, 4, rock, found);
    }
}

void lm_trace_loops(uint32_t points, uint32_t rock, cell_loops *loops)
{
    assert((points & CORNER_POINTS) == CORNER_POINTS);
    segments found;
    found.count = 0;
    for (int32_t face = 0; face < 6; face++) {
        walk_face(face / 2, face % 2 ? 1 : -1, points, rock, &found);
    }
    loops->count = 0;
    uint64_t left = ((uint64_t)1 << found.count) - 1;
    for (cell_edge *next = loops->crossings; left; loops->count++) {
        const cell_edge *first = next;
        for (int32_t i = __builtin_ctzll(left); left >> i & 1;) {
            left &= ~((uint64_t)1 << i);
            *next++ = found.from[i];
            const cell_edge end = found.to[i];
            for (i = 0; i + 1 < found.count && (found.from[i].low != end.low || found.from[i].high != end.high);) {
                i++;
            }
        }
        loops->lengths[loops->count] = (uint8_t)(next - first);
    }
}
