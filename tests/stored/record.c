#include "stored.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    SIDE = 192,
    VOXELS = 34,
    MOST_ITEMS = 4096,
    RECORD_SIZE = 1 << 18
};

typedef struct record {
    const loam_world *world;
    loam_terrain terrain;
    loam_terrain_info info;
    char *text;
    size_t length;
} record;

static void add(record *facts, const char *key, const char *value)
{
    facts->length += (size_t)snprintf(facts->text + facts->length, RECORD_SIZE - facts->length, "%u %s %s\n",
                                      facts->terrain.id, key, value);
    require(facts->length < RECORD_SIZE);
}

static void add_word(record *facts, const char *key, uint64_t word)
{
    char digits[17];
    snprintf(digits, sizeof digits, "%016" PRIx64, word);
    add(facts, key, digits);
}

// FNV-1a, which owes nothing to the library.
static uint64_t hashed(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3u;
    }
    return hash;
}

void visit_keys(const loam_fields *table, const char *prefix, key_visitor *visit, void *context)
{
    for (const loam_field *field = table->fields; field < table->fields + table->count; field++) {
        char key[128];
        snprintf(key, sizeof key, "%.80s%s%.40s", prefix, prefix[0] ? "." : "", field->name);
        if (field->type == LOAM_FIELD_STRUCT) {
            visit_keys(field->members, key, visit, context);
        } else {
            visit(context, key, field);
        }
    }
}

typedef struct settings {
    record *facts;
    const loam_fields *table;
    const void *values, *defaults;
} settings;

static void add_setting(void *context, const char *key, const loam_field *field)
{
    const settings *listed = context;
    char value[1024], usual[1024];
    loam_fields_get(listed->table, listed->values, key, value, sizeof value);
    loam_fields_get(listed->table, listed->defaults, key, usual, sizeof usual);
    if (strcmp(value, usual) != 0) {
        add(listed->facts, key, value);
    }
    if (field->role == LOAM_ROLE_ASSET && loam_is_asset_name(value)) {
        char bytes[256];
        const int64_t size = loam_asset_read(listed->facts->world, value, bytes, sizeof bytes, NULL);
        assert_in_range(size, 1, sizeof bytes);
        add_word(listed->facts, key, hashed(0, bytes, (size_t)size));
    }
}

static void add_settings(record *facts)
{
    const loam_properties plain = loam_properties_defaults();
    loam_properties properties = plain;
    require(loam_terrain_get_properties(facts->world, facts->terrain, &properties, NULL));
    visit_keys(loam_properties_fields(), "", add_setting,
               &(settings){facts, loam_properties_fields(), &properties, &plain});
    const loam_generate_desc usual = loam_generate_defaults();
    loam_generate_desc generator = usual;
    if (loam_terrain_get_generator(facts->world, facts->terrain, &generator, NULL)) {
        visit_keys(loam_generate_fields(), "", add_setting,
                   &(settings){facts, loam_generate_fields(), &generator, &usual});
    }
    loam_biome_region regions[4];
    const int32_t count = loam_biome_list(facts->world, facts->terrain, regions, COUNT_OF(regions), NULL);
    for (int32_t i = 0; i < count; i++) {
        char json[256];
        loam_fields_to_json(loam_biome_region_fields(), &regions[i], json, sizeof json);
        add(facts, "biome", json);
    }
}

// A channel that is the same throughout has no line, so the record shows which are in use.
static void add_channels(record *facts, const char *where, int32_t level, loam_window window)
{
    static const struct {
        const char *name;
        size_t size;
    } channels[] = {{"height", 4},   {"hole", 1},  {"water", 4},  {"flow", 1},
                    {"sediment", 1}, {"paint", 8}, {"cleared", 4}};
    static uint64_t samples[SIDE * SIDE];
    loam_error error;
    for (int32_t i = 0; i < COUNT_OF(channels); i++) {
        const size_t item = channels[i].size, size = (size_t)(window.width * window.depth) * item;
        assert_done(loam_read_samples(facts->world, facts->terrain, (loam_channel)i, level, window, samples, &error),
                    &error);
        if (i == LOAM_CHANNEL_HEIGHT || memcmp(samples, (char *)samples + item, size - item) != 0) {
            char key[64];
            snprintf(key, sizeof key, "%s %s", where, channels[i].name);
            add_word(facts, key, hashed(0, samples, size));
        }
    }
}

