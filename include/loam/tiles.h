// What a GPU needs of a heightfield's chunk, at any level, as planes of texels. Loam's renderer draws the patches of
// detail.h from these, and so can any other. Safe from any thread.
#ifndef LOAM_TILES_H
#define LOAM_TILES_H

#include "base.h"
#include "terrain.h"

#define LOAM_TILE_SIDE (LOAM_CHUNK_CELLS + 1)
#define LOAM_TILE_TEXELS (LOAM_TILE_SIDE * LOAM_TILE_SIDE)
#define LOAM_TILE_LAYERS 8

/// An update may leave a flag set that no longer holds.
typedef struct loam_tile_facts {
    bool has_holes, has_water;
    bool has_turf; ///< Grass or dry grass, whose weights always have the places of their own numbers.
    uint8_t palette[LOAM_TILE_LAYERS]; ///< The layer that each weight stands for. Any further ones count as the second.
    /// The local level of most of its still water, and about the share of it that this covers.
    float still_level, still_share;
    uint64_t reserved[4];
} loam_tile_facts;

/// A texel for each sample of a chunk, with rows along +z. All but the heights may be filtered.
typedef struct loam_tile {
    float heights[LOAM_TILE_TEXELS]; ///< Local metres.
    /// From the lowest bit, ten each of the local normal's x and z and of how hollow the ground is, where (n - 512) /
    /// 511 is the value. The last two are 3 where the cell that starts here is a hole, and at level 0 are 1 where it is
    /// a cave's mouth, to be left out while the caves are drawn.
    uint32_t surface[LOAM_TILE_TEXELS];
    uint8_t weights[2][LOAM_TILE_TEXELS][4]; ///< The palette's first four and last four. They add up to 255.
    uint16_t depths[LOAM_TILE_TEXELS];       ///< Metres of lake or river, as 16-bit floats. Negative on dry ground.
    int8_t currents[LOAM_TILE_TEXELS][2];    ///< How that water runs along x and z. 127 is a torrent.
    loam_tile_facts facts;
    uint32_t reserved[LOAM_TILE_TEXELS]; ///< Room for four more bytes a texel. Baking does not write it.
} loam_tile;

/// Whether loam_tile_bake would not have to wait for ground. If it would, that ground is asked for.
LOAM_API bool loam_tile_is_ready(const loam_world *world, loam_terrain terrain, loam_chunk_key key);

/// A tile follows the ground, and the terrain's `look` and `position.y`. It takes 83 KiB.
LOAM_API bool loam_tile_bake(const loam_world *world, loam_terrain terrain, loam_chunk_key key, loam_tile *tile,
                             loam_error *error);

/// The texels that changes to the ground since that revision may have reached. Its width is 0 where there are none.
LOAM_API loam_window loam_tile_stale_part(const loam_world *world, loam_terrain terrain, loam_chunk_key key,
                                          uint64_t since);

/// Writes only the texels of `part`, and reads only `tile->facts`, which must be the earlier tile's. Where the part
/// has a layer that the palette lacks, it makes the whole tile and widens `part` to say so.
LOAM_API bool loam_tile_update(const loam_world *world, loam_terrain terrain, loam_chunk_key key, loam_window *part,
                               loam_tile *tile, loam_error *error);

#endif
