// Version 1's rules for open ground: how much snow, rock, sand, dirt, dry grass and grass each sample has.
#include "layers/v1/rules.h"

#include "base/maths/maths.h"

#include <assert.h>

/// The rules' input for one vector of samples.
typedef struct rule_input {
    floats height;         ///< In the world.
    floats steepness;      ///< 1 - normal.y, as a share of the slope at which rock starts.
    floats sunniness;      ///< The normal's z, which is positive on slopes that face south.
    floats hollow;         ///< How far the ground lies under its neighbours, in cells. Negative on a crest.
    floats fresh_water;    ///< The world level of a river or lake here or beside here, or LOAM_DRY.
    floats flow, sediment; ///< From 0 to 1.
    floats broad, fine;
} rule_input;

// Rises smoothly from 0 at middle - spread to 1 at middle + spread.
VECTOR_FUNCTION floats ramp(floats value, float middle, float spread)
{
    const floats t = floats_clamp((value - middle) / (2 * spread) + 0.5f, 0, 1);
    return t * t * (3.0f - 2.0f * t);
}

// Thresholds the noise `favour` into patches that cover about `amount` of the ground: none at 0, and all at 1.
VECTOR_FUNCTION floats patches(floats favour, float amount, float softness)
{
    const float centred = 2 * amount - 1;
    return amount <= 0 ? floats_all(0) : ramp(favour, -centred * (0.4f + 0.8f * centred * centred), softness);
}

// Thin soil dries first: on crests, on sunny slopes, and away from where water gathers.
VECTOR_FUNCTION floats dry_grass(const loam_look *look, const rule_input *ground)
{
    const floats favour = 0.8f * ground->broad + 0.3f * ground->fine + 0.45f * ground->sunniness -
                          0.45f * ground->flow * ground->flow - 1.5f * ground->hollow;
    return patches(favour, (float)look->dry_grass, 0.4f);
}

// Dirt shows in patches, where slopes grow too steep for turf, and in gullies that run with water.
VECTOR_FUNCTION floats dirt(const loam_look *look, const rule_input *ground)
{
    const float amount = (float)look->dirt;
    const floats on_slopes = ramp(ground->steepness + 0.35f * ground->fine, 1.0f - 0.6f * amount, 0.3f);
    const floats in_gullies =
        ramp(ground->flow + 0.2f * ground->fine, 0.6f, 0.2f) * ramp(ground->steepness, 0.25f, 0.15f);
    const floats in_patches = patches(0.9f * ground->fine - 0.5f * ground->broad - 0.1f, amount, 0.3f);
    return floats_max(in_patches, floats_max(on_slopes, in_gullies) * MIN(4 * amount, 1.0f) * 0.7f);
}

// The sea lays a beach. Rivers and lakes lay a narrower one, and in places none.
VECTOR_FUNCTION floats sand(const loam_look *look, const rule_input *ground)
{
    const floats reach = (float)look->sand_height * (1.0f + 0.5f * ground->fine + 0.6f * ground->broad);
    const floats by_sea = (ground->height - (float)look->sea_level) / reach;
    const floats narrowing = 4.0f + 60.0f * ramp(ground->fine + 0.5f * ground->broad, 0.1f, 0.2f);
    const floats by_fresh = narrowing * (ground->height - floats_max(ground->fresh_water, floats_all(-1e9f))) / reach;
    return floats_select(reach > 0, 1.0f - ramp(floats_min(by_sea, by_fresh), 1, 0.35f), floats_all(0));
}

// How far ground lies above the snow line, in bands. The line is lower down gullies and on shady slopes.
VECTOR_FUNCTION floats coldness(const loam_look *look, const rule_input *ground)
{
    const float line = (float)look->snow_height;
    const float band = CLAMP(0.11f * (line - (float)look->sea_level), 4.0f, 200.0f);
    return (ground->height - line) / band + 0.9f * ground->broad + 0.3f * ground->fine + 1.1f * ground->flow +
           4.0f * ground->hollow - 1.5f * ground->sunniness;
}

