// Fuzzes imports. An input is a line with the file's name and any settings, as "a.r16 samples=3,4", and then the file.
#include "fuzz/trial.h"

#include "base/maths/maths.h"

#include <loam/formats.h>

#include <stdio.h>

static bool import_with_settings(trial *run, char *line, fuzz_input file)
{
    loam_import_desc desc = loam_import_defaults();
    const char *name = strsep(&line, " ");
    while (line) {
        char *value = strsep(&line, " ");
        const char *key = strsep(&value, "=");
        loam_fields_set(loam_import_fields(), &desc, key, value ? value : "true", NULL);
    }
    loam_error error = {0};
    return explained(loam_import_memory(run->world, name, file.bytes, file.size, &desc, &error).id != 0, &error);
}

static bool feed_import(fuzz_input input)
{
    uint8_t *line_end = memchr(input.bytes, '\n', input.size);
    if (!line_end) {
        return false;
    }
    *line_end = 0;
    trial run;
    trial_begin_empty(&run);
    const fuzz_input file = {line_end + 1, (size_t)(input.bytes + input.size - line_end) - 1};
    const bool accepted = import_with_settings(&run, (char *)input.bytes, file);
    require(loam_terrain_list(run.world, NULL, 0) == accepted);
    if (accepted) {
        use_world(run.world);
        require(save_and_compare(&run, TRIAL_FOLDER) || run.patience < 0);
    }
    trial_end(&run);
    return accepted;
}

static double ripples(void *context, double x, double z)
{
    (void)context;
    return 20 + 3 * x - x * z / 4;
}

// A small terrain, as Loam exports it under the name that starts `line`.
static void seed_export(seed_list *seeds, const char *line, loam_map map)
{
    char name[32];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(line, " "), line);
    loam_error error;
    loam_world *world = loam_world_create(NULL, &error);
    loam_heightfield_desc ground = loam_heightfield_defaults();
    ground.samples = (loam_extent){5, 5};
    ground.function = ripples;
    const loam_terrain land = loam_heightfield_create(world, &ground, &error);
    loam_export_desc desc = loam_export_defaults();
    desc.map = map;
    assert_done(loam_export(world, land, scratch_path(name).text, &desc, NULL, &error), &error);
    loam_world_destroy(world);

    uint8_t bytes[4096];
    FILE *file = fopen(scratch_path(name).text, "rb");
    require(file);
    fuzz_input *seed = new_seed(seeds);
    append_text(seed, line);
    append_text(seed, "\n");
    append_bytes(seed, bytes, fread(bytes, 1, sizeof bytes, file));
    fclose(file);
}

static void seed_documents(seed_list *seeds)
{
    static const char *const texts[] = {
        "a.json\n{\"version\": 1, \"size\": 10, \"resolution\": 2, \"amplitude\": 30, \"baseY\": -2, \"seed\": 7,"
        " \"heights\": [1, 2, 1, 3, 4.5, 3, 1, 2, 1], \"wrap\": true, \"regions\": [{\"biome\": \"forest\","
        " \"x\": 1, \"z\": 2, \"radius\": 3, \"feather\": 1, \"density\": 0.5}, {\"biome\": \"my own\", \"x\": 0,"
        " \"z\": 0, \"radius\": 1}]}",
    };
    seed_texts(seeds, texts, COUNT_OF(texts));
    seed_export(seeds, "a.json", LOAM_MAP_HEIGHT);
}

static void seed_grids(seed_list *seeds)
{
    static const char *const texts[] = {
        "a.asc\nncols 3\nnrows 2\nxllcorner 500\nyllcorner 40\ncellsize 30\nNODATA_value -9999\n1 2.5 3\n-9999 5e1 6\n",
        "a.asc nodata=fill flip height_unit=feet\n\xef\xbb\xbfNCOLS\t3\r\nNROWS\t3\r\nXLLCENTER -72,5\r\n"
        "YLLCENTER 44\r\nDX 0.001\r\nDY 0.002\r\n# a note\r\n1,5;2;nan\r\n\xe2\x88\x92"
        "4;-32768;\"6\"\r\n7;8;9\r\n\x1a",
        "a.asc wrap size=40,20 cell_unit=degrees range=0,2 corner=5,5\nncols 2 nrows 2 nodata 0 cellsize 1\n1 2 3 0",
    };
    seed_texts(seeds, texts, COUNT_OF(texts));
    fuzz_input *wide = new_seed(seeds);
    append_text(wide, "a.asc cell=2,3\n\xff\xfe");
    for (const char *c = "ncols 2\nnrows 2\n1 2\n3 4\n"; *c; c++) {
        append_bytes(wide, (char[]){*c, 0}, 2);
    }
}

static void seed_raw(seed_list *seeds)
{
    static const char *const texts[] = {
        "a.r8 samples=4,3 flip\nabcdefghijkl",
        "a.raw bits=8 size=30,10 wrap\nabcdefghijkl",
        "N44W072.hgt nodata=fill\n\x01\x02\x01\x03\x01\x04\x01\x05\x01\x06\x01\x07\x01\x08\x01\x09\x01\x01",
        "s03e120.hgt cell=30,30\n\x01\x02\x01\x03\x01\x04\x01\x05",
    };
    seed_texts(seeds, texts, COUNT_OF(texts));
    seed_export(seeds, "a.r16 range=-10,500", LOAM_MAP_HEIGHT);
    seed_export(seeds, "a.raw byte_order=big cell=2,2", LOAM_MAP_HEIGHT);
    seed_export(seeds, "a.r32 nodata=fill height_unit=us-feet", LOAM_MAP_HEIGHT);
}

static void seed_images(seed_list *seeds)
{
    seed_export(seeds, "a.png range=0,100", LOAM_MAP_HEIGHT);
    seed_export(seeds, "a.png encoding=terrarium flip", LOAM_MAP_NORMAL);
    seed_export(seeds, "a.tif nodata=fill", LOAM_MAP_HEIGHT);
    seed_export(seeds, "a.exr", LOAM_MAP_HEIGHT);
}

const fuzz_target document_target = {"document", seed_documents, feed_import, 300};
const fuzz_target asc_target = {"asc", seed_grids, feed_import, 300};
const fuzz_target raw_target = {"raw", seed_raw, feed_import, 200};
const fuzz_target image_target = {"images", seed_images, feed_import, 300};
