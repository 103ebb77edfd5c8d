// Collision shapes for any physics engine. Loam builds a shape for each chunk near the points that you give, and keeps
// it up to date while the ground is edited and streamed. Only terrains with `physics.enabled` set have colliders.
#ifndef LOAM_COLLIDER_H
#define LOAM_COLLIDER_H

#include "base.h"
#include "motion.h"
#include "terrain.h"

typedef enum loam_collider_shape {
    LOAM_COLLIDER_GRID,      ///< The ground of a heightfield.
    LOAM_COLLIDER_TRIANGLES, ///< The ground of a voxel terrain, or of a heightfield's caves.
    LOAM_COLLIDER_CAPSULES,  ///< The trunks and rocks that stand on one chunk.
} loam_collider_shape;

/// A heightfield shape. Sample (i, j) lies at (i * cell.x, heights[j * samples.x + i], j * cell.z). Each cell is two
/// triangles, split from sample (i + 1, j) to (i, j + 1).
typedef struct loam_collider_grid {
    loam_extent samples; ///< For a chunk, 65 each way, or fewer at the terrain's far edges.
    loam_vec2 cell;
    const float *heights;
    const uint8_t *holes;  ///< For each cell, row by row: 1 if it is a hole. NULL if there are no holes.
    const uint8_t *layers; ///< For each cell, the loam_layer at its middle. NULL if layers were turned off.
    uint64_t reserved[2];
} loam_collider_grid;

/// Triangles run anticlockwise seen from the air.
typedef struct loam_collider_triangles {
    uint32_t vertex_count, triangle_count;
    const float *positions;  ///< x, y and z of each vertex.
    const uint32_t *indices; ///< Three a triangle.
    const uint8_t *layers;   ///< A loam_layer for each triangle. NULL if layers were turned off.
    uint64_t reserved[2];
} loam_collider_triangles;

typedef struct loam_collider_capsules {
    uint32_t count;
    const loam_capsule *items;
    const uint64_t *instances; ///< For each capsule, the id of its loam_instance.
    uint64_t reserved[2];
} loam_collider_capsules;

/// The shape of one static body. It is immutable and never empty.
typedef struct loam_collider {
    loam_collider_shape shape; ///< Which of the last three members is filled. The others are zero.
    loam_terrain terrain;
    loam_terrain parent; ///< If `terrain` is a heightfield's caves, that heightfield. Otherwise its id is 0.
    loam_chunk_key key;
    loam_extent copy;         ///< On a torus, the number of whole periods by which this copy is offset.
    loam_transform transform; ///< From the shape's own frame, which starts at the chunk's first sample, to the world.
    loam_box box;             ///< The bounding box, in the shape's own frame.
    loam_physics physics;     ///< The terrain's physics settings.
    loam_collider_grid grid;
    loam_collider_triangles triangles;
    loam_collider_capsules capsules;
} loam_collider;

/// An area of interest: a sphere within which collision is needed. For a heightfield only the horizontal distance
/// counts, so its chunks are included however far above or below they lie.
typedef struct loam_interest {
    loam_vec3 position;
    double radius; ///< Metres. INFINITY takes all of a bounded terrain.
} loam_interest;

typedef struct loam_colliders_desc {
    uint32_t struct_size;
    int32_t max_chunks; ///< An update that needs more chunks is refused. The default is 16,384, or about 350 MB.
    bool layers;        ///< Whether colliders carry ground layers. On by default, though layers are most of the work.
} loam_colliders_desc;

LOAM_API void loam_colliders_desc_init(loam_colliders_desc *desc, size_t size);

static inline loam_colliders_desc loam_colliders_defaults(void)
{
    loam_colliders_desc desc;
    loam_colliders_desc_init(&desc, sizeof desc);
    return desc;
}

/// A set of colliders for one world. The world may be edited from any thread, but an update must not overlap another
/// call on the same set.
typedef struct loam_colliders loam_colliders;

/// An empty set, or NULL. `desc` may be NULL. Destroy it before its world.
LOAM_API loam_colliders *loam_colliders_create(const loam_world *world, const loam_colliders_desc *desc,
                                               loam_error *error);

/// Accepts NULL.
LOAM_API void loam_colliders_destroy(loam_colliders *colliders);

/// Builds the colliders that the interests lack, rebuilds those whose ground has changed, and drops those that lie a
/// quarter of a chunk outside every interest. In a world that never waits (see stream.h), ground that is not in memory
/// is requested, and built by a later update. After a failure the set holds all that could be built, and its changes
/// are listed as usual.
LOAM_API bool loam_colliders_update(loam_colliders *colliders, const loam_interest *interests, int32_t count,
                                    loam_error *error);

/// Starts at 0, and rises with each update that adds, changes or drops a collider.
LOAM_API uint64_t loam_colliders_get_revision(const loam_colliders *colliders);

typedef enum loam_collider_event {
    LOAM_COLLIDER_ADDED,
    LOAM_COLLIDER_CHANGED, ///< Its geometry, transform or physics changed. Its chunk and `shape` are the same.
    LOAM_COLLIDER_DROPPED,
} loam_collider_event;

typedef struct loam_collider_change {
    loam_collider_event event;
    int32_t id; ///< Ids count from 0 and are reused, so they can index an array.
    uint64_t reserved[1];
} loam_collider_change;

/// Writes up to `capacity` of the changes after revision `since`, and returns how many there are. A `since` of 0 lists
/// every collider as added. An id may be listed as dropped and then as added, in that order. A collider that was both
/// added and dropped in the interval is listed as dropped.
LOAM_API int32_t loam_colliders_list_changes(const loam_colliders *colliders, uint64_t since,
                                             loam_collider_change *changes, int32_t capacity);

/// Returns the collider with an id, or NULL. When an update changes or drops a collider, the old one and its arrays
/// stay valid until the following update, so an engine may use them without a copy.
LOAM_API const loam_collider *loam_colliders_get(const loam_colliders *colliders, int32_t id);

/// Writes up to `capacity` ids of the colliders whose chunks a ball touches, and returns how many there are.
LOAM_API int32_t loam_colliders_list_near(const loam_colliders *colliders, loam_interest ball, int32_t *ids,
                                          int32_t capacity);

/// Whether the last update left all collision within a sphere built and up to date. If not, hold bodies there still.
LOAM_API bool loam_colliders_are_ready(const loam_colliders *colliders, loam_interest ball);

/// Returns a whole bounded heightfield, or one period of a torus, as one grid with layers, for a single body that you
/// build yourself. It waits for the ground to load, and ignores `physics.enabled`. NULL on failure.
LOAM_API loam_collider *loam_collider_create_whole(const loam_world *world, loam_terrain terrain, loam_error *error);

/// Frees a collider from loam_collider_create_whole, and no other. Such a collider may outlive the world, but not the
/// world's allocator. Accepts NULL.
LOAM_API void loam_collider_destroy(loam_collider *collider);

#endif
