#include "render/uniforms.h"

#include "render/scene/decals.h"

// Haze of strength 1 takes this share of green light in each metre at sea level.
#define HAZE_DENSITY 6.5e-5
#define HAZE_HEIGHT 1100.0

// The output mode of the planar reflection, which follows the values of loam_output.
#define OUTPUT_REFLECTION 3

typedef struct frame_block {
    float4 sun, sunlight, skylight, sky_tint;
    float4 haze, fog, fog_colour;
    float4 forward, pattern, choices;
    matrix4 cascade_matrices[MOST_CASCADES];
    float cascade_ends[4], cascade_texels[4];
    float4 occlusion_frames[OCCLUSION_MAPS];
    float4 occlusion;
    float4 canopy_frames[CANOPY_MAPS];
    matrix4 reflection_matrix;
    float4 reflection;
} frame_block;

typedef struct terrain_block {
    float4 x_axis, y_axis, z_axis, anchor, pattern;
    float4 sea, edges, absorption, deep, grass_shade, far_forest;
    layer_uniforms layers[LOAM_MAX_LAYERS];
    decal_uniforms decals[LOAM_MAX_DECALS];
} terrain_block;

static loam_vec3 product(loam_vec3 a, loam_vec3 b)
{
    return (loam_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static void write_block(const gl_api *gl, GLuint buffer, const void *block, size_t size)
{
    gl->BindBuffer(GL_UNIFORM_BUFFER, buffer);
    gl->BufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)size, block, GL_STREAM_DRAW);
}

static void describe_air(const loam_renderer *renderer, frame_block *block)
{
    const scene *shown = &renderer->scene;
    const loam_light *light = &shown->light;
    const double altitude = shown->camera.eye.y - shown->origin.y, has_fog = scene_has(shown, LOAM_PASS_FOG);
    const loam_vec3 tint = vec3_scale(lm_linear_colour(light->sun_colour), light->sun_strength);
    const loam_vec3 sunlight = product(renderer->air.sunlight, tint);
    // Clouds hide some of the blue sky, and add white light. Full cover dims the sun.
    const loam_vec3 cloudlight = vec3_scale(sunlight, 0.3 * light->clouds * MAX(shown->sun.y, 0.25));
    // The eye sees shade as less green than it is.
    const loam_vec3 skylight =
        vec3_add(product(product(renderer->air.skylight, tint), (loam_vec3){1.07, 0.98, 1}), cloudlight);
    // Automatic exposure makes up for part of the light that is lost when the sun is low.
    const double daylight = renderer->air.sunlight.y * MAX(shown->sun.y, 0) + renderer->air.skylight.y;
    const double exposure = light->exposure * pow(1.8 / MAX(daylight, 0.05), 0.4);

    block->sun = to_float4(shown->sun, fmod(shown->frame.time, TIME_PERIOD));
    block->sunlight = to_float4(vec3_scale(sunlight, 1 - 0.85 * pow(light->clouds, 5)), exposure);
    block->skylight = to_float4(skylight, light->occlusion);
    block->sky_tint = to_float4(tint, light->clouds);
    block->haze = to_float4(lm_linear_colour(light->haze_colour), has_fog * light->haze * HAZE_DENSITY);
    block->fog = (float4){(float)(has_fog * light->fog), (float)((altitude - light->fog_base) / light->fog_height),
                          (float)(1 / light->fog_height), (float)(1 / HAZE_HEIGHT)};
    block->fog_colour = to_float4(lm_linear_colour(light->fog_colour), has_fog / shown->reach);
    block->pattern = to_float4(within_period(vec3_subtract(shown->camera.eye, shown->origin), PATTERN_PERIOD), 0);
    block->pattern.y = (float)altitude;
}

static void describe_shadows(const loam_renderer *renderer, frame_block *block)
{
    const loam_vec3 eye = renderer->scene.camera.eye;
    for (int32_t i = 0; i < MOST_CASCADES; i++) {
        const cascade *near = &renderer->cascades.cascades[MAX(MIN(i, renderer->cascades.count - 1), 0)];
        block->cascade_matrices[i] = near->to_texture;
        block->cascade_ends[i] = renderer->cascades.count > 0 ? (float)near->end : -1e30f;
        block->cascade_texels[i] = (float)near->texel;
    }
    const bool has_occlusion = scene_has(&renderer->scene, LOAM_PASS_RELIEF) && renderer->scene.count > 0;
    for (int32_t i = 0; has_occlusion && i < renderer->occlusion.count; i++) {
        const occlusion_grid grid = renderer->occlusion.maps[i].grid;
        const double scale = 1 / (grid.spacing * grid.side);
        block->occlusion_frames[i] =
            (float4){(float)((eye.x - grid.corner.x + 0.5 * grid.spacing) * scale),
                     (float)((eye.z - grid.corner.z + 0.5 * grid.spacing) * scale), (float)scale, (float)grid.spacing};
        block->occlusion = (float4){(float)(i + 1), (float)(grid.corner.y - eye.y), 0, 0};
    }
    block->occlusion.z = 1.0f / (float)renderer->cascades.texture.width;
    block->occlusion.w =
        has_occlusion && renderer->scene.frame.view == LOAM_VIEW_LIT && renderer->scene.light.clouds > 0;
    for (int32_t i = 0; i < CANOPY_MAPS; i++) {
        block->canopy_frames[i] = lm_canopy_frame(&renderer->canopy, eye, i);
    }
    const bool has_shadows = scene_has(&renderer->scene, LOAM_PASS_SHADOWS);
    block->canopy_frames[0].w = renderer->cascades.count > 0 ? 1 / block->cascade_ends[MOST_CASCADES - 1] : 0;
    block->canopy_frames[1].w = has_shadows && renderer->cascades.count == 0;
}

