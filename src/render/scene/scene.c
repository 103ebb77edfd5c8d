#include "render/scene/scene.h"

#include "base/error.h"
#include "base/fields/fields.h"
#include "base/hash.h"
#include "base/memory.h"
#include "render/scene/decals.h"
#include "render/scene/residency.h"
#include "render/scene/terrain_kinds.h"

// Once the ground has changed in LONG_STROKE frames running, cached render targets follow it only every STROKE_STEP.
enum {
    LONG_STROKE = 12,
    STROKE_STEP = 3
};

static const char *const views[] = {"lit", "grey", "normals", "layers", "levels", "wireframe", NULL};
static const char *const outputs[] = {"display", "tone_mapped", "linear", NULL};

static const loam_field frame_fields[] = {
    {SEED_FIELD(loam_frame, passes), .initial = {LOAM_PASS_ALL}, .help = "What is drawn"},
    {SEED_FIELD(loam_frame, mask), .initial = {UINT32_MAX}, .help = "Which terrains are drawn"},
    {CHOICE_FIELD(loam_frame, view, views), .help = "The finished picture, or one for checking"},
    {CHOICE_FIELD(loam_frame, output, outputs), .help = "What the colours mean"},
    {NUMBER_FIELD(loam_frame, time, -1e15, 1e15), .unit = "s", .help = "Moves water, clouds and grass"},
    {NUMBER_FIELD(loam_frame, headlamp, 0, 1e6), .help = "A lamp at the eye"},
    {NUMBER_FIELD(loam_frame, meshing_seconds, 0, 1e6), .help = "For voxels"},
    {INT_FIELD(loam_frame, decal_count, 0, INT32_MAX), .help = "Marks on the ground"},
    {INT_FIELD(loam_frame, card_count, 0, INT32_MAX), .help = "Pictures of models"},
};
static const loam_fields frame_table = OPTIONS_TABLE(loam_frame, frame_fields);

void loam_frame_init(loam_frame *frame, size_t size)
{
    lm_options_init(&frame_table, frame, size);
}

static bool overlap(loam_box one, loam_box other)
{
    return one.min.x < other.max.x && other.min.x < one.max.x && one.min.z < other.max.z && other.min.z < one.max.z &&
           one.min.y <= other.max.y && other.min.y <= one.max.y;
}

static int32_t rank_of(const scene *shown, const scene_terrain *land)
{
    uint32_t taken = 0;
    for (const scene_terrain *older = shown->terrains; older < land; older++) {
        taken |= overlap(older->info.bounds, land->info.bounds) ? 1u << older->rank : 0;
    }
    int32_t rank = 0;
    while (rank < 31 && (taken >> rank & 1)) {
        rank++;
    }
    return rank;
}

static bool add_terrain(scene *shown, loam_terrain handle, loam_error *error)
{
    scene_terrain *land = &shown->terrains[shown->count];
    land->handle = handle;
    land->info = loam_terrain_info_defaults();
    land->properties = loam_properties_defaults();
    if (!loam_terrain_get_info(shown->world, handle, &land->info, error) ||
        !loam_terrain_get_properties(shown->world, handle, &land->properties, error)) {
        return false;
    }
    // Caves are drawn as a part of their heightfield.
    if (land->info.parent.id || land->properties.display.hidden ||
        !(land->properties.display.mask & shown->frame.mask)) {
        return true;
    }
    const kind_drawing *kind = lm_kind_drawing(land->info.kind);
    land->has_heights = kind->has_heights;
    land->mouth_range = 0;
    if (!kind->prepare(shown, land, error)) {
        return false;
    }
    loam_generate_desc generator = loam_generate_defaults();
    land->has_scatter = land->properties.scatter.mode == LOAM_SCATTER_ON ||
                        (land->properties.scatter.mode == LOAM_SCATTER_AUTO &&
                         loam_terrain_get_generator(shown->world, handle, &generator, NULL));
    land->rank = rank_of(shown, land);
    if (!loam_stream_may_wait(shown->world)) {
        lm_skip_pending_assets(shown, land);
    }
    land->sea_level = land->properties.look.sea_level;
    land->sea = scene_has(shown, LOAM_PASS_WATER) ? land->info.sea : LOAM_SEA_NONE;
    land->draws_sea = land->sea != LOAM_SEA_NONE;
    for (const scene_terrain *older = shown->terrains; older < land; older++) {
        land->draws_sea &= land->sea != LOAM_SEA_HORIZON || older->sea != LOAM_SEA_HORIZON;
    }
    // Layers follow the height in the world, and so change when a terrain rises.
    land->look_hash = lm_hash(&land->properties.look, sizeof land->properties.look,
                              lm_hash(&land->properties.position.y, sizeof(double), 0));
    shown->reach = fmin(shown->reach, land->reach);
    shown->count++;
    return true;
}

