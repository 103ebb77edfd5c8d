// The field table of a terrain's properties. A new property needs a member in loam_properties, and a line here or in
// one of the nested tables.
#include "base/fields/fields.h"
#include "world/chunk/grid.h"
#include "world/properties/appearance.h"
#include "world/properties/banding.h"
#include "world/properties/georeference.h"
#include "world/properties/look.h"
#include "world/properties/physics.h"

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
