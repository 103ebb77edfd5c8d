// Settings for how a terrain is drawn: level of detail (LOD), light, water, materials, grass and vegetation. These
// structs are members of loam_properties, so they are saved with the terrain.
#ifndef LOAM_APPEARANCE_H
#define LOAM_APPEARANCE_H

#include "base.h"

/// sRGB, from 0 to 1.
typedef struct loam_colour {
    double red, green, blue;
} loam_colour;

/// How the renderer chooses a terrain's level of detail (LOD).
typedef enum loam_detail_policy {
    LOAM_DETAIL_WALK,     ///< Full detail near the camera, falling off quickly to keep frames fast.
    LOAM_DETAIL_OVERVIEW, ///< As much detail as the picture's resolution can show.
    LOAM_DETAIL_FIXED,    ///< One level everywhere.
} loam_detail_policy;

typedef struct loam_display {
    bool hidden;
    uint32_t mask; ///< The terrain is drawn in frames whose loam_frame.mask shares a bit with this.
    loam_detail_policy detail;
    int32_t level; ///< The LOD level that LOAM_DETAIL_FIXED draws. 0 is full detail.
    uint64_t reserved[4];
} loam_display;

/// Sun, sky and fog. A frame uses the light of the oldest terrain that it draws, unless loam_frame.light is set.
typedef struct loam_light {
    double sun_azimuth;     ///< Degrees clockwise from north, which is -z.
    double sun_height;      ///< Degrees above the horizon.
    loam_colour sun_colour; ///< Before the atmosphere, which reddens a low sun by itself.
    double sun_strength;
    double exposure;
    double clouds; ///< The fraction of the sky that is covered.
    double haze;   ///< The strength of aerial perspective. 1 is a fair day.
    loam_colour haze_colour;
    double fog;        ///< Height fog: the fraction of light lost in each metre at `fog_base`.
    double fog_base;   ///< Metres above sea level.
    double fog_height; ///< The rise in metres over which the fog thins to 1/e.
    loam_colour fog_colour;
    double shadow_distance; ///< The range of the cascaded shadow maps, in metres. Hills cast shadows at any distance.
    double occlusion;       ///< The strength of ambient occlusion, which darkens hollows.
    uint64_t reserved[16];
} loam_light;

/// Whether a terrain has a sea, and how far it reaches. loam_terrain_info.sea gives the outcome for a terrain.
typedef enum loam_sea {
    LOAM_SEA_AUTO, ///< LOAM_SEA_HORIZON for an untilted heightfield that dips below sea level; otherwise no sea.
    LOAM_SEA_NONE,
    LOAM_SEA_HORIZON,
    LOAM_SEA_EDGE, ///< Ends at the edge of a bounded terrain.
} loam_sea;

typedef struct loam_water_style {
    loam_sea sea;
    bool inland;                ///< Whether lakes and rivers are drawn.
    loam_colour shallow_colour; ///< How white ground looks at a depth of a quarter of `clarity`.
    loam_colour deep_colour;
    double clarity; ///< The depth in metres at which the bed can no longer be seen.
    double waves, foam;
    uint64_t reserved[12];
} loam_water_style;

/// The height scale of a colormap's colour bands. A member that is NaN, the default, is taken from the generator's
/// settings, or else from the terrain's own heights.
typedef struct loam_banding {
    double base, amplitude; ///< A band of height h lies at local y = base + h * amplitude.
    double seed;            ///< Seeds the mottle, the noise that makes grassy bands patchy.
    uint64_t reserved[2];
} loam_banding;

/// The built-in colour schemes of a colormap. All but the last are colour bands by height.
typedef enum loam_palette {
    LOAM_PALETTE_GRASS,
    LOAM_PALETTE_SAND,
    LOAM_PALETTE_SNOW,
    LOAM_PALETTE_ROCK,
    LOAM_PALETTE_LAYERS, ///< No bands: the ground layers, with their paint and tint.
} loam_palette;

/// A very cheap way to draw the ground: one baked colour texture, multiplied by a tiling detail texture (the grain). It
/// is not available for endless land or voxels.
typedef struct loam_colormap_style {
    bool shown; ///< Draws the colormap in place of the textured layers.
    loam_palette palette;
    int32_t resolution;  ///< Texels a side.
    double mottle;       ///< How patchy grassy bands are.
    double grain;        ///< The strength of the detail texture.
    double grain_repeat; ///< Metres that one tile of the detail texture spans.
    uint64_t reserved[4];
} loam_colormap_style;

