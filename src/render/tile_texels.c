#include "render/tile_texels.h"

#include "base/hash.h"
#include "render/gl.h"

// The depth given to ground with no water near. It only has to be below zero.
#define DRY_DEPTH (-4.0f)

typedef struct slope {
    float x, z;
} slope;

static int apron_index(int x, int z)
{
    return (z + 1) * APRON_SIDE + x + 1;
}

static bool read_samples(const loam_world *world, const scene_terrain *land, loam_chunk_key key, tile_work *work,
                         loam_error *error)
{
    const loam_terrain_info *info = &land->info;
    const loam_window window = {(int64_t)key.x * LOAM_CHUNK_CELLS - 1, (int64_t)key.z * LOAM_CHUNK_CELLS - 1,
                                APRON_SIDE, APRON_SIDE};
    const level_axis across = axis_of(info, info->samples.x, key.level),
                     down = axis_of(info, info->samples.z, key.level);
    for (int i = 0; i < APRON_SIDE; i++) {
        work->x[i] =
            (float)((double)(axis_position(across, window.x + i) - axis_position(across, window.x + 1)) * info->cell.x);
        work->z[i] =
            (float)((double)(axis_position(down, window.z + i) - axis_position(down, window.z + 1)) * info->cell.z);
    }
    return loam_read_samples(world, land->handle, LOAM_CHANNEL_HEIGHT, key.level, window, work->heights, error) &&
           loam_read_samples(world, land->handle, LOAM_CHANNEL_HOLE, key.level, window, work->holes, error) &&
           loam_read_samples(world, land->handle, LOAM_CHANNEL_WATER, key.level, window, work->levels, error) &&
           loam_read_layers(world, land->handle, key.level,
                            (loam_window){window.x + 1, window.z + 1, TILE_SIDE, TILE_SIDE}, work->mixes, error);
}

static float rise_over_run(float rise, float run)
{
    return run > 0 ? rise / run : 0;
}

static uint32_t ten_bits(float signed_unit)
{
    return (uint32_t)(CLAMP(signed_unit, -1.0f, 1.0f) * 511.0f + 512.5f);
}

// A coarse sample stands for many, so one that is a hole would cut far too much.
static bool is_cut(const tile_work *work, int at, int32_t level)
{
    const int corners =
        work->holes[at] + work->holes[at + 1] + work->holes[at + APRON_SIDE] + work->holes[at + APRON_SIDE + 1];
    return corners > (level > 0);
}

// As for queries, a neighbour that is a hole gives way to the sample itself.
static void make_surface(tile_work *work, int32_t level)
{
    const float *heights = work->heights;
    for (int z = 0; z < TILE_SIDE; z++) {
        for (int x = 0; x < TILE_SIDE; x++) {
            const int at = apron_index(x, z);
            const int west = !work->holes[at - 1], east = !work->holes[at + 1];
            const int north = !work->holes[at - APRON_SIDE], south = !work->holes[at + APRON_SIDE];
            const float run_x = work->x[x + 1 + east] - work->x[x + 1 - west];
            const float run_z = work->z[z + 1 + south] - work->z[z + 1 - north];
            const float to_west = heights[at - west] - heights[at], to_east = heights[at + east] - heights[at];
            const float to_north = heights[at - north * APRON_SIDE] - heights[at];
            const float to_south = heights[at + south * APRON_SIDE] - heights[at];
            const slope rise = {rise_over_run(to_east - to_west, run_x), rise_over_run(to_south - to_north, run_z)};
            const float up = 1 / sqrtf(1 + rise.x * rise.x + rise.z * rise.z);
            const bool inside = run_x > 1.5f * (work->x[2] - work->x[1]) && run_z > 1.5f * (work->z[2] - work->z[1]);
            const float hollow = inside ? ((to_east + to_west) / run_x + (to_north + to_south) / run_z) * up : 0;
            const bool cut = is_cut(work, at, level);
            work->facts.has_holes |= cut;
            work->texels.heights[z * TILE_SIDE + x] = heights[at];
            work->texels.surface[z * TILE_SIDE + x] =
                ten_bits(-rise.x * up) | ten_bits(-rise.z * up) << 10 | ten_bits(hollow) << 20 | (cut ? 3u << 30 : 0);
        }
    }
}

// A dry sample beside water takes that water's level, so that the shore falls between the two where it should.
static float depth_beside_water(const tile_work *work, int at)
{
    float level = LOAM_DRY;
    for (int z = -1; z <= 1; z++) {
        for (int x = -1; x <= 1; x++) {
            level = MAX(level, work->levels[at + z * APRON_SIDE + x]);
        }
    }
    return level == LOAM_DRY ? DRY_DEPTH : MIN(level - work->heights[at], -0.02f);
}

