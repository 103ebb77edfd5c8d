// Bakes tiles: the textures of heights, normals, layer weights (a splat map) and water from which a renderer draws one
// chunk. A texel depends only on its own sample and those next to it, so after an edit only part of a tile is baked
// again.
#include <loam/layers.h>
#include <loam/stream.h>
#include <loam/tiles.h>
#include <loam/world.h>

#include "base/error.h"
#include "base/kinds.h"
#include "base/maths/level_axis.h"
#include "base/maths/window.h"
#include "base/memory.h"
#include "base/palette.h"
#include "heightfield/mesh/water_surface.h"

#include <assert.h>

enum {
    RIMMED_SIDE = LOAM_TILE_SIDE + 2,
    RIMMED_SAMPLES = RIMMED_SIDE * RIMMED_SIDE
};

static const loam_window whole_tile = {0, 0, LOAM_TILE_SIDE, LOAM_TILE_SIDE};

/// The samples that part of a tile is baked from. The heights, water levels and holes have a rim of one more sample all
/// round; the layer mixes do not.
typedef struct tile_work {
    loam_tile *tile;
    loam_window part;
    int32_t pitch;
    float heights[RIMMED_SAMPLES], levels[RIMMED_SAMPLES];
    uint8_t holes[RIMMED_SAMPLES];
    loam_layer_mix mixes[LOAM_TILE_TEXELS];
    /// The position of each column and row of the whole tile and its rim, in metres from the tile's corner.
    float x[RIMMED_SIDE], z[RIMMED_SIDE];
    uint32_t totals[LOAM_MAX_LAYERS]; ///< The total weight of each layer in the part.
} tile_work;

static loam_window samples_under(loam_chunk_key key, loam_window part)
{
    return (loam_window){(int64_t)key.x * LOAM_CHUNK_CELLS + part.x, (int64_t)key.z * LOAM_CHUNK_CELLS + part.z,
                         part.width, part.depth};
}

// The index of the tile's texel (x, z) in the arrays that have a rim.
static int sample_index(const tile_work *work, int x, int z)
{
    assert(x >= work->part.x && x < work->part.x + work->part.width);
    assert(z >= work->part.z && z < work->part.z + work->part.depth);
    return (z - (int)work->part.z + 1) * work->pitch + x - (int)work->part.x + 1;
}

static void find_line_positions(level_axis axis, int32_t chunk, double cell, float *metres)
{
    const int64_t first = (int64_t)chunk * LOAM_CHUNK_CELLS, corner = axis_position(axis, first);
    for (int i = 0; i < RIMMED_SIDE; i++) {
        metres[i] = (float)((double)(axis_position(axis, first + i - 1) - corner) * cell);
    }
}

static bool read_samples(const loam_world *world, loam_terrain terrain, loam_chunk_key key, tile_work *work,
                         loam_error *error)
{
    const loam_window own = samples_under(key, work->part), rimmed = window_widened(own, 1);
    assert(rimmed.width <= RIMMED_SIDE && rimmed.depth <= RIMMED_SIDE);
    if (!loam_read_samples(world, terrain, LOAM_CHANNEL_HEIGHT, key.level, rimmed, work->heights, error) ||
        !loam_read_samples(world, terrain, LOAM_CHANNEL_HOLE, key.level, rimmed, work->holes, error) ||
        !loam_read_samples(world, terrain, LOAM_CHANNEL_WATER, key.level, rimmed, work->levels, error) ||
        !loam_read_layers(world, terrain, key.level, own, work->mixes, error)) {
        return false;
    }
    work->pitch = rimmed.width;
    memset(work->totals, 0, sizeof work->totals);
    for (const loam_layer_mix *mix = work->mixes; mix < work->mixes + own.width * own.depth; mix++) {
        total_layers(*mix, work->totals);
    }
    return true;
}

static uint32_t pack_ten_bits(float signed_unit)
{
    return (uint32_t)(CLAMP(signed_unit, -1.0f, 1.0f) * 511.0f + 512.5f);
}

static bool is_cut_at(const tile_work *work, int at)
{
    return work->holes[at] & LOAM_HOLE_CUT;
}

