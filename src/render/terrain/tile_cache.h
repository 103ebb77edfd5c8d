// The LRU cache of heightfield tiles on the GPU. A tile is one chunk of one level, baked into planes of texels:
// heights, normals, layer weights and water. Each plane has an atlas of its own, and a tile has the same slot in every
// atlas. Drawing goes in batches: begin one, claim tiles, refresh them, and draw. A claim evicts the least recently
// used tile, but never one that the current batch has claimed.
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
    int32_t next;      ///< The next slot in its hash bucket, or -1.
    loam_window stale; ///< The texels that are out of date.
    loam_tile_facts facts;
    uint64_t revision;  ///< The terrain's revision when `stale` was last updated.
    uint64_t look_hash; ///< The terrain's look_hash at that time.
    uint64_t batch;     ///< The last batch that claimed it, which is its age for eviction.
} tile;

typedef struct tile_cache {
    texture atlases[TILE_ATLASES];
    tile *tiles;
    tile_blocks *blocks; ///< One for each tile.
    int32_t *waiting;    ///< The slots that this batch has claimed and that need baking.
    loam_tile *work;
    int32_t buckets[TILE_BUCKETS];
    int32_t capacity, limit, columns, waiting_count;
    uint64_t batch, frame_batch; ///< The current batch, and the first of this frame.
    int32_t claimed;             ///< How many different tiles this frame has claimed.
    bool overflowed;             ///< Whether this frame has had to evict a tile that it had used.
    uint64_t uploaded;
} tile_cache;

void lm_tiles_init(tile_cache *cache, const gl_api *gl, int32_t megabytes);
void lm_tiles_free(tile_cache *cache, const gl_api *gl, const loam_allocator *allocator);

/// Starts a frame that is expected to need so many tiles. The cache may grow for it, which empties it.
bool lm_tiles_begin_frame(tile_cache *cache, const gl_api *gl, const scene *shown, int32_t expected, loam_error *error);

/// Starts a batch. The tiles claimed so far have been drawn, and may now be evicted.
void lm_tiles_begin_batch(tile_cache *cache);

/// Returns the tile's slot, which is valid until the next batch, or -1 where this batch has filled the cache.
int32_t lm_tiles_claim(tile_cache *cache, const scene *shown, const scene_terrain *land, loam_chunk_key key);

/// Bakes and uploads those parts of the batch's tiles that are new or out of date.
bool lm_tiles_refresh(tile_cache *cache, const gl_api *gl, const scene *shown, const scene_terrain *land,
                      loam_error *error);

void lm_tiles_bind(const tile_cache *cache, const gl_api *gl);
uint64_t lm_tiles_bytes(const tile_cache *cache);

/// The first texel of a slot.
static inline loam_extent tile_corner(const tile_cache *cache, int32_t slot)
{
    return (loam_extent){slot % cache->columns * LOAM_TILE_SIDE, slot / cache->columns * LOAM_TILE_SIDE};
}
