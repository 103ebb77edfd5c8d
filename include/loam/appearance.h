// How a terrain is drawn. These structs are part of its properties, and so are saved with it.
#ifndef LOAM_APPEARANCE_H
#define LOAM_APPEARANCE_H

#include "base.h"

/// sRGB, from 0 to 1.
typedef struct loam_colour {
    double red, green, blue;
} loam_colour;

typedef enum loam_detail_policy {
    LOAM_DETAIL_WALK,     ///< Full detail near the camera, and little enough beyond for any frame rate.
    LOAM_DETAIL_OVERVIEW, ///< As much as the picture's pixels can show.
    LOAM_DETAIL_FIXED,    ///< One level everywhere.
} loam_detail_policy;

typedef struct loam_display {
    bool hidden;
    uint32_t mask; ///< Drawn in frames whose mask shares a bit with it.
    loam_detail_policy detail;
    int32_t level; ///< For LOAM_DETAIL_FIXED.
    uint64_t reserved[4];
} loam_display;

/// A frame has one light: that of its oldest terrain, unless the host gives its own.
typedef struct loam_light {
    double sun_azimuth;     ///< Degrees clockwise from north, which is -z.
    double sun_height;      ///< Degrees above the horizon.
    loam_colour sun_colour; ///< Above the air, which reddens a low sun by itself.
    double sun_strength;
    double exposure;
    double clouds; ///< The share of the sky that they cover.
    double haze;   ///< 1 is a fair day.
    loam_colour haze_colour;
    double fog;        ///< The share of light lost in each metre at `fog_base`.
    double fog_base;   ///< Metres above sea level.
    double fog_height; ///< Metres over which it thins to 1/e.
    loam_colour fog_colour;
    double shadow_distance; ///< Metres out to which small things cast shadows. Hills do so at any distance.
    double occlusion;       ///< How much hollows darken.
    uint64_t reserved[16];
} loam_light;

typedef enum loam_sea {
    LOAM_SEA_AUTO, ///< To the horizon where a heightfield that is not tilted dips below sea level; else none.
    LOAM_SEA_NONE,
    LOAM_SEA_HORIZON,
    LOAM_SEA_EDGE, ///< Ends at the edge of a bounded terrain.
} loam_sea;

typedef struct loam_water_style {
    loam_sea sea;
    bool inland;                ///< Whether lakes and rivers are drawn.
    loam_colour shallow_colour; ///< Of white ground under a quarter of `clarity`.
    loam_colour deep_colour;
    double clarity; ///< Metres of depth at which the bed is lost.
    double waves, foam;
    uint64_t reserved[12];
} loam_water_style;

/// What a colormap's bands are measured by. NaN, the default, follows the generator, or else the land itself.
typedef struct loam_banding {
    double base, amplitude; ///< A band of height h lies at local y = base + h * amplitude.
    double seed;            ///< Of the mottle.
    uint64_t reserved[2];
} loam_banding;

typedef enum loam_palette {
    LOAM_PALETTE_GRASS,
    LOAM_PALETTE_SAND,
    LOAM_PALETTE_SNOW,
    LOAM_PALETTE_ROCK,
    LOAM_PALETTE_LAYERS, ///< No bands: the ground layers, with their paint and tint.
} loam_palette;

/// A second, very cheap style of ground: one baked picture under a tiling grain. Not for endless land or voxels.
typedef struct loam_colormap_style {
    bool shown; ///< In place of the textured layers.
    loam_palette palette;
    int32_t resolution; ///< Texels a side.
    double mottle;
    double grain;        ///< Its strength.
    double grain_repeat; ///< Metres.
    uint64_t reserved[4];
} loam_colormap_style;

/// Bytes in the name of an image or a model, with its closing zero.
#define LOAM_ASSET_NAME_SIZE 128

/// Layers after the built-in ones appear only where they are painted.
#define LOAM_BUILT_IN_LAYERS 8
#define LOAM_MAX_LAYERS 32

