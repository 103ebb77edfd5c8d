// The biome tool, which adds a biome region at a brush, or removes the regions there.
#include "tools/tool.h"
#include "world/features/biome_edits.h"
#include "world/features/biomes.h"

static const loam_field fields[] = {
    {TEXT_FIELD(loam_biome_tool, name), .help = "forest, lake, mountain, hills, path, or a name of your own"},
    {NUMBER_FIELD(loam_biome_tool, fade, 0, FARTHEST_PLACE), .initial = {NAN}, .optional = true, .unit = "m",
     .help = "How far beyond the radius the weight fades; by default 0.3 of the radius"},
    {NUMBER_FIELD(loam_biome_tool, density, 0, 1), .initial = {1}, .help = "The weight within the radius"},
    {BOOL_FIELD(loam_biome_tool, remove), .help = "Remove this biome's regions whose centres the brush covers"},
};

static const loam_fields table = OPTIONS_TABLE(loam_biome_tool, fields);

static bool check(const void *desc, loam_error *error)
{
    return ((const loam_biome_tool *)desc)->name[0] ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "name is needed, such as forest");
}

static bool is_covered(const void *context, const loam_biome_region *disc)
{
    const loam_biome_region *brush = context;
    return strcmp(disc->biome, brush->biome) == 0 &&
           loam_biome_region_weight(brush, disc->centre.x, disc->centre.z) > 0;
}

static bool run(const tool_call *call, loam_error *error)
{
    const loam_biome_tool *desc = call->desc;
    loam_biome_region disc =
        loam_biome_region_of(desc->name, call->target.centre.x, call->target.centre.z, call->target.radius);
    if (desc->remove) {
        int32_t removed = 0;
        disc.feather = 0;
        return lm_biomes_remove(call->edit, call->land, is_covered, &disc, &removed, error);
    }
    disc.feather = desc->fade;
    disc.density = desc->density;
    return lm_biome_add(call->edit, call->land, &disc, error) != 0;
}

const tool lm_biome_tool = {{"biome", "Add a biome region where the brush is, or remove some", HEIGHTFIELDS,
                             1 << LOAM_TARGET_BRUSH, .fields = &table},
                            .check = check,
                            .run = {[LOAM_KIND_HEIGHTFIELD] = run}};
