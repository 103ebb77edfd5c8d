// Makes heightfields with the generator, and saves and restores their settings. Bounded land is usually made in full.
// Endless and on-demand land keeps the generator as its fill.
#include "heightfield/generated/generate.h"
#include "base/error.h"
#include "base/fields/fields.h"
#include "base/fields/fields_json.h"
#include "base/hash.h"
#include "base/text/json.h"
#include "heightfield/height_chunk.h"
#include "world/new_terrain.h"

#include <assert.h>
#include <stdio.h>

static chunk *make_chunk(fill *self, chunk_site site, loam_error *error)
{
    float heights[CHUNK_SAMPLES];
    float water[CHUNK_SAMPLES];
    uint8_t flow[CHUNK_SAMPLES];
    uint8_t sediment[CHUNK_SAMPLES];
    generated_ground made = {.heights = heights, .water = water, .flow = flow, .sediment = sediment};
    const loam_window window = {(int64_t)site.key.x * CHUNK_CELLS, (int64_t)site.key.z * CHUNK_CELLS, CHUNK_SIDE,
                                CHUNK_SIDE};
    if (!lm_generator_fill(((generated *)self)->maker, site.key.level, window, &made, error)) {
        return NULL;
    }
    const void *planes[CHANNEL_COUNT] = {[LOAM_CHANNEL_HEIGHT] = heights,
                                         [LOAM_CHANNEL_WATER] = made.has_water ? water : NULL,
                                         [LOAM_CHANNEL_FLOW] = made.has_drainage ? flow : NULL,
                                         [LOAM_CHANNEL_SEDIMENT] = made.has_drainage ? sediment : NULL};
    uint32_t channels = 0;
    for (int32_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        channels |= planes[channel] ? CHANNEL_BIT(channel) : 0;
    }
    height_chunk *ground = lm_height_chunk_create(site.allocator, NULL, channels, error);
    for (int32_t channel = 0; ground && channel < CHANNEL_COUNT; channel++) {
        if (planes[channel]) {
            memcpy(ground->planes[channel], planes[channel], channel_size((loam_channel)channel));
        }
    }
    return ground ? lm_height_chunk_seal(site, ground, error) : NULL;
}

// Copies a function's name into the terrain. A function with no name gets an empty one, which records that there was a
// function.
static void keep_name(loam_function *function, char name[LOAM_NAME_SIZE])
{
    if (function->name || function->height || function->after) {
        snprintf(name, LOAM_NAME_SIZE, "%s", function->name ? function->name : "");
        function->name = name;
    }
}

static bool keep_settings(terrain *land, const loam_generate_desc *desc, loam_error *error)
{
    const loam_allocator *allocator = &land->world->desc.allocator;
    generated *made = lm_allocate(allocator, 1, sizeof *made, error);
    if (made) {
        *made = (generated){.allocator = allocator, .desc = *desc};
        made->desc.properties = NULL;
        keep_name(&made->desc.function, made->function_name);
        keep_name(&made->desc.after, made->after_name);
    }
    land->generated = made;
    return made != NULL;
}

// Makes the generator the terrain's fill.
static void fill_on_demand(terrain *land)
{
    land->fill = &land->generated->fill;
    land->range = pack_range(land->fill->range);
}

static bool start_generator(terrain *land, loam_error *error)
{
    generated *made = land->generated;
    assert(!made->maker);
    made->maker = lm_generator_create(&made->desc, &land->world->desc, error);
    if (!made->maker) {
        return false;
    }
    made->fill = (fill){.make = make_chunk, .hash = lm_fields_hash(loam_generate_fields(), &made->desc)};
    if (has_user_functions(made)) {
        made->fill.hash = lm_hash(made->function_name, LOAM_NAME_SIZE, made->fill.hash);
        made->fill.hash = lm_hash(made->after_name, LOAM_NAME_SIZE, made->fill.hash);
    }
    made->fill.range = (height_range){.low = made->maker->low, .high = made->maker->high};
    if (land->grid.domain == LOAM_DOMAIN_ENDLESS) {
        fill_on_demand(land);
    }
    return true;
}

