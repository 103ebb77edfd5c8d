#include "describe.h"

#include <stdlib.h>
#include <string.h>

const char *const kind_names[] = {"heightfield", "voxel", NULL};
// Whether a kind has samples along y, and not one height for each x and z.
static const bool is_volume[] = {[LOAM_KIND_HEIGHTFIELD] = false, [LOAM_KIND_VOXEL] = true};
static const char *const domain_names[] = {"bounded", "torus", "endless"};

typedef struct description {
    loam_terrain_info info;
    loam_properties properties;
    loam_generate_desc generator;
    bool generated;
    bool endless;
} description;

// These calls fail only for a terrain that does not exist.
static description describe(const loam_world *world, loam_terrain terrain)
{
    description facts = {.info = loam_terrain_info_defaults(),
                         .properties = loam_properties_defaults(),
                         .generator = loam_generate_defaults()};
    loam_terrain_get_info(world, terrain, &facts.info, NULL);
    loam_terrain_get_properties(world, terrain, &facts.properties, NULL);
    facts.generated = loam_terrain_get_generator(world, terrain, &facts.generator, NULL);
    facts.endless = facts.info.domain == LOAM_DOMAIN_ENDLESS;
    return facts;
}

/// A count or a length along x and z, and for voxels along y between them.
typedef struct axes {
    double numbers[3];
    int count;
} axes;

static axes axes_of(const loam_terrain_info *info, double x, double y, double z)
{
    return is_volume[info->kind] ? (axes){{x, y, z}, 3} : (axes){{x, z}, 2};
}

static cli_text times(axes along)
{
    cli_text product;
    const double *numbers = along.numbers;
    const int length = snprintf(product.text, sizeof product.text, "%.9g x %.9g", numbers[0], numbers[1]);
    if (along.count == 3) {
        snprintf(product.text + length, sizeof product.text - (size_t)length, " x %.9g", numbers[2]);
    }
    return product;
}

#define AXES(info, member) axes_of(info, (info)->member.x, (info)->member##_y, (info)->member.z)

void print_summary(const loam_world *world, loam_terrain terrain, const char *path)
{
    const description facts = describe(world, terrain);
    const loam_terrain_info *info = &facts.info;
    cli_clear_progress();
    printf("%s: '%s' has ", cli_escaped(path).text, facts.properties.name);
    if (facts.endless) {
        printf("endless samples, %.9g m apart\n", info->cell.x);
    } else if (is_volume[info->kind]) {
        printf("%s samples over %s m\n", times(AXES(info, samples)).text, times(AXES(info, size)).text);
    } else {
        printf("%s samples over %s m, with heights from %.6g to %.6g m\n", times(AXES(info, samples)).text,
               times(AXES(info, size)).text, info->bounds.min.y, info->bounds.max.y);
    }
}

typedef struct settings {
    bool as_flags;
    const loam_fields *table;
    const void *values;
    bool placed; ///< The terrain has a georeference. Otherwise that is all zeros, and is not printed.
} settings;

// Whether a key is of a user's layer or rule after the first, and still has its default. Such keys are not printed.
static bool is_unused(const char *key, const char *value)
{
    if (!cli_is_repeated_key(key)) {
        return false;
    }
    const loam_properties properties = loam_properties_defaults();
    char usual[64];
    loam_fields_get(loam_properties_fields(), &properties, key, usual, sizeof usual);
    return strcmp(value, usual) == 0;
}

static void print_setting(void *context, const char *key, const loam_field *field)
{
    (void)field;
    const settings *shown = context;
    char value[1024];
    loam_fields_get(shown->table, shown->values, key, value, sizeof value);
    if ((shown->placed || !cli_starts_with(key, "georeference.")) && !is_unused(key, value)) {
        printf("    %s=%s\n", shown->as_flags ? cli_flag_name(key).text : key, value);
    }
}

// Prints the members of a struct's JSON object, without its braces.
static void print_members(const loam_fields *table, const void *values)
{
    const size_t length = loam_fields_to_json(table, values, NULL, 0);
    char *json = cli_allocate(length + 1, 1);
    if (length == 0 || loam_fields_to_json(table, values, json, length + 1) != length) {
        exit(cli_failure("out of memory"));
    }
    printf("%.*s", (int)length - 2, json + 1);
    free(json);
}

