// How the user has chosen to see the scene. These are not saved with the world.
#pragma once

#include <loam/render.h>

typedef struct scene_options {
    loam_view view; ///< Lit, or one of the debug views.
    bool has_headlamp;
    double hour; ///< The time of day, or NaN for the terrain's own sun.
} scene_options;