static void add_scatter(record *facts)
{
    static loam_instance instances[MOST_ITEMS];
    uint64_t hash = 0;
    for (int32_t rule = 0; rule < LOAM_BUILT_IN_RULES; rule++) {
        const int64_t count = loam_scatter_list(facts->world, facts->terrain, rule, (loam_rect){{-50, -55}, {50, 55}},
                                                instances, MOST_ITEMS, NULL);
        assert_in_range(count, 0, MOST_ITEMS);
        // The stored hashes are of the members alone, without the room for more.
        const size_t size = offsetof(loam_instance, reserved);
        for (size_t i = 0; i < (size_t)count; i++) {
            memmove((char *)instances + i * size, &instances[i], size);
        }
        hash = hashed(hash, instances, (size_t)count * size);
    }
    add_word(facts, "scatter", hash);
}

static void add_heightfield(record *facts)
{
    const int64_t first = facts->info.domain == LOAM_DOMAIN_ENDLESS ? -SIDE / 2 : 0;
    add_channels(facts, "fine", 0, (loam_window){first, first, SIDE, SIDE});
    if (facts->info.levels > 1) {
        add_channels(facts, "coarse", 1, (loam_window){first / 2, first / 2, SIDE / 2, SIDE / 2});
    }
    if (facts->info.domain == LOAM_DOMAIN_ENDLESS) {
        add_channels(facts, "untouched", 0, (loam_window){70000000, -90000000, 64, 64});
    }
    add_scatter(facts);
}

static void add_voxels(record *facts)
{
    static float densities[VOXELS * VOXELS * VOXELS];
    // Caves are read round the place where they were dug.
    const loam_terrain_info *info = &facts->info;
    const loam_vec3 middle = info->parent.id ? (loam_vec3){12, 26, 20} : (loam_vec3){0, 0, 0};
    const loam_block block = {(int64_t)((middle.x - info->corner.x) / info->cell.x) - VOXELS / 2,
                              (int64_t)((middle.y - info->corner_y) / info->cell_y) - VOXELS / 2,
                              (int64_t)((middle.z - info->corner.z) / info->cell.z) - VOXELS / 2,
                              VOXELS,
                              VOXELS,
                              VOXELS};
    loam_error error;
    assert_done(loam_read_densities(facts->world, facts->terrain, 0, block, densities, &error), &error);
    add_word(facts, "densities", hashed(0, densities, sizeof densities));
}

char *record_of(const loam_world *world)
{
    loam_terrain terrains[32];
    const int32_t count = loam_terrain_list(world, terrains, COUNT_OF(terrains));
    record facts = {.world = world, .text = calloc(RECORD_SIZE, 1)};
    require(facts.text && count <= COUNT_OF(terrains));
    for (int32_t i = 0; i < count; i++) {
        facts.terrain = terrains[i];
        const loam_terrain_info *info = &facts.info;
        facts.info = info_of(world, terrains[i]);
        char shape[256];
        snprintf(shape, sizeof shape,
                 "kind %d domain %d samples %d,%d,%d cell %g,%g,%g corner %g,%g,%g parent %u holes %d", info->kind,
                 info->domain, info->samples.x, info->samples_y, info->samples.z, info->cell.x, info->cell_y,
                 info->cell.z, info->corner.x, info->corner_y, info->corner.z, info->parent.id, (int)info->holes);
        add(&facts, "is", shape);
        add_word(&facts, "hash", info->hash);
        add_settings(&facts);
        (info->kind == LOAM_KIND_VOXEL ? add_voxels : add_heightfield)(&facts);
    }
    return facts.text;
}

contents read_whole(const char *path)
{
    const loam_file_hooks files = loam_system_files();
    loam_error error;
    uint64_t size = 0;
    assert_done(files.measure(NULL, path, &size, &error), &error);
    const contents file = {calloc((size_t)size + 1, 1), (size_t)size};
    require(file.bytes);
    assert_done(files.read(NULL, path, 0, file.bytes, file.size, &error), &error);
    return file;
}

void assert_recorded(const loam_world *world, const char *path)
{
    const contents stored = read_whole(path);
    char *now = record_of(world);
    const char *rest = now;
    require(stored.size > 0);
    for (const char *line = stored.bytes; *line; line += strcspn(line, "\n") + 1) {
        const size_t length = strcspn(line, "\n") + 1;
        while (*rest && strncmp(rest, line, length) != 0) {
            rest += strcspn(rest, "\n") + 1;
        }
        if (!*rest) {
            fail_msg("the world no longer has: %.*s", (int)length, line);
        }
    }
    free(now);
    free(stored.bytes);
}
