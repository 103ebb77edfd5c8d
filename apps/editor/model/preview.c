// A small shaded map of what the generator's settings would give, made from a coarse world of its own.
#include "editor.h"

#include "vectors.h"

#include <string.h>

static void shade(const loam_world *world, loam_terrain land, loam_vec2 place, uint8_t *texel)
{
    static const double shallows[] = {86, 160, 176}, deeps[] = {24, 66, 104};
    const loam_ground ground = loam_ground_at(world, land, place.x, place.z);
    const double depth = loam_water_depth_at(world, land, place.x, place.z);
    const double light = 0.45 + 0.85 * fmax(0, dot(ground.normal, (loam_vec3){-0.55, 0.63, -0.55}));
    for (int32_t i = 0; i < 3; i++) {
        const double water = shallows[i] + (deeps[i] - shallows[i]) * clamp(depth / 15, 0, 1);
        texel[i] = (uint8_t)clamp(depth > 0 ? water : texel[i] * light, 0, 255);
    }
}

// Land that is not square is drawn in the middle, in proportion.
static bool draw(preview *map, const loam_world *world, loam_terrain land, loam_error *error)
{
    loam_terrain_info info = loam_terrain_info_defaults();
    if (!loam_terrain_get_info(world, land, &info, error)) {
        return false;
    }
    const loam_vec2 size = map->desc.endless ? map->desc.size : info.size;
    const loam_vec2 corner = map->desc.endless ? (loam_vec2){-size.x / 2, -size.z / 2} : info.corner;
    const double scale = PREVIEW_SIDE / fmax(size.x, size.z);
    const int32_t width = (int32_t)fmax(1, round(size.x * scale)), depth = (int32_t)fmax(1, round(size.z * scale));
    loam_colormap_desc colours = loam_colormap_defaults();
    colours.resolution = (loam_extent){width, depth};
    colours.rect = (loam_rect){corner, {corner.x + size.x, corner.z + size.z}};
    colours.palette = LOAM_PALETTE_LAYERS;
    uint8_t texels[sizeof map->draft];
    if (!loam_colormap_bake(world, land, &colours, texels, error)) {
        return false;
    }
    memset(map->draft, 0, sizeof map->draft);
    for (int32_t z = 0; z < depth; z++) {
        uint8_t *row = map->draft + 4 * ((z + (PREVIEW_SIDE - depth) / 2) * PREVIEW_SIDE + (PREVIEW_SIDE - width) / 2);
        memcpy(row, texels + 4 * z * width, 4 * (size_t)width);
        for (int32_t x = 0; x < width; x++) {
            const loam_vec2 place = {corner.x + (x + 0.5) * size.x / width, corner.z + (z + 0.5) * size.z / depth};
            shade(world, land, place, row + 4 * x);
        }
    }
    return true;
}

static bool run_preview(void *context, loam_error *error)
{
    preview *map = context;
    loam_generate_desc *desc = &map->desc;
    float height = 0;
    if (!loam_shape_heights(desc, &(loam_vec2){0}, 1, &height, error)) {
        return false;
    }
    if (desc->samples.x > 1 && desc->samples.z > 1 && !isnan(desc->cell)) {
        desc->size = (loam_vec2){(desc->samples.x - 1) * desc->cell, (desc->samples.z - 1) * desc->cell};
    }
    desc->samples = (loam_extent){0};
    desc->cell = clamp(fmax(desc->size.x, desc->size.z) / PREVIEW_SIDE, 0.01, 1e4);
    loam_world_desc host = loam_world_defaults();
    host.threads = 1;
    host.progress = job_progress();
    loam_world *world = loam_world_create(&host, error);
    const loam_terrain land = world ? loam_generate(world, desc, error) : (loam_terrain){0};
    const bool done = land.id != 0 && draw(map, world, land, error);
    loam_world_destroy(world);
    if (!done) {
        // The settings are sound, and only the coarse stand-in was refused.
        memset(map->draft, 0, sizeof map->draft);
    }
    return true;
}

bool preview_update(editor *ed)
{
    preview *map = &ed->preview;
    if (job_collect(&map->job, false)) {
        map->problem = map->job.succeeded ? (loam_error){0} : map->job.error;
        memcpy(map->pixels, map->draft, sizeof map->pixels);
        map->version++;
    }
    if (!map->job.run && ed->page == PAGE_GENERATE && map->edits != ed->generator.edits && !editor_is_busy(ed)) {
        map->edits = ed->generator.edits;
        map->desc = *(const loam_generate_desc *)ed->generator.values;
        job_start(&map->job, run_preview, map);
    }
    return map->job.run != NULL;
}
