// What terrains of every kind share: properties, information, chunks and lifetime.
#ifndef LOAM_TERRAIN_H
#define LOAM_TERRAIN_H

#include "appearance.h"
#include "base.h"
#include "fields.h"
#include "georeference.h"

/// Cells along the side of a heightfield's chunk. A chunk holds one more sample than that, and shares its edges with
/// its neighbours.
#define LOAM_CHUNK_CELLS 64

typedef enum loam_kind {
    LOAM_KIND_HEIGHTFIELD,
    LOAM_KIND_VOXEL,
} loam_kind;

typedef enum loam_domain {
    LOAM_DOMAIN_BOUNDED,
    LOAM_DOMAIN_TORUS,   ///< Wraps around in x and z: the sample after the last is the first.
    LOAM_DOMAIN_ENDLESS, ///< Generated on demand. Only its edits are stored.
} loam_domain;

/// The newest version of the rules that give the ground its layers.
#define LOAM_LAYERS_VERSION 1

/// Settings of the rules that give the ground its layers (see layers.h). Heights are in world space.
typedef struct loam_look {
    double sea_level;
    double sand_height; ///< How far above water the sand reaches.
    /// The snow line. With NaN, the default, Loam picks one for the land and stores it here. If the peaks stand less
    /// than 350 m above the lowest dry ground, it picks 10^7 m, which means no snow.
    double snow_height;
    double rock_slope;      ///< As 1 - normal.y. Steeper ground is bare rock.
    double dirt, dry_grass; ///< How much there is of each, from 0 to 1.
    double tint[3];         ///< Multiplies the ground's red, green and blue.
    int32_t version;        ///< The version of the layer rules. A released version never changes its output.
    uint64_t reserved[11];
} loam_look;

/// A terrain's collision settings. See collider.h and bullet.h.
typedef struct loam_physics {
    bool enabled; ///< Off by default.
    bool scatter; ///< Whether trunks and rocks are solid, as their rules say.
    double friction, restitution;
    /// Collision filter bits. A body collides with the terrain if the group of each shares a bit with the other's mask.
    /// The default group is 2, which Bullet uses for static bodies.
    uint32_t collision_group, collision_mask;
    uint64_t reserved[4];
} loam_physics;

/// What can be changed about a terrain without touching its ground.
typedef struct loam_properties {
    uint32_t struct_size;
    char name[LOAM_NAME_SIZE];  ///< May be empty, and need not be unique.
    char group[LOAM_NAME_SIZE]; ///< Terrains that are moved or removed together, such as one area of a level.
    loam_vec3 position;         ///< Where the terrain's local origin lies in the world.
    loam_vec3 rotation;         ///< Degrees, right-handed, about the local origin: round z first, then x, then y.
    loam_georeference georeference;
    loam_look look;
    loam_display display;
    loam_light light;
    loam_water_style water;
    loam_banding banding;
    loam_material materials[LOAM_MAX_LAYERS]; ///< By layer. As property keys, they have the layers' names.
    loam_grass grass;
    loam_scatter scatter;
    loam_physics physics;
    loam_colormap_style colormap;
} loam_properties;

LOAM_API void loam_properties_init(loam_properties *properties, size_t size);
LOAM_API const loam_fields *loam_properties_fields(void);

static inline loam_properties loam_properties_defaults(void)
{
    loam_properties properties;
    loam_properties_init(&properties, sizeof properties);
    return properties;
}

/// world = position + local.x * x_axis + local.y * y_axis + local.z * z_axis
typedef struct loam_transform {
    loam_vec3 position, x_axis, y_axis, z_axis;
} loam_transform;

LOAM_API loam_vec3 loam_to_world(const loam_transform *transform, loam_vec3 local);
LOAM_API loam_vec3 loam_to_local(const loam_transform *transform, loam_vec3 world);

typedef struct loam_terrain_info {
    uint32_t struct_size;
    loam_kind kind;
    loam_domain domain;
    /// Levels of detail. Level n holds every 2^n-th sample. The last level of bounded land is one chunk.
    int32_t levels;
    loam_extent samples; ///< Zero on endless land.
    loam_vec2 cell;      ///< Metres between samples.
    loam_vec2 size;      ///< Metres from the first sample to the last, or round a torus. Zero on endless land.
    loam_vec2 corner;    ///< Local x and z of sample (0, 0).
    loam_vec3 origin;    ///< That corner, at local height `corner_y`, in the world.
    loam_transform transform;
    double low, high;    ///< The range of local heights, without holes. On endless land, conservative limits.
    loam_box bounds;     ///< In world space; for a torus, one period. Infinite along each endless axis.
    uint64_t holes;      ///< Hole samples.
    uint64_t hash;       ///< Covers the ground in all channels, and nothing else.
    uint64_t revision;   ///< The world's revision when its ground or properties last changed.
    int32_t chunk_cells; ///< Cells along a chunk's side.
    /// For voxels, what `samples`, `cell`, `size` and `corner` are along y. Zero for a heightfield.
    int32_t samples_y;
    double cell_y, size_y, corner_y;
    loam_terrain caves;  ///< The voxel terrain that `excavate` has given this heightfield, or id 0.
    loam_terrain parent; ///< The heightfield whose caves this is, or id 0.
    /// The sea to draw with this terrain, resolved from `water.sea`, the sea level and the terrain's heights and tilt.
    /// It is never LOAM_SEA_AUTO.
    loam_sea sea;
} loam_terrain_info;

