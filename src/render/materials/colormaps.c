#include "render/materials/colormaps.h"

#include "base/error.h"
#include "base/fields/fields.h"
#include "base/hash.h"
#include "base/maths/window.h"

#include <stdio.h>

typedef char colour_text[sizeof "#rrggbb"];

struct colormap {
    colormap *next;
    loam_terrain terrain;
    bool is_from_host; ///< The host has given `desc` and the grain, in place of the terrain's properties.
    loam_colormap_desc desc;
    loam_band bands[LOAM_MAX_BANDS];
    colour_text colours[LOAM_MAX_BANDS][2];
    texture picture, grain;
    double grain_strength, grain_repeat;
    uint64_t settings_hash, banding_hash; ///< Hashes of the settings and the bands that it was painted with.
    uint64_t revision;                    ///< The terrain's revision when it was last painted.
    uint64_t seen_revision;               ///< The terrain's revision in the last frame.
};

static colormap **link_to(colormap **maps, loam_terrain terrain)
{
    while (*maps && (*maps)->terrain.id != terrain.id) {
        maps = &(*maps)->next;
    }
    return maps;
}

static void drop(colormap **link, const gl_api *gl, const loam_allocator *allocator)
{
    colormap *map = *link;
    if (map) {
        *link = map->next;
        lm_texture_free(gl, &map->picture);
        lm_texture_free(gl, &map->grain);
        lm_release(allocator, map);
    }
}

static bool make_grain(colormap *map, const gl_api *gl, const loam_allocator *allocator, const loam_grain_desc *desc,
                       loam_error *error)
{
    uint8_t *texels = lm_allocate(allocator, loam_grain_size(CLAMP(desc->side, 1, 8192)), 1, error);
    const bool done = texels && loam_grain_bake(desc, texels, error);
    if (done) {
        lm_texture_free(gl, &map->grain);
        map->grain = (texture){
            0, UNIT_SECOND_WEIGHTS, {GL_R8, GL_RED, GL_UNSIGNED_BYTE, 1}, FILTER_REPEATING, desc->side, desc->side, 0};
        lm_texture_allocate(gl, &map->grain);
        lm_texture_write(gl, &map->grain, 0, texels);
        lm_texture_make_mipmaps(gl, &map->grain);
        map->grain_strength = desc->strength;
        map->grain_repeat = desc->repeat;
    }
    lm_release(allocator, texels);
    return done;
}

static bool follow_properties(colormap *map, const gl_api *gl, const scene *shown, const loam_colormap_style *style,
                              loam_error *error)
{
    const int32_t side = MIN(style->resolution, gl->largest_texture);
    map->desc = loam_colormap_defaults();
    map->desc.resolution = (loam_extent){side, side};
    map->desc.palette = style->palette;
    map->desc.mottle = style->mottle;
    loam_grain_desc grain = loam_grain_defaults();
    grain.strength = style->grain;
    map->grain_repeat = grain.repeat = style->grain_repeat;
    return (map->grain.name && map->grain_strength == grain.strength) ||
           make_grain(map, gl, shown->allocator, &grain, error);
}

static bool paint(colormap *map, const gl_api *gl, const scene *shown, const scene_terrain *land,
                  const loam_colormap_desc *desc, loam_error *error)
{
    const loam_window part = desc->part;
    uint8_t *texels = lm_allocate(shown->allocator, (size_t)part.width * (size_t)part.depth, 4, error);
    const bool done = texels && loam_colormap_bake(shown->world, map->terrain, desc, texels, error);
    if (done &&
        (!map->picture.name || map->picture.width != desc->resolution.x || map->picture.height != desc->resolution.z)) {
        const texture_filter filter = land->info.domain == LOAM_DOMAIN_TORUS ? FILTER_REPEATING : FILTER_MIPMAPS;
        map->picture = (texture){map->picture.name,
                                 UNIT_FIRST_WEIGHTS,
                                 {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, 4},
                                 filter,
                                 desc->resolution.x,
                                 desc->resolution.z,
                                 0};
        lm_texture_allocate(gl, &map->picture);
    }
    if (done) {
        lm_texture_write_part(gl, &map->picture, 0, part, texels, 0);
        lm_texture_make_mipmaps(gl, &map->picture);
    }
    lm_release(shown->allocator, texels);
    return done;
}

