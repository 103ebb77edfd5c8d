#include "render/terrain/tile_cache.h"

#include "base/hash.h"
#include "base/jobs.h"
#include "base/maths/window.h"
#include "base/memory.h"

#include <assert.h>

enum {
    FEWEST_TILES = 8,
    GROWTH_STEP = 16
};

static const loam_window whole_tile = {0, 0, LOAM_TILE_SIDE, LOAM_TILE_SIDE};

// Heights are stored as the bits of floats in an integer texture, since phones may sample floats with less precision.
static const struct {
    texture_unit unit;
    texture_format format;
    size_t offset;
} parts[TILE_ATLASES] = {
    {UNIT_HEIGHTS, {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, 4}, offsetof(loam_tile, heights)},
    {UNIT_SURFACE, {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, 4}, offsetof(loam_tile, surface)},
    {UNIT_FIRST_WEIGHTS, {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4}, offsetof(loam_tile, weights[0])},
    {UNIT_SECOND_WEIGHTS, {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4}, offsetof(loam_tile, weights[1])},
    {UNIT_DEPTHS, {GL_R16F, GL_RED, GL_HALF_FLOAT, 2}, offsetof(loam_tile, depths)},
    {UNIT_CURRENTS, {GL_RG8_SNORM, GL_RG, GL_BYTE, 2}, offsetof(loam_tile, currents)},
};

void lm_tiles_init(tile_cache *cache, const gl_api *gl, int32_t megabytes)
{
    const int64_t side = MIN(gl->largest_texture, 16384) / LOAM_TILE_SIDE;
    int64_t tile_bytes = 0; // On the GPU, which does not get all of a loam_tile.
    for (int i = 0; i < TILE_ATLASES; i++) {
        tile_bytes += LOAM_TILE_TEXELS * parts[i].format.bytes;
        cache->atlases[i] = (texture){.unit = parts[i].unit,
                                      .format = parts[i].format,
                                      .filter = parts[i].unit == UNIT_HEIGHTS ? FILTER_NEAREST : FILTER_LINEAR};
    }
    cache->limit = (int32_t)MIN((int64_t)megabytes * 1000000 / tile_bytes, side * side);
}

void lm_tiles_free(tile_cache *cache, const gl_api *gl, const loam_allocator *allocator)
{
    for (int i = 0; i < TILE_ATLASES; i++) {
        lm_texture_free(gl, &cache->atlases[i]);
    }
    lm_release(allocator, cache->tiles);
    lm_release(allocator, cache->blocks);
    lm_release(allocator, cache->waiting);
    lm_release(allocator, cache->work);
    cache->tiles = NULL;
    cache->blocks = NULL;
    cache->waiting = NULL;
    cache->work = NULL;
    cache->capacity = 0;
}

// Atlases are near to square, and hold at most `wanted` tiles.
static loam_extent atlas_shape(int32_t wanted)
{
    const int32_t columns = (int32_t)ceil(sqrt(wanted));
    return (loam_extent){columns, wanted / columns};
}

static bool resize(tile_cache *cache, const gl_api *gl, const loam_allocator *allocator, loam_extent shape,
                   loam_error *error)
{
    lm_tiles_free(cache, gl, allocator);
    const int32_t capacity = shape.x * shape.z;
    cache->tiles = lm_allocate_zeroed(allocator, (size_t)capacity, sizeof *cache->tiles, error);
    cache->blocks = lm_allocate(allocator, (size_t)capacity, sizeof *cache->blocks, error);
    cache->waiting = lm_allocate(allocator, (size_t)capacity, sizeof *cache->waiting, error);
    cache->work = lm_allocate_zeroed(allocator, TILES_MADE_AT_ONCE, sizeof *cache->work, error);
    if (!cache->tiles || !cache->blocks || !cache->waiting || !cache->work) {
        return false;
    }
    memset(cache->buckets, -1, sizeof cache->buckets);
    for (int i = 0; i < TILE_ATLASES; i++) {
        cache->atlases[i].width = shape.x * LOAM_TILE_SIDE;
        cache->atlases[i].height = shape.z * LOAM_TILE_SIDE;
        lm_texture_allocate(gl, &cache->atlases[i]);
    }
    cache->columns = shape.x;
    cache->capacity = lm_gl_check(gl, "making room for terrain tiles", error) ? capacity : 0;
    return cache->capacity > 0;
}

