// The file calls of system.h, and loam_system_files, on Windows. Paths are UTF-8 with either kind of slash, and may be
// longer than the old limit of 260 characters.
#include "base/system.h"

#ifdef _WIN32

#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum {
    LONGEST_WIDE_PATH = 4096,
    LARGEST_TRANSFER = 1 << 30,
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE
};

static bool fail_with_cause(const char *action, const char *path, loam_error *error)
{
    const DWORD cause = GetLastError();
    wchar_t wide[256] = L"";
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, cause, 0, wide,
                                  ARRAYSIZE(wide), NULL);
    while (length > 0 && wcschr(L".\r\n ", wide[length - 1])) {
        wide[--length] = L'\0';
    }
    char reason[3 * ARRAYSIZE(wide)];
    if (length == 0 || !WideCharToMultiByte(CP_UTF8, 0, wide, -1, reason, sizeof reason, NULL, NULL)) {
        snprintf(reason, sizeof reason, "error %lu of Windows", cause);
    }
    const bool missing = cause == ERROR_FILE_NOT_FOUND || cause == ERROR_PATH_NOT_FOUND;
    return FAIL(error, missing ? LOAM_ERROR_MISSING : LOAM_ERROR_FILE, "cannot %s %s: %s", action, path, reason);
}

typedef struct wide_path {
    wchar_t text[LONGEST_WIDE_PATH + 16];
} wide_path;

// Converts a path to an absolute one in UTF-16. This and `widen` leave the cause of a failure in GetLastError.
static bool resolve(const char *path, wide_path *full)
{
    wchar_t given[LONGEST_WIDE_PATH];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, LONGEST_WIDE_PATH)) {
        return false;
    }
    const DWORD length = GetFullPathNameW(given, LONGEST_WIDE_PATH, full->text, NULL);
    if (length >= LONGEST_WIDE_PATH) {
        SetLastError(ERROR_FILENAME_EXCED_RANGE);
    }
    return length > 0 && length < LONGEST_WIDE_PATH;
}

// Converts a path to the extended form, which may be long: \\?\C:\folder, or \\?\UNC\server\folder.
static bool widen(const char *path, wide_path *wide)
{
    wide_path full;
    if (!resolve(path, &full)) {
        return false;
    }
    if (wcsncmp(full.text, L"\\\\.\\", 4) == 0) {
        // A name such as CON is a device in any folder, and reading one could wait for ever.
        SetLastError(ERROR_INVALID_NAME);
        return false;
    }
    const bool is_marked = wcsncmp(full.text, L"\\\\?\\", 4) == 0;
    const bool is_remote = !is_marked && full.text[0] == L'\\';
    wcscpy(wide->text, is_marked ? L"" : is_remote ? L"\\\\?\\UNC" : L"\\\\?\\");
    wcscat(wide->text, full.text + is_remote);
    return true;
}

// Opens a file so that others may still read, write, replace and delete it, as on POSIX. Returns NULL on failure.
static HANDLE open_path(const char *path, DWORD access, DWORD creation)
{
    wide_path wide;
    if (!widen(path, &wide)) {
        return NULL;
    }
    const DWORD also_folders = access == 0 ? FILE_FLAG_BACKUP_SEMANTICS : 0;
    const HANDLE file = CreateFileW(wide.text, access, SHARE_ALL, NULL, creation, also_folders, NULL);
    return file == INVALID_HANDLE_VALUE ? NULL : file;
}

static bool describe(const char *path, BY_HANDLE_FILE_INFORMATION *facts)
{
    const HANDLE file = open_path(path, 0, OPEN_EXISTING);
    if (!file) {
        return false;
    }
    const bool done = GetFileInformationByHandle(file, facts);
    const DWORD cause = GetLastError();
    CloseHandle(file);
    SetLastError(cause);
    return done;
}

static bool is_same_file(const BY_HANDLE_FILE_INFORMATION *a, const BY_HANDLE_FILE_INFORMATION *b)
{
    return a->dwVolumeSerialNumber == b->dwVolumeSerialNumber && a->nFileIndexHigh == b->nFileIndexHigh &&
           a->nFileIndexLow == b->nFileIndexLow;
}