static bool add_terrains(scene *shown, loam_error *error)
{
    const int32_t room = loam_terrain_list(shown->world, NULL, 0);
    loam_terrain *handles =
        lm_reserve(shown->allocator, shown->handles, &shown->handle_capacity, (size_t)room, sizeof *handles, error);
    shown->handles = handles ? handles : shown->handles;
    scene_terrain *terrains =
        lm_reserve(shown->allocator, shown->terrains, &shown->capacity, (size_t)room, sizeof *terrains, error);
    shown->terrains = terrains ? terrains : shown->terrains;
    if (!handles || !terrains) {
        return false;
    }
    const int32_t count = loam_terrain_list(shown->world, handles, room);
    for (int32_t i = 0; i < MIN(count, room); i++) {
        if (!add_terrain(shown, handles[i], error)) {
            return false;
        }
    }
    return true;
}

// Whether the eye is under a sea, whose surface then hides all vegetation.
static bool is_under_sea(const scene *shown)
{
    const loam_vec3 eye = shown->camera.eye;
    bool is_under = false;
    for (const scene_terrain *land = shown->terrains; land < shown->terrains + shown->count; land++) {
        const loam_box column = {{eye.x, -INFINITY, eye.z}, {eye.x, INFINITY, eye.z}};
        is_under |= eye.y < land->sea_level && (land->sea == LOAM_SEA_HORIZON ||
                                                (land->sea == LOAM_SEA_EDGE && overlap(land->info.bounds, column)));
    }
    return is_under;
}

static bool choose_light(scene *shown, loam_error *error)
{
    const loam_fields *table = loam_fields_find(loam_properties_fields(), "light")->members;
    if (shown->frame.light) {
        shown->light = *shown->frame.light;
    } else if (shown->count > 0) {
        shown->light = shown->terrains[0].properties.light;
    } else {
        lm_fields_reset(table, &shown->light);
    }
    const double level = lm_cos_degrees(shown->light.sun_height);
    shown->sun = (loam_vec3){level * lm_sin_degrees(shown->light.sun_azimuth), lm_sin_degrees(shown->light.sun_height),
                             -level * lm_cos_degrees(shown->light.sun_azimuth)};
    return loam_fields_check(table, &shown->light, error);
}

// Updates the hash that tells cached render targets when the ground has changed.
static void follow_terrains(scene *shown)
{
    uint64_t hash = 0;
    for (const scene_terrain *land = shown->terrains; land < shown->terrains + shown->count; land++) {
        hash = hash_mix(hash_mix(hash, land->handle.id), land->info.revision);
    }
    shown->stroke_frames = hash == shown->terrains_hash ? 0 : shown->stroke_frames + 1;
    shown->terrains_hash = hash;
    shown->lag = shown->stroke_frames > LONG_STROKE ? shown->stroke_frames % STROKE_STEP : 0;
    shown->cached_hash = shown->lag > 0 ? shown->cached_hash : hash;
}

bool lm_scene_gather(scene *shown, const loam_frame *frame, loam_error *error)
{
    if (!lm_options_accept(&frame_table, frame, &shown->frame, "loam_frame_defaults", error)) {
        return false;
    }
    if (shown->frame.view != LOAM_VIEW_LIT) {
        const bool is_grey = shown->frame.view == LOAM_VIEW_GREY;
        shown->frame.passes &= LOAM_PASS_GROUND | (is_grey ? LOAM_PASS_SHADOWS | LOAM_PASS_RELIEF : 0);
    }
    shown->count = 0;
    shown->pending = 0;
    shown->reach = INFINITY;
    if (!add_terrains(shown, error)) {
        return false;
    }
    if (is_under_sea(shown)) {
        shown->frame.passes &= ~(uint32_t)(LOAM_PASS_GRASS | LOAM_PASS_SCATTER);
    }
    follow_terrains(shown);
    shown->origin = (loam_vec3){0};
    if (shown->count > 0) {
        shown->origin = shown->terrains[0].info.transform.position;
        shown->origin.y = shown->terrains[0].sea_level;
    }
    return choose_light(shown, error) && lm_decals_choose(shown, error);
}

void lm_scene_free(scene *shown)
{
    lm_release(shown->allocator, shown->terrains);
    lm_release(shown->allocator, shown->handles);
}
