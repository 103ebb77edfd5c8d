// The list of all tools, and looking them up by name or index.
#include "tools/tool.h"

#include <assert.h>

static const tool *const tools[] = {
    &lm_flat_tool,    &lm_noise_tool, &lm_landform_tool, &lm_raise_tool,   &lm_lower_tool,  &lm_smooth_tool,
    &lm_flatten_tool, &lm_erode_tool, &lm_stamp_tool,    &lm_road_tool,    &lm_valley_tool, &lm_excavate_tool,
    &lm_dig_tool,     &lm_build_tool, &lm_paint_tool,    &lm_unpaint_tool, &lm_hole_tool,   &lm_water_tool,
    &lm_clear_tool,   &lm_fell_tool,  &lm_biome_tool,
};

enum {
    TOOL_COUNT = sizeof tools / sizeof(const tool *)
};

const loam_tool *loam_tool_at(int32_t index)
{
    return index >= 0 && index < TOOL_COUNT ? &tools[index]->about : NULL;
}

const tool *lm_tool_at(int32_t number)
{
    assert(number >= 0 && number < TOOL_COUNT);
    return tools[number];
}

int32_t lm_tool_number(const tool *used)
{
    int32_t number = 0;
    while (tools[number] != used) {
        number++;
        assert(number < TOOL_COUNT);
    }
    return number;
}

const tool *lm_tool_find(const char *name, loam_error *error)
{
    const char *names[TOOL_COUNT + 1] = {NULL};
    for (int32_t i = 0; name && i < TOOL_COUNT; i++) {
        names[i] = tools[i]->about.name;
        if (strcmp(name, names[i]) == 0) {
            return tools[i];
        }
    }
    const char *nearest = loam_nearest_name(name, names);
    if (nearest) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT, "there is no tool '%s'; did you mean '%s'?", name, nearest);
    } else {
        lm_error_set(error, LOAM_ERROR_ARGUMENT, "there is no tool '%s'", name ? name : "");
    }
    return NULL;
}

const loam_tool *loam_tool_find(const char *name, loam_error *error)
{
    const tool *found = lm_tool_find(name, error);
    return found ? &found->about : NULL;
}

void loam_tool_init(const char *name, void *desc, size_t size)
{
    const tool *found = lm_tool_find(name, NULL);
    if (found) {
        lm_options_init(found->about.fields, desc, size);
    } else {
        memset(desc, 0, size);
    }
}