// Rock breaks through on crests and where it is too cold for turf, and sediment buries it.
VECTOR_FUNCTION floats rock(const rule_input *ground, floats cold)
{
    const floats exposure = 1.0f + 0.35f * ground->fine - 1.6f * ground->hollow - 0.25f * ground->sediment;
    return ramp(ground->steepness * floats_max(exposure, floats_all(0.6f)) + 0.8f * ramp(cold, -1.1f, 1.5f), 1, 0.4f);
}

// Snow slides off cliffs.
VECTOR_FUNCTION floats snow(const rule_input *ground, floats cold)
{
    const floats sheerness = ground->steepness + 0.5f * ground->broad - 0.6f * ground->hollow - 0.5f * ground->flow;
    return ramp(cold, 0, 1.1f) * (1.0f - ramp(sheerness, 1.1f, 0.6f));
}

typedef struct bend {
    floats slope, hollow;
} bend;

// The slope and curvature along one axis, by finite differences that leave out neighbours in holes.
VECTOR_FUNCTION bend bend_along(const layer_block *block, int32_t index, int32_t stride, float per_cell)
{
    const ints has_before = ints_from_bytes(block->holes + index - stride) == 0;
    const ints has_after = ints_from_bytes(block->holes + index + stride) == 0;
    const floats here = floats_load(block->heights + index), zero = floats_all(0);
    const floats before =
        floats_select(has_before, (floats_load(block->heights + index - stride) - here) * per_cell, zero);
    const floats after =
        floats_select(has_after, (floats_load(block->heights + index + stride) - here) * per_cell, zero);
    return (bend){floats_select(has_before & has_after, (after - before) * 0.5f, after - before),
                  floats_select(has_before & has_after, (after + before) * 0.25f, zero)};
}

VECTOR_FUNCTION rule_input input_at(const layer_block *block, int32_t x, int32_t z)
{
    const int32_t across = block->width + 2, middle = (z + 1) * across + x + 1, i = z * block->width + x;
    const bend along_x = bend_along(block, middle, 1, block->per_cell_x);
    const bend along_z = bend_along(block, middle, across, block->per_cell_z);
    const float *water = block->water + middle;
    const floats near_water = floats_max(floats_max(floats_load(water - 1), floats_load(water + 1)),
                                         floats_max(floats_load(water - across), floats_load(water + across)));
    const floats up = 1.0f / floats_sqrt(1.0f + along_x.slope * along_x.slope + along_z.slope * along_z.slope);
    return (rule_input){.height = floats_load(block->heights + middle) + block->elevation,
                        .steepness = (1.0f - up) / (float)block->look.rock_slope,
                        .sunniness = -along_z.slope * up,
                        .hollow = floats_clamp(along_x.hollow + along_z.hollow, -0.15f, 0.15f),
                        .fresh_water = floats_max(floats_load(water), near_water) + block->elevation,
                        .flow = floats_from_ints(ints_from_bytes(block->flow + i)) / 255.0f,
                        .sediment = floats_from_ints(ints_from_bytes(block->sediment + i)) / 255.0f,
                        .broad = floats_load(block->broad + i),
                        .fine = floats_load(block->fine + i)};
}

enum {
    RULED_LAYERS = 6
};

// The layers from the top down. Each covers its share of the ground that those before it have left uncovered.
static const uint8_t order[RULED_LAYERS] = {LOAM_LAYER_SNOW, LOAM_LAYER_ROCK,      LOAM_LAYER_SAND,
                                            LOAM_LAYER_DIRT, LOAM_LAYER_DRY_GRASS, LOAM_LAYER_GRASS};

VECTOR_FUNCTION void find_cover(const loam_look *look, const rule_input *ground, floats cover[RULED_LAYERS])
{
    const floats cold = coldness(look, ground);
    const floats all[RULED_LAYERS] = {snow(ground, cold), rock(ground, cold),      sand(look, ground),
                                      dirt(look, ground), dry_grass(look, ground), floats_all(1)};
    memcpy(cover, all, sizeof all);
}

