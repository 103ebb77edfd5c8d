// loam_world_open_generated: opens a saved world, and warns if it was made from other settings. Where there is no saved
// world, the land is generated on demand.
#include "base/error.h"
#include "base/fields/fields.h"
#include "heightfield/generated/generate.h"
#include "save/known_paths.h"

#include <loam/history.h>

// The first setting in which a terrain differs from `wanted`, or NULL.
static const char *first_difference(const terrain *land, const loam_generate_desc *wanted)
{
    if (!land || !land->generated) {
        return "origin";
    }
    const loam_generate_desc *made = &land->generated->desc;
    const loam_fields *table = loam_generate_fields();
    for (int32_t i = 0; i < table->count; i++) {
        if (!lm_fields_equal(&(loam_fields){&table->fields[i], 1, table->struct_size, true}, made, wanted)) {
            return table->fields[i].name;
        }
    }
    const char *names[][2] = {{made->function.name, wanted->function.name}, {made->after.name, wanted->after.name}};
    for (int32_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(names[i][0] ? names[i][0] : "", names[i][1] ? names[i][1] : "") != 0) {
            return "function";
        }
    }
    return NULL;
}

static loam_world_source compare_settings(const loam_world *world, const char *path, const loam_generate_desc *wanted)
{
    const terrain_list *list = world->terrains;
    const char *difference = first_difference(list->count > 0 ? list->items[0] : NULL, wanted);
    if (difference) {
        lm_log(&world->desc.log, LOAM_LOG_WARNING,
               "%s is stale: its %s is not that of these settings; generate it again", path, difference);
    }
    return difference ? LOAM_SOURCE_STALE_FOLDER : LOAM_SOURCE_FOLDER;
}

loam_world *loam_world_open_generated(const char *path, const loam_generate_desc *given,
                                      const loam_world_desc *world_desc, loam_world_source *source, loam_error *error)
{
    loam_generate_desc desc;
    folder place;
    bool exists = false;
    loam_world *world = lm_options_accept(loam_generate_fields(), given, &desc, "loam_generate_defaults", error)
                            ? loam_world_create(world_desc, error)
                            : NULL;
    const bool done =
        world && lm_folder_init(&place, &world->desc, NULL, path, error) && lm_folder_exists(&place, &exists, error) &&
        (exists ||
         (lm_known_path_set(world, place.path, 0, error) && loam_generate_on_demand(world, &desc, error).id != 0));
    if (!done || exists) {
        loam_world_destroy(world);
        world = done ? loam_world_open(path, world_desc, error) : NULL;
    }
    if (world) {
        const loam_world_source found = exists ? compare_settings(world, path, &desc) : LOAM_SOURCE_GENERATOR;
        loam_history_clear(world);
        if (source) {
            *source = found;
        }
    }
    return world;
}
