// Fuzzes the parsers of short texts: colours, settings and densities.
#include "fuzz/trial.h"

#include "base/fields/fields.h"
#include "base/maths/maths.h"

#include <loam/formats.h>

#include <stdio.h>

static void seed_colours(seed_list *seeds)
{
    static const char *const texts[] = {"#5a8f3c", "#583", "rgb(90, 143, 60)", "rgb(35% 56% 24%)", " OliveDrab "};
    seed_texts(seeds, texts, COUNT_OF(texts));
}

static bool feed_colour(fuzz_input input)
{
    loam_error error = {0};
    loam_colour colour;
    if (!explained(loam_colour_parse((const char *)input.bytes, &colour, &error), &error)) {
        return false;
    }
    require(colour.red >= 0 && colour.red <= 1 && colour.green >= 0 && colour.green <= 1 && colour.blue >= 0 &&
            colour.blue <= 1);
    return true;
}

static void seed_settings(seed_list *seeds)
{
    static const char *const texts[] = {
        "name=North \xc3\xa9\nposition=1,2.5,-3e2\nlook.snow-height=auto\nphysics.enabled=true\nlook.tint=1,0.5,1",
        "shape=dunes\nsize=512x256\nseed=4294967295\nsamples=33\nroughness=0.25\nwrap=false",
        "{\"name\": \"a\", \"rotation\": [0, 90, 0], \"look\": {\"snow_height\": null, \"dirt\": 0.5}}",
        "{\"shape\": \"hills\", \"size\": [100, 200], \"seed\": 3, \"endless\": true}",
        "map=layers\nlayers=rock,snow\nrect=0,0,10,10\ntile=65",
    };
    seed_texts(seeds, texts, COUNT_OF(texts));
}

// What is written of a field must read back, and then be written the same.
static bool set_from_text(const loam_fields *table, void *values, const char *key, const char *text)
{
    loam_error error = {0};
    if (!explained(loam_fields_set(table, values, key, text, &error), &error)) {
        return false;
    }
    char first[1024], second[1024];
    require(loam_fields_get(table, values, key, first, sizeof first) < sizeof first);
    assert_done(loam_fields_set(table, values, key, first, &error), &error);
    loam_fields_get(table, values, key, second, sizeof second);
    require(strcmp(first, second) == 0);
    return true;
}

static bool feed_table(const loam_fields *table, void *values, fuzz_input input)
{
    loam_error error = {0};
    bool accepted = false;
    if (input.bytes[0] == '{') {
        accepted = explained(loam_fields_from_json(table, values, (const char *)input.bytes, &error), &error);
    } else {
        fuzz_input copy = {0};
        append_bytes(&copy, input.bytes, input.size);
        for (char *lines = (char *)copy.bytes; lines;) {
            char *text = strsep(&lines, "\n");
            const char *key = strsep(&text, "=");
            accepted |= text && set_from_text(table, values, key, text);
        }
        free(copy.bytes);
    }
    assert_done(loam_fields_check(table, values, &error), &error);
    return accepted;
}

static bool feed_settings(fuzz_input input)
{
    loam_properties properties = loam_properties_defaults();
    loam_generate_desc generator = loam_generate_defaults();
    loam_export_desc export = loam_export_defaults();
    bool accepted = feed_table(loam_properties_fields(), &properties, input);
    accepted |= feed_table(loam_export_fields(), &export, input);
    if (feed_table(loam_generate_fields(), &generator, input)) {
        loam_shape_height(&generator, 3, 4);
        accepted = true;
    }
    return accepted;
}

static void seed_densities(seed_list *seeds)
{
    static const char *const texts[] = {
        "{\"type\": \"subtract\", \"smoothness\": 2, \"first\": {\"type\": \"sphere\", \"radius\": 3, \"centre\":"
        " [0, 1, 0]}, \"second\": {\"type\": \"box\", \"size\": [2, 2, 50], \"turn\": 30}}",
        "{\"type\": \"intersect\", \"first\": {\"type\": \"roughen\", \"amplitude\": 1, \"wavelength\": 5, \"first\":"
        " {\"type\": \"plane\", \"normal\": [0, 1, 1]}}, \"second\": {\"type\": \"union\", \"first\": {\"type\":"
        " \"ground\", \"base\": 0, \"amplitude\": 2, \"octaves\": 3, \"ridged\": true, \"seed\": 5}, \"second\":"
        " {\"type\": \"caves\", \"radius\": 2, \"wavelength\": 9}}}",
    };
    seed_texts(seeds, texts, COUNT_OF(texts));
}

static bool feed_density(fuzz_input input)
{
    trial run;
    trial_begin_empty(&run);
    loam_voxel_desc desc = loam_voxel_defaults();
    desc.size = (loam_vec3){8, 8, 8};
    desc.cell = 1;
    desc.chunk_cells = 8;
    desc.density_json = (const char *)input.bytes;
    loam_error error = {0};
    const bool accepted = explained(loam_voxel_create(run.world, &desc, &error).id != 0, &error);
    if (accepted) {
        use_world(run.world);
        require(save_and_compare(&run, TRIAL_FOLDER));
    }
    trial_end(&run);
    return accepted;
}

const fuzz_target colour_target = {"colours", seed_colours, feed_colour, 5000};
const fuzz_target settings_target = {"settings", seed_settings, feed_settings, 1000};
const fuzz_target density_target = {"densities", seed_densities, feed_density, 200};
