// The selected terrain's properties, and a heightfield's grid, as two forms with one Apply.
#include "editor.h"

#include <stdlib.h>
#include <string.h>

static const loam_field fields[] = {
    {"spacing", LOAM_FIELD_NUMBER, 2, offsetof(grid_values, spacing), 1e-4, 1e6, .unit = "m",
     .help = "Between samples along x and z. Changing it stretches the ground"},
    {"samples", LOAM_FIELD_INT, 2, offsetof(grid_values, samples), 2, LOAM_MAX_SAMPLES,
     .help = "Along x and z. The east and south edges move, and the ground that remains is kept"},
    {"chunks", LOAM_FIELD_INT, 2, offsetof(grid_values, chunks), 1, (LOAM_MAX_SAMPLES - 1.0) / LOAM_CHUNK_CELLS,
     .help = "Along x and z, of 64 cells each"},
};

const loam_fields *grid_fields(void)
{
    static const loam_fields table = {fields, COUNT_OF(fields), sizeof(grid_values), false};
    return &table;
}

// A torus has as many cells as samples.
static int32_t closing_samples(const loam_terrain_info *info)
{
    return info->domain == LOAM_DOMAIN_BOUNDED;
}

static loam_extent chunks_for(const loam_terrain_info *info, loam_extent samples)
{
    const int32_t spare = LOAM_CHUNK_CELLS - 1 - closing_samples(info);
    return (loam_extent){(samples.x + spare) / LOAM_CHUNK_CELLS, (samples.z + spare) / LOAM_CHUNK_CELLS};
}

void properties_load(editor *ed, bool keep_changes)
{
    const loam_terrain_info info = editor_selected_info(ed);
    loam_properties properties = loam_properties_defaults();
    loam_terrain_get_properties(ed->world, ed->selected, &properties, NULL);
    form_load(&ed->properties, &properties, keep_changes);
    form_load(&ed->grid, &(grid_values){info.cell, info.samples, chunks_for(&info, info.samples)}, keep_changes);
    ed->properties_revision = info.revision;
}

void properties_link_counts(editor *ed, const char *key)
{
    const loam_terrain_info info = editor_selected_info(ed);
    const grid_values *grid = ed->grid.values;
    if (strcmp(key, "samples") == 0) {
        const loam_extent chunks = chunks_for(&info, grid->samples);
        form_print(&ed->grid, "chunks", "%d, %d", chunks.x, chunks.z);
    } else if (strcmp(key, "chunks") == 0) {
        form_print(&ed->grid, "samples", "%d, %d", grid->chunks.x * LOAM_CHUNK_CELLS + closing_samples(&info),
                   grid->chunks.z * LOAM_CHUNK_CELLS + closing_samples(&info));
    }
}

const char *properties_problem(const editor *ed)
{
    const char *problem = form_problem(&ed->properties);
    return problem ? problem : form_problem(&ed->grid);
}

bool properties_can_apply(const editor *ed)
{
    return !editor_is_busy(ed) && !properties_problem(ed) &&
           (form_is_changed(&ed->properties) || form_is_changed(&ed->grid));
}

static bool run_apply(void *context, loam_error *error)
{
    editor *ed = context;
    const grid_values *grid = ed->grid.values;
    ed->made = ed->selected;
    if (!form_is_changed(&ed->grid)) {
        return loam_terrain_set_properties(ed->world, ed->selected, ed->properties.values, error);
    }
    ed->made =
        loam_heightfield_resize(ed->world, ed->selected, grid->samples, grid->spacing, ed->properties.values, error);
    return ed->made.id != 0;
}

static void finish_apply(editor *ed, bool succeeded)
{
    if (!succeeded) {
        return;
    }
    // A terrain that is sent elsewhere would otherwise just vanish.
    const bool is_moved = form_find(&ed->properties, "position")->is_changed;
    ed->selected = ed->made;
    properties_load(ed, false);
    if (is_moved) {
        viewer_frame(&ed->viewer, ed->world, ed->selected);
    }
}

void properties_apply(editor *ed)
{
    static const task applying = {"Changing properties", run_apply, finish_apply, .is_undoable = true};
    if (properties_can_apply(ed) && editor_take_turn(ed)) {
        editor_start(ed, &applying);
    }
}

void properties_take_file(editor *ed, const char *path)
{
    const loam_file_hooks files = loam_system_files();
    loam_error error = {LOAM_ERROR_MEMORY, "out of memory"};
    uint64_t size = 0;
    char name[LOAM_ASSET_NAME_SIZE];
    void *bytes = files.measure(NULL, path, &size, &error) && size < INT32_MAX ? malloc((size_t)size + 1) : NULL;
    if (bytes && files.read(NULL, path, 0, bytes, (size_t)size, &error) &&
        loam_asset_add(ed->world, path, bytes, (size_t)size, name, &error)) {
        form_type(&ed->properties, ed->properties.browsed->key, name);
    } else {
        editor_say(ed, LOAM_LOG_ERROR, error.message);
    }
    free(bytes);
}
