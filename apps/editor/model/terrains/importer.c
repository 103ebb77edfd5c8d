#include "model/terrains/importer.h"

#include "model/common/paths.h"
#include "model/terrains/new_terrain.h"

#include <loam/formats.h>

#include <string.h>

bool importer_init(importer_state *importer)
{
    const loam_import_desc defaults = loam_import_defaults();
    return form_init(&importer->settings, loam_import_fields(), &defaults);
}

void importer_free(importer_state *importer)
{
    form_free(&importer->settings);
}

void importer_choose_file(importer_state *importer, const char *path)
{
    if (importer->path.text[0]) {
        const loam_import_desc defaults = loam_import_defaults();
        form_load(&importer->settings, &defaults, false);
    }
    importer->path = format_line("%s", path);
}

static bool run_import(void *context, loam_error *error)
{
    importer_state *importer = context;
    loam_world *world = importer->document->world;
    // The terrain is named after its file, if that name leaves room for a number to be added.
    const char *name = path_name(importer->path.text);
    const size_t length = strcspn(name, ".");
    const bool fits = length < LOAM_NAME_SIZE - 12;
    const loam_properties properties =
        new_terrain_properties(world, fits ? name : "terrain", fits ? length : strlen("terrain"));
    loam_import_desc desc = *(const loam_import_desc *)importer->settings.values;
    // A terrain document brings its own properties.
    desc.properties = strstr(name, ".json") ? NULL : &properties;
    importer->made = loam_import(world, importer->path.text, &desc, error);
    return importer->made.id != 0;
}

static void finish_import(void *context, bool succeeded)
{
    const importer_state *importer = context;
    if (succeeded) {
        new_terrain_show(importer->selection, importer->viewer, importer->made);
    }
}

void importer_start(importer_state *importer)
{
    static const task import_task = {"Importing", run_import, finish_import, .is_undoable = true};
    if (!form_problem(&importer->settings) && tasks_claim_world(importer->tasks)) {
        tasks_start(importer->tasks, &import_task, importer);
    }
}
