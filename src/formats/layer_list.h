// The layers that the channels of a splat map stand for.
#pragma once

#include <loam/layers.h>

typedef struct layer_list {
    loam_layer layers[4]; ///< LOAM_LAYER_NONE for a channel that is not used.
    int32_t count;
} layer_list;

/// Reads from one to four names such as "grass,none,rock".
bool lm_layer_list_parse(const char *text, layer_list *list, loam_error *error);