static bool repaint(colormap *map, const gl_api *gl, scene *shown, const scene_terrain *land, loam_error *error)
{
    loam_colormap_desc desc = map->desc;
    loam_banding banding = {0};
    if ((desc.bands || desc.palette != LOAM_PALETTE_LAYERS) &&
        !loam_terrain_get_banding(shown->world, land->handle, &banding, error)) {
        return false;
    }
    const double numbers[] = {desc.resolution.x, desc.palette, desc.mottle};
    const uint64_t settings = lm_hash(numbers, sizeof numbers, land->look_hash),
                   bands = lm_hash(&banding, sizeof banding, 0);
    // Colour bands may depend on the highest point, which a brush stroke moves in every frame. So the full repaint that
    // new bands need waits until the stroke ends.
    const bool is_still = land->info.revision == map->seen_revision;
    map->seen_revision = land->info.revision;
    const bool is_whole =
        !map->picture.name || settings != map->settings_hash || (bands != map->banding_hash && is_still);
    if ((shown->frame.hold_colormaps && map->picture.name) || (!is_whole && map->revision == land->info.revision)) {
        return true;
    }
    desc.part = is_whole ? (loam_window){0, 0, desc.resolution.x, desc.resolution.z}
                         : loam_colormap_stale_part(shown->world, land->handle, &desc, map->revision);
    if (desc.part.width > 0 && !loam_stream_may_wait(shown->world) &&
        !loam_colormap_is_ready(shown->world, land->handle, &desc)) {
        shown->pending++;
        return true;
    }
    if (desc.part.width > 0 && !paint(map, gl, shown, land, &desc, error)) {
        return false;
    }
    shown->pending += !is_whole && bands != map->banding_hash;
    map->banding_hash = is_whole ? bands : map->banding_hash;
    map->settings_hash = settings;
    map->revision = land->info.revision;
    return true;
}

bool lm_colormaps_update(colormap **maps, const gl_api *gl, scene *shown, loam_error *error)
{
    for (colormap **link = maps; *link;) {
        if (loam_terrain_exists(shown->world, (*link)->terrain)) {
            link = &(*link)->next;
        } else {
            drop(link, gl, shown->allocator);
        }
    }
    for (const scene_terrain *land = shown->terrains;
         shown->frame.view == LOAM_VIEW_LIT && land < shown->terrains + shown->count; land++) {
        colormap **link = link_to(maps, land->handle);
        const bool is_from_host = *link && (*link)->is_from_host;
        const bool has_edges = land->has_heights && land->info.domain != LOAM_DOMAIN_ENDLESS;
        if (!has_edges || !(is_from_host || land->properties.colormap.shown)) {
            drop(link, gl, shown->allocator);
            continue;
        }
        if (!*link) {
            *link = lm_allocate_zeroed(shown->allocator, 1, sizeof **link, error);
            if (!*link) {
                return false;
            }
            (*link)->terrain = land->handle;
        }
        if ((!is_from_host && !follow_properties(*link, gl, shown, &land->properties.colormap, error)) ||
            !repaint(*link, gl, shown, land, error)) {
            return false;
        }
    }
    return true;
}

const colormap *lm_colormap_of(const colormap *maps, const scene *shown, const scene_terrain *land)
{
    while (maps && maps->terrain.id != land->handle.id) {
        maps = maps->next;
    }
    return maps && maps->picture.name && shown->frame.view == LOAM_VIEW_LIT ? maps : NULL;
}

