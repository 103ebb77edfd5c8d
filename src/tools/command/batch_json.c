// Reading and writing batches as JSON edit scripts.
#include "base/fields/fields_json.h"
#include "base/text/json.h"
#include "delta/segments.h"
#include "tools/command/batch.h"

#include <stdio.h>

enum {
    MOST_EDITS = 500000
};

// The members that every edit may have. Any other is one of its tool's parameters.
static const char *const common_keys[] = {"tool",  "terrain", "local",     "rect", "box",
                                          "brush", "feather", "rect_turn", "pad",  NULL};

static bool is_common(const char *key)
{
    const char *const *common = common_keys;
    while (*common && strcmp(*common, key) != 0) {
        common++;
    }
    return *common != NULL;
}

// Reads an array of up to six numbers, and returns their count. Returns 0 for anything else.
static int32_t read_numbers(const cJSON *array, double *numbers)
{
    int32_t count = 0;
    for (const cJSON *item = cJSON_IsArray(array) ? array->child : NULL; item; item = item->next) {
        if (count == 6 || !cJSON_IsNumber(item)) {
            return 0;
        }
        numbers[count++] = item->valuedouble;
    }
    return count;
}

static bool read_target(const cJSON *object, loam_target *target, loam_error *error)
{
    const cJSON *rect = json_member(object, "rect"), *box = json_member(object, "box"),
                *brush = json_member(object, "brush");
    const cJSON *feather = json_member(object, "feather"), *turn = json_member(object, "rect_turn");
    double n[6] = {0};
    const int32_t count = read_numbers(rect ? rect : box ? box : brush, n);
    if (!!rect + !!box + !!brush > 1) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "give a rect or a brush, not both; a box stands in place of either");
    }
    if (rect && count != 4) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "rect must be the four numbers [x0, z0, x1, z1]");
    }
    if (box && count != 6) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "box must be the six numbers [x0, y0, z0, x1, y1, z1]");
    }
    if (brush && count != 3 && count != 4) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "brush must be the numbers [x, z, radius] or [x, y, z, radius]");
    }
    if (feather && !(cJSON_IsNumber(feather) && count > 0)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "feather must be a number, and goes with a rect or a brush");
    }
    if (turn && !cJSON_IsNumber(turn)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "rect_turn must be a number");
    }
    const cJSON *pad = json_member(object, "pad");
    if (pad && !cJSON_IsBool(pad)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "pad must be true or false");
    }
    if (rect) {
        *target = loam_rectangle(n[0], n[1], n[2], n[3]);
    } else if (box) {
        *target = loam_cuboid((loam_vec3){n[0], n[1], n[2]}, (loam_vec3){n[3], n[4], n[5]});
    } else if (brush) {
        *target = loam_ball((loam_vec3){n[0], count == 4 ? n[1] : NAN, n[count - 2]}, n[count - 1]);
    }
    target->feather = feather ? feather->valuedouble : NAN;
    target->rect_turn = turn ? turn->valuedouble : 0;
    target->is_pad = cJSON_IsTrue(pad);
    return true;
}

// Finds the world's only terrain, if it has just one. A heightfield's caves do not count.
static bool find_only_terrain(const loam_world *world, loam_terrain *handle)
{
    const reader scope = reader_begin(world);
    const terrain_list *list = world->terrains;
    const bool is_alone = list->count == 1 || (list->count == 2 && list->items[1]->parent_id);
    handle->id = is_alone ? list->items[0]->id : 0;
    reader_end(&scope);
    return is_alone;
}

static bool read_terrain(const loam_world *world, const cJSON *given, loam_terrain *handle, loam_error *error)
{
    if (cJSON_IsString(given)) {
        *handle = loam_terrain_find(world, given->valuestring);
        return handle->id != 0 || FAIL(error, LOAM_ERROR_TERRAIN, "no terrain is named '%s'", given->valuestring);
    }
    if (given) {
        const double id = cJSON_GetNumberValue(given);
        const bool is_id = id >= 1 && id <= INT32_MAX && id == floor(id);
        handle->id = is_id ? (uint32_t)id : 0;
        return is_id || FAIL(error, LOAM_ERROR_ARGUMENT, "terrain must be a name or an id");
    }
    return handle->id != 0 || find_only_terrain(world, handle) ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "the world does not have just one terrain; say which with \"terrain\"");
}

static bool read_parameter(loam_world *world, edit_command *command, const cJSON *object, const cJSON *member,
                           loam_error *error)
{
    if (!lm_json_check_single(object, member, error)) {
        return false;
    }
    const char *meant = loam_nearest_name(member->string, common_keys);
    if (meant && !is_common(member->string) && !loam_fields_find(command->tool->about.fields, member->string)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "'%s' is unknown; did you mean '%s'?", member->string, meant);
    }
    return is_common(member->string) || lm_command_set_member(world, command, member, error);
}