static int64_t tiles_in_scene(const scene *shown)
{
    int64_t count = 0;
    for (int32_t i = 0; i < shown->count; i++) {
        const loam_terrain_info *info = &shown->terrains[i].info;
        if (info->domain == LOAM_DOMAIN_ENDLESS) {
            return INT32_MAX;
        }
        for (int32_t level = 0; level < info->levels; level++) {
            count += axis_last(axis_of(info, info->samples.x, level + 6)) *
                     axis_last(axis_of(info, info->samples.z, level + 6));
        }
    }
    return count;
}

bool lm_tiles_begin_frame(tile_cache *cache, const gl_api *gl, const scene *shown, int32_t expected, loam_error *error)
{
    int64_t wanted = MAX(cache->capacity, FEWEST_TILES);
    if (expected > cache->capacity || cache->overflowed) {
        const int64_t all = tiles_in_scene(shown);
        const int64_t grown =
            MAX((int64_t)expected * 6 / 5, cache->overflowed ? cache->capacity * 4 / 3 : 0) + GROWTH_STEP;
        // The spare row is what atlas_shape may round away.
        const int64_t whole = all + (int64_t)sqrt((double)all) + 1;
        // Few views need most of a scene's tiles, so growth stops at three quarters of them until more are needed.
        const int64_t most = all * 3 / 4 + 1;
        const bool needs_more = expected > most || (cache->overflowed && cache->capacity + whole - all > most);
        wanted = MAX(wanted, MIN(grown, needs_more || all < 4 * GROWTH_STEP ? whole : most));
    }
    const loam_extent shape = atlas_shape((int32_t)MIN(wanted, cache->limit));
    cache->frame_batch = ++cache->batch;
    cache->claimed = 0;
    cache->overflowed = false;
    return shape.x * shape.z <= cache->capacity || resize(cache, gl, shown->allocator, shape, error);
}

void lm_tiles_begin_batch(tile_cache *cache)
{
    cache->batch++;
    cache->waiting_count = 0;
}

// Returns the link that holds a tile's slot, or the -1 at the end of its bucket where the tile is not cached.
static int32_t *link_to(tile_cache *cache, uint32_t terrain, loam_chunk_key key)
{
    const uint64_t place = (uint64_t)(uint32_t)key.x << 32 | (uint32_t)key.z;
    int32_t *link = &cache->buckets[hash_mix((uint64_t)terrain << 8 | (uint32_t)key.level, place) % TILE_BUCKETS];
    while (*link >= 0 &&
           (cache->tiles[*link].terrain != terrain || memcmp(&cache->tiles[*link].key, &key, sizeof key) != 0)) {
        link = &cache->tiles[*link].next;
    }
    return link;
}

// LRU eviction. Returns a free slot or the least recently claimed one, or -1 if the current batch has claimed them all.
static int32_t evict_least_recently_used(tile_cache *cache)
{
    int32_t oldest = 0;
    for (int32_t i = 1; i < cache->capacity && cache->tiles[oldest].terrain; i++) {
        oldest = cache->tiles[i].batch < cache->tiles[oldest].batch ? i : oldest;
    }
    const tile *victim = &cache->tiles[oldest];
    cache->overflowed |= victim->batch >= cache->frame_batch;
    if (victim->batch == cache->batch) {
        return -1;
    }
    if (victim->terrain) {
        assert(*link_to(cache, victim->terrain, victim->key) == oldest);
        *link_to(cache, victim->terrain, victim->key) = victim->next;
    }
    return oldest;
}

