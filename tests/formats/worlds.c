// The test worlds of fixtures.h, which import and export files and record the log.
#include "formats/fixtures.h"

#include <stdio.h>

static void record(void *context, loam_log_level level, const char *message)
{
    test_world *land = context;
    const size_t length = strlen(land->log);
    snprintf(land->log + length, sizeof land->log - length, "%s%s\n",
             level == LOAM_LOG_NOTE ? "" : "warning: ", message);
}

test_world *open_test_world(const loam_world_desc *desc)
{
    test_world *land = calloc(1, sizeof *land);
    require(land);
    loam_world_desc recorded = desc ? *desc : loam_world_defaults();
    recorded.log = (loam_log){.write = record, .context = land};
    land->world = loam_world_create(&recorded, &land->error);
    assert_done(land->world, &land->error);
    return land;
}

void close_test_world(test_world *land)
{
    loam_world_destroy(land->world);
    free(land->heights);
    free(land);
}

void adopt(test_world *land, loam_terrain terrain)
{
    loam_error *error = &land->error;
    assert_done(terrain.id != 0, error);
    land->terrain = terrain;
    land->info = loam_terrain_info_defaults();
    assert_done(loam_terrain_get_info(land->world, terrain, &land->info, error), error);
    const loam_window all = {0, 0, land->info.samples.x, land->info.samples.z};
    const size_t count = (size_t)all.width * (size_t)all.depth;
    free(land->heights);
    land->heights = malloc(count * sizeof(float));
    uint8_t *holes = malloc(count);
    require(land->heights && holes);
    assert_done(loam_read_heights(land->world, terrain, all, land->heights, error), error);
    assert_done(loam_read_samples(land->world, terrain, LOAM_CHANNEL_HOLE, 0, all, holes, error), error);
    for (size_t i = 0; i < count; i++) {
        land->heights[i] = holes[i] ? NAN : land->heights[i];
    }
    free(holes);
}

loam_import_desc import_settings(const char *settings)
{
    loam_import_desc desc = loam_import_defaults();
    loam_error error;
    assert_done(loam_fields_from_json(loam_import_fields(), &desc, settings, &error), &error);
    return desc;
}

loam_export_desc export_settings(const char *settings)
{
    loam_export_desc desc = loam_export_defaults();
    loam_error error;
    assert_done(loam_fields_from_json(loam_export_fields(), &desc, settings, &error), &error);
    return desc;
}

test_world *import_file(const char *path, const char *settings)
{
    test_world *land = open_test_world(NULL);
    const loam_import_desc desc = import_settings(settings);
    adopt(land, loam_import(land->world, path, &desc, &land->error));
    return land;
}

void assert_import_fails(const char *path, const char *settings, loam_code code, const char *words)
{
    test_world *land = open_test_world(NULL);
    const loam_import_desc desc = import_settings(settings);
    assert_int_equal(loam_import(land->world, path, &desc, &land->error).id, 0);
    assert_error(&land->error, code, words);
    assert_int_equal(loam_terrain_list(land->world, NULL, 0), 0);
    close_test_world(land);
}

static bool hills_row(void *context, int32_t row, float *heights, loam_error *error)
{
    (void)error;
    const loam_extent *samples = context;
    for (int32_t x = 0; x < samples->x; x++) {
        heights[x] = (float)(200 * hills(x, row));
    }
    return true;
}

test_world *make_hills(loam_extent samples, loam_vec2 cell)
{
    test_world *land = open_test_world(NULL);
    loam_heightfield_desc desc = loam_heightfield_defaults();
    desc.samples = samples;
    desc.cell = cell;
    desc.rows = hills_row;
    desc.context = &samples;
    adopt(land, loam_heightfield_create(land->world, &desc, &land->error));
    return land;
}

loam_export_report export_file(test_world *land, const char *name, const char *settings)
{
    const loam_export_desc desc = export_settings(settings);
    loam_export_report report;
    assert_done(loam_export(land->world, land->terrain, scratch_path(name).text, &desc, &report, &land->error),
                &land->error);
    return report;
}
