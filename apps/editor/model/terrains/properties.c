#include "model/terrains/properties.h"

#include "model/camera/camera_commands.h"
#include "model/common/array.h"
#include "model/common/paths.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef struct grid_values {
    loam_vec2 spacing;
    loam_extent samples, chunks;
} grid_values;

static const loam_field grid_fields[] = {
    {"spacing", LOAM_FIELD_NUMBER, 2, offsetof(grid_values, spacing), 1e-4, 1e6, .unit = "m",
     .help = "Between samples along x and z. Changing it stretches the ground"},
    {"samples", LOAM_FIELD_INT, 2, offsetof(grid_values, samples), 2, LOAM_MAX_SAMPLES,
     .help = "Along x and z. The east and south edges move, and the ground that remains is kept"},
    {"chunks", LOAM_FIELD_INT, 2, offsetof(grid_values, chunks), 1, (LOAM_MAX_SAMPLES - 1.0) / LOAM_CHUNK_CELLS,
     .help = "Along x and z, of 64 cells each"},
};

bool properties_init(properties_state *properties)
{
    static const loam_fields grid_table = {grid_fields, COUNT_OF(grid_fields), sizeof(grid_values), false};
    const loam_properties defaults = loam_properties_defaults();
    return form_init(&properties->settings, loam_properties_fields(), &defaults) &&
           form_init(&properties->grid, &grid_table, &(grid_values){0});
}

void properties_free(properties_state *properties)
{
    form_free(&properties->settings);
    form_free(&properties->grid);
}

// A bounded grid has one more sample than cells along each side. A torus has as many samples as cells.
static int32_t closing_samples(const loam_terrain_info *info)
{
    return info->domain == LOAM_DOMAIN_BOUNDED;
}

static loam_extent chunks_for(const loam_terrain_info *info, loam_extent samples)
{
    const int32_t spare = LOAM_CHUNK_CELLS - 1 - closing_samples(info);
    return (loam_extent){(samples.x + spare) / LOAM_CHUNK_CELLS, (samples.z + spare) / LOAM_CHUNK_CELLS};
}

static void load_forms(properties_state *properties, bool keep_changes)
{
    const loam_terrain_info info = selection_info(properties->selection);
    loam_properties values = loam_properties_defaults();
    loam_terrain_get_properties(properties->document->world, properties->selection->terrain, &values, NULL);
    form_load(&properties->settings, &values, keep_changes);
    form_load(&properties->grid, &(grid_values){info.cell, info.samples, chunks_for(&info, info.samples)},
              keep_changes);
    properties->revision = info.revision;
}

void properties_load(properties_state *properties)
{
    load_forms(properties, false);
}

void properties_refresh(properties_state *properties)
{
    if (properties->revision != selection_info(properties->selection).revision) {
        load_forms(properties, true);
    }
}

void properties_link_counts(properties_state *properties, const char *key)
{
    const loam_terrain_info info = selection_info(properties->selection);
    const grid_values *grid = properties->grid.values;
    if (strcmp(key, "samples") == 0) {
        const loam_extent chunks = chunks_for(&info, grid->samples);
        form_print(&properties->grid, "chunks", "%d, %d", chunks.x, chunks.z);
    } else if (strcmp(key, "chunks") == 0) {
        form_print(&properties->grid, "samples", "%d, %d", grid->chunks.x * LOAM_CHUNK_CELLS + closing_samples(&info),
                   grid->chunks.z * LOAM_CHUNK_CELLS + closing_samples(&info));
    }
}

const char *properties_problem(const properties_state *properties)
{
    const char *problem = form_problem(&properties->settings);
    return problem ? problem : form_problem(&properties->grid);
}

bool properties_can_apply(const properties_state *properties)
{
    return !tasks_are_busy(properties->tasks) && !properties_problem(properties) &&
           (form_is_changed(&properties->settings) || form_is_changed(&properties->grid));
}

static bool run_apply(void *context, loam_error *error)
{
    properties_state *properties = context;
    loam_world *world = properties->document->world;
    const loam_terrain terrain = properties->selection->terrain;
    const loam_properties *values = properties->settings.values;
    const grid_values *grid = properties->grid.values;
    if (!form_is_changed(&properties->grid)) {
        properties->made = terrain;
        return loam_terrain_set_properties(world, terrain, values, error);
    }
    properties->made = loam_heightfield_resize(world, terrain, grid->samples, grid->spacing, values, error);
    return properties->made.id != 0;
}

static void finish_apply(void *context, bool succeeded)
{
    properties_state *properties = context;
    if (!succeeded) {
        return;
    }
    const bool has_moved = form_find(&properties->settings, "position")->is_changed;
    // To the user this is the same terrain, so the page and the tool's target stay, which selection_select would reset.
    properties->selection->terrain = properties->made;
    properties_load(properties);
    // The camera follows a terrain that has moved, which would otherwise seem to vanish.
    if (has_moved) {
        camera_frame_selection(properties->viewer, properties->selection);
    }
}

void properties_apply(properties_state *properties)
{
    static const task apply_task = {"Changing properties", run_apply, finish_apply, .is_undoable = true};
    if (properties_can_apply(properties) && tasks_claim_world(properties->tasks)) {
        tasks_start(properties->tasks, &apply_task, properties);
    }
}

void properties_add_asset(properties_state *properties, const char *path)
{
    assert(properties->settings.browsed);
    loam_error error;
    size_t size = 0;
    char name[LOAM_ASSET_NAME_SIZE];
    void *bytes = path_read(path, INT32_MAX, &size, &error);
    if (bytes && loam_asset_add(properties->document->world, path, bytes, size, name, &error)) {
        form_type(&properties->settings, properties->settings.browsed->key, name);
    } else {
        messages_post_error(properties->messages, &error);
    }
    free(bytes);
}