void lm_clear_frame_block(const loam_renderer *renderer)
{
    write_block(&renderer->gl, renderer->frame_block, &(frame_block){0}, sizeof(frame_block));
}

void lm_write_frame_block(const loam_renderer *renderer, bool for_reflection)
{
    const scene *shown = &renderer->scene;
    frame_block block = {0};
    describe_air(renderer, &block);
    describe_shadows(renderer, &block);
    block.forward = to_float4(lm_camera_axes(&shown->camera).forward, 1 / renderer->context.pixels_per_radian);
    block.choices = (float4){for_reflection ? OUTPUT_REFLECTION : (float)shown->frame.output, (float)shown->frame.view,
                             for_reflection || renderer->desc.tier == LOAM_TIER_PHONE,
                             scene_has(shown, LOAM_PASS_SKY) && shown->light.clouds > 0};
    block.reflection_matrix = renderer->reflection.matrix;
    block.reflection = (float4){(float)renderer->reflection.height, (float)renderer->reflection.strength, 0, 0};
    write_block(&renderer->gl, renderer->frame_block, &block, sizeof block);
}

static void describe_water(const scene *shown, const scene_terrain *land, terrain_block *block)
{
    const loam_water_style *water = &land->properties.water;
    const loam_vec3 eye = land->viewer.local, shallow = lm_linear_colour(water->shallow_colour);
    const loam_vec2 corner = land->info.corner, size = land->info.size;
    // Where a bounded terrain is alone in an open sea, its sea bed is shaded as if it sank away at the edge.
    const bool is_lone = shown->count == 1 && land->sea == LOAM_SEA_HORIZON && land->info.domain == LOAM_DOMAIN_BOUNDED;
    block->sea = (float4){land->sea == LOAM_SEA_NONE ? -1e30f : (float)(land->sea_level - shown->camera.eye.y),
                          land->sea == LOAM_SEA_EDGE, is_lone ? (float)(1 / (0.06 * MIN(size.x, size.z))) : 0,
                          shows_lakes(shown, land)};
    block->edges = (float4){(float)(corner.x - eye.x), (float)(corner.z - eye.z), (float)(corner.x + size.x - eye.x),
                            (float)(corner.z + size.z - eye.z)};
    const loam_vec3 loss = {-log(MAX(shallow.x, 1e-3)), -log(MAX(shallow.y, 1e-3)), -log(MAX(shallow.z, 1e-3))};
    block->absorption = to_float4(vec3_scale(loss, 4 / water->clarity), water->waves);
    block->deep = to_float4(lm_linear_colour(water->deep_colour), water->foam);
    block->pattern.w = (float)(1 / water->clarity);
}

void lm_write_terrain_block(const loam_renderer *renderer, const scene_terrain *land, bool is_coloured)
{
    const loam_terrain_info *info = &land->info;
    const loam_window anchor = lm_patch_anchor(land);
    const loam_vec3 eye = land->viewer.local;
    const loam_vec3 anchored = {info->corner.x + (double)anchor.x * info->cell.x, 0,
                                info->corner.z + (double)anchor.z * info->cell.z};
    terrain_block block = {
        .x_axis = to_float4(info->transform.x_axis, info->cell.x),
        .y_axis = to_float4(info->transform.y_axis, MIN(land->viewer.clearance, 1e30)),
        .z_axis = to_float4(info->transform.z_axis, info->cell.z),
        .anchor = to_float4(vec3_subtract(anchored, eye), MIN(land->mouth_range, 1e30)),
        .pattern = to_float4(within_period(eye, PATTERN_PERIOD), 0),
    };
    describe_water(&renderer->scene, land, &block);
    if (is_coloured) {
        block.grass_shade = lm_grass_shade(&renderer->scene, land);
        block.far_forest = lm_scatter_far_forest(&renderer->context, land);
        lm_materials_describe(&renderer->materials, land, block.layers);
    }
    for (int32_t i = 0; is_coloured && i < renderer->scene.decal_count; i++) {
        const loam_decal *decal = renderer->scene.decals[i];
        block.decals[i] = lm_decal_describe(&renderer->scene, decal, lm_decal_texture(&renderer->materials, decal));
    }
    write_block(&renderer->gl, renderer->terrain_block, &block, sizeof block);
}
