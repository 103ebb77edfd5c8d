// A terrain's properties, and changing them singly or by group.
#include "base/error.h"
#include "base/fields.h"
#include "base/rect.h"
#include "terrain/appearance.h"
#include "terrain/banding.h"
#include "terrain/draft.h"
#include "terrain/georeference.h"
#include "terrain/look.h"
#include "terrain/physics.h"

static const loam_field fields[] = {
    {TEXT_FIELD(loam_properties, name), .help = "What the terrain is called"},
    {TEXT_FIELD(loam_properties, group), .help = "Terrains of one group are moved and removed together"},
    {NUMBER_FIELD(loam_properties, position, -FARTHEST_PLACE, FARTHEST_PLACE), .unit = "m",
     .help = "Where the terrain's local origin lies in the world"},
    {NUMBER_FIELD(loam_properties, rotation, -360, 360), .unit = "degrees",
     .help = "Turns about x, y and z; z is applied first, then x, then y"},
    {STRUCT_FIELD(loam_properties, georeference, lm_georeference_fields), .help = "Where an import lies on the Earth"},
    {STRUCT_FIELD(loam_properties, look, lm_look_fields), .help = "What the ground is made of"},
    {STRUCT_FIELD(loam_properties, display, lm_display_table), .help = "Whether it is drawn, and how finely"},
    {STRUCT_FIELD(loam_properties, light, lm_light_table), .help = "Sun, sky, haze and fog"},
    {STRUCT_FIELD(loam_properties, water, lm_water_table), .help = "The look of the sea, lakes and rivers"},
    {STRUCT_FIELD(loam_properties, colormap, lm_colormap_fields), .help = "A very cheap style of ground"},
    {STRUCT_FIELD(loam_properties, banding, lm_banding_fields), .help = "What a colormap's bands are measured by"},
    {STRUCT_FIELD(loam_properties, materials, lm_materials_table), .help = "The texture of each ground layer"},
    {STRUCT_FIELD(loam_properties, grass, lm_grass_table), .help = "Blades of grass"},
    {STRUCT_FIELD(loam_properties, scatter, lm_scatter_table), .help = "Trees, bushes and rocks"},
    {STRUCT_FIELD(loam_properties, physics, lm_physics_fields), .help = "How bodies meet it"},
};

static const loam_fields table = OPTIONS_TABLE(loam_properties, fields);

_Static_assert(sizeof(loam_properties) <= LARGEST_FIELD_STRUCT, "field tables work on copies of this size");

const loam_fields *loam_properties_fields(void)
{
    return &table;
}

void loam_properties_init(loam_properties *properties, size_t size)
{
    lm_options_init(&table, properties, size);
}

static void turn(double *a, double *b, double degrees)
{
    const double sine = lm_sin_degrees(degrees);
    const double cosine = lm_cos_degrees(degrees);
    const double turned = *a * cosine - *b * sine;
    *b = *a * sine + *b * cosine;
    *a = turned;
}

static loam_vec3 rotated(loam_vec3 axis, loam_vec3 degrees)
{
    turn(&axis.x, &axis.y, degrees.z);
    turn(&axis.y, &axis.z, degrees.x);
    turn(&axis.z, &axis.x, degrees.y);
    return axis;
}

placement *lm_placement_create(const loam_allocator *allocator, const loam_properties *properties, loam_error *error)
{
    placement *placed = lm_allocate_zeroed(allocator, 1, sizeof *placed, error);
    if (!placed || !lm_options_accept(&table, properties, &placed->properties, "loam_properties_defaults", error)) {
        lm_release(allocator, placed);
        return NULL;
    }
    const loam_vec3 degrees = placed->properties.rotation;
    const loam_transform transform = {placed->properties.position, rotated((loam_vec3){1, 0, 0}, degrees),
                                      rotated((loam_vec3){0, 1, 0}, degrees), rotated((loam_vec3){0, 0, 1}, degrees)};
    placed->transform = transform;
    placed->is_tilted = transform.y_axis.x != 0 || transform.y_axis.z != 0 || transform.y_axis.y < 0;
    placed->is_turned = placed->is_tilted || transform.x_axis.x != 1 || transform.x_axis.z != 0;
    return placed;
}

loam_vec3 loam_to_world(const loam_transform *transform, loam_vec3 local)
{
    return vec3_add(transform->position, direction_to_world(transform, local));
}

loam_vec3 loam_to_local(const loam_transform *transform, loam_vec3 world)
{
    return direction_to_local(transform, vec3_subtract(world, transform->position));
}

