// The C side of the package: hooks that call JavaScript, and the few calls that the public interface lacks. Each
// `context` is a number by which JavaScript finds its own object.
#pragma once

#include <loam/formats.h>
#include <loam/loam.h>

typedef struct loam_bridge {
    loam_height_function *height;
    loam_after_function *after;
    loam_density_function *density;
    loam_colour_function *paint;
} loam_bridge;

LOAM_API loam_bridge loam_bridge_functions(void);

/// Sets the log, progress, job and file hooks of a world.
LOAM_API void loam_bridge_connect(loam_world_desc *desc, void *context);

/// Whether a call that is suspended, or is inside a hook, holds the world's write lock.
LOAM_API bool loam_bridge_is_writing(const loam_world *world);

/// As loam_world_save, but it releases the folder's write lock before it returns.
LOAM_API bool loam_bridge_save(loam_world *world, const char *path, loam_error *error);

/// loam_grain_size, which is inline and so cannot be exported itself.
LOAM_API size_t loam_bridge_grain_size(int32_t side);

/// loam_scatter_model and loam_scatter_card_distance for one rule of a terrain's properties, whose layout JavaScript
/// does not know. `rule` must be in range.
LOAM_API const char *loam_bridge_scatter_model(const loam_properties *properties, int32_t rule);
LOAM_API double loam_bridge_scatter_card_distance(const loam_properties *properties, int32_t rule);
