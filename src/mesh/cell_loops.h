// The loops in which a surface leaves one cell, for plain cells and for those beside a finer level.
//
// Each face is walked round, and each run of rock on it gives one segment, from where the run starts to where it ends.
// The cell on its other side finds the same segments, reversed, so the mesh closes. The segments chain into loops.
#pragma once

#include <stdbool.h>
#include <stdint.h>

/// A cell's points are its corners and the middles of its edges and faces: x + 3 y + 9 z, each from 0 to 2.
enum {
    CELL_POINTS = 27,
    MOST_CROSSINGS = 48
};

/// The points that a plain cell has.
#define CORNER_POINTS 0x5140145u

typedef struct cell_edge {
    uint8_t low, high; ///< Its two points.
} cell_edge;

/// The crossings of a loop follow one another, anticlockwise seen from the air.
typedef struct cell_loops {
    cell_edge crossings[MOST_CROSSINGS];
    uint8_t lengths[MOST_CROSSINGS / 2];
    int32_t count;
} cell_loops;

/// `points` and `rock` have a bit for each point. A face that has its middle is four quads, and must have the middles
/// of its edges. Any other face is one polygon through whichever of those it has.
void lm_trace_loops(uint32_t points, uint32_t rock, cell_loops *loops);
