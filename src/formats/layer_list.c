#include "formats/layer_list.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/text/text.h"

#include <stdio.h>
#include <string.h>

static bool find_layer(const char *name, loam_layer *layer, loam_error *error)
{
    const char *names[LOAM_MAX_LAYERS + 2] = {0};
    for (int32_t i = LOAM_LAYER_NONE; i < LOAM_MAX_LAYERS; i++) {
        names[i + 1] = loam_layer_name(i);
        if (strcmp(name, names[i + 1]) == 0) {
            *layer = i;
            return true;
        }
    }
    const char *nearest = loam_nearest_name(name, names);
    return FAIL(error, LOAM_ERROR_ARGUMENT, "there is no layer '%s'; %s '%s'%s", name,
                nearest ? "did you mean" : "name layers as in", nearest ? nearest : "grass,dirt,rock,sand",
                nearest ? "?" : "");
}

bool lm_layer_list_parse(const char *text, layer_list *list, loam_error *error)
{
    for (list->count = 0; list->count < COUNT_OF(list->layers);) {
        text = lm_skip_space(text);
        char name[LOAM_NAME_SIZE];
        const size_t length = strcspn(text, ", \t\r\n");
        snprintf(name, sizeof name, "%.*s", (int)length, text);
        loam_layer *layer = &list->layers[list->count++];
        if (!find_layer(name, layer, error)) {
            return false;
        }
        for (const loam_layer *earlier = list->layers; earlier < layer; earlier++) {
            if (*earlier == *layer && *layer != LOAM_LAYER_NONE) {
                return FAIL(error, LOAM_ERROR_ARGUMENT, "the layer '%s' is named twice", name);
            }
        }
        text = lm_skip_space(text + length);
        if (*text == '\0') {
            return true;
        }
        text += *text == ',';
    }
    return FAIL(error, LOAM_ERROR_ARGUMENT, "an image has at most four channels, so name at most four layers");
}