/// What a ground layer looks like. Its images are assets: see assets.h. Layer 8 starts as dark as tarmac, and later
/// ones as dirt of other hues.
typedef struct loam_material {
    char texture[LOAM_ASSET_NAME_SIZE];    ///< A PNG or JPEG that tiles, or empty for the built-in one.
    char normal_map[LOAM_ASSET_NAME_SIZE]; ///< With green up, as in OpenGL; or empty to work one out from `texture`.
    double repeat;                         ///< Metres. NaN, the default, keeps the layer's own.
    double roughness;                      ///< Likewise.
    double tint[3];                        ///< Multiplies red, green and blue.
    uint64_t reserved[8];
} loam_material;

/// Blades grow on dry ground whose layer is grass or dry grass.
typedef struct loam_grass {
    double density; ///< Blades in a square metre near the camera. 0 for none.
    double height;
    double radius; ///< Metres at which they have melted into the ground. At most 200 cells.
    double wind;   ///< It moves trees too.
    /// On the built-in grass layer. Elsewhere they shift as the ground's colour does.
    loam_colour root_colour, tip_colour;
    double flowers; ///< From 0, none, to 1, a meadow full of them.
    uint64_t reserved[8];
} loam_grass;

typedef enum loam_footing {
    LOAM_FOOTING_TURF,     ///< Grass and dry grass.
    LOAM_FOOTING_ANYWHERE, ///< That is dry.
    LOAM_FOOTING_LAYER,    ///< Add a loam_layer to this.
    LOAM_FOOTING_LAST = LOAM_FOOTING_LAYER + LOAM_MAX_LAYERS - 1
} loam_footing;

/// Where one model stands. Rules place alike whatever their `model`, `tint`, `radius`, `card_distance`, `collider` and
/// `shadows`.
typedef struct loam_scatter_rule {
    /// "conifer", "broadleaf", "bush", "rock", a species of art.h, a .glb or .gltf asset, or one that the renderer was
    /// given. Empty is the first of those for the first rule, and so on; and "rock" after that.
    char model[LOAM_ASSET_NAME_SIZE];
    double tint[3]; ///< Multiplies the model's red, green and blue.
    double density; ///< In 100 square metres, within its patches. 0 turns the rule off.
    double spacing; ///< The least, in metres. It caps the density.
    double cover;   ///< About the share of the land that its patches take. 1 is everywhere.
    double patch_size;
    double scale[2];
    double steepest;   ///< Degrees.
    double heights[2]; ///< Above sea level. In the top quarter of that, instances grow fewer and smaller.
    loam_footing layer;
    char biome[32]; ///< Thins it by that biome's weight. Empty for anywhere.
    double align;   ///< From 0, upright, to 1, square to the slope.
    double sink;    ///< Metres, at scale 1.
    double radius;  ///< Metres out to which it is drawn.
    /// Metres beyond which a picture stands in for the mesh; 0 for never. NaN is 30% of a radius from
    /// 120 m, kept within 50 to 120 m. Rules aligned 0.3 or more keep their meshes.
    double card_distance;
    /// The radius of an upright capsule that bodies collide with, and the height of its top over the model's foot, in
    /// metres at scale 1. A radius of 0 is none.
    double collider[2];
    uint32_t seed;
    bool shadows;
    uint64_t reserved[12];
} loam_scatter_rule;

#define LOAM_BUILT_IN_RULES 4
#define LOAM_MAX_SCATTER_RULES 32

/// A place in loam_scatter.rules.
typedef enum loam_rule {
    LOAM_RULE_CONIFERS,
    LOAM_RULE_BROADLEAVES,
    LOAM_RULE_BUSHES,
    LOAM_RULE_ROCKS,
    LOAM_RULE_LAST = LOAM_MAX_SCATTER_RULES - 1,
    LOAM_RULE_ALL ///< For the tools `clear` and `fell`.
} loam_rule;

typedef enum loam_scatter_mode {
    LOAM_SCATTER_AUTO, ///< On for generated land, and off for the rest.
    LOAM_SCATTER_ON,
    LOAM_SCATTER_OFF,
} loam_scatter_mode;

/// The newest version of the way that scatter is placed.
#define LOAM_SCATTER_VERSION 1

typedef struct loam_scatter {
    loam_scatter_mode mode;
    /// Their keys are conifers, broadleaves, bushes, rocks, and rule4 to rule31, which start off and with one seed.
    loam_scatter_rule rules[LOAM_MAX_SCATTER_RULES];
    int32_t version; ///< Of the placement. A released version never moves an instance or changes its id.
    uint64_t reserved[3];
} loam_scatter;

#endif