static OVERLAPPED at_offset(uint64_t offset)
{
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

static DWORD next_transfer(size_t left)
{
    return left < LARGEST_TRANSFER ? (DWORD)left : LARGEST_TRANSFER;
}

static bool read_all(HANDLE file, const char *path, uint64_t offset, void *bytes, size_t size, loam_error *error)
{
    for (size_t done = 0; done < size;) {
        OVERLAPPED place = at_offset(offset + done);
        DWORD count = 0;
        if (!ReadFile(file, (char *)bytes + done, next_transfer(size - done), &count, &place) &&
            GetLastError() != ERROR_HANDLE_EOF) {
            return fail_with_cause("read", path, error);
        }
        if (count == 0) {
            return FAIL(error, LOAM_ERROR_DAMAGED, "%s is cut short", path);
        }
        done += count;
    }
    return true;
}

static bool write_all(HANDLE file, const char *path, uint64_t offset, const void *bytes, size_t size, loam_error *error)
{
    for (size_t done = 0; done < size;) {
        OVERLAPPED place = at_offset(offset + done);
        DWORD count = 0;
        if (!WriteFile(file, (const char *)bytes + done, next_transfer(size - done), &count, &place)) {
            return fail_with_cause("write", path, error);
        }
        done += count;
    }
    return true;
}

static bool measure_file(void *context, const char *path, uint64_t *size, loam_error *error)
{
    (void)context;
    BY_HANDLE_FILE_INFORMATION facts;
    if (!describe(path, &facts)) {
        return fail_with_cause("read", path, error);
    }
    if (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) {
        return FAIL(error, LOAM_ERROR_FILE, "%s is not a plain file", path);
    }
    *size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow;
    return true;
}

static bool read_file(void *context, const char *path, uint64_t offset, void *bytes, size_t size, loam_error *error)
{
    (void)context;
    const HANDLE file = open_path(path, GENERIC_READ, OPEN_EXISTING);
    if (!file) {
        return fail_with_cause("read", path, error);
    }
    const bool done = read_all(file, path, offset, bytes, size, error);
    CloseHandle(file);
    return done;
}

static bool write_file(void *context, const char *path, const void *bytes, size_t size, loam_error *error)
{
    (void)context;
    // Replace the name, so that a link left under it cannot send the bytes elsewhere.
    wide_path wide;
    if (widen(path, &wide)) {
        DeleteFileW(wide.text);
    }
    const HANDLE file = open_path(path, GENERIC_WRITE, CREATE_NEW);
    if (!file) {
        return fail_with_cause("write", path, error);
    }
    const bool done = write_all(file, path, 0, bytes, size, error);
    CloseHandle(file);
    return done;
}

static bool sync_path(void *context, const char *path, loam_error *error)
{
    (void)context;
    BY_HANDLE_FILE_INFORMATION facts;
    if (describe(path, &facts) && (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)) {
        // A folder needs no sync, because each rename is written through.
        return true;
    }
    const HANDLE file = open_path(path, GENERIC_WRITE, OPEN_EXISTING);
    if (!file) {
        return fail_with_cause("sync", path, error);
    }
    const bool done = FlushFileBuffers(file) || fail_with_cause("sync", path, error);
    CloseHandle(file);
    return done;
}

static bool rename_file(void *context, const char *from, const char *to, loam_error *error)
{
    (void)context;
    wide_path source, target;
    if (!widen(from, &source) || !widen(to, &target)) {
        return fail_with_cause("replace", to, error);
    }
    // A file cannot be replaced while a reader or a virus scanner has it open, which is seldom for long.
    for (DWORD pause = 1; !MoveFileExW(source.text, target.text, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
         pause *= 2) {
        const DWORD cause = GetLastError();
        if (pause > 1024 || (cause != ERROR_ACCESS_DENIED && cause != ERROR_SHARING_VIOLATION)) {
            return fail_with_cause("replace", to, error);
        }
        Sleep(pause);
    }
    return true;
}

static bool remove_path(void *context, const char *path, loam_error *error)
{
    (void)context;
    wide_path wide;
    const DWORD kind = widen(path, &wide) ? GetFileAttributesW(wide.text) : INVALID_FILE_ATTRIBUTES;
    return (kind != INVALID_FILE_ATTRIBUTES &&
            (kind & FILE_ATTRIBUTE_DIRECTORY ? RemoveDirectoryW(wide.text) : DeleteFileW(wide.text))) ||
           fail_with_cause("remove", path, error);
}

static bool make_folder(void *context, const char *path, loam_error *error)
{
    (void)context;
    wide_path wide;
    return (widen(path, &wide) && (CreateDirectoryW(wide.text, NULL) || GetLastError() == ERROR_ALREADY_EXISTS)) ||
           fail_with_cause("make the folder", path, error);
}

static bool list_folder(void *context, const char *path, loam_name_visitor *visit, void *visitor, loam_error *error)
{
    (void)context;
    BY_HANDLE_FILE_INFORMATION facts;
    wide_path pattern;
    if (!describe(path, &facts) || !widen(path, &pattern)) {
        return fail_with_cause("open the folder", path, error);
    }
    if (!(facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)) {
        return FAIL(error, LOAM_ERROR_FILE, "cannot open the folder %s: it is a file", path);
    }
    wcscat(pattern.text, pattern.text[wcslen(pattern.text) - 1] == L'\\' ? L"*" : L"\\*");
    WIN32_FIND_DATAW entry;
    const HANDLE search = FindFirstFileW(pattern.text, &entry);
    if (search == INVALID_HANDLE_VALUE) {
        return GetLastError() == ERROR_FILE_NOT_FOUND || fail_with_cause("open the folder", path, error);
    }
    do {
        char name[3 * MAX_PATH];
        if (WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, name, sizeof name, NULL, NULL) &&
            strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
            visit(visitor, name);
        }
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return true;
}

typedef struct flag_name {
    char text[80];
} flag_name;

static flag_name name_flag(const BY_HANDLE_FILE_INFORMATION *folder, loam_lock_mode mode)
{
    flag_name name;
    snprintf(name.text, sizeof name.text, "Global\\loam-%lx-%lx-%lx-%s", folder->dwVolumeSerialNumber,
             folder->nFileIndexHigh, folder->nFileIndexLow, mode == LOAM_LOCK_SHARED ? "shared" : "exclusive");
    return name;
}

static bool is_raised(flag_name name)
{
    const HANDLE flag = OpenEventA(SYNCHRONIZE, FALSE, name.text);
    return flag && CloseHandle(flag);
}

// Windows cannot lock a folder. So each mode has a flag, an event named after the folder, which exists for as long as
// someone holds it: that needs no file, works on read-only media and dies with its process. Each side raises its own
// flag before it looks at the other's, so two can never miss each other. Other machines do not see the flags.
static bool lock_folder(void *context, const char *path, loam_lock_mode mode, intptr_t *lock, loam_error *error)
{
    (void)context;
    BY_HANDLE_FILE_INFORMATION folder;
    if (!describe(path, &folder)) {
        return fail_with_cause("open the folder", path, error);
    }
    // Other users may be reading the same world.
    SECURITY_DESCRIPTOR for_all = {.Revision = SECURITY_DESCRIPTOR_REVISION, .Control = SE_DACL_PRESENT};
    SECURITY_ATTRIBUTES security = {sizeof security, &for_all, FALSE};
    const HANDLE flag = CreateEventA(&security, TRUE, FALSE, name_flag(&folder, mode).text);
    const bool was_raised = GetLastError() == ERROR_ALREADY_EXISTS;
    // A NULL flag means a sandbox that forbids named events, where the only choice is to work unlocked.
    BY_HANDLE_FILE_INFORMATION again;
    const bool is_gone = !describe(path, &again) || !is_same_file(&folder, &again);
    if (flag && mode == LOAM_LOCK_EXCLUSIVE &&
        (was_raised || is_gone || is_raised(name_flag(&folder, LOAM_LOCK_SHARED)))) {
        CloseHandle(flag);
        return FAIL(error, LOAM_ERROR_BUSY, "another program is writing %s; close it, or save elsewhere", path);
    }
    while (mode == LOAM_LOCK_SHARED && is_raised(name_flag(&folder, LOAM_LOCK_EXCLUSIVE))) {
        Sleep(5);
    }
    *lock = (intptr_t)flag;
    return true;
}

static void unlock_folder(void *context, intptr_t lock)
{
    (void)context;
    if (lock) {
        CloseHandle((HANDLE)lock);
    }
}

// Symbolic links and junctions count as links. Other reparse points, such as OneDrive's files, do not.
static bool is_link(void *context, const char *path)
{
    (void)context;
    wide_path wide;
    WIN32_FIND_DATAW entry;
    const HANDLE search = widen(path, &wide) ? FindFirstFileW(wide.text, &entry) : INVALID_HANDLE_VALUE;
    if (search == INVALID_HANDLE_VALUE) {
        return false;
    }
    FindClose(search);
    return (entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) && IsReparseTagNameSurrogate(entry.dwReserved0);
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
    BY_HANDLE_FILE_INFORMATION a, b;
    return describe(first, &a) && describe(second, &b) && is_same_file(&a, &b);
}

bool lm_anchor_open(const char *path, intptr_t *anchor)
{
    *anchor = (intptr_t)open_path(path, 0, OPEN_EXISTING);
    return *anchor != 0;
}

void lm_anchor_close(intptr_t anchor)
{
    CloseHandle((HANDLE)anchor);
}

bool lm_anchor_is_at(intptr_t anchor, const char *path)
{
    BY_HANDLE_FILE_INFORMATION a, b;
    return GetFileInformationByHandle((HANDLE)anchor, &a) && describe(path, &b) && is_same_file(&a, &b);
}

// The folder cannot have moved, so a file that its path does not lead to is not there.
bool lm_anchor_measure(intptr_t anchor, const char *name, uint64_t *size)
{
    (void)anchor;
    (void)name;
    *size = 0;
    return false;
}

bool lm_anchor_read(intptr_t anchor, const char *name, uint64_t offset, void *bytes, size_t size)
{
    (void)bytes;
    return lm_anchor_measure(anchor, name, &offset) && size == 0;
}

bool lm_absolute_path(const char *path, char *absolute, size_t capacity)
{
    wide_path full;
    if (!resolve(path, &full)) {
        // The error is reported when the path is used.
        return (size_t)snprintf(absolute, capacity, "%s", path) < capacity;
    }
    for (wchar_t *slash = wcschr(full.text, L'\\'); slash; slash = wcschr(slash, L'\\')) {
        *slash = L'/';
    }
    return WideCharToMultiByte(CP_UTF8, 0, full.text, -1, absolute, (int)capacity, NULL, NULL) != 0;
}

bool lm_scratch_open(intptr_t *file, loam_error *error)
{
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
    HANDLE opened = INVALID_HANDLE_VALUE;
    if (GetTempPathW(ARRAYSIZE(folder), folder) && GetTempFileNameW(folder, L"lm", 0, path)) {
        opened = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, 0, NULL, CREATE_ALWAYS,
                             FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
    }
    if (opened == INVALID_HANDLE_VALUE) {
        return fail_with_cause("make", "a scratch file in %TMP%", error);
    }
    *file = (intptr_t)opened;
    return true;
}

bool lm_scratch_write(intptr_t file, uint64_t offset, const void *bytes, size_t size, loam_error *error)
{
    return write_all((HANDLE)file, "the scratch file", offset, bytes, size, error);
}

bool lm_scratch_read(intptr_t file, uint64_t offset, void *bytes, size_t size, loam_error *error)
{
    return read_all((HANDLE)file, "the scratch file", offset, bytes, size, error);
}

void lm_scratch_close(intptr_t file)
{
    CloseHandle((HANDLE)file);
}

void *lm_file_map(const char *path, size_t size)
{
    const HANDLE file = open_path(path, GENERIC_READ, OPEN_EXISTING);
    if (!file) {
        return NULL;
    }
    const HANDLE mapping = CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
    CloseHandle(file);
    if (!mapping) {
        return NULL;
    }
    void *mapped = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, size);
    CloseHandle(mapping);
    return mapped;
}

void lm_file_unmap(void *mapped, size_t size)
{
    (void)size;
    UnmapViewOfFile(mapped);
}

void lm_file_map_forget(void *mapped, size_t size)
{
    // Unlocking pages that are not locked takes them out of the working set.
    VirtualUnlock(mapped, size);
}

#endif