// The top two bits of a surface texel: 3 for a hole, 1 for the mouth of a cave, and otherwise 0. A coarse sample stands
// for many, so at a coarse level one hole sample is not enough to cut the cell.
static uint32_t hole_bits(const tile_work *work, int at, int32_t level)
{
    const uint8_t *holes = work->holes + at;
    const int pitch = work->pitch;
    if (is_cut_at(work, at) + is_cut_at(work, at + 1) + is_cut_at(work, at + pitch) + is_cut_at(work, at + pitch + 1) >
        (level > 0)) {
        return 3;
    }
    return level == 0 && (holes[0] | holes[1] | holes[pitch] | holes[pitch + 1]);
}

// Packs the normal and the concavity at a texel. As in queries, a neighbour that is a hole is replaced by the sample
// itself.
static uint32_t pack_normal_and_concavity(const tile_work *work, int x, int z)
{
    const int at = sample_index(work, x, z), pitch = work->pitch;
    const float *height = work->heights + at;
    const int west = !is_cut_at(work, at - 1), east = !is_cut_at(work, at + 1);
    const int north = !is_cut_at(work, at - pitch), south = !is_cut_at(work, at + pitch);
    const float run_x = work->x[x + 1 + east] - work->x[x + 1 - west];
    const float run_z = work->z[z + 1 + south] - work->z[z + 1 - north];
    const float to_west = height[-west] - *height, to_east = height[east] - *height;
    const float to_north = height[-north * pitch] - *height, to_south = height[south * pitch] - *height;
    const float per_x = rise_over_run(1, run_x), per_z = rise_over_run(1, run_z);
    const slope rise = {(to_east - to_west) * per_x, (to_south - to_north) * per_z};
    const float up = 1 / sqrtf(1 + rise.x * rise.x + rise.z * rise.z);
    const bool inside = run_x > 1.5f * (work->x[2] - work->x[1]) && run_z > 1.5f * (work->z[2] - work->z[1]);
    const float concavity = inside ? ((to_east + to_west) * per_x + (to_north + to_south) * per_z) * up : 0;
    return pack_ten_bits(-rise.x * up) | pack_ten_bits(-rise.z * up) << 10 | pack_ten_bits(concavity) << 20;
}

static void bake_surface(const tile_work *work, int32_t level)
{
    const loam_window part = work->part;
    for (int z = (int)part.z; z < part.z + part.depth; z++) {
        for (int x = (int)part.x; x < part.x + part.width; x++) {
            const int at = sample_index(work, x, z);
            const uint32_t holes = hole_bits(work, at, level);
            work->tile->facts.has_holes |= holes != 0;
            work->tile->heights[z * LOAM_TILE_SIDE + x] = work->heights[at];
            work->tile->surface[z * LOAM_TILE_SIDE + x] = pack_normal_and_concavity(work, x, z) | holes << 30;
        }
    }
}

// Finds the level of most of the tile's still water, by Boyer and Moore's majority vote.
static void vote_for_level(loam_tile_facts *facts, float level)
{
    const float vote = 1.0f / LOAM_TILE_TEXELS;
    facts->still_level = facts->still_share < vote / 2 ? level : facts->still_level;
    facts->still_share = MIN(facts->still_share + (level == facts->still_level ? vote : -vote), 1);
}

static void bake_water(const tile_work *work)
{
    const loam_window part = work->part;
    bool any = false;
    for (int i = 0; i < work->pitch * (part.depth + 2); i++) {
        any |= work->levels[i] != LOAM_DRY;
    }
    for (int z = (int)part.z; z < part.z + part.depth; z++) {
        for (int x = (int)part.x; x < part.x + part.width; x++) {
            const int at = sample_index(work, x, z), texel = z * LOAM_TILE_SIDE + x;
            const water_sample water = {&work->levels[at], work->pitch, &work->x[x + 1], &work->z[z + 1]};
            const float depth = any ? water_depth(water, work->heights[at]) : DRY_DEPTH;
            const slope current = *water.level == LOAM_DRY ? (slope){0} : water_current(water_slope(water));
            work->tile->depths[texel] = half_bits(depth);
            work->tile->currents[texel][0] = (int8_t)(127 * current.x);
            work->tile->currents[texel][1] = (int8_t)(127 * current.z);
            work->tile->facts.has_water |= depth > 0;
            if (depth > 0 && current.x == 0 && current.z == 0) {
                vote_for_level(&work->tile->facts, *water.level);
            }
        }
    }
}

static bool palette_suffices(const tile_work *work)
{
    bool suffices = true;
    for (int layer = 0; layer < LOAM_MAX_LAYERS; layer++) {
        suffices &= work->totals[layer] == 0 || memchr(work->tile->facts.palette, layer, LOAM_TILE_LAYERS) != NULL;
    }
    return suffices;
}

