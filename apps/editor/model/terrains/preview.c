#include "model/terrains/preview.h"

#include "model/common/vectors.h"

#include <assert.h>
#include <string.h>

// Lights a texel's colour from the north-west, or replaces it with the colour of the water there.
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

// Land that is not square is centred, and keeps its proportions.
static bool draw(preview_state *preview, const loam_world *world, loam_terrain land, loam_error *error)
{
    loam_terrain_info info = loam_terrain_info_defaults();
    if (!loam_terrain_get_info(world, land, &info, error)) {
        return false;
    }
    const loam_vec2 size = preview->desc.endless ? preview->desc.size : info.size;
    const loam_vec2 corner = preview->desc.endless ? (loam_vec2){-size.x / 2, -size.z / 2} : info.corner;
    const double scale = PREVIEW_SIDE / fmax(size.x, size.z);
    const int32_t width = (int32_t)fmax(1, round(size.x * scale)), depth = (int32_t)fmax(1, round(size.z * scale));
    loam_colormap_desc colours = loam_colormap_defaults();
    colours.resolution = (loam_extent){width, depth};
    colours.rect = (loam_rect){corner, {corner.x + size.x, corner.z + size.z}};
    colours.palette = LOAM_PALETTE_LAYERS;
    uint8_t texels[sizeof preview->draft];
    if (!loam_colormap_bake(world, land, &colours, texels, error)) {
        return false;
    }
    memset(preview->draft, 0, sizeof preview->draft);
    for (int32_t z = 0; z < depth; z++) {
        uint8_t *row =
            preview->draft + 4 * ((z + (PREVIEW_SIDE - depth) / 2) * PREVIEW_SIDE + (PREVIEW_SIDE - width) / 2);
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
    preview_state *preview = context;
    loam_generate_desc *desc = &preview->desc;
    // Asking for one height checks the real settings together, before they are made coarse.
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
    const bool done = land.id != 0 && draw(preview, world, land, error);
    loam_world_destroy(world);
    if (!done) {
        // The user's settings are valid and only their coarse version failed, so show a blank map and no problem.
        memset(preview->draft, 0, sizeof preview->draft);
    }
    return true;
}

bool preview_update(preview_state *preview, const form *settings, bool may_start)
{
    assert(settings->table->struct_size == sizeof preview->desc);
    if (job_collect(&preview->job, false)) {
        preview->problem = preview->job.succeeded ? (loam_error){0} : preview->job.error;
        memcpy(preview->pixels, preview->draft, sizeof preview->pixels);
        preview->version++;
    }
    if (may_start && !preview->job.run && preview->form_edits != settings->edits) {
        preview->form_edits = settings->edits;
        preview->desc = *(const loam_generate_desc *)settings->values;
        job_start(&preview->job, run_preview, preview);
    }
    return preview->job.run != NULL;
}

void preview_stop(preview_state *preview)
{
    preview->job.is_cancelled = true;
    job_collect(&preview->job, true);
}