LOAM_API void loam_terrain_info_init(loam_terrain_info *info, size_t size);

static inline loam_terrain_info loam_terrain_info_defaults(void)
{
    loam_terrain_info info;
    loam_terrain_info_init(&info, sizeof info);
    return info;
}

/// Writes up to `capacity` handles, oldest first, and returns how many terrains there are.
LOAM_API int32_t loam_terrain_list(const loam_world *world, loam_terrain *terrains, int32_t capacity);

/// The oldest terrain of that name, or a handle with id 0.
LOAM_API loam_terrain loam_terrain_find(const loam_world *world, const char *name);

LOAM_API bool loam_terrain_exists(const loam_world *world, loam_terrain terrain);

/// Fills `info`, which must come from loam_terrain_info_defaults. Reads no ground.
LOAM_API bool loam_terrain_get_info(const loam_world *world, loam_terrain terrain, loam_terrain_info *info,
                                    loam_error *error);

/// The samples of least and greatest local height, as world points. Fails on endless land, and where all is holes.
LOAM_API bool loam_terrain_get_extremes(const loam_world *world, loam_terrain terrain, loam_vec3 *lowest,
                                        loam_vec3 *highest, loam_error *error);

/// Fills `properties`, which must come from loam_properties_defaults.
LOAM_API bool loam_terrain_get_properties(const loam_world *world, loam_terrain terrain, loam_properties *properties,
                                          loam_error *error);
LOAM_API bool loam_terrain_set_properties(loam_world *world, loam_terrain terrain, const loam_properties *properties,
                                          loam_error *error);

/// Shorthands that each set one property.
LOAM_API bool loam_terrain_rename(loam_world *world, loam_terrain terrain, const char *name, loam_error *error);
LOAM_API bool loam_terrain_move(loam_world *world, loam_terrain terrain, loam_vec3 position, loam_error *error);

/// Takes a terrain out of the world, with its caves. Undo brings it back under the same handle.
LOAM_API bool loam_terrain_remove(loam_world *world, loam_terrain terrain, loam_error *error);

/// These act on all terrains of a group at once, and fail if the group has no terrains.
LOAM_API bool loam_group_shift(loam_world *world, const char *group, loam_vec3 offset, loam_error *error);
LOAM_API bool loam_group_rename(loam_world *world, const char *group, const char *name, loam_error *error);
LOAM_API bool loam_group_hide(loam_world *world, const char *group, bool hidden, loam_error *error);
LOAM_API bool loam_group_remove(loam_world *world, const char *group, loam_error *error);

/// Wraps a world point into a torus's first period. On other terrains it returns the point unchanged.
LOAM_API loam_vec3 loam_terrain_wrap(const loam_world *world, loam_terrain terrain, loam_vec3 point);

/// Chunk (x, y, z) of a level starts at that level's sample chunk_cells * (x, y, z). A heightfield's chunks have y = 0.
typedef struct loam_chunk_key {
    int32_t x, y, z, level;
} loam_chunk_key;

typedef struct loam_chunk_info {
    float low, high;   ///< Bounds on the full-detail heights in the chunk's area. low > high if it has no ground.
    uint64_t revision; ///< The world's revision when ground in that area last changed; 0 if it has not.
    uint64_t hash;     ///< The content hash of a level 0 chunk that has been written; otherwise 0.
    uint64_t reserved[2];
} loam_chunk_info;

/// Describes a chunk without decoding it. Chunks outside bounded land, or a torus's first period, have no ground.
/// In a world that never waits, a chunk whose region has not been read has the whole terrain's range, and no hash.
LOAM_API bool loam_chunk_get_info(const loam_world *world, loam_terrain terrain, loam_chunk_key key,
                                  loam_chunk_info *info, loam_error *error);

/// Writes up to `capacity` keys of the level 0 chunks that changed after revision `since`, in no set order.
/// Returns how many there are, or -1 on failure.
LOAM_API int64_t loam_chunk_list_changed(const loam_world *world, loam_terrain terrain, uint64_t since,
                                         loam_chunk_key *keys, int64_t capacity, loam_error *error);

#endif