static void print_regions(const loam_world *world, loam_terrain terrain, bool json)
{
    const int32_t count = loam_biome_list(world, terrain, NULL, 0, NULL);
    loam_biome_region *regions = cli_allocate(count > 0 ? (size_t)count : 0, sizeof *regions);
    loam_biome_list(world, terrain, regions, count, NULL);
    for (int32_t i = 0; i < count; i++) {
        const loam_biome_region *region = &regions[i];
        if (json) {
            printf("%s{", i ? ", " : "");
            print_members(loam_biome_region_fields(), region);
            printf("}");
        } else {
            printf("  region   %s, %.9g m round local %.9g,%.9g\n", region->biome, region->radius, region->centre.x,
                   region->centre.z);
        }
    }
    free(regions);
}

void print_terrain(const loam_world *world, loam_terrain terrain)
{
    const description facts = describe(world, terrain);
    const loam_terrain_info *info = &facts.info;
    printf("%s: %s %s, id %u\n", facts.properties.name, domain_names[info->domain], kind_names[info->kind], terrain.id);
    printf("  cell     %s m\n", times(AXES(info, cell)).text);
    if (!facts.endless) {
        const loam_box *box = &info->bounds;
        printf("  samples  %s\n", times(AXES(info, samples)).text);
        printf("  size     %s m\n", times(AXES(info, size)).text);
        printf("  bounds   x %.9g to %.9g, y %.7g to %.7g, z %.9g to %.9g\n", box->min.x, box->max.x, box->min.y,
               box->max.y, box->min.z, box->max.z);
    }
    printf("  holes    %llu\n", (unsigned long long)info->holes);
    printf("  hash     %016llx\n", (unsigned long long)info->hash);
    if (info->parent.id) {
        printf("  the caves of terrain %u, whose properties it has\n", info->parent.id);
        return;
    }
    print_regions(world, terrain, false);
    const double *step = facts.properties.georeference.column_step;
    printf("  properties\n");
    settings shown = {false, loam_properties_fields(), &facts.properties, step[0] != 0 || step[1] != 0};
    cli_visit_fields(shown.table, print_setting, &shown);
    if (facts.generated) {
        printf("  generated with\n");
        shown = (settings){true, loam_generate_fields(), &facts.generator, false};
        cli_visit_fields(shown.table, print_setting, &shown);
    }
}

static void print_numbers(const char *key, const double *numbers, int count)
{
    printf("\"%s\": [", key);
    for (int i = 0; i < count; i++) {
        printf("%s%s", i ? ", " : "", isfinite(numbers[i]) ? cli_number(numbers[i]).text : "null");
    }
    printf("]");
}

static void print_axes(const char *key, axes along)
{
    print_numbers(key, along.numbers, along.count);
}

static void print_point(const char *key, loam_vec3 point)
{
    print_numbers(key, (const double[]){point.x, point.y, point.z}, 3);
}

void print_terrain_json(const loam_world *world, loam_terrain terrain)
{
    const description facts = describe(world, terrain);
    const loam_terrain_info *info = &facts.info;
    printf("  {\"id\": %u, \"kind\": \"%s\", \"domain\": \"%s\", ", terrain.id, kind_names[info->kind],
           domain_names[info->domain]);
    print_axes("cell", AXES(info, cell));
    printf(", \"chunk_cells\": %d", info->chunk_cells);
    if (info->parent.id || info->caves.id) {
        printf(", \"%s\": %u", info->parent.id ? "parent" : "caves", info->parent.id + info->caves.id);
    }
    printf(", ");
    print_point("origin", info->origin);
    if (facts.endless) {
        printf(",\n   \"samples\": null, \"size\": null, \"bounds\": null");
    } else {
        printf(",\n   ");
        print_axes("samples", AXES(info, samples));
        printf(", ");
        print_axes("size", AXES(info, size));
        printf(", \"bounds\": {");
        print_point("min", info->bounds.min);
        printf(", ");
        print_point("max", info->bounds.max);
        printf("}");
    }
    printf(",\n   \"holes\": %llu, \"hash\": \"%016llx\",\n   ", (unsigned long long)info->holes,
           (unsigned long long)info->hash);
    print_members(loam_properties_fields(), &facts.properties);
    printf(",\n   \"regions\": [");
    print_regions(world, terrain, true);
    printf("]");
    if (facts.generated) {
        printf(",\n   \"generator\": {");
        print_members(loam_generate_fields(), &facts.generator);
        printf("}");
    }
    printf("}");
}