static loam_layer_mix mix_with_paint(const floats cover[RULED_LAYERS], int32_t lane, loam_layer_mix paint)
{
    layer_shares shares = {0};
    float left = (float)(255 - MIN(mix_total(paint), 255));
    for (int32_t i = 0; i < RULED_LAYERS; i++) {
        float lanes[LANES];
        floats_store(lanes, cover[i]);
        const float weight = left * lanes[lane];
        shares.ids[shares.count] = order[i];
        shares.weights[shares.count] = weight;
        shares.count += weight > 0;
        left -= weight;
    }
    for (int32_t i = 0; i < 4 && paint.weights[i]; i++) {
        add_share(&shares, paint.ids[i] % LOAM_MAX_LAYERS, paint.weights[i]);
    }
    return lm_mix_of(&shares, 255);
}

/// A loam_layer_mix in each lane, with the first of its four layers in the lowest byte.
typedef struct packed_mixes {
    uints ids, weights;
} packed_mixes;

// The SIMD twin of mix_with_paint for samples with no paint. It keeps the four heaviest layers by insertion sort.
VECTOR_FUNCTION packed_mixes mix_bare(const floats cover[RULED_LAYERS])
{
    floats left = floats_all(255), heaviest[4] = {{0}};
    ints ids[4] = {{0}};
#pragma GCC unroll 6
    for (int32_t i = 0; i < RULED_LAYERS; i++) {
        floats weight = left * cover[i];
        left -= weight;
        ints id = ints_all(order[i]), is_placed = {0};
#pragma GCC unroll 4
        for (int32_t place = 0; place < 4; place++) {
            is_placed |= weight > heaviest[place];
            const floats former = heaviest[place];
            const ints former_id = ids[place];
            heaviest[place] = floats_select(is_placed, weight, former);
            ids[place] = ints_select(is_placed, id, former_id);
            weight = floats_select(is_placed, former, weight);
            id = ints_select(is_placed, former_id, id);
        }
    }
    const floats scale = 255.0f / (heaviest[0] + heaviest[1] + heaviest[2] + heaviest[3]);
    packed_mixes mixes = {(uints)ids[0], (uints)ints_all(255)};
    for (int32_t place = 1; place < 4; place++) {
        const ints weight = ints_from_floats(heaviest[place] * scale + 0.001f);
        mixes.ids |= (uints)(ids[place] & (weight != 0)) << 8 * place;
        mixes.weights += ((uints)weight << 8 * place) - (uints)weight;
    }
    return mixes;
}

void KERNEL(lm_apply_layer_rules)(const layer_block *block, loam_layer_mix *mixes, size_t pitch)
{
    assert(block->width <= LAYER_BLOCK && block->depth <= LAYER_BLOCK);
    const loam_look *look = &block->look;
    for (int32_t z = 0; z < block->depth; z++, mixes += pitch) {
        for (int32_t x = 0; x < block->width; x += LANES) {
            const rule_input ground = input_at(block, x, z);
            floats cover[RULED_LAYERS];
            find_cover(look, &ground, cover);
            const packed_mixes bare = mix_bare(cover);
            const loam_layer_mix *paint = block->paint + z * block->width + x;
            for (int32_t lane = 0; lane < MIN(LANES, block->width - x); lane++) {
                const uint32_t words[2] = {bare.ids[lane], bare.weights[lane]};
                memcpy(&mixes[x + lane], words, sizeof words);
                if (paint[lane].weights[0] != 0) {
                    mixes[x + lane] = mix_with_paint(cover, lane, paint[lane]);
                }
            }
        }
    }
}

void KERNEL(lm_apply_rules_to_points)(const loam_look *look, const layer_points *points, loam_layer_mix *mixes)
{
    assert(points->count <= LAYER_POINTS);
    for (int32_t i = 0; i < points->count; i += LANES) {
        const rule_input ground = {.height = floats_load(points->heights + i),
                                   .steepness = floats_load(points->slopes + i) / (float)look->rock_slope,
                                   .fresh_water = floats_all(LOAM_DRY),
                                   .broad = floats_load(points->broad + i),
                                   .fine = floats_load(points->fine + i)};
        floats cover[RULED_LAYERS];
        find_cover(look, &ground, cover);
        const packed_mixes bare = mix_bare(cover);
        for (int32_t lane = 0; lane < MIN(LANES, points->count - i); lane++) {
            memcpy(&mixes[i + lane], (const uint32_t[]){bare.ids[lane], bare.weights[lane]}, sizeof *mixes);
        }
    }
}
