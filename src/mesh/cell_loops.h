// Traces the closed loops in which an isosurface crosses the faces of one cell. The table of marching cubes is made
// from these loops, and the transition cells between two levels of detail (LOD) are meshed from them directly.
//
// The tracer walks round each face, and each run of rock points gives one segment, from where the run starts to where
// it ends. The cell on the other side of that face finds the same segments reversed, so the mesh has no cracks. The
// segments then chain into loops.
#pragma once

#include <stdbool.h>
#include <stdint.h>

/// A cell's points are its corners and the middles of its edges and faces: x + 3 y + 9 z, each from 0 to 2.
enum {
    CELL_POINTS = 27,
    MOST_CROSSINGS = 48
};

/// The mask of the eight corners, which are the only points of a regular cell.
#define CORNER_POINTS 0x5140145u

typedef struct cell_edge {
    uint8_t low, high; ///< The points at its ends.
} cell_edge;

/// The edges that each loop crosses, loop after loop, anticlockwise seen from the air.
typedef struct cell_loops {
    cell_edge crossings[MOST_CROSSINGS];
    uint8_t lengths[MOST_CROSSINGS / 2];
    int32_t count;
} cell_loops;

/// `points` has a bit for each point that the cell has, and `rock` for each that is inside the ground. A face that has
/// its middle point is four quads, and must have the middles of its edges too. Any other face is one polygon through
/// the points that it has.
void lm_trace_loops(uint32_t points, uint32_t rock, cell_loops *loops);
