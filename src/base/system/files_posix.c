// The file calls of system.h, and loam_system_files, on POSIX.
#include "base/system.h"

#ifndef _WIN32

#include "base/error.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_with_cause(const char *action, const char *path, loam_error *error)
{
    const int cause = errno;
    const loam_code code = cause == ENOENT ? LOAM_ERROR_MISSING : LOAM_ERROR_FILE;
    return FAIL(error, code, "cannot %s %s: %s", action, path, strerror(cause));
}

static bool read_all(int file, const char *path, uint64_t offset, void *bytes, size_t size, loam_error *error)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count = pread(file, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (count == 0) {
            return FAIL(error, LOAM_ERROR_DAMAGED, "%s is cut short", path);
        }
        if (count < 0 && errno != EINTR) {
            return fail_with_cause("read", path, error);
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool write_all(int file, const char *path, uint64_t offset, const void *bytes, size_t size, loam_error *error)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count = pwrite(file, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (count < 0 && errno != EINTR) {
            return fail_with_cause("write", path, error);
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool measure_file(void *context, const char *path, uint64_t *size, loam_error *error)
{
    (void)context;
    struct stat facts;
    if (stat(path, &facts) != 0) {
        return fail_with_cause("read", path, error);
    }
    if (!S_ISREG(facts.st_mode)) {
        return FAIL(error, LOAM_ERROR_FILE, "%s is not a plain file", path);
    }
    *size = (uint64_t)facts.st_size;
    return true;
}

static bool read_file(void *context, const char *path, uint64_t offset, void *bytes, size_t size, loam_error *error)
{
    (void)context;
    // Without O_NONBLOCK a pipe under this name would make open wait for ever.
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        return fail_with_cause("read", path, error);
    }
    const bool done = read_all(file, path, offset, bytes, size, error);
    close(file);
    return done;
}

// Loam writes NAME.part or NAME.loam-part and then renames it to NAME. This finds the existing NAME, whose permissions
// the new file must get.
static bool find_replaced(const char *path, struct stat *facts)
{
    const char *ending = strrchr(path, '.');
    char replaced[2048];
    return ending && (strcmp(ending, ".part") == 0 || strcmp(ending, ".loam-part") == 0) &&
           (size_t)snprintf(replaced, sizeof replaced, "%.*s", (int)(ending - path), path) < sizeof replaced &&
           lstat(replaced, facts) == 0 && S_ISREG(facts->st_mode);
}

static bool write_file(void *context, const char *path, const void *bytes, size_t size, loam_error *error)
{
    (void)context;
    // Replace the name, so that a link left under it cannot send the bytes elsewhere.
    unlink(path);
    struct stat replaced;
    const bool replaces = find_replaced(path, &replaced);
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666);
    if (file < 0) {
        return fail_with_cause("write", path, error);
    }
    // Only root may change a file's owner. If the group cannot be kept either, the new group gets no permissions.
    if (replaces) {
        const bool has_group =
            fchown(file, replaced.st_uid, replaced.st_gid) == 0 || fchown(file, (uid_t)-1, replaced.st_gid) == 0;
        fchmod(file, replaced.st_mode & (has_group ? 0777 : 0707));
    }
    const bool done = write_all(file, path, 0, bytes, size, error);
    if (close(file) != 0 && done) {
        return fail_with_cause("write", path, error);
    }
    return done;
}

static bool sync_path(void *context, const char *path, loam_error *error)
{
    (void)context;
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return fail_with_cause("sync", path, error);
    }
    // Some file systems cannot sync a folder, and say so with EINVAL.
    const bool done = fsync(file) == 0 || errno == EINVAL || fail_with_cause("sync", path, error);
    close(file);
    return done;
}

static bool rename_file(void *context, const char *from, const char *to, loam_error *error)
{
    (void)context;
    return rename(from, to) == 0 || fail_with_cause("replace", to, error);
}

static bool remove_path(void *context, const char *path, loam_error *error)
{
    (void)context;
    return remove(path) == 0 || fail_with_cause("remove", path, error);
}

static bool make_folder(void *context, const char *path, loam_error *error)
{
    (void)context;
    return mkdir(path, 0777) == 0 || errno == EEXIST || fail_with_cause("make the folder", path, error);
}

static bool list_folder(void *context, const char *path, loam_name_visitor *visit, void *visitor, loam_error *error)
{
    (void)context;
    DIR *folder = opendir(path);
    if (!folder) {
        return fail_with_cause("open the folder", path, error);
    }
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            visit(visitor, entry->d_name);
        }
    }
    closedir(folder);
    return true;
}

