#include "model/terrains/new_terrain.h"

#include <stdio.h>

loam_properties new_terrain_properties(const loam_world *world, const char *stem, size_t length)
{
    loam_properties properties = loam_properties_defaults();
    snprintf(properties.name, sizeof properties.name, "%.*s", (int)length, stem);
    for (int number = 2; loam_terrain_find(world, properties.name).id != 0; number++) {
        snprintf(properties.name, sizeof properties.name, "%.*s%d", (int)length, stem, number);
    }
    return properties;
}

void new_terrain_show(selection_state *selection, viewer *view, loam_terrain terrain)
{
    selection_select(selection, terrain);
    viewer_frame(view, selection->document->world, terrain);
}
