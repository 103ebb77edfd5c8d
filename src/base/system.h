// The platform layer: every call into the operating system. The files in system/ implement it for POSIX and for
// Windows, and also define loam_system_files. On a platform without threads, lm_thread_start fails and the caller does
// the work itself.
#pragma once

#include <loam/hooks.h>

#ifdef _WIN32
// Stand-ins for the system's types, which keep the macros of windows.h out of all other files.
typedef void *system_mutex;
typedef void *system_signal;

typedef struct system_thread {
    void *handle;
    void *(*function)(void *);
    void *argument;
} system_thread;
#else
#include <pthread.h>

typedef pthread_mutex_t system_mutex;
typedef pthread_cond_t system_signal;
typedef pthread_t system_thread;
#endif

void lm_mutex_init(system_mutex *mutex);
void lm_mutex_destroy(system_mutex *mutex);
void lm_mutex_lock(system_mutex *mutex);
bool lm_mutex_try(system_mutex *mutex);
void lm_mutex_unlock(system_mutex *mutex);

/// A signal is a condition variable.
void lm_signal_init(system_signal *signal);
void lm_signal_destroy(system_signal *signal);
void lm_signal_wait(system_signal *signal, system_mutex *mutex);
void lm_signal_wake_all(system_signal *signal);

/// `thread` must stay where it is until it has been joined.
bool lm_thread_start(system_thread *thread, void *(*function)(void *), void *argument);
void lm_thread_join(system_thread thread);

/// Marks the calling thread as background work, where the system allows it.
void lm_thread_yield_priority(void);

/// Sleeps for about a millisecond, to let other threads work. Returns false at once in a browser, which must not block.
bool lm_thread_pause(void);

/// A monotonic clock.
double lm_seconds(void);

/// The cores that this process may use.
int32_t lm_core_count(void);

/// Whether these hooks read the system's own files, so that the path functions below apply to their paths.
bool lm_reads_disk(const loam_file_hooks *files);

/// Whether two paths lead to one folder that exists.
bool lm_same_folder(const char *first, const char *second);

/// An anchor is an open handle on a folder, through which its files can still be read after it has been renamed. On
/// Windows it keeps the folders above it from being renamed instead.
bool lm_anchor_open(const char *path, intptr_t *anchor);
void lm_anchor_close(intptr_t anchor);
bool lm_anchor_is_at(intptr_t anchor, const char *path);

/// These two measure and read a file in the anchored folder. They do not follow symbolic links.
bool lm_anchor_measure(intptr_t anchor, const char *name, uint64_t *size);
bool lm_anchor_read(intptr_t anchor, const char *name, uint64_t offset, void *bytes, size_t size);

/// A path that still leads to the same place after the working folder changes. False where it does not fit.
bool lm_absolute_path(const char *path, char *absolute, size_t capacity);

/// A file with no name in the temporary folder, which vanishes when it is closed or the process ends.
bool lm_scratch_open(intptr_t *file, loam_error *error);
bool lm_scratch_write(intptr_t file, uint64_t offset, const void *bytes, size_t size, loam_error *error);
bool lm_scratch_read(intptr_t file, uint64_t offset, void *bytes, size_t size, loam_error *error);
void lm_scratch_close(intptr_t file);

/// Memory-maps a file's first `size` bytes for reading. Returns NULL if that is not possible.
void *lm_file_map(const char *path, size_t size);
void lm_file_unmap(void *mapped, size_t size);

/// Releases the physical memory of the pages that have been read so far. The mapping stays valid.
void lm_file_map_forget(void *mapped, size_t size);
