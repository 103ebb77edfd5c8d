// The bounded cache of tiles on the GPU. Each part of a tile lies in an atlas of its own, all at the same place.
#pragma once

#include "render/gpu/gl.h"
#include "render/scene/scene.h"
#include "render/terrain/tile_blocks.h"

enum {
    TILE_ATLASES = 6,
    TILE_BUCKETS = 4096,
    TILES_MADE_AT_ONCE = 16
};

typedef struct tile {
    uint32_t terrain; ///< 0 while the slot is free.
    loam_chunk_key key;
    int32_t next;      ///< In its bucket, or -1.
    loam_window stale; ///< The texels that are out of date.
    loam_tile_facts facts;
    uint64_t revision;  ///< Its terrain's, when `stale` was last worked out.
    uint64_t look_hash; ///< Its terrain's, likewise.
    uint64_t batch;     ///< The last that claimed it.
} tile;

typedef struct tile_cache {
    texture atlases[TILE_ATLASES];
    tile *tiles;
    tile_blocks *blocks; ///< One for each tile.
    int32_t *waiting;    ///< Slots that this batch has claimed, and that must be made.
    loam_tile *work;
    int32_t buckets[TILE_BUCKETS];
    int32_t capacity, limit, columns, waiting_count;
    uint64_t batch, frame_batch; ///< The current one, and this frame's first.
    int32_t claimed;             ///< Different tiles in this frame.
    bool overflowed;             ///< This frame has evicted a tile that it used.
    uint64_t uploaded;
} tile_cache;

void lm_tiles_init(tile_cache *cache, const gl_api *gl, int32_t megabytes);
void lm_tiles_free(tile_cache *cache, const gl_api *gl, const loam_allocator *allocator);

/// Starts a frame that is expected to need so many tiles. The cache may grow for it, which empties it.
bool lm_tiles_begin_frame(tile_cache *cache, const gl_api *gl, const scene *shown, int32_t expected, loam_error *error);

/// Lets go of the tiles claimed so far, which have been drawn.
void lm_tiles_begin_batch(tile_cache *cache);

/// The tile's slot, which is kept until the next batch, or -1 where this batch has filled the cache.
int32_t lm_tiles_claim(tile_cache *cache, const scene *shown, const scene_terrain *land, loam_chunk_key key);

/// Makes and uploads those parts of the batch's tiles that are new or out of date.
bool lm_tiles_refresh(tile_cache *cache, const gl_api *gl, const scene *shown, const scene_terrain *land,
                      loam_error *error);

void lm_tiles_bind(const tile_cache *cache, const gl_api *gl);
uint64_t lm_tiles_bytes(const tile_cache *cache);

/// The first texel of a slot.
static inline loam_extent tile_corner(const tile_cache *cache, int32_t slot)
{
    return (loam_extent){slot % cache->columns * LOAM_TILE_SIDE, slot / cache->columns * LOAM_TILE_SIDE};
}
