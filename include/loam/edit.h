// Editing: targets, the registry of tools, batches and strokes. tools.h has each tool's own struct and function.
//
// An edit is atomic, is one undo step, and gives bit-identical results on every machine.
#ifndef LOAM_EDIT_H
#define LOAM_EDIT_H

#include "base.h"
#include "fields.h"
#include "heightfield.h"
#include "query.h"

typedef enum loam_target_shape {
    LOAM_TARGET_WHOLE,
    LOAM_TARGET_RECT,
    LOAM_TARGET_BRUSH,
} loam_target_shape;

/// Where a tool acts, in terrain-local metres.
typedef struct loam_target {
    loam_target_shape shape;
    loam_rect rect;     ///< The effect is full everywhere inside.
    double rect_turn;   ///< Rotation in degrees about y, round the rectangle's centre. Not for voxels or `excavate`.
    double bottom, top; ///< For voxels and `excavate`, these make the rectangle a box. They may be infinite.
    /// A brush's centre. Only voxels and `excavate` use its y, and a y of NaN means the height of the ground.
    loam_vec3 centre;
    double radius; ///< A brush's radius. Nothing changes beyond it.
    /// The falloff: metres over which the effect fades, outside a rectangle or inside a brush's rim. NaN means none for
    /// a rectangle and the whole radius for a brush, except that dig, build and excavate then have none.
    double feather;
    /// Makes the rectangle a building pad: `flatten` and `flat` level the whole of every cell that it touches, so no
    /// slope reaches inside it. A rotated rectangle is always a pad.
    bool is_pad;
    uint64_t reserved[4];
} loam_target;

LOAM_API loam_target loam_whole(void);
LOAM_API loam_target loam_rectangle(double min_x, double min_z, double max_x, double max_z);

/// The rectangle under a building's footprint, rotated with it. Flattening it leaves the footprint exactly level.
LOAM_API loam_target loam_pad(loam_footprint footprint);

LOAM_API loam_target loam_brush(double x, double z, double radius);
LOAM_API loam_target loam_ball(loam_vec3 centre, double radius);
LOAM_API loam_target loam_cuboid(loam_vec3 min, loam_vec3 max);

/// A brush centred on a world point, such as a ray's hit, converted to terrain-local space. For a removed terrain it
/// returns a target that every tool refuses.
LOAM_API loam_target loam_brush_at(const loam_world *world, loam_terrain terrain, loam_vec3 point, double radius);

typedef struct loam_tool {
    const char *name;
    const char *help;
    uint32_t kinds;   ///< Bit n is set for each loam_kind that it works on.
    uint32_t targets; ///< Bit n is set for each loam_target_shape that it takes.
    const loam_fields *fields;
    bool is_in_volume; ///< The tool uses its target's y even on a heightfield, as all tools do on voxels.
} loam_tool;

/// Enumerates the tools from index 0. Returns NULL after the last.
LOAM_API const loam_tool *loam_tool_at(int32_t index);

/// Finds a tool by name, or returns NULL. The error then suggests a similar name.
LOAM_API const loam_tool *loam_tool_find(const char *name, loam_error *error);

/// Gives a tool's struct of `size` bytes its defaults.
LOAM_API void loam_tool_init(const char *name, void *desc, size_t size);

/// An edit command: one use of a tool. A call that takes an edit copies everything that it points to.
typedef struct loam_edit {
    uint32_t struct_size;
    loam_terrain terrain;
    const char *tool;
    loam_target target;
    const void *desc; ///< The tool's own struct, or NULL for its defaults.
    /// Optional parameters as text, which override `desc`: alternating names and values, ending with NULL.
    const char *const *words;
    /// The target, and any positions and heights among the parameters, are in world coordinates. A rotated terrain then
    /// accepts no rectangle, and a tilted terrain accepts only a brush and no heights.
    bool in_world;
} loam_edit;

LOAM_API void loam_edit_init(loam_edit *edit, size_t size);

static inline loam_edit loam_edit_of(loam_terrain land, const char *name, loam_target target, const void *desc)
{
    loam_edit edit;
    loam_edit_init(&edit, sizeof edit);
    edit.terrain = land;
    edit.tool = name;
    edit.target = target;
    edit.desc = desc;
    return edit;
}

