// Tiles: the textures that a GPU needs to draw one heightfield chunk, at any level of detail. They hold its heights,
// normals, holes, splat weights and water. Loam's renderer draws the patches of detail.h from them, and so can any
// other. All calls are safe from any thread.
#ifndef LOAM_TILES_H
#define LOAM_TILES_H

#include "base.h"
#include "terrain.h"

#define LOAM_TILE_SIDE (LOAM_CHUNK_CELLS + 1)
#define LOAM_TILE_TEXELS (LOAM_TILE_SIDE * LOAM_TILE_SIDE)
#define LOAM_TILE_LAYERS 8

/// A summary of a tile. After loam_tile_update, a flag may stay set although it no longer applies.
typedef struct loam_tile_facts {
    bool has_holes, has_water;
    bool has_turf; ///< It has grass or dry grass. Their weights are always in the slots of their loam_layer numbers.
    /// The layer that each weight slot stands for. A layer that gets no slot is added to slot 1.
    uint8_t palette[LOAM_TILE_LAYERS];
    /// The local height of most of the tile's still water, and roughly the fraction of the tile that this water covers.
    /// They help to choose the plane for reflections.
    float still_level, still_share;
    uint32_t reserved[8];
} loam_tile_facts;

/// A texel for each sample of a chunk, row by row. Every plane except the heights may be filtered.
typedef struct loam_tile {
    float heights[LOAM_TILE_TEXELS]; ///< Local metres.
    /// From the lowest bit: ten bits each for the local normal's x, its z, and the ground's concavity, each decoded as
    /// (n - 512) / 511. The top two bits are 3 if the cell that starts here is a hole. At level 0 they are 1 if it is a
    /// cave's mouth, which should be discarded while the caves are drawn.
    uint32_t surface[LOAM_TILE_TEXELS];
    uint8_t weights[2][LOAM_TILE_TEXELS][4]; ///< Splat weights of palette slots 0-3 and 4-7. They add up to 255.
    uint16_t depths[LOAM_TILE_TEXELS];       ///< Metres of lake or river, as 16-bit floats. Negative on dry ground.
    int8_t currents[LOAM_TILE_TEXELS][2];    ///< A flow map: the water's current along x and z. 127 is a torrent.
    loam_tile_facts facts;
    uint32_t reserved[LOAM_TILE_TEXELS]; ///< Room for four more bytes a texel. Baking does not write it.
} loam_tile;

/// Whether loam_tile_bake could run without waiting for ground to load. If not, that ground is requested.
LOAM_API bool loam_tile_is_ready(const loam_world *world, loam_terrain terrain, loam_chunk_key key);

/// Bakes a chunk's tile, which takes 99 KiB. It depends on the ground, and on the terrain's `look` and `position.y`, so
/// bake it again when those change.
LOAM_API bool loam_tile_bake(const loam_world *world, loam_terrain terrain, loam_chunk_key key, loam_tile *tile,
                             loam_error *error);

/// Returns the dirty rectangle: the texels that changes to the ground after revision `since` may have affected. Its
/// width is 0 if there are none.
LOAM_API loam_window loam_tile_stale_part(const loam_world *world, loam_terrain terrain, loam_chunk_key key,
                                          uint64_t since);

/// Bakes only the texels of `part`. It reads only `tile->facts`, which must be those of the earlier bake. If the part
/// has a layer that the palette lacks, it bakes the whole tile and widens `part` to match.
LOAM_API bool loam_tile_update(const loam_world *world, loam_terrain terrain, loam_chunk_key key, loam_window *part,
                               loam_tile *tile, loam_error *error);

#endif