static void bake_weights(const tile_work *work)
{
    loam_tile *tile = work->tile;
    const loam_window part = work->part;
    tile->facts.has_turf |= work->totals[LOAM_LAYER_GRASS] + work->totals[LOAM_LAYER_DRY_GRASS] > 0;
    uint8_t places[LOAM_MAX_LAYERS];
    lm_palette_places(tile->facts.palette, places);
    const loam_layer_mix *mix = work->mixes;
    for (int64_t z = part.z; z < part.z + part.depth; z++) {
        for (int64_t x = part.x; x < part.x + part.width; x++, mix++) {
            const uint64_t weights = weights_in_palette(*mix, places);
            const uint32_t halves[2] = {(uint32_t)weights, (uint32_t)(weights >> 32)};
            memcpy(tile->weights[0][z * LOAM_TILE_SIDE + x], &halves[0], 4);
            memcpy(tile->weights[1][z * LOAM_TILE_SIDE + x], &halves[1], 4);
        }
    }
}

static bool is_whole(loam_window part)
{
    return part.width == LOAM_TILE_SIDE && part.depth == LOAM_TILE_SIDE;
}

// Bakes `work->part`, or the whole tile where the part has a layer that the tile's palette lacks.
static bool bake_part(const loam_world *world, loam_terrain terrain, loam_chunk_key key, tile_work *work,
                      loam_error *error)
{
    if (!read_samples(world, terrain, key, work, error)) {
        return false;
    }
    if (!is_whole(work->part) && !palette_suffices(work)) {
        work->part = whole_tile;
        return bake_part(world, terrain, key, work, error);
    }
    if (is_whole(work->part)) {
        work->tile->facts = (loam_tile_facts){0};
        lm_palette_choose(work->totals, work->tile->facts.palette);
    }
    bake_surface(work, key.level);
    bake_water(work);
    bake_weights(work);
    return true;
}

bool loam_tile_update(const loam_world *world, loam_terrain terrain, loam_chunk_key key, loam_window *part,
                      loam_tile *tile, loam_error *error)
{
    loam_terrain_info info = loam_terrain_info_defaults();
    if (!loam_terrain_get_info(world, terrain, &info, error) || !info_is_heightfield(&info, error)) {
        return false;
    }
    if (!tile || !part || part->x < 0 || part->z < 0 || part->width < 0 || part->depth < 0 ||
        part->x > LOAM_TILE_SIDE - part->width || part->z > LOAM_TILE_SIDE - part->depth) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "there must be a tile, and a part that lies within it");
    }
    if (key.level < 0 || key.level >= info.levels) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the terrain has levels 0 to %d, not %d", info.levels - 1, key.level);
    }
    if (part->width == 0 || part->depth == 0) {
        return true;
    }
    const loam_allocator *allocator = &loam_world_get_desc(world)->allocator;
    tile_work *work = lm_allocate(allocator, 1, sizeof *work, error);
    if (!work) {
        return false;
    }
    work->tile = tile;
    work->part = *part;
    find_line_positions(axis_of(&info, info.samples.x, key.level), key.x, info.cell.x, work->x);
    find_line_positions(axis_of(&info, info.samples.z, key.level), key.z, info.cell.z, work->z);
    const bool done = bake_part(world, terrain, key, work, error);
    *part = done ? work->part : *part;
    lm_release(allocator, work);
    return done;
}

bool loam_tile_bake(const loam_world *world, loam_terrain terrain, loam_chunk_key key, loam_tile *tile,
                    loam_error *error)
{
    loam_window part = whole_tile;
    return loam_tile_update(world, terrain, key, &part, tile, error);
}

bool loam_tile_is_ready(const loam_world *world, loam_terrain terrain, loam_chunk_key key)
{
    return loam_window_is_ready(world, terrain, key.level, window_widened(samples_under(key, whole_tile), 1));
}

loam_window loam_tile_stale_part(const loam_world *world, loam_terrain terrain, loam_chunk_key key, uint64_t since)
{
    const loam_window own = samples_under(key, whole_tile);
    loam_window stale =
        window_widened(loam_changed_samples(world, terrain, key.level, window_widened(own, 1), since), 1);
    stale.x -= own.x;
    stale.z -= own.z;
    return window_overlap(stale, whole_tile);
}