/// Bytes in the name of an image or a model, including the terminating zero.
#define LOAM_ASSET_NAME_SIZE 128

/// Layers after the built-in ones appear only where they are painted.
#define LOAM_BUILT_IN_LAYERS 8
#define LOAM_MAX_LAYERS 32

/// What a ground layer looks like. Its images are assets: see assets.h. By default layer 8 is as dark as tarmac, and
/// later layers are dirt in other hues.
typedef struct loam_material {
    char texture[LOAM_ASSET_NAME_SIZE];    ///< A PNG or JPEG that tiles, or empty for the built-in one.
    char normal_map[LOAM_ASSET_NAME_SIZE]; ///< With green up, as in OpenGL. If empty, it is derived from `texture`.
    double repeat;    ///< Metres that one tile spans. NaN, the default, keeps the layer's built-in value.
    double roughness; ///< From glossy to matt. NaN keeps the built-in value here too.
    double tint[3];   ///< Multiplies red, green and blue.
    uint64_t reserved[8];
} loam_material;

/// Grass blades, which grow on ground that is not under water and whose layer is grass or dry grass.
typedef struct loam_grass {
    double density; ///< Blades in a square metre near the camera. 0 for none.
    double height;
    double radius; ///< The draw distance in metres, by which the blades have faded into the ground. At most 200 cells.
    double wind;   ///< How strongly grass and trees sway.
    /// The colours on the built-in grass layer. On other ground they shift with the ground's colour.
    loam_colour root_colour, tip_colour;
    double flowers; ///< From 0, none, to 1, a meadow full of them.
    uint64_t reserved[8];
} loam_grass;

/// The ground layers that a scatter rule may place instances on: its layer filter.
typedef enum loam_footing {
    LOAM_FOOTING_TURF,     ///< Grass and dry grass.
    LOAM_FOOTING_ANYWHERE, ///< Any ground that is not under water.
    LOAM_FOOTING_LAYER,    ///< LOAM_FOOTING_LAYER + a loam_layer means that layer alone.
    LOAM_FOOTING_LAST = LOAM_FOOTING_LAYER + LOAM_MAX_LAYERS - 1
} loam_footing;

/// A rule for placing instances of one model, such as a tree or a rock. Rules that differ only in `model`, `tint`,
/// `radius`, `card_distance`, `collider` and `shadows` put their instances in the same places.
typedef struct loam_scatter_rule {
    /// "conifer", "broadleaf", "bush", "rock", a species of art.h, a .glb or .gltf asset, or a name that was given to
    /// loam_renderer_set_model. If empty, rules 0 to 3 take those first four names in order, and later rules "rock".
    char model[LOAM_ASSET_NAME_SIZE];
    double tint[3];    ///< Multiplies the model's red, green and blue.
    double density;    ///< Instances in 100 square metres, inside the rule's patches. 0 turns the rule off.
    double spacing;    ///< The least distance between instances, in metres. It caps the density.
    double cover;      ///< Roughly the fraction of the land that the patches cover. 1 is everywhere.
    double patch_size; ///< Metres across a patch, such as one wood.
    double scale[2];   ///< The least and greatest scale of an instance.
    double steepest;   ///< The steepest slope that instances stand on, in degrees.
    double heights[2]; ///< The range above sea level. In its top quarter, instances grow fewer and smaller.
    loam_footing layer;
    char biome[32]; ///< Multiplies the density by the weight of this biome. Empty for anywhere.
    double align;   ///< From 0, upright, to 1, along the ground's normal.
    double sink;    ///< Metres by which an instance of scale 1 is lowered into the ground.
    double radius;  ///< The draw distance, in metres.
    /// Metres beyond which an impostor (a billboard, or "card") is drawn in place of the mesh; 0 for never. NaN takes
    /// 30% of `radius`, clamped to between 50 and 120 m, or never if `radius` is under 120 m. Rules with an `align` of
    /// 0.3 or more always keep their meshes. loam_scatter_card_distance gives the outcome.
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

/// An index into loam_scatter.rules.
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

/// The placement of vegetation and rocks. See scatter.h.
typedef struct loam_scatter {
    loam_scatter_mode mode;
    /// As property keys, the rules are named conifers, broadleaves, bushes, rocks, and rule4 to rule31. The numbered
    /// rules are off by default, and all have the same seed.
    loam_scatter_rule rules[LOAM_MAX_SCATTER_RULES];
    int32_t version; ///< The placement algorithm. A released version never moves an instance or changes its id.
    uint64_t reserved[3];
} loam_scatter;

#endif