// The lock is on the folder itself, so it needs no file, works on read-only media and dies with its process.
static bool lock_folder(void *context, const char *path, loam_lock_mode mode, intptr_t *lock, loam_error *error)
{
    (void)context;
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        return fail_with_cause("open the folder", path, error);
    }
    int result = 0;
    do {
        result = flock(folder, mode == LOAM_LOCK_SHARED ? LOCK_SH : LOCK_EX | LOCK_NB);
    } while (result != 0 && errno == EINTR);
    // The last holder may have deleted the folder, and a lock on a deleted folder would exclude no one.
    if ((result != 0 && errno == EWOULDBLOCK) || (mode == LOAM_LOCK_EXCLUSIVE && !lm_anchor_is_at(folder, path))) {
        close(folder);
        return FAIL(error, LOAM_ERROR_BUSY, "another program is writing %s; close it, or save elsewhere", path);
    }
    // Any other failure means a file system without locks, where the only choice is to work unlocked.
    *lock = folder;
    return true;
}

static void unlock_folder(void *context, intptr_t lock)
{
    (void)context;
    close((int)lock);
}

static bool is_link(void *context, const char *path)
{
    (void)context;
    struct stat facts;
    return lstat(path, &facts) == 0 && S_ISLNK(facts.st_mode);
}

loam_file_hooks loam_system_files(void)
{
    return (loam_file_hooks){
        .measure = measure_file,
        .read = read_file,
        .write = write_file,
        .sync = sync_path,
        .rename = rename_file,
        .remove = remove_path,
        .make_folder = make_folder,
        .list = list_folder,
        .lock = lock_folder,
        .unlock = unlock_folder,
        .is_link = is_link,
    };
}

bool lm_reads_disk(const loam_file_hooks *files)
{
    return files->read == read_file;
}

bool lm_same_folder(const char *first, const char *second)
{
    struct stat a;
    struct stat b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool lm_anchor_open(const char *path, intptr_t *anchor)
{
    *anchor = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    return *anchor >= 0;
}

void lm_anchor_close(intptr_t anchor)
{
    close((int)anchor);
}

bool lm_anchor_is_at(intptr_t anchor, const char *path)
{
    struct stat a;
    struct stat b;
    return fstat((int)anchor, &a) == 0 && stat(path, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool lm_anchor_measure(intptr_t anchor, const char *name, uint64_t *size)
{
    struct stat facts;
    const bool found = fstatat((int)anchor, name, &facts, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(facts.st_mode);
    *size = found ? (uint64_t)facts.st_size : 0;
    return found;
}

bool lm_anchor_read(intptr_t anchor, const char *name, uint64_t offset, void *bytes, size_t size)
{
    const int file = openat((int)anchor, name, O_RDONLY | O_NOFOLLOW | O_CLOEXEC | O_NONBLOCK);
    const bool done = file >= 0 && read_all(file, name, offset, bytes, size, NULL);
    if (file >= 0) {
        close(file);
    }
    return done;
}

bool lm_absolute_path(const char *path, char *absolute, size_t capacity)
{
    size_t length = 0;
    if (path[0] != '/' && getcwd(absolute, capacity)) {
        length = strlen(absolute);
        absolute[length++] = '/';
    }
    return (size_t)snprintf(absolute + length, capacity - length, "%s", path) < capacity - length;
}

bool lm_scratch_open(intptr_t *file, loam_error *error)
{
    const char *folder = getenv("TMPDIR");
    char path[1024];
    folder = folder && folder[0] ? folder : "/tmp";
    snprintf(path, sizeof path, "%s/loam-XXXXXX", folder);
    const int opened = mkostemp(path, O_CLOEXEC);
    if (opened < 0) {
        return fail_with_cause("make a scratch file in", folder, error);
    }
    unlink(path);
    *file = opened;
    return true;
}

bool lm_scratch_write(intptr_t file, uint64_t offset, const void *bytes, size_t size, loam_error *error)
{
    return write_all((int)file, "the scratch file", offset, bytes, size, error);
}

bool lm_scratch_read(intptr_t file, uint64_t offset, void *bytes, size_t size, loam_error *error)
{
    return read_all((int)file, "the scratch file", offset, bytes, size, error);
}

void lm_scratch_close(intptr_t file)
{
    close((int)file);
}

void *lm_file_map(const char *path, size_t size)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return NULL;
    }
    void *mapped = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    return mapped == MAP_FAILED ? NULL : mapped;
}

void lm_file_unmap(void *mapped, size_t size)
{
    munmap(mapped, size);
}

void lm_file_map_forget(void *mapped, size_t size)
{
    madvise(mapped, size, MADV_DONTNEED);
}

#endif
