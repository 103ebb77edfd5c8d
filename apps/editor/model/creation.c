// Adding terrains, from the generator or from a file.
#include "editor.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// A second terrain gets a name of its own, by which the command line can tell the two apart.
static loam_properties named(const loam_world *world, const char *stem, size_t length)
{
    loam_properties properties = loam_properties_defaults();
    snprintf(properties.name, sizeof properties.name, "%.*s", (int)length, stem);
    for (int number = 2; loam_terrain_find(world, properties.name).id != 0; number++) {
        snprintf(properties.name, sizeof properties.name, "%.*s%d", (int)length, stem, number);
    }
    return properties;
}

static void finish_adding(editor *ed, bool succeeded)
{
    if (succeeded) {
        editor_select(ed, ed->made);
        viewer_frame(&ed->viewer, ed->world, ed->made);
    }
}

static void limit_samples(editor *ed, loam_generate_desc *desc)
{
    const double cell = exp2(ceil(log2(fmax(desc->size.x, desc->size.z) / (ed->most_samples - 1))));
    if (ed->most_samples > 0 && cell > 1 && isnan(desc->cell) && desc->samples.x == 0 && !desc->endless) {
        desc->cell = cell;
        editor_say(ed, LOAM_LOG_NOTE,
                   line_of("Cells are %g m, to suit this device. Set Cell for finer ground.", cell).text);
    }
}

static bool run_generate(void *context, loam_error *error)
{
    editor *ed = context;
    const loam_properties properties = named(ed->world, "terrain", strlen("terrain"));
    loam_generate_desc desc = *(const loam_generate_desc *)ed->generator.values;
    desc.properties = &properties;
    limit_samples(ed, &desc);
    ed->made = (ed->never_waits ? loam_generate_on_demand : loam_generate)(ed->world, &desc, error);
    // This also loads the new terrain's coarsest level.
    loam_stream_set_waiting(ed->world, !ed->never_waits);
    return ed->made.id != 0;
}

static bool run_generate_voxels(void *context, loam_error *error)
{
    editor *ed = context;
    const loam_properties properties = named(ed->world, "terrain", strlen("terrain"));
    loam_voxel_desc desc = *(const loam_voxel_desc *)ed->voxel_generator.values;
    desc.properties = &properties;
    ed->made = loam_voxel_create(ed->world, &desc, error);
    return ed->made.id != 0;
}

form *creation_form(editor *ed)
{
    return ed->generated_kind == LOAM_KIND_VOXEL ? &ed->voxel_generator : &ed->generator;
}

const char *creation_problem(const editor *ed)
{
    if (ed->generated_kind == LOAM_KIND_VOXEL) {
        return form_problem(&ed->voxel_generator);
    }
    const char *problem = form_problem(&ed->generator);
    return problem || ed->preview.problem.code == LOAM_OK ? problem : ed->preview.problem.message;
}

void creation_generate(editor *ed)
{
    static const task tasks[] = {
        [LOAM_KIND_HEIGHTFIELD] = {"Generating", run_generate, finish_adding, .is_undoable = true},
        [LOAM_KIND_VOXEL] = {"Generating", run_generate_voxels, finish_adding, .is_undoable = true}};
    if (!form_problem(creation_form(ed)) && editor_take_turn(ed)) {
        editor_start(ed, &tasks[ed->generated_kind]);
    }
}

// Settings that suited one file would silently scale or flip the next. Those typed before the first are meant for it.
void creation_choose_file(editor *ed, const char *path)
{
    if (ed->import_path.text[0]) {
        const loam_import_desc defaults = loam_import_defaults();
        form_load(&ed->importer, &defaults, false);
    }
    ed->import_path = line_of("%s", path);
}

static bool run_import(void *context, loam_error *error)
{
    editor *ed = context;
    const char *name = path_name(ed->import_path.text);
    const size_t length = strcspn(name, ".");
    const bool fits = length < LOAM_NAME_SIZE - 12;
    const loam_properties properties = named(ed->world, fits ? name : "terrain", fits ? length : strlen("terrain"));
    loam_import_desc desc = *(const loam_import_desc *)ed->importer.values;
    // A terrain document brings its own properties.
    desc.properties = strstr(name, ".json") ? NULL : &properties;
    ed->made = loam_import(ed->world, ed->import_path.text, &desc, error);
    return ed->made.id != 0;
}

void creation_import(editor *ed)
{
    static const task importing = {"Importing", run_import, finish_adding, .is_undoable = true};
    if (!form_problem(&ed->importer) && editor_take_turn(ed)) {
        editor_start(ed, &importing);
    }
}