bool lm_generate_end(terrain *land, loam_error *error)
{
    generated *made = land->generated;
    assert(made->maker && !land->fill);
    loam_rect whole;
    const bool done = !has_user_functions(made) || (lm_listing_area(land, NULL, 0, &whole, error) &&
                                                    lm_generator_plan_waters(made->maker, whole, &made->waters, error));
    made->desc.function = (loam_function){.name = made->desc.function.name};
    made->desc.after = (loam_function){.name = made->desc.after.name};
    lm_generator_destroy(made->maker);
    made->maker = NULL;
    return done;
}

terrain *lm_generate_begin(loam_world *world, const loam_generate_desc *given, loam_error *error)
{
    loam_generate_desc desc;
    loam_properties properties;
    generator_grid wanted;
    if (!lm_world_given(world, error) ||
        !lm_options_accept(loam_generate_fields(), given, &desc, "loam_generate_defaults", error) ||
        !lm_generator_grid(&desc, &world->desc.log, &wanted, error) ||
        !lm_options_accept(loam_properties_fields(), desc.properties, &properties, "loam_properties_defaults", error)) {
        return NULL;
    }
    lm_generator_apply_climate(&desc, loam_properties_fields(), &properties);
    const grid shape = {
        .domain = wanted.domain, .cells = wanted.cells, .cell = {wanted.cell, wanted.cell}, .corner = wanted.corner};
    terrain *land = lm_terrain_create(world, LOAM_KIND_HEIGHTFIELD, &shape, &properties, error);
    if (land && keep_settings(land, &desc, error) && start_generator(land, error)) {
        return land;
    }
    lm_terrain_release(land);
    return NULL;
}

static bool generate_all_chunks(terrain *land, loam_error *error)
{
    return lm_terrain_put_all(land, &land->generated->fill, "generating", error) && lm_generate_end(land, error);
}

static loam_terrain finish_generating(terrain *land, loam_error *error)
{
    return lm_terrain_finish(land, land && (land->fill || generate_all_chunks(land, error)), error);
}

loam_terrain loam_generate(loam_world *world, const loam_generate_desc *desc, loam_error *error)
{
    return finish_generating(lm_generate_begin(world, desc, error), error);
}

loam_terrain loam_generate_on_demand(loam_world *world, const loam_generate_desc *desc, loam_error *error)
{
    terrain *land = lm_generate_begin(world, desc, error);
    // Land with the caller's functions is made in full, since it has no height limits to stand in for ground not yet
    // made.
    if (land && !has_user_functions(land->generated)) {
        fill_on_demand(land);
    }
    return finish_generating(land, error);
}

bool loam_terrain_get_generator(const loam_world *world, loam_terrain handle, loam_generate_desc *desc,
                                loam_error *error)
{
    terrain *land = lm_terrain_acquire(world, handle, error);
    const bool done =
        land && (land->generated || FAIL(error, LOAM_ERROR_ARGUMENT, "terrain %u was not generated", handle.id)) &&
        lm_options_return(&land->generated->desc, sizeof *desc, desc, "loam_generate_defaults", error);
    lm_terrain_release(land);
    return done;
}

uint64_t lm_generated_recipe(const terrain *land)
{
    const generated *made = land->generated;
    return !made || has_user_functions(made) ? 0 : lm_fields_hash(loam_generate_fields(), &made->desc);
}

void lm_generated_free(terrain *land)
{
    generated *made = land->generated;
    if (made) {
        lm_generator_destroy(made->maker);
        lm_water_plan_free(made->allocator, &made->waters);
        lm_release(made->allocator, made);
    }
}