/// Applies one edit. A target that misses the terrain is an error.
LOAM_API bool loam_apply(loam_world *world, const loam_edit *edit, loam_error *error);

/// A transaction: a list of edits, each validated as it is added. Use it from one thread at a time, and destroy it
/// before its world.
typedef struct loam_batch loam_batch;

/// An empty batch, or NULL.
LOAM_API loam_batch *loam_batch_create(loam_world *world, loam_error *error);

/// Accepts NULL.
LOAM_API void loam_batch_destroy(loam_batch *batch);

/// Fails for an edit that loam_apply would refuse.
LOAM_API bool loam_batch_add(loam_batch *batch, const loam_edit *edit, loam_error *error);

/// Adds all the edits of a JSON array, or none, such as `[{"tool": "raise", "brush": [0, 0, 8], "amount": 2}]`. An edit
/// with no "terrain" (a name or an id) goes to `terrain`, or, if that id is 0, to the world's only terrain. Edits are
/// in world coordinates unless they say `"local": true`, or `local` is set. An error says which edit is wrong.
LOAM_API bool loam_batch_add_json(loam_batch *batch, loam_terrain terrain, bool local, const char *json,
                                  loam_error *error);

/// Writes the batch as JSON that replays to bit-identical ground. Returns the full length as snprintf does, or 0 when
/// memory runs out.
LOAM_API size_t loam_batch_to_json(const loam_batch *batch, char *json, size_t capacity);

/// What a batch may affect, known before it is applied.
typedef struct loam_batch_reach {
    int32_t edits;
    loam_rect bounds; ///< World x and z of all that may change, falloff included. min > max for an empty batch.
    uint64_t samples; ///< The most samples that may be touched, counting one again for each edit or pass of a road.
    uint64_t reserved[4];
} loam_batch_reach;

LOAM_API loam_batch_reach loam_batch_get_reach(const loam_batch *batch);

/// From now on, refuses to add to or apply a batch that may touch more samples than this: for a server that takes
/// its players' edits.
LOAM_API void loam_batch_set_limit(loam_batch *batch, uint64_t samples);

/// Applies the edits in order, all or none, as one undo step. A batch can be applied again.
LOAM_API bool loam_batch_apply(loam_batch *batch, loam_error *error);

typedef union loam_sample_value {
    float height;   ///< For the ground and its water.
    uint8_t byte;   ///< For holes, flow and sediment.
    uint32_t rules; ///< For clearing.
    loam_layer_mix paint;
} loam_sample_value;

typedef struct loam_sample_change {
    loam_terrain terrain;
    loam_channel channel;
    int64_t x, z;
    loam_sample_value before, after;
    uint64_t reserved[2];
} loam_sample_change;

typedef struct loam_batch_result {
    uint64_t chunks;
    uint64_t samples; ///< Those that changed in any channel.
    uint64_t changes; ///< One for each changed channel of each such sample. Voxels are not listed.
    uint64_t reserved[4];
} loam_batch_result;

/// Counts what the last loam_batch_apply changed, and writes up to `capacity` of the changes, chunk by chunk.
LOAM_API bool loam_batch_get_result(const loam_batch *batch, loam_batch_result *result, loam_sample_change *changes,
                                    int64_t capacity, loam_error *error);

/// A brush dragged over the ground. Its dabs (single applications of the brush) are spaced by distance, whatever the
/// frame rate. Together they are one undo step, even if other changes, such as a second player's stroke, come between
/// them. Use a stroke from one thread at a time, and end it before destroying its world.
typedef struct loam_stroke loam_stroke;

/// Starts a stroke, and makes the first dab at the edit's brush. `spacing` is in brush radii; 0.25 suits most tools.
LOAM_API loam_stroke *loam_stroke_begin(loam_world *world, const loam_edit *edit, double spacing, loam_error *error);

/// Drags the brush in a straight line to a point, in the same coordinates as the edit. Dabs that miss the terrain are
/// passed over. After a failure the brush is where it was.
LOAM_API bool loam_stroke_move(loam_stroke *stroke, loam_vec3 point, loam_error *error);

/// Frees the stroke. Accepts NULL.
LOAM_API void loam_stroke_end(loam_stroke *stroke);

#endif
