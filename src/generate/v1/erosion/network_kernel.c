// The steps of solving a network that treat every node alike, and so run as SIMD: flow routing and the erosion law.
#include "generate/v1/erosion/network.h"

void KERNEL(lm_network_route)(network *nodes)
{
    const int32_t width = nodes->cells.width, end = nodes->count - width - 1;
    for (int32_t node = width + 1; node < end; node += LANES) {
        const floats x = floats_load(nodes->x + node), z = floats_load(nodes->z + node);
        const floats height = floats_load(nodes->height + node);
        // Slopes are compared as fall^2 / run^2, multiplied out.
        floats best_fall = {0}, best_run = floats_all(1);
        ints best = {0};
#pragma GCC unroll 9
        for (int32_t way = 0; way < 9; way++) {
            const int32_t across = way % 3 - 1, down = way / 3 - 1, offset = down * width + across;
            if (offset == 0) {
                continue;
            }
            const floats step_x = (floats_load(nodes->x + node + offset) - x + (float)across) * nodes->spacing.x;
            const floats step_z = (floats_load(nodes->z + node + offset) - z + (float)down) * nodes->spacing.z;
            const floats drop = height - floats_load(nodes->height + node + offset);
            const floats fall = drop * floats_abs(drop), run = step_x * step_x + step_z * step_z;
            const ints steeper = fall * best_run > best_fall * run;
            best_fall = floats_select(steeper, fall, best_fall);
            best_run = floats_select(steeper, run, best_run);
            best = ints_select(steeper, ints_all(offset), best);
        }
        const ints self = lane_numbers() + node;
        ints_store(nodes->receiver + node, self + (best & ~ints_load(nodes->fixed + node)));
        floats_store(nodes->length + node, floats_sqrt(best_run));
    }
}

// The slope falls as the area to the power of 3/8, or in old land 1/2. Square roots give the same bits everywhere.
void KERNEL(lm_network_apply_law)(network *nodes)
{
    const erosion_law *law = &nodes->land->law;
    for (int32_t node = 0; node < nodes->count; node += LANES) {
        const floats area = floats_load(nodes->area + node) * (nodes->spacing.x * nodes->spacing.z);
        const floats root = floats_sqrt((area + law->hillside) * 1e3f), fourth = floats_sqrt(root);
        floats_store(nodes->erosion_length + node,
                     law->length * floats_mix(fourth * floats_sqrt(fourth), root, floats_all(law->age)));

        // A stream that is too small to have a valley floor gets a negative width: the distance to where the floor
        // would begin.
        const floats beyond = floats_min(floats_sqrt(floats_sqrt(area)), floats_all(2.5f)) - 0.33f;
        floats_store(nodes->width + node,
                     beyond * floats_select(beyond > 0, floats_all(law->floor_width), floats_all(0.15f)));
    }
}