loam_rect lm_area_to_local(const loam_transform *transform, loam_rect area)
{
    loam_rect local = EMPTY_RECT;
    for (int32_t corner = 0; corner < 4; corner++) {
        const double x = CLAMP(corner & 1 ? area.max.x : area.min.x, -FARTHEST_PLACE, FARTHEST_PLACE);
        const double z = CLAMP(corner & 2 ? area.max.z : area.min.z, -FARTHEST_PLACE, FARTHEST_PLACE);
        const loam_vec3 point = loam_to_local(transform, (loam_vec3){x, transform->position.y, z});
        local = rect_joined(local, (loam_vec2){point.x, point.z});
    }
    return local;
}

bool loam_terrain_get_properties(const loam_world *world, loam_terrain handle, loam_properties *properties,
                                 loam_error *error)
{
    if (!lm_world_given(world, error)) {
        return false;
    }
    const reader scope = reader_begin(world);
    const terrain *land = lm_world_find(world, handle, error);
    const bool done = land && lm_options_return(lm_draft_properties(NULL, land), sizeof *properties, properties,
                                                "loam_properties_defaults", error);
    reader_end(&scope);
    return done;
}

// One of the ways to change properties. With none of them set, the terrain is removed.
typedef struct alteration {
    const loam_properties *all;
    const char *key, *text;
    const loam_vec3 *position, *offset;
} alteration;

static bool alter(draft *edit, terrain *land, alteration how, loam_error *error)
{
    loam_properties properties = *lm_draft_properties(edit, land);
    if (land->parent_id && (how.all || how.key || how.position)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    "caves take their properties from their heightfield; set those of terrain %u", land->parent_id);
    }
    if (how.all) {
        // A program that was built with a shorter struct leaves the newer properties as they are.
        loam_properties checked;
        if (!lm_options_accept(&table, how.all, &checked, "loam_properties_defaults", error)) {
            return false;
        }
        memcpy(&properties, &checked, how.all->struct_size);
    } else if (how.key) {
        if (!loam_fields_set(&table, &properties, how.key, how.text ? how.text : "", error)) {
            return false;
        }
    } else if (how.position || how.offset) {
        properties.position = how.position ? *how.position : vec3_add(properties.position, *how.offset);
    } else {
        return lm_draft_set_presence(edit, land, false, error);
    }
    lm_look_settle(&properties, unpack_range(land->range));
    return lm_draft_set_properties(edit, land, &properties, error);
}

static bool alter_terrain(loam_world *world, loam_terrain handle, alteration how, loam_error *error)
{
    draft edit;
    if (!lm_draft_begin(&edit, world, error)) {
        return false;
    }
    terrain *land = lm_world_find(world, handle, error);
    return lm_draft_end(&edit, land && alter(&edit, land, how, error), error);
}

static bool alter_group(loam_world *world, const char *group, alteration how, loam_error *error)
{
    draft edit;
    if (!group || !group[0]) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the group's name is empty");
    }
    if (!lm_draft_begin(&edit, world, error)) {
        return false;
    }
    const terrain_list *list = world->terrains;
    bool found = false;
    bool ready = true;
    for (int32_t i = 0; ready && i < list->count; i++) {
        if (strcmp(lm_draft_properties(NULL, list->items[i])->group, group) == 0) {
            found = true;
            ready = alter(&edit, list->items[i], how, error);
        }
    }
    ready = ready && (found || FAIL(error, LOAM_ERROR_TERRAIN, "no terrain is in the group '%s'", group));
    return lm_draft_end(&edit, ready, error);
}

bool loam_terrain_set_properties(loam_world *world, loam_terrain handle, const loam_properties *properties,
                                 loam_error *error)
{
    return properties ? alter_terrain(world, handle, (alteration){.all = properties}, error)
                      : FAIL(error, LOAM_ERROR_ARGUMENT, "the properties are NULL");
}

bool loam_terrain_rename(loam_world *world, loam_terrain handle, const char *name, loam_error *error)
{
    return alter_terrain(world, handle, (alteration){.key = "name", .text = name}, error);
}

bool loam_terrain_move(loam_world *world, loam_terrain handle, loam_vec3 position, loam_error *error)
{
    return alter_terrain(world, handle, (alteration){.position = &position}, error);
}

bool loam_terrain_remove(loam_world *world, loam_terrain handle, loam_error *error)
{
    return alter_terrain(world, handle, (alteration){0}, error);
}

bool loam_group_shift(loam_world *world, const char *group, loam_vec3 offset, loam_error *error)
{
    return alter_group(world, group, (alteration){.offset = &offset}, error);
}

bool loam_group_rename(loam_world *world, const char *group, const char *name, loam_error *error)
{
    return alter_group(world, group, (alteration){.key = "group", .text = name}, error);
}

bool loam_group_hide(loam_world *world, const char *group, bool hidden, loam_error *error)
{
    return alter_group(world, group, (alteration){.key = "display.hidden", .text = hidden ? "true" : "false"}, error);
}

bool loam_group_remove(loam_world *world, const char *group, loam_error *error)
{
    return alter_group(world, group, (alteration){0}, error);
}