int32_t lm_tiles_claim(tile_cache *cache, const scene *shown, const scene_terrain *land, loam_chunk_key key)
{
    assert(cache->capacity > 0 && land->has_heights);
    int32_t slot = *link_to(cache, land->handle.id, key);
    if (slot < 0) {
        slot = evict_least_recently_used(cache);
        if (slot < 0) {
            return -1;
        }
        *link_to(cache, land->handle.id, key) = slot;
        cache->tiles[slot] = (tile){.terrain = land->handle.id, .key = key, .next = -1, .stale = whole_tile};
    }
    tile *held = &cache->tiles[slot];
    if (held->batch != cache->batch) {
        cache->claimed += held->batch < cache->frame_batch;
        held->batch = cache->batch;
        if (held->look_hash != land->look_hash) {
            held->stale = whole_tile;
        } else if (held->revision != land->info.revision) {
            held->stale =
                window_joined(held->stale, loam_tile_stale_part(shown->world, land->handle, key, held->revision));
        }
        held->revision = land->info.revision;
        held->look_hash = land->look_hash;
        if (held->stale.width > 0) {
            assert(cache->waiting_count < cache->capacity);
            cache->waiting[cache->waiting_count++] = slot;
        }
    }
    return slot;
}

typedef struct tile_job {
    const tile_cache *cache;
    const loam_world *world;
    const scene_terrain *land;
    const int32_t *slots;
} tile_job;

static bool make_tile(void *context, int32_t index, loam_error *error)
{
    const tile_job *job = context;
    tile *held = &job->cache->tiles[job->slots[index]];
    assert(held->terrain == job->land->handle.id && held->batch == job->cache->batch);
    loam_tile *made = &job->cache->work[index];
    loam_window part = lm_blocks_round(held->stale);
    made->facts = held->facts;
    if (!loam_tile_update(job->world, job->land->handle, held->key, &part, made, error)) {
        return false;
    }
    held->stale = part;
    lm_blocks_measure(&job->cache->blocks[job->slots[index]], made, part);
    return true;
}

static void upload_tile(tile_cache *cache, const gl_api *gl, int32_t slot, const loam_tile *made)
{
    tile *held = &cache->tiles[slot];
    const loam_extent corner = tile_corner(cache, slot);
    const loam_window stale = held->stale, place = {corner.x + stale.x, corner.z + stale.z, stale.width, stale.depth};
    for (int i = 0; i < TILE_ATLASES; i++) {
        const char *first =
            (const char *)made + parts[i].offset + (stale.z * LOAM_TILE_SIDE + stale.x) * parts[i].format.bytes;
        lm_texture_write_part(gl, &cache->atlases[i], 0, place, first, LOAM_TILE_SIDE);
    }
    cache->uploaded++;
    held->facts = made->facts;
    held->stale = (loam_window){0};
}

bool lm_tiles_refresh(tile_cache *cache, const gl_api *gl, const scene *shown, const scene_terrain *land,
                      loam_error *error)
{
    for (int32_t first = 0; first < cache->waiting_count; first += TILES_MADE_AT_ONCE) {
        const int32_t count = MIN(cache->waiting_count - first, TILES_MADE_AT_ONCE);
        tile_job job = {cache, shown->world, land, cache->waiting + first};
        int64_t texels = 0;
        for (int32_t i = 0; i < count; i++) {
            texels += cache->tiles[job.slots[i]].stale.width * cache->tiles[job.slots[i]].stale.depth;
        }
        if (!lm_parallel_for(jobs_for(shown, 2 * texels), count, make_tile, &job, error)) {
            return false;
        }
        for (int32_t i = 0; i < count; i++) {
            upload_tile(cache, gl, job.slots[i], &cache->work[i]);
        }
    }
    cache->waiting_count = 0;
    return true;
}

void lm_tiles_bind(const tile_cache *cache, const gl_api *gl)
{
    for (int i = 0; i < TILE_ATLASES; i++) {
        lm_texture_bind(gl, &cache->atlases[i], parts[i].unit);
    }
}

uint64_t lm_tiles_bytes(const tile_cache *cache)
{
    uint64_t bytes = 0;
    for (int i = 0; i < TILE_ATLASES; i++) {
        bytes += lm_texture_bytes(&cache->atlases[i]);
    }
    return bytes;
}
