// A tile: the working memory in which up to 65 x 65 samples go from the eroded surface to finished ground. Each step
// depends only on a sample's position, so it does not matter where tiles are cut.
#pragma once

#include "generate/v1/erosion/drainage.h"

enum {
    TILE_SIDE = 65,
    TILE_PITCH = 72, ///< Floats from one row to the next.
    TILE_AREA = TILE_SIDE * TILE_PITCH,
    PATCH_SIDE = 48, ///< Texels of the eroded surface that a tile may span.
    STRIP_ROWS = 8,
    STRIP_ROOM = STRIP_ROWS * TILE_SIDE + 2 * MOST_LANES
};

/// The four texels that a sample is blended from along one axis: the first, and the weights for value and slope.
typedef struct spline_taps {
    int32_t first;
    float value[4], slope[4];
} spline_taps;

enum {
    ROWS_RELIEF,
    ROWS_SLOPE,
    ROWS_FLOW,
    ROWS_SEDIMENT,
    ROWS_BEDROCK,
    ROW_PLANES
};

/// A few rows of a tile, laid end to end, while fine detail is added. Each step runs over the whole strip, so that the
/// processor has other samples to work on while one waits for a square root or a division.
typedef struct row_strip {
    int32_t count;
    double x[STRIP_ROOM], z[STRIP_ROOM];
    double rotated_x[STRIP_ROOM], rotated_z[STRIP_ROOM]; ///< The positions, rotated as the last octave read them.
    float relief[STRIP_ROOM], sediment[STRIP_ROOM];
    float slope_x[STRIP_ROOM], slope_z[STRIP_ROOM];
    /// Two uses of the same noise, in metres at a slope of about 1. Lumps are its plain sum. Crags are clamped, so that
    /// they break along edges.
    float lumps[STRIP_ROOM], crags[STRIP_ROOM], last_rubble[STRIP_ROOM];
    float strength[STRIP_ROOM], grooves[STRIP_ROOM]; ///< The strength of gullies, and the height that they add.
    float across_x[STRIP_ROOM], across_z[STRIP_ROOM], cosine[STRIP_ROOM], sine[STRIP_ROOM];
    int32_t steep[STRIP_ROOM / 4], steep_count; ///< The first index of each vector that has any gully.
    float detail[STRIP_ROOM];
} row_strip;

typedef struct tile {
    int32_t width, depth;
    double spacing;                     ///< Metres between samples.
    double x[TILE_PITCH], z[TILE_SIDE]; ///< Of each column and row, in land metres.
    loam_rect area;

    surface_patch patch;
    spline_taps columns[TILE_SIDE], rows[TILE_SIDE];
    float texels[4][PATCH_SIDE * PATCH_SIDE];
    float spread[ROW_PLANES][PATCH_SIDE][TILE_PITCH]; ///< The patch's rows, blended along x.
    row_strip strip;

    float heights[TILE_AREA], flow[TILE_AREA], sediment[TILE_AREA];
    bool has_water;
    float water[TILE_AREA];
    /// For the nearest river: the metres beyond its bank, its water level, and half its width.
    float bank[TILE_AREA], river_level[TILE_AREA], river_radius[TILE_AREA];
} tile;

/// Fills `heights`, `flow` and `sediment` from the patch, adding the detail that is too fine for it.
DECLARE_KERNEL(void, lm_tile_from_patch, (const drainage *land, tile *part));

/// Fills `heights` from the landform alone, with `relief_scale` standing in for erosion.
DECLARE_KERNEL(void, lm_tile_from_landform, (const landform *form, float relief_scale, tile *part));

/// Rounds heights to multiples of `step`, a power of two, and clamps them.
DECLARE_KERNEL(void, lm_tile_round, (tile * part, float low, float high, float step));

/// Makes the clearings level and dry, with or without the slopes that join them to the land.
bool lm_tile_level_clearings(drainage *land, tile *part, bool with_slopes, loam_error *error);

/// Carves river beds, gives lakes their hollows and rims, and fills both with water.
bool lm_tile_add_water(drainage *land, tile *part, loam_error *error);

/// The columns or rows, from `first` up to but not including `end`, that lie between two positions.
typedef struct index_range {
    int32_t first, end;
} index_range;

static inline index_range range_between(const double *positions, int32_t count, double low, double high)
{
    index_range range = {0, count};
    while (range.first < range.end && positions[range.first] < low) {
        range.first++;
    }
    while (range.end > range.first && positions[range.end - 1] > high) {
        range.end--;
    }
    return range;
}
