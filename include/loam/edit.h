// Editing: targets, the registry of tools, batches and strokes. tools.h has each tool's own struct and function.
//
// An edit is applied whole or not at all, is one undo step, and gives the same bits on every machine.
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
    double rect_turn;   ///< Degrees about y, round the rectangle's middle. Not for voxels or `excavate`.
    double bottom, top; ///< Make a rectangle a box, for voxels and `excavate`. They may be infinite.
    loam_vec3 centre;   ///< Of a brush. Its y matters where those two do, and NaN then stands for the ground's.
    double radius;      ///< Nothing changes beyond it.
    /// Metres over which the effect fades: outside a rectangle, and inside a brush's rim.
    /// NaN stands for none on a rectangle, and for the whole radius of a brush but that of dig, build and excavate.
    double feather;
    /// `flatten` and `flat` level the whole of every cell that the rectangle touches, and so all the ground inside it.
    /// A turned rectangle is always a pad.
    bool is_pad;
    uint64_t reserved[4];
} loam_target;

LOAM_API loam_target loam_whole(void);
LOAM_API loam_target loam_rectangle(double min_x, double min_z, double max_x, double max_z);

/// The rectangle that a building stands on, turned as it is. Flattening it leaves a foundation with no relief.
LOAM_API loam_target loam_pad(loam_footprint footprint);

LOAM_API loam_target loam_brush(double x, double z, double radius);
LOAM_API loam_target loam_ball(loam_vec3 centre, double radius);
LOAM_API loam_target loam_cuboid(loam_vec3 min, loam_vec3 max);

/// A brush round a world point, such as that of a ray's hit. On a removed terrain it gives one that every tool refuses.
LOAM_API loam_target loam_brush_at(const loam_world *world, loam_terrain terrain, loam_vec3 point, double radius);

typedef struct loam_tool {
    const char *name;
    const char *help;
    uint32_t kinds;   ///< Bit n is set for each loam_kind that it works on.
    uint32_t targets; ///< Bit n is set for each loam_target_shape that it takes.
    const loam_fields *fields;
    bool is_in_volume; ///< The heights of its target count even on a heightfield, as they always do on voxels.
} loam_tool;

/// The tools from index 0 up, and NULL after the last.
LOAM_API const loam_tool *loam_tool_at(int32_t index);

/// NULL where there is no such tool. The error suggests a near name.
LOAM_API const loam_tool *loam_tool_find(const char *name, loam_error *error);

/// Gives a tool's struct of `size` bytes its defaults.
LOAM_API void loam_tool_init(const char *name, void *desc, size_t size);

/// One use of a tool. All that it points to is copied by the call that takes it.
typedef struct loam_edit {
    uint32_t struct_size;
    loam_terrain terrain;
    const char *tool;
    loam_target target;
    const void *desc; ///< The tool's own struct, or NULL for its defaults.
    /// NULL, or parameters as text, which are set after `desc`: a name, its value, and so on, closed by NULL.
    const char *const *words;
    /// The target, and the places and heights among the parameters, are in world coordinates. A rotated terrain then
    /// takes no rectangle, and a tilted one nothing but a brush and no heights.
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

/// A list of edits, each checked as it is added. It is for one thread at a time, and must go before its world does.
typedef struct loam_batch loam_batch;

/// An empty batch, or NULL.
LOAM_API loam_batch *loam_batch_create(loam_world *world, loam_error *error);

/// Accepts NULL.
LOAM_API void loam_batch_destroy(loam_batch *batch);

/// Fails for an edit that loam_apply would refuse.
LOAM_API bool loam_batch_add(loam_batch *batch, const loam_edit *edit, loam_error *error);

/// Adds all the edits of a JSON array, or none, such as `[{"tool": "raise", "brush": [0, 0, 8], "amount": 2}]`.
/// Edits with no "terrain" (a name or an id) go to `terrain`; if its id is 0, to the world's only terrain. Edits are
/// in world coordinates unless they say `"local": true`, or `local` is set. An error gives the edit's place.
LOAM_API bool loam_batch_add_json(loam_batch *batch, loam_terrain terrain, bool local, const char *json,
                                  loam_error *error);

/// Writes JSON that replays to the same bits. Returns the full length as snprintf does; 0 when memory runs out.
LOAM_API size_t loam_batch_to_json(const loam_batch *batch, char *json, size_t capacity);

typedef struct loam_batch_reach {
    int32_t edits;
    loam_rect bounds; ///< World x and z of all that may change, falloff included. min > max for an empty batch.
    uint64_t samples; ///< The most that may be touched, counting a sample each time an edit or a road comes by.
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
    uint64_t changes; ///< One for each channel of each of those, on heightfields. Voxels are not listed.
    uint64_t reserved[4];
} loam_batch_result;

/// Counts what the last loam_batch_apply changed, and writes up to `capacity` of the changes, chunk by chunk.
LOAM_API bool loam_batch_get_result(const loam_batch *batch, loam_batch_result *result, loam_sample_change *changes,
                                    int64_t capacity, loam_error *error);

/// A brush dragged over the ground. Its dabs are spaced by distance, whatever the frame rate, and are one undo step.
/// Another recorded change in the middle of it, such as a second player's stroke, splits that step there. It is for one
/// thread at a time, and must end before its world does.
typedef struct loam_stroke loam_stroke;

/// Makes the first dab, where the edit's brush is. `spacing` is in radii; 0.25 suits most tools.
LOAM_API loam_stroke *loam_stroke_begin(loam_world *world, const loam_edit *edit, double spacing, loam_error *error);

/// Drags the brush in a straight line to a point, in the same coordinates as the edit. Dabs that miss the terrain are
/// passed over. After a failure the brush is where it was.
LOAM_API bool loam_stroke_move(loam_stroke *stroke, loam_vec3 point, loam_error *error);

/// Frees the stroke. Accepts NULL.
LOAM_API void loam_stroke_end(loam_stroke *stroke);

#endif