void lm_colormap_use(const colormap *map, const gl_api *gl, const scene_terrain *land, GLint settings)
{
    const loam_terrain_info *info = &land->info;
    const loam_vec3 eye = land->viewer.local,
                    in_grain = vec3_scale(within_period(eye, map->grain_repeat), 1 / map->grain_repeat);
    loam_vec2 place = {(eye.x - info->corner.x) / info->size.x, (eye.z - info->corner.z) / info->size.z};
    if (info->domain == LOAM_DOMAIN_TORUS) {
        place = (loam_vec2){place.x - floor(place.x), place.z - floor(place.z)};
    }
    const float4 frames[] = {{(float)place.x, (float)place.z, (float)(1 / info->size.x), (float)(1 / info->size.z)},
                             {(float)in_grain.x, (float)in_grain.z, (float)(1 / map->grain_repeat),
                              (float)loam_palette_preset(map->desc.palette).roughness}};
    gl->Uniform4fv(settings, COUNT_OF(frames), &frames[0].x);
    lm_texture_bind(gl, &map->picture, map->picture.unit);
    lm_texture_bind(gl, &map->grain, map->grain.unit);
}

// Copies a band's colour as "#rrggbb", since the host's string may not last. The colour has been checked already.
static const char *copy_colour(const char *given, colour_text copy)
{
    loam_colour colour;
    if (!given || !loam_colour_parse(given, &colour, NULL)) {
        return NULL;
    }
    snprintf(copy, sizeof(colour_text), "#%02x%02x%02x", (uint8_t)lround(255 * colour.red),
             (uint8_t)lround(255 * colour.green), (uint8_t)lround(255 * colour.blue));
    return copy;
}

// Copies the host's settings. Baking one texel with them checks them all.
static bool take_desc(colormap *map, const gl_api *gl, const scene *shown, const loam_colormap_desc *given,
                      loam_error *error)
{
    loam_colormap_desc *desc = &map->desc;
    *desc = loam_colormap_defaults();
    memcpy(desc, given, MIN(given->struct_size, sizeof *desc));
    desc->rect = loam_colormap_defaults().rect;
    desc->part = (loam_window){0, 0, 1, 1};
    uint8_t texel[4];
    if (!loam_colormap_bake(shown->world, map->terrain, desc, texel, error)) {
        return false;
    }
    for (int32_t i = 0; i < desc->band_count; i++) {
        map->bands[i] = (loam_band){desc->bands[i].height, copy_colour(desc->bands[i].colour, map->colours[i][0]),
                                    copy_colour(desc->bands[i].steep, map->colours[i][1])};
    }
    desc->bands = desc->bands ? map->bands : NULL;
    desc->part = (loam_window){0};
    return MAX(desc->resolution.x, desc->resolution.z) <= gl->largest_texture ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "this driver's textures have at most %d texels a side",
                gl->largest_texture);
}

bool lm_colormap_set(colormap **maps, const gl_api *gl, const scene *shown, loam_terrain terrain,
                     const loam_colormap_desc *desc, const loam_grain_desc *grain, loam_error *error)
{
    colormap *made = desc ? lm_allocate_zeroed(shown->allocator, 1, sizeof *made, error) : NULL;
    if (made) {
        const loam_grain_desc usual = loam_grain_defaults();
        made->terrain = terrain;
        made->is_from_host = true;
        if (!take_desc(made, gl, shown, desc, error) ||
            !make_grain(made, gl, shown->allocator, grain ? grain : &usual, error)) {
            drop(&made, gl, shown->allocator);
        }
    }
    if (desc && !made) {
        return false;
    }
    drop(link_to(maps, terrain), gl, shown->allocator);
    *link_to(maps, terrain) = made;
    return true;
}

void lm_colormaps_free(colormap **maps, const gl_api *gl, const loam_allocator *allocator)
{
    while (*maps) {
        drop(maps, gl, allocator);
    }
}

uint64_t lm_colormaps_bytes(const colormap *maps)
{
    uint64_t bytes = 0;
    for (; maps; maps = maps->next) {
        bytes += lm_texture_bytes(&maps->picture) + lm_texture_bytes(&maps->grain);
    }
    return bytes;
}
