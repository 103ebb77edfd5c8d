// Hillslope diffusion: soil creep and scree round off what the streams have cut.
#include "generate/v1/erosion/network.h"

#include "base/maths/maths.h"

// Moves each value by `share` towards a 1-2-1 blur of its neighbours, along both axes. Values on the edge stay, since a
// blur of one side alone would shift a slope. `spare` has room for two rows.
static void blur(float *values, cell_rect size, float share, float *spare)
{
    const int32_t width = size.width;
    const float side = share / 4;
    float *above = spare, *row = spare + width;
    for (int32_t z = 0; z < size.depth; z++, values += width) {
        memcpy(row, values, (size_t)width * sizeof(float));
        for (int32_t x = 1; x < width - 1; x++) {
            values[x] += side * ((row[x - 1] - row[x]) + (row[x + 1] - row[x]));
        }
    }
    values -= size.depth * width;
    memcpy(above, values, (size_t)width * sizeof(float));
    for (int32_t z = 1; z < size.depth - 1; z++) {
        values += width;
        for (int32_t x = 0; x < width; x++) {
            const float here = values[x];
            values[x] += side * ((above[x] - here) + (values[x + width] - here));
            above[x] = here;
        }
    }
}

// Scree gathers at the foot of a slope, and streams keep their floors clear of it.
static void blend_with_coarser(const network *nodes, surface *ground, float creep, float scree)
{
    const int32_t width = nodes->cells.width;
    for (int32_t row = 0, texel = 0; row < ground->texels.depth; row++) {
        const int32_t z = (int32_t)(ground->texels.z - 2 * nodes->cells.z) + row, down = z & 1 ? width : -width;
        for (int32_t column = 0; column < ground->texels.width; column++, texel++) {
            const int32_t x = (int32_t)(ground->texels.x - 2 * nodes->cells.x) + column, across = x & 1 ? 1 : -1;
            const float *near = nodes->spare + z / 2 * width + x / 2;
            const float coarser = (9 * near[0] + 3 * (near[across] + near[down]) + near[across + down]) / 16;
            const float change = coarser - ground->relief[texel];
            const float loose = (float)ground->sediment[texel] * (1.0f / FOOT_SEDIMENT);
            const float foot = change > 0 ? MAX(scree, creep) : creep;
            const float share = (creep + (foot - creep) * MIN(loose, 1)) * CLAMP(2.4f - 1.4f * loose, 0, 1);
            ground->relief[texel] += change * share;
        }
    }
}

void lm_network_soften(network *nodes, surface *ground)
{
    const float size = sqrtf(nodes->spacing.x * nodes->spacing.z), fineness = nodes->land->law.creep / size;
    const float creep = fineness * fineness * fineness / (1 + fineness * fineness * fineness);
    blur(nodes->spare, nodes->cells, 1, nodes->erosion_length);
    blend_with_coarser(nodes, ground, creep, 0.7f / (1 + 2500 * size * size));
    for (int32_t pass = 0; pass < 3 && 3 * creep > (float)pass + 0.3f; pass++) {
        blur(ground->relief, ground->texels, MIN(1, 3 * creep - (float)pass - 0.3f), nodes->erosion_length);
    }
}
