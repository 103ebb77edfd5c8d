// What every part of Loam shares: vectors, handles and errors.
//
// Space is right-handed with y up, in metres, and sea level is 0. Grids are row-major: x runs fastest, and successive
// rows advance along +z.
//
// These conventions hold in every header, unless a comment says otherwise:
// - Arguments come in this order: the object acted on, the terrain, the inputs, the outputs, the error.
// - Positions are in world space, and angles are in degrees. A terrain's own data, and edits to it, are terrain-local.
// - Get a struct that starts with `struct_size` from its _defaults function. Later releases may add members at its end.
// - A member named `reserved` is room for a later release to add members without changing the struct's size. Do not
//   read or set it. If you fill such a struct yourself, start from zeros or from a value that Loam gave you.
// - Loam uses pointers only during the call. They may not be NULL, except for an array whose capacity or count is 0.
// - Free what a _create function returns with its _destroy. Functions named _list and _bake fill the caller's array,
//   and those named _fields return a field table (see fields.h).
// - A call that fails returns false, NULL, -1 or an id of 0, fills its error, and has changed nothing. A query has no
//   error argument: it returns a status or NaN, and reports the cause to the world's log hook.
#ifndef LOAM_BASE_H
#define LOAM_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Only functions are exported. On Windows a DLL lists them in a .def file and they need no mark, so the same
// declarations serve the DLL and the static library.
#if defined(__GNUC__) && !defined(_WIN32)
#define LOAM_VISIBLE __attribute__((visibility("default")))
#else
#define LOAM_VISIBLE
#endif

#ifdef __cplusplus
#define LOAM_API extern "C" LOAM_VISIBLE
#else
#define LOAM_API LOAM_VISIBLE
#endif

/// The version of these headers. The build reads it from here.
#define LOAM_VERSION "2.0.0"

/// Bytes in a name, including the terminating zero. Names are UTF-8.
#define LOAM_NAME_SIZE 64

/// A point or a size on the ground plane.
typedef struct loam_vec2 {
    double x, z;
} loam_vec2;

typedef struct loam_vec3 {
    double x, y, z;
} loam_vec3;

/// An axis-aligned bounding box (AABB).
typedef struct loam_box {
    loam_vec3 min, max;
} loam_box;

/// A rectangle on the ground plane, in metres, edges included.
typedef struct loam_rect {
    loam_vec2 min, max;
} loam_rect;

/// A count along x and one along z.
typedef struct loam_extent {
    int32_t x, z;
} loam_extent;

/// A rectangle of samples: the index of the first, and how many there are along x and z.
typedef struct loam_window {
    int64_t x, z;
    int32_t width, depth;
} loam_window;

/// A world holds any number of terrains, and owns their memory and worker threads.
typedef struct loam_world loam_world;

/// A handle to a terrain. Ids start at 1, are saved with the world and are never used twice in it, so a call on a
/// removed terrain is a reported error.
typedef struct loam_terrain {
    uint32_t id;
} loam_terrain;

typedef enum loam_code {
    LOAM_OK,
    LOAM_ERROR_ARGUMENT,    ///< A value is missing, out of range or not a number.
    LOAM_ERROR_TERRAIN,     ///< The handle names no terrain of this world.
    LOAM_ERROR_MEMORY,      ///< An allocation failed.
    LOAM_ERROR_MISSING,     ///< A file or folder does not exist.
    LOAM_ERROR_FILE,        ///< The system refused a read or a write.
    LOAM_ERROR_DAMAGED,     ///< A file is cut short, or its content is wrong.
    LOAM_ERROR_UNSUPPORTED, ///< A file is of a newer format, or of a form that Loam does not read.
    LOAM_ERROR_BUSY,        ///< Another program writes this world, or has changed it.
    LOAM_ERROR_CANCELLED,   ///< The progress hook asked to stop.
    LOAM_ERROR_GRAPHICS,    ///< The graphics driver is missing, or failed.
    LOAM_ERROR_PENDING,     ///< A file hook has not got the bytes yet. The same call may succeed later.
} loam_code;

/// Filled by a call that fails, and left alone on success. Every call accepts NULL for its error.
typedef struct loam_error {
    loam_code code;
    char message[508]; ///< A sentence that names the cause and, where there is one, the remedy.
} loam_error;

/// The version of the library that is linked, such as "2.0.0".
LOAM_API const char *loam_version(void);

#endif
