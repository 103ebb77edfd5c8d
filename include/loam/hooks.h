// Callbacks that a host program may give to a world. Every hook is optional, and is passed the `context` of its struct.
#ifndef LOAM_HOOKS_H
#define LOAM_HOOKS_H

#include "base.h"

/// Called from any thread. Blocks must be aligned as malloc's are. Give both functions or neither.
typedef struct loam_allocator {
    void *(*allocate)(void *context, size_t size);
    void (*release)(void *context, void *block);
    void *context;
    void *reserved[2];
} loam_allocator;

typedef enum loam_log_level {
    LOAM_LOG_NOTE,    ///< A choice was made for the caller, such as rounding a size.
    LOAM_LOG_WARNING, ///< The result may not be what was meant.
    LOAM_LOG_ERROR,   ///< A call that has no error argument failed.
} loam_log_level;

/// Called from any thread. It must not call Loam.
typedef struct loam_log {
    void (*write)(void *context, loam_log_level level, const char *message);
    void *context;
    void *reserved[2];
} loam_log;

/// Called during long calls, on the caller's thread, with `done` from 0 to 1. Return false to cancel.
/// It may query the world, but must not change or save it, or ask about its history.
typedef struct loam_progress {
    bool (*report)(void *context, const char *task, double done);
    void *context;
    void *reserved[2];
} loam_progress;

typedef void loam_job_function(void *job, int32_t index);

/// Runs Loam's parallel loops on your own job system, in place of the built-in thread pool. Each loop must call
/// function(job, i) once for each i below `count`, in any order and on any threads. A job may itself start a loop and
/// wait for it. Give `run`, or `start` and `finish`, or all three. With all three, Loam uses `run` for loops that it
/// waits for at once.
typedef struct loam_job_hooks {
    /// Runs the loop, and returns when all of it is done.
    void (*run)(void *context, loam_job_function *function, void *job, int32_t count);
    void *context;
    /// Queues the loop and returns at once, with a task handle for `finish`. It may instead run the loop itself and
    /// return NULL, and `finish` is then not called.
    void *(*start)(void *context, loam_job_function *function, void *job, int32_t count);
    /// Waits until a task is done, and may help to run it. It is called once for each task, from any thread.
    void (*finish)(void *context, void *task);
    void *reserved[4];
} loam_job_hooks;

typedef enum loam_lock_mode {
    LOAM_LOCK_SHARED,   ///< Waits for an exclusive holder.
    LOAM_LOCK_EXCLUSIVE ///< Never waits: fails with LOAM_ERROR_BUSY.
} loam_lock_mode;

typedef void loam_name_visitor(void *visitor, const char *name);

/// A virtual file system for world folders, called from any thread. Paths are UTF-8 with forward slashes. Report a path
/// that does not exist as LOAM_ERROR_MISSING. Opening a world needs only `measure` and `read`; saving needs the rest
/// too, except the locks. `measure` and `read` may start a download and fail with LOAM_ERROR_PENDING, and streaming
/// then tries again at each update.
typedef struct loam_file_hooks {
    /// Gets a file's size in bytes.
    bool (*measure)(void *context, const char *path, uint64_t *size, loam_error *error);
    /// Reads exactly `size` bytes. A shorter file is LOAM_ERROR_DAMAGED.
    bool (*read)(void *context, const char *path, uint64_t offset, void *bytes, size_t size, loam_error *error);
    /// Makes or replaces a whole file.
    bool (*write)(void *context, const char *path, const void *bytes, size_t size, loam_error *error);
    /// Returns once a file, or a folder's list of names, would survive a power cut.
    bool (*sync)(void *context, const char *path, loam_error *error);
    bool (*rename)(void *context, const char *from, const char *to, loam_error *error); ///< Replaces `to` atomically.
    /// Removes a file or an empty folder.
    bool (*remove)(void *context, const char *path, loam_error *error);
    /// Also succeeds if the folder already exists.
    bool (*make_folder)(void *context, const char *path, loam_error *error);
    bool (*list)(void *context, const char *path, loam_name_visitor *visit, void *visitor, loam_error *error);
    /// Locks a folder until `unlock` or the end of the process.
    bool (*lock)(void *context, const char *path, loam_lock_mode mode, intptr_t *lock, loam_error *error);
    void (*unlock)(void *context, intptr_t lock);
    /// Whether a path's last component is a symbolic link. Loam follows no link inside a world's folder, but cannot
    /// check for links if this is NULL.
    bool (*is_link)(void *context, const char *path);
    void *context;
    void *reserved[8];
} loam_file_hooks;

/// Returns the default hooks, which use the system's files, so that you can wrap them.
LOAM_API loam_file_hooks loam_system_files(void);

/// Ground as a function of terrain-local x and z. It must be pure, and safe from any thread.
typedef double loam_height_function(void *context, double x, double z);

/// Reshapes the height `y` that a generator made at terrain-local x and z. Pure, and safe from any thread.
typedef double loam_after_function(void *context, double y, double x, double z);

/// The density at a terrain-local point: negative in rock. Pure, and safe from any thread.
typedef double loam_density_function(void *context, double x, double y, double z);

/// A host's callback, with the name under which a saved world refers to it. Set whichever of `height`, `after` and
/// `density` fits its use.
typedef struct loam_function {
    const char *name;
    loam_height_function *height;
    loam_after_function *after;
    loam_density_function *density;
    void *context;
    void *reserved[4];
} loam_function;

#endif
