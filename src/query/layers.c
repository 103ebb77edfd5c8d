// The public queries for the material layers of the ground at a point.
#include <loam/layers.h>

#include "query/ground.h"

loam_layers loam_layers_at(const loam_world *world, loam_terrain handle, double x, double z)
{
    loam_layers layers = {.status = LOAM_FAILED, .dominant = LOAM_LAYER_NONE};
    query_context query;
    if (!query_begin(&query, world, handle)) {
        return layers;
    }
    found_ground found;
    layers.status = lm_find_ground(&query, (loam_vec2){x, z}, false, &found);
    if (loam_has_ground(layers.status) && !queries_of(found.land)->add_layers(&query, &found, &layers)) {
        layers.status = query_failed(&query);
    }
    for (int32_t layer = 0; loam_has_ground(layers.status) && layer < LOAM_MAX_LAYERS; layer++) {
        layers.dominant =
            layer == 0 || layers.weights[layer] > layers.weights[layers.dominant] ? layer : layers.dominant;
    }
    query_end(&query);
    return layers;
}

loam_layer loam_layer_at(const loam_world *world, loam_terrain handle, double x, double z)
{
    return loam_layers_at(world, handle, x, z).dominant;
}
