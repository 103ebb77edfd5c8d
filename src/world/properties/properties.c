// The field table of a terrain's properties, and the transform that follows from them.
#include "base/error.h"
#include "base/fields/fields.h"
#include "base/maths/rect.h"
#include "world/properties/appearance.h"
#include "world/properties/banding.h"
#include "world/properties/georeference.h"
#include "world/properties/look.h"
#include "world/properties/physics.h"
#include "world/terrain.h"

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