static cJSON *to_json(const terrain *land)
{
    const generated *made = land->generated;
    const bool is_on_demand = land->fill && land->grid.domain != LOAM_DOMAIN_ENDLESS;
    const char *function = made->desc.function.name, *after = made->desc.after.name;
    const bool has_waters = made->waters.point_count + made->waters.lake_count > 0;
    cJSON *saved = lm_fields_to_object(loam_generate_fields(), &made->desc);
    if ((function && !lm_json_add(saved, "function", cJSON_CreateString(function))) ||
        (after && !lm_json_add(saved, "after", cJSON_CreateString(after))) ||
        (is_on_demand && !lm_json_add(saved, "on_demand", cJSON_CreateTrue())) ||
        (has_waters && !lm_json_add(saved, "waters", lm_water_plan_to_json(&made->waters)))) {
        cJSON_Delete(saved);
        return NULL;
    }
    return saved;
}

bool lm_generated_save(const terrain *land, cJSON *entry)
{
    return !land->generated || lm_json_add(entry, "generator", to_json(land));
}

static bool read_settings(const cJSON *saved, loam_generate_desc *desc, loam_error *error)
{
    lm_fields_reset_original(loam_generate_fields(), desc);
    if (!lm_fields_check_versions(loam_generate_fields(), saved, error)) {
        lm_error_prefix(error, "generator");
        return false;
    }
    bool done = cJSON_IsObject(saved) || FAIL(error, LOAM_ERROR_ARGUMENT, "generator must be an object");
    for (const cJSON *member = saved->child; done && member; member = member->next) {
        if (strcmp(member->string, "function") == 0) {
            desc->function.name = cJSON_GetStringValue(member);
        } else if (strcmp(member->string, "after") == 0) {
            desc->after.name = cJSON_GetStringValue(member);
        } else if (strcmp(member->string, "waters") != 0 && strcmp(member->string, "on_demand") != 0) {
            done = lm_fields_from_member(loam_generate_fields(), desc, member, error);
        }
    }
    return done;
}

// Finds a function that saved settings name among those of the host, and fills `wanted` in.
static bool find_host_function(const loam_world_desc *host, bool is_after, loam_function *wanted, loam_error *error)
{
    for (int32_t i = 0; wanted->name && host->functions && i < host->function_count; i++) {
        const loam_function *given = &host->functions[i];
        if (given->name && strcmp(given->name, wanted->name) == 0 && (is_after ? !!given->after : !!given->height)) {
            wanted->height = is_after ? NULL : given->height;
            wanted->after = is_after ? given->after : NULL;
            wanted->context = given->context;
            return true;
        }
    }
    return !wanted->name || FAIL(error, LOAM_ERROR_MISSING,
                                 "an endless terrain is made by a program's own %s function, '%s'; "
                                 "supply it in loam_world_desc.functions",
                                 is_after ? "after" : "height", wanted->name);
}

bool lm_generated_restore(terrain *land, const cJSON *entry, loam_error *error)
{
    const cJSON *saved = cJSON_GetObjectItemCaseSensitive(entry, "generator");
    if (!saved) {
        return true;
    }
    loam_generate_desc desc;
    if (!read_settings(saved, &desc, error) || !keep_settings(land, &desc, error)) {
        return false;
    }
    generated *made = land->generated;
    if (land->grid.domain == LOAM_DOMAIN_ENDLESS ||
        cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(saved, "on_demand"))) {
        const bool started = find_host_function(&land->world->desc, false, &made->desc.function, error) &&
                             find_host_function(&land->world->desc, true, &made->desc.after, error) &&
                             start_generator(land, error);
        if (started) {
            fill_on_demand(land);
        }
        return started;
    }
    return lm_water_plan_from_json(made->allocator, cJSON_GetObjectItemCaseSensitive(saved, "waters"), &made->waters,
                                   error);
}

bool lm_generated_can_repeat(const terrain *land)
{
    return land->generated && !land->fill && !has_user_functions(land->generated);
}

bool lm_generated_repeat(terrain *land, loam_error *error)
{
    assert(lm_generated_can_repeat(land));
    return start_generator(land, error) && generate_all_chunks(land, error);
}