static bool add_edit(loam_batch *batch, loam_terrain handle, bool local, const cJSON *object, loam_error *error)
{
    const char *name = cJSON_IsObject(object) ? cJSON_GetStringValue(json_member(object, "tool")) : NULL;
    const cJSON *is_local = json_member(object, "local");
    if (!name || (is_local && !cJSON_IsBool(is_local))) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    name ? "local must be true or false" : "it must be an object with a \"tool\"");
    }
    const tool *used = lm_tool_find(name, error);
    if (!used || !read_terrain(batch->world, json_member(object, "terrain"), &handle, error)) {
        return false;
    }
    edit_command command;
    lm_command_init(&command, used, handle);
    bool done = read_target(object, &command.target, error);
    for (const cJSON *member = object->child; done && member; member = member->next) {
        done = read_parameter(batch->world, &command, object, member, error);
    }
    if (!done || !lm_command_prepare(batch->world, &command, is_local ? cJSON_IsFalse(is_local) : !local, error)) {
        lm_command_release(batch->world, &command);
        lm_error_prefix(error, "%s", name);
        return false;
    }
    return lm_batch_push(batch, &command, error);
}

typedef struct script_reader {
    loam_batch *batch;
    loam_terrain terrain;
    bool local;
    int32_t count;
} script_reader;

static bool read_edit(void *context, const cJSON *object, loam_error *error)
{
    script_reader *work = context;
    work->count++;
    if (!add_edit(work->batch, work->terrain, work->local, object, error)) {
        lm_error_prefix(error, "edit %d", work->count);
        return false;
    }
    return true;
}

bool loam_batch_add_json(loam_batch *batch, loam_terrain handle, bool local, const char *json, loam_error *error)
{
    if (!batch_given(batch, error)) {
        return false;
    }
    const batch_mark start = {batch->commands.size, batch->reach};
    script_reader work = {batch, handle, local, 0};
    const bool done = lm_json_read_list(json ? json : "", "edits", MOST_EDITS, read_edit, &work, error);
    if (!done) {
        lm_batch_truncate(batch, start);
    }
    return done;
}

static bool write_target(cJSON *object, const loam_target *target)
{
    if (target->shape == LOAM_TARGET_WHOLE) {
        return true;
    }
    // A number that is not finite is left out, so a box with no top or bottom is a rect.
    const bool is_rect = target->shape == LOAM_TARGET_RECT;
    const bool is_box = is_rect && (isfinite(target->bottom) || isfinite(target->top));
    const double bottom = is_box ? MAX(target->bottom, -FARTHEST_PLACE) : NAN,
                 top = is_box ? MIN(target->top, FARTHEST_PLACE) : NAN;
    const double corners[] = {target->rect.min.x, bottom, target->rect.min.z,
                              target->rect.max.x, top,    target->rect.max.z};
    const double brush[] = {target->centre.x, target->centre.y, target->centre.z, target->radius, NAN, NAN};
    cJSON *array = cJSON_CreateArray();
    bool done = lm_json_add(object, is_box ? "box" : is_rect ? "rect" : "brush", array);
    for (int32_t i = 0; done && i < 6; i++) {
        const double number = is_rect ? corners[i] : brush[i];
        done = !isfinite(number) || lm_json_add(array, NULL, lm_json_number(number));
    }
    return done && lm_json_add(object, "feather", lm_json_number(target->feather)) &&
           (target->rect_turn == 0 || lm_json_add(object, "rect_turn", lm_json_number(target->rect_turn))) &&
           (!target->is_pad || lm_json_add(object, "pad", cJSON_CreateTrue()));
}

static bool write_edit(cJSON *edits, const edit_command *command)
{
    cJSON *object = cJSON_CreateObject();
    cJSON *parameters = lm_fields_to_object(command->tool->about.fields, command->desc);
    bool done = lm_json_add(edits, NULL, object) && parameters &&
                lm_json_add(object, "tool", cJSON_CreateString(command->tool->about.name)) &&
                lm_json_add(object, "terrain", lm_json_number(command->terrain.id)) &&
                lm_json_add(object, "local", cJSON_CreateTrue()) && write_target(object, &command->target);
    for (int32_t i = 0; done && parameters->child; i++) {
        done =
            lm_json_add(object, command->tool->about.fields->fields[i].name, cJSON_DetachItemFromArray(parameters, 0));
    }
    cJSON_Delete(parameters);
    return done;
}

size_t loam_batch_to_json(const loam_batch *batch, char *json, size_t capacity)
{
    cJSON *edits = batch ? cJSON_CreateArray() : NULL;
    bool done = edits != NULL;
    for (byte_reader commands = done ? batch_commands(batch, 0) : (byte_reader){0};
         done && bytes_left(&commands) > 0;) {
        edit_command command;
        lm_command_unpack(&commands, &command);
        done = write_edit(edits, &command);
    }
    if (done) {
        lm_note_clients(batch->world);
    }
    char *text = done ? cJSON_PrintUnformatted(edits) : NULL;
    const size_t length = (size_t)snprintf(json, capacity, "%s", text ? text : "");
    cJSON_free(text);
    cJSON_Delete(edits);
    return length;
}