static slope water_slope(const tile_work *work, int x, int z)
{
    const float *level = &work->levels[apron_index(x, z)];
    const int west = level[-1] != LOAM_DRY, east = level[1] != LOAM_DRY;
    const int north = level[-APRON_SIDE] != LOAM_DRY, south = level[APRON_SIDE] != LOAM_DRY;
    return (slope){rise_over_run(level[east] - level[-west], work->x[x + 1 + east] - work->x[x + 1 - west]),
                   rise_over_run(level[south * APRON_SIDE] - level[-north * APRON_SIDE],
                                 work->z[z + 1 + south] - work->z[z + 1 - north])};
}

// Water runs down the slope of its level, and faster with the slope's square root, as in Chezy's formula.
static void make_water(tile_work *work)
{
    bool any = false;
    for (int i = 0; i < APRON_SAMPLES; i++) {
        any |= work->levels[i] != LOAM_DRY;
    }
    memset(work->texels.currents, 0, sizeof work->texels.currents);
    for (int i = 0; i < TILE_TEXELS; i++) {
        const int x = i % TILE_SIDE, z = i / TILE_SIDE, at = apron_index(x, z);
        if (work->levels[at] == LOAM_DRY) {
            work->texels.depths[i] = lm_half(any ? depth_beside_water(work, at) : DRY_DEPTH);
            continue;
        }
        const slope rise = water_slope(work, x, z);
        const float steepness = sqrtf(rise.x * rise.x + rise.z * rise.z);
        const float scale = rise_over_run(-127 * MIN(2 * sqrtf(steepness), 1), steepness);
        work->texels.currents[i][0] = (int8_t)(rise.x * scale);
        work->texels.currents[i][1] = (int8_t)(rise.z * scale);
        work->texels.depths[i] = lm_half(work->levels[at] - work->heights[at]);
        work->facts.has_water |= work->levels[at] > work->heights[at];
    }
}

// Eight weights can be filtered by the GPU, as ids cannot. Each built-in layer has the place of its own number, and
// gives it up to a painted layer that weighs more in this tile. The two that blades grow on never do.
static void choose_palette(const uint32_t totals[LOAM_MAX_LAYERS], uint8_t palette[TILE_LAYERS])
{
    for (int slot = 0; slot < TILE_LAYERS; slot++) {
        palette[slot] = (uint8_t)slot;
    }
    for (int layer = TILE_LAYERS; layer < LOAM_MAX_LAYERS; layer++) {
        int lightest = TILE_LAYERS - 1;
        for (int slot = lightest - 1; slot > LOAM_LAYER_GRASS; slot--) {
            lightest =
                slot != LOAM_LAYER_DRY_GRASS && totals[palette[slot]] < totals[palette[lightest]] ? slot : lightest;
        }
        palette[lightest] = totals[layer] > totals[palette[lightest]] ? (uint8_t)layer : palette[lightest];
    }
}

static void make_weights(tile_work *work)
{
    uint32_t totals[LOAM_MAX_LAYERS] = {0};
    for (int i = 0; i < TILE_TEXELS * 4; i++) {
        totals[work->mixes[i / 4].ids[i % 4] % LOAM_MAX_LAYERS] += work->mixes[i / 4].weights[i % 4];
    }
    choose_palette(totals, work->facts.palette);
    work->facts.has_turf = totals[LOAM_LAYER_GRASS] + totals[LOAM_LAYER_DRY_GRASS] > 0;
    // A layer with no place is drawn as the one in dirt's.
    uint8_t slots[LOAM_MAX_LAYERS];
    memset(slots, LOAM_LAYER_DIRT, sizeof slots);
    for (int slot = 0; slot < TILE_LAYERS; slot++) {
        slots[work->facts.palette[slot]] = (uint8_t)slot;
    }
    memset(work->texels.weights, 0, sizeof work->texels.weights);
    for (int i = 0; i < TILE_TEXELS * 4; i++) {
        const int slot = slots[work->mixes[i / 4].ids[i % 4] % LOAM_MAX_LAYERS];
        work->texels.weights[slot / 4][i / 4][slot % 4] += work->mixes[i / 4].weights[i % 4];
    }
}

bool lm_tile_make(const loam_world *world, const scene_terrain *land, loam_chunk_key key, tile_work *work,
                  loam_error *error)
{
    if (!read_samples(world, land, key, work, error)) {
        return false;
    }
    work->facts = (tile_facts){0};
    make_surface(work, key.level);
    make_water(work);
    make_weights(work);
    work->hash = lm_hash(&work->texels, sizeof work->texels, 0);
    return true;
}
